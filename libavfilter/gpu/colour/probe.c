/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu/link.h"
#include "libavutil/avassert.h"
#include "probe.h"

/** Each run needs a copy, as most originals work in place. */
static int make_input(const GPUProbe *probe, AVFrame **input)
{
    int ret;

    *input = ff_gpu_ordinary_frame(ff_gpu_shape_of(probe->picture));
    if (!*input)
        return AVERROR(ENOMEM);
    ret = av_frame_copy(*input, probe->picture);
    if (ret >= 0 && probe->model)
        ret = av_frame_copy_props(*input, probe->model);
    if (ret < 0)
        av_frame_free(input);
    return ret;
}

static int run_original(AVFilterContext *ctx, const GPUProbe *probe, AVFrame **result)
{
    const int nb_threads = ctx->nb_threads;
    AVFrame *input;
    int ret = make_input(probe, &input);

    if (ret >= 0)
        ret = ff_gpu_link_begin_capture(ctx->outputs[0], result);
    if (ret < 0) {
        av_frame_free(&input);
        return ret;
    }
    ctx->nb_threads = 1;
    ret             = ff_gpu_original_filter_frame(ctx, input);
    ctx->nb_threads = nb_threads;
    ff_gpu_link_end_capture(ctx->outputs[0]);
    av_assert0((ret >= 0) == (*result != NULL));
    return ret;
}

static int set_sizes(AVFilterContext *ctx, const GPUProbe *probe, GPULinkSize in, GPULinkSize out)
{
    ff_gpu_set_link_size(ctx->inputs[0], in);
    ff_gpu_set_link_size(ctx->outputs[0], out);
    if (!probe->needs_configuration)
        return 0;
    return ff_gpu_original_config(ctx);
}

int ff_gpu_probe(AVFilterContext *ctx, const GPUProbe *probe, AVFrame **result)
{
    const GPULinkSize in  = ff_gpu_link_size(ctx->inputs[0]);
    const GPULinkSize out = ff_gpu_link_size(ctx->outputs[0]);
    GPULinkSize small     = in;
    int ret, restored;

    *result = NULL;
    small.w = probe->picture->width;
    small.h = probe->picture->height;
    ret     = set_sizes(ctx, probe, small, small);
    if (ret >= 0)
        ret = run_original(ctx, probe, result);
    restored = set_sizes(ctx, probe, in, out);
    if (ret >= 0)
        ret = restored;
    if (ret < 0)
        av_frame_free(result);
    return ret;
}

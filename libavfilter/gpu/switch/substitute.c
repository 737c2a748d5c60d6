/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>
#include <string.h>

#include "libavfilter/gpu/activation.h"
#include "libavfilter/gpu/filter.h"
#include "libavutil/mem.h"
#include "substitute.h"

const GPUFilter *ff_gpu_find_twin(const AVFilterContext *ctx)
{
    const GPUFilter *filter;
    char name[64];

    if (ff_gpu_twin(ctx))
        return ff_gpu_twin(ctx)->filter;
    snprintf(name, sizeof(name), "%s_gpu", ctx->filter->name);
    filter = ff_gpu_filter_of(avfilter_get_by_name(name));
    if (!filter || ff_gpu_public_filter(filter->original) != ctx->filter)
        return NULL;
    return filter;
}

/** The filters after it have been configured for the original's output, so that must not change. */
static int repeat_configuration(const GPUTwin *twin)
{
    AVFilterLink *outlink  = twin->ctx->outputs[0];
    const GPULinkSize size = ff_gpu_link_size(outlink);
    int ret                = twin->definition->config_output(outlink);

    if (ret >= 0 && (outlink->w != size.w || outlink->h != size.h)) {
        av_log(twin->ctx, AV_LOG_ERROR, "The twin would make %dx%d, not %dx%d.\n", outlink->w,
               outlink->h, size.w, size.h);
        ret = AVERROR(EINVAL);
    }
    ff_gpu_set_link_size(outlink, size);
    return ret;
}

int ff_gpu_substitute(AVFilterContext *ctx, const GPUFilter *filter, enum GPUOrigin origin)
{
    AVFilterPad *inputs = av_memdup(ctx->input_pads, ctx->nb_inputs * sizeof(*inputs));
    GPUTwin *twin       = inputs ? ff_gpu_twin_alloc(ctx, filter, origin) : NULL;
    int ret             = 0;

    if (!twin) {
        av_free(inputs);
        return AVERROR(ENOMEM);
    }
    twin->original_inputs = inputs;
    twin->original_output = ctx->output_pads[0];
    twin->may_hold        = fffiltergraph(ctx->graph)->gpu_may_hold;
    ctx->filter           = ff_gpu_public_filter(&filter->substitute);
    ff_gpu_take_over_pads(twin);

    if (twin->definition->init)
        ret = twin->definition->init(ctx);
    if (ret >= 0 && twin->definition->config_output)
        ret = repeat_configuration(twin);
    if (ret < 0)
        ff_gpu_withdraw(twin);
    return ret;
}

void ff_gpu_withdraw(GPUTwin *twin)
{
    AVFilterContext *ctx = twin->ctx;

    memcpy(ctx->input_pads, twin->original_inputs, ctx->nb_inputs * sizeof(*ctx->input_pads));
    ctx->output_pads[0] = twin->original_output;
    ctx->filter         = ff_gpu_public_filter(twin->filter->original);
    ff_gpu_twin_free(twin);
}

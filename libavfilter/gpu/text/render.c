/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavfilter/gpu/link.h"
#include "libavutil/mem.h"
#include "blend.h"
#include "render.h"

int ff_gpu_text_configure(AVFilterContext *ctx, GPUPasses *passes)
{
    GPUText *s = ff_gpu_priv(ctx);

    s->declared.size = 0;
    ff_gpu_use_blending(passes, ff_gpu_input(ctx).format);
    return 0;
}

/** Let the original draw on a canvas in place of a frame. */
static int record(AVFilterContext *ctx, GPUDrawing *drawing, const AVFrame *frame)
{
    AVFrame *canvas = ff_gpu_new_canvas(drawing, frame);
    AVFrame *sent   = NULL;
    int ret;

    if (!canvas)
        return AVERROR(ENOMEM);
    ret = ff_gpu_link_begin_capture(ctx->outputs[0], &sent);
    if (ret < 0) {
        av_frame_free(&canvas);
        return ret;
    }
    ret = ff_gpu_original_filter_frame(ctx, canvas);
    ff_gpu_link_end_capture(ctx->outputs[0]);
    av_frame_free(&sent);
    if (ret < 0)
        return ret;
    return drawing->error;
}

static int same_drawing(const GPUDrawing *a, const GPUDrawing *b)
{
    if (a->w != b->w || a->h != b->h || a->size != b->size)
        return 0;
    return !memcmp(a->data, b->data, a->size);
}

/** Declare the passes for the recorded drawing. One that has not changed stays on the device. */
static int declare(AVFilterContext *ctx, GPUText *s, GPUShape shape)
{
    GPUPasses *passes;
    int ret;

    if (same_drawing(&s->recorded, &s->declared))
        return 0;
    s->declared.size = 0;
    passes           = ff_gpu_redeclare(ctx);
    ff_gpu_add_blending(passes, &s->recorded, shape);
    ret = ff_gpu_passes_ready(passes);
    if (ret < 0)
        return ret;
    FFSWAP(GPUDrawing, s->recorded, s->declared);
    return 0;
}

int ff_gpu_text_submit(AVFilterContext *ctx, AVFrame *const *in)
{
    GPUText *s = ff_gpu_priv(ctx);
    int ret    = record(ctx, &s->recorded, in[0]);

    if (ret < 0)
        return ret;
    if (!s->recorded.size)
        return ff_gpu_forward(ctx, in[0]);
    ret = declare(ctx, s, ff_gpu_shape_of(in[0]));
    if (ret < 0)
        return ret;
    return ff_gpu_render(ctx, in, 1, in[0]->width, in[0]->height);
}

void ff_gpu_text_uninit(AVFilterContext *ctx)
{
    GPUText *s = ff_gpu_priv(ctx);

    av_freep(&s->recorded.data);
    av_freep(&s->declared.data);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/yadif.h"
#include "yadif_window.h"

/** @param out a frame without pixels, whose size the second field gets too */
static int make_fields(AVFilterContext *ctx, AVFrame *out, int top_first)
{
    const YADIFContext *original = ctx->priv;
    GPUYadifWindow *s            = ff_gpu_priv(ctx);

    if (!(original->mode & GPU_YADIF_FIELD_RATE))
        return s->run(ctx, &out, 1, top_first);
    av_frame_free(&s->second);
    s->second_assumed = ff_gpu_shape_of(out);
    s->second         = ff_gpu_blank_frame(s->second_assumed);
    if (!s->second)
        return AVERROR(ENOMEM);
    return s->run(ctx, (AVFrame *[]){ out, s->second }, 2, top_first);
}

static int take_second_field(AVFilterContext *ctx, AVFrame *out, int top_first)
{
    YADIFContext *original = ctx->priv;
    GPUYadifWindow *s      = ff_gpu_priv(ctx);
    int ret                = 0;

    /* The original sizes the first field by its input link and the second by its output link. */
    if (!s->second || !ff_gpu_same_shape(s->second_assumed, ff_gpu_shape_of(out))) {
        if (original->current_field == YADIF_FIELD_END)
            original->current_field = YADIF_FIELD_BACK_END;
        ret = make_fields(ctx, out, top_first);
    }
    if (ret >= 0)
        ff_gpu_take_pixels(out, &s->second);
    return ret;
}

static void filter_field(AVFilterContext *ctx, AVFrame *out, int parity, int top_first)
{
    YADIFContext *original = ctx->priv;
    const int is_second    = parity == top_first;

    if (is_second)
        ff_gpu_fail(ctx, take_second_field(ctx, out, top_first));
    else
        ff_gpu_fail(ctx, make_fields(ctx, out, top_first));
    if (original->current_field == YADIF_FIELD_END)
        original->current_field = YADIF_FIELD_NORMAL;
}

void ff_gpu_yadif_divert(AVFilterContext *ctx, GPUFieldsRun run)
{
    YADIFContext *original = ctx->priv;
    GPUYadifWindow *s      = ff_gpu_priv(ctx);

    if (!s->original_filter)
        s->original_filter = original->filter;
    s->run           = run;
    original->filter = filter_field;
}

void ff_gpu_yadif_uninit(AVFilterContext *ctx)
{
    YADIFContext *original = ctx->priv;
    GPUYadifWindow *s      = ff_gpu_priv(ctx);

    if (s->original_filter)
        original->filter = s->original_filter;
    av_frame_free(&s->second);
}

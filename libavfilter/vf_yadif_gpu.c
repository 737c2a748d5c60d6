/* The twins of yadif and bwdif. FFmpeg's own code keeps their window, timestamps and captions, and
 * calls back for the pixels of each field.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/fields.h"
#include "yadif.h"

/** The bits of the option mode. */
#define FIELD_RATE 1
#define NO_SPATIAL 2

typedef struct YadifGPU {
    const GPUDeinterlacer *kind;
    AVFrame *second;         ///< made together with the first field, until the original asks for it
    GPUShape second_assumed; ///< the size that it was made for
    void (*original_filter)(AVFilterContext *ctx, AVFrame *out, int parity, int top_first);
} YadifGPU;

/** One run makes both fields. @param out the first and the second, or the first alone */
static int run(AVFilterContext *ctx, AVFrame *const *out, int nb_out, int top_first)
{
    const YADIFContext *original = ctx->priv;
    const YadifGPU *s            = ff_gpu_priv(ctx);
    AVFrame *const window[3]     = { original->prev, original->cur, original->next };
    const int first_is_alone     = original->current_field == YADIF_FIELD_END;
    const int second_is_alone    = original->current_field == YADIF_FIELD_BACK_END;
    const FieldParams params     = {
            .first_rows = !top_first,
            .nb_outputs = nb_out,
            .alone      = first_is_alone | second_is_alone << 1,
            .thorough   = !(original->mode & NO_SPATIAL),
    };

    return ff_gpu_fields_run(ctx, s->kind, window, params, out);
}

/** @param out a frame without pixels, whose size the second field gets too */
static int make_fields(AVFilterContext *ctx, AVFrame *out, int top_first)
{
    const YADIFContext *original = ctx->priv;
    YadifGPU *s                  = ff_gpu_priv(ctx);

    if (!(original->mode & FIELD_RATE))
        return run(ctx, &out, 1, top_first);
    av_frame_free(&s->second);
    s->second_assumed = ff_gpu_shape_of(out);
    s->second         = ff_gpu_blank_frame(s->second_assumed);
    if (!s->second)
        return AVERROR(ENOMEM);
    return run(ctx, (AVFrame *[]){ out, s->second }, 2, top_first);
}

static int take_second_field(AVFilterContext *ctx, AVFrame *out, int top_first)
{
    YADIFContext *original = ctx->priv;
    YadifGPU *s            = ff_gpu_priv(ctx);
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

static int configure(AVFilterContext *ctx, GPUPasses *passes, const GPUDeinterlacer *kind)
{
    YADIFContext *original = ctx->priv;
    YadifGPU *s            = ff_gpu_priv(ctx);

    if (!s->original_filter)
        s->original_filter = original->filter;
    s->kind          = kind;
    original->filter = filter_field;
    return ff_gpu_fields_configure(ctx, passes, kind);
}

static int configure_yadif(AVFilterContext *ctx, GPUPasses *passes)
{
    static const GPUDeinterlacer yadif = { "yadif", .min_width = 3, .min_height = 3 };

    return configure(ctx, passes, &yadif);
}

static int configure_bwdif(AVFilterContext *ctx, GPUPasses *passes)
{
    static const GPUDeinterlacer bwdif = { "bwdif", .min_width = 3, .min_height = 4,
                                           .min_in_chroma = 1 };

    return configure(ctx, passes, &bwdif);
}

static void uninit(AVFilterContext *ctx)
{
    YADIFContext *original = ctx->priv;
    YadifGPU *s            = ff_gpu_priv(ctx);

    if (s->original_filter)
        original->filter = s->original_filter;
    av_frame_free(&s->second);
}

GPU_TWIN(yadif, "Deinterlace", .flags = GPU_KEEPS_ACTIVATION, .priv_size = sizeof(YadifGPU),
         .configure = configure_yadif, .uninit = uninit, .cost = 1.6f);

GPU_TWIN(bwdif, "Deinterlace", .flags = GPU_KEEPS_ACTIVATION, .priv_size = sizeof(YadifGPU),
         .configure = configure_bwdif, .uninit = uninit, .cost = 1.1f);

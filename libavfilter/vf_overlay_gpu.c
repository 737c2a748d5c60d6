/* The twin of overlay.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/overlay.h"
#include "libavutil/pixdesc.h"
#include "gpu/expressions.h"
#include "gpu/options.h"
#include "gpu/twin.h"

enum {
    MAIN,
    OVER
};

typedef struct OverlayGPU {
    int alpha_mode; ///< the option, in FFmpeg 7.1, whose links do not tell the mode
    int every_frame;
    GPUExpressions e;
    OverlayParams params;
} OverlayGPU;

/* clang-format off */
/** FFmpeg 9.0's form of the options that this series spells differently. */
static const AVOption newer_options[] = {
#if GPU_HOST < 8
    { "alpha", "the overlay's kind of alpha", offsetof(OverlayGPU, alpha_mode), AV_OPT_TYPE_INT,
      { .i64 = AVALPHA_MODE_UNSPECIFIED }, 0, AVALPHA_MODE_NB - 1, GPU_FLAGS, .unit = "alpha_mode" },
    GPU_CHOICE("auto",          AVALPHA_MODE_UNSPECIFIED,   "alpha_mode"),
    GPU_CHOICE("unknown",       AVALPHA_MODE_UNSPECIFIED,   "alpha_mode"),
    GPU_CHOICE("straight",      AVALPHA_MODE_STRAIGHT,      "alpha_mode"),
    GPU_CHOICE("premultiplied", AVALPHA_MODE_PREMULTIPLIED, "alpha_mode"),
#endif
    { NULL }
};

/** In 7.1, the original takes these commands without marking their options. */
static void adjust_options(AVOption *table)
{
    ff_gpu_find_option(table, "x")->flags |= AV_OPT_FLAG_RUNTIME_PARAM;
    ff_gpu_find_option(table, "y")->flags |= AV_OPT_FLAG_RUNTIME_PARAM;
}

static GPUVariableNames names = {
    [GPU_IN_W]   = { "main_w", "W" },    [GPU_IN_H]   = { "main_h", "H" },
    [GPU_OVER_W] = { "overlay_w", "w" }, [GPU_OVER_H] = { "overlay_h", "h" },
    [GPU_X] = { "x" }, [GPU_Y] = { "y" }, [GPU_N] = { "n" }, [GPU_T] = { "t" },
    [GPU_HSUB] = { "hsub" }, [GPU_VSUB] = { "vsub" },
};
/* clang-format on */

static int slot_of(const AVPixFmtDescriptor *desc, int component)
{
    return desc->comp[component].plane + desc->comp[component].offset;
}

static int blend_kind(const AVPixFmtDescriptor *desc)
{
    if (!(desc->flags & AV_PIX_FMT_FLAG_RGB))
        return BLEND_YUV;
    return desc->flags & AV_PIX_FMT_FLAG_PLANAR ? BLEND_GBR : BLEND_PACKED;
}

static OverlayParams describe(const OverlayGPU *s, const AVFilterLink *in, const AVFilterLink *over)
{
    const AVPixFmtDescriptor *desc      = av_pix_fmt_desc_get(in->format);
    const AVPixFmtDescriptor *over_desc = av_pix_fmt_desc_get(over->format);
    const int has_alpha                 = desc->nb_components == 4;
    const int log2_bytes                = ff_gpu_log2_bytes(in->format);
    OverlayParams p                     = {
                            .chroma_shift_x = desc->log2_chroma_w,
                            .chroma_shift_y = desc->log2_chroma_h,
                            .kind           = blend_kind(desc),
                            .step           = desc->comp[0].step >> log2_bytes,
                            .chroma_step    = desc->comp[1].step >> log2_bytes,
                            .alpha          = has_alpha ? slot_of(desc, 3) : -1,
                            .over_alpha     = slot_of(over_desc, 3),
                            .main_straight  = has_alpha && GPU_ALPHA_MODE(in) != AVALPHA_MODE_PREMULTIPLIED,
                            .over_straight  = GPU_ALPHA_MODE(over) != AVALPHA_MODE_PREMULTIPLIED &&
                                             s->alpha_mode != AVALPHA_MODE_PREMULTIPLIED,
    };

    for (int i = 0; i < desc->nb_components; i++)
        p.sources |= slot_of(over_desc, i) << 4 * slot_of(desc, i);
    return p;
}

/** After a command, x and y start from their last values. Changes nothing if it fails. */
static int parse_position(AVFilterContext *ctx)
{
    const char *const texts[GPU_NB_RESULTS] = {
        [GPU_X] = ff_gpu_option_string(ctx, "x"),
        [GPU_Y] = ff_gpu_option_string(ctx, "y"),
    };
    OverlayGPU *s = ff_gpu_priv(ctx);
    GPUExpressions e;
    const int ret =
        ff_gpu_expressions_init(ctx, &e, names, texts, ctx->inputs[MAIN]->w, ctx->inputs[MAIN]->h);

    if (ret < 0)
        return ret;
    e.values[GPU_OVER_W] = ctx->inputs[OVER]->w;
    e.values[GPU_OVER_H] = ctx->inputs[OVER]->h;
    if (s->e.parsed[GPU_X]) {
        e.values[GPU_X] = s->e.values[GPU_X];
        e.values[GPU_Y] = s->e.values[GPU_Y];
    }
    if (!s->every_frame)
        ff_gpu_evaluate_pair(&e, GPU_X);
    ff_gpu_expressions_free(&s->e);
    s->e = e;
    return 0;
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    OverlayGPU *s = ff_gpu_priv(ctx);

    s->every_frame = ff_gpu_option_int(ctx, "eval");
    s->params      = describe(s, ctx->inputs[MAIN], ctx->inputs[OVER]);
    ff_gpu_use_kernel(passes, "overlay", ff_gpu_log2_bytes(ff_gpu_input(ctx).format));
    return parse_position(ctx);
}

/** @return whether any of the overlay lies on the picture */
static int locate(AVFilterContext *ctx, const AVFrame *in, const AVFrame *over)
{
    OverlayGPU *s    = ff_gpu_priv(ctx);
    OverlayParams *p = &s->params;

    if (s->every_frame) {
        s->e.values[GPU_IN_W]   = in->width;
        s->e.values[GPU_IN_H]   = in->height;
        s->e.values[GPU_OVER_W] = over->width;
        s->e.values[GPU_OVER_H] = over->height;
        ff_gpu_expressions_follow(&s->e, ctx->inputs[MAIN], in);
        ff_gpu_evaluate_pair(&s->e, GPU_X);
    }
    p->x = ff_gpu_truncate(s->e.values[GPU_X]) & -(1 << p->chroma_shift_x);
    p->y = ff_gpu_truncate(s->e.values[GPU_Y]) & -(1 << p->chroma_shift_y);
    return p->x < in->width && p->x > -over->width && p->y < in->height && p->y > -over->height;
}

static int submit(AVFilterContext *ctx, AVFrame *const *in)
{
    OverlayGPU *s = ff_gpu_priv(ctx);

    if (!in[OVER] || !locate(ctx, in[MAIN], in[OVER]))
        return ff_gpu_forward(ctx, in[MAIN]);
    if (in[OVER]->format != ctx->inputs[OVER]->format) {
        av_log(ctx, AV_LOG_ERROR, "The format changed from %s to %s; that needs a new graph.\n",
               av_get_pix_fmt_name(ctx->inputs[OVER]->format),
               av_get_pix_fmt_name(in[OVER]->format));
        return AVERROR(EINVAL);
    }
    s->params.planes = ff_gpu_planes(ff_gpu_shape_of(in[MAIN]));
    s->params.over   = ff_gpu_planes(ff_gpu_shape_of(in[OVER]));
    ff_gpu_add_pass(ff_gpu_redeclare(ctx),
                    &(GPUPass){ "overlay", ff_gpu_log2_bytes(in[MAIN]->format),
                                GPU_BUFFERS(GPU_INPUT(MAIN), GPU_INPUT(OVER), GPU_OUTPUT(0)),
                                GPU_PARAMS(s->params), ff_gpu_grid(s->params.planes, GROUP_ROWS) });
    return ff_gpu_render(ctx, in, 2, in[MAIN]->width, in[MAIN]->height);
}

static void uninit(AVFilterContext *ctx)
{
    OverlayGPU *s = ff_gpu_priv(ctx);

    ff_gpu_expressions_free(&s->e);
}

GPU_TWIN(overlay, "Lay one picture over another", .flags = GPU_ANY_SIZE,
         .priv_size = sizeof(OverlayGPU), .options = newer_options,
         .adjust_options = adjust_options, .configure = configure, .submit = submit,
         .uninit = uninit, .cost = 0.6f);

/* The twin of overlay.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/overlay.h"
#include "libavutil/pixdesc.h"
#include "framesync.h"
#include "vf_overlay.h"
#include "gpu/expressions.h"
#include "gpu/twin.h"

typedef struct OverlayGPU {
    GPUTwin twin;
    char *texts[GPU_NB_RESULTS];
    int every_frame;
    int format;     ///< only steers negotiation
    int alpha_mode; ///< so does this, but in FFmpeg 7.1 nothing else tells the mode
    FFFrameSync sync;

    GPUExpressions e;
    OverlayParams params;
} OverlayGPU;

#define GPU_CONTEXT OverlayGPU
/* clang-format off */
#define NAME(name, value, group) GPU_CHOICE(name, "", value, GPU_FLAGS, group)

static const AVOption overlay_gpu_options[] = {
    GPU_OPTION("x", "the overlay's first column", texts[GPU_X], STRING, { .str = "0" }, 0, 0, GPU_RUNTIME_FLAGS),
    GPU_OPTION("y", "the overlay's first row", texts[GPU_Y], STRING, { .str = "0" }, 0, 0, GPU_RUNTIME_FLAGS),
    GPU_OPTION("eof_action", "what follows the overlay's end", sync.opt_eof_action, INT,
               { .i64 = EOF_ACTION_REPEAT }, 0, EOF_ACTION_PASS, GPU_FLAGS, .unit = "eof_action"),
    GPU_CHOICE("repeat", "its last frame",       EOF_ACTION_REPEAT, GPU_FLAGS, "eof_action"),
    GPU_CHOICE("endall", "the output's end",     EOF_ACTION_ENDALL, GPU_FLAGS, "eof_action"),
    GPU_CHOICE("pass",   "the main input alone", EOF_ACTION_PASS,   GPU_FLAGS, "eof_action"),
    GPU_OPTION("eval", "when to evaluate x and y", every_frame, INT, { .i64 = 1 }, 0, 1, GPU_FLAGS, .unit = "eval"),
    GPU_CHOICE("init",  "once, and after commands", 0, GPU_FLAGS, "eval"),
    GPU_CHOICE("frame", "for every frame",          1, GPU_FLAGS, "eval"),
    GPU_OPTION("shortest", "end with the shorter input", sync.opt_shortest, BOOL, { .i64 = 0 }, 0, 1, GPU_FLAGS),
    GPU_OPTION("format", "in which to blend", format, INT, { .i64 = OVERLAY_FORMAT_YUV420 },
               0, OVERLAY_FORMAT_NB - 1, GPU_FLAGS, .unit = "format"),
    NAME("yuv420", OVERLAY_FORMAT_YUV420, "format"), NAME("yuv420p10", OVERLAY_FORMAT_YUV420P10, "format"),
    NAME("yuv422", OVERLAY_FORMAT_YUV422, "format"), NAME("yuv422p10", OVERLAY_FORMAT_YUV422P10, "format"),
    NAME("yuv444", OVERLAY_FORMAT_YUV444, "format"), NAME("yuv444p10", OVERLAY_FORMAT_YUV444P10, "format"),
    NAME("rgb",    OVERLAY_FORMAT_RGB,    "format"), NAME("gbrp",      OVERLAY_FORMAT_GBRP,      "format"),
    NAME("auto",   OVERLAY_FORMAT_AUTO,   "format"),
    GPU_OPTION("repeatlast", "keep showing the overlay's last frame", sync.opt_repeatlast, BOOL, { .i64 = 1 }, 0, 1, GPU_FLAGS),
    GPU_OPTION("alpha", "the kind of alpha to ask the overlay for", alpha_mode, INT,
               { .i64 = AVALPHA_MODE_UNSPECIFIED }, 0, AVALPHA_MODE_NB - 1, GPU_FLAGS, .unit = "alpha_mode"),
    NAME("auto",          AVALPHA_MODE_UNSPECIFIED,   "alpha_mode"),
    NAME("unknown",       AVALPHA_MODE_UNSPECIFIED,   "alpha_mode"),
    NAME("straight",      AVALPHA_MODE_STRAIGHT,      "alpha_mode"),
    NAME("premultiplied", AVALPHA_MODE_PREMULTIPLIED, "alpha_mode"),
    GPU_OPTIONS_END
};

static GPUVariableNames names = {
    [GPU_IN_W]   = { "main_w", "W" },    [GPU_IN_H]   = { "main_h", "H" },
    [GPU_OVER_W] = { "overlay_w", "w" }, [GPU_OVER_H] = { "overlay_h", "h" },
    [GPU_X] = { "x" }, [GPU_Y] = { "y" }, [GPU_N] = { "n" }, [GPU_T] = { "t" },
    [GPU_HSUB] = { "hsub" }, [GPU_VSUB] = { "vsub" },
};
/* clang-format on */

FRAMESYNC_DEFINE_CLASS(overlay_gpu, OverlayGPU, sync);

static int apply_options(AVFilterContext *ctx)
{
    OverlayGPU *s = ctx->priv;
    GPUExpressions e;
    int ret =
        ff_gpu_expressions_init(ctx, &e, names, s->texts, ctx->inputs[0]->w, ctx->inputs[0]->h);

    if (ret < 0)
        return ret;
    e.values[GPU_OVER_W] = ctx->inputs[1]->w;
    e.values[GPU_OVER_H] = ctx->inputs[1]->h;
    for (int i = GPU_X; s->twin.configured && i <= GPU_Y; i++)
        e.values[i] = s->e.values[i];
    if (!s->every_frame)
        ff_gpu_evaluate_pair(&e, GPU_X);
    ff_gpu_expressions_free(&s->e);
    s->e = e;
    return 0;
}

/** @return whether any of the overlay lies on the picture */
static int locate(AVFilterContext *ctx, const AVFrame *in, const AVFrame *over)
{
    OverlayGPU *s    = ctx->priv;
    OverlayParams *p = &s->params;

    if (s->every_frame) {
        s->e.values[GPU_IN_W]   = in->width;
        s->e.values[GPU_IN_H]   = in->height;
        s->e.values[GPU_OVER_W] = over->width;
        s->e.values[GPU_OVER_H] = over->height;
        ff_gpu_expressions_follow(&s->e, ctx->inputs[0], in);
        ff_gpu_evaluate_pair(&s->e, GPU_X);
    }
    p->x = ff_gpu_truncate(s->e.values[GPU_X]) & -(1 << p->chroma_shift_x);
    p->y = ff_gpu_truncate(s->e.values[GPU_Y]) & -(1 << p->chroma_shift_y);
    return p->x < in->width && p->x > -over->width && p->y < in->height && p->y > -over->height;
}

static int blend(FFFrameSync *sync)
{
    AVFilterContext *ctx = sync->parent;
    OverlayGPU *s        = ctx->priv;
    AVFrame *in, *over, *out = NULL;
    int ret;

    if ((ret = ff_framesync_dualinput_get(sync, &in, &over)) < 0)
        return ret;
    /* Hardware frames may be cropped on the way in, which locate() has to see. */
    if ((ret = ff_gpu_admit(ctx->inputs[0], in)) < 0 ||
        (over && (ret = ff_gpu_admit(ctx->inputs[1], over)) < 0))
        return ff_gpu_send_unless(ret, ctx, in);
    if (!over || !locate(ctx, in, over))
        return ff_gpu_send(ctx, in);
    /* framesync keeps over, so once it is on the device it stays there as long as it is shown. */
    if ((ret = ff_gpu_upload(ctx->inputs[0], in)) >= 0 &&
        (ret = ff_gpu_upload(ctx->inputs[1], over)) >= 0 &&
        (ret = ff_gpu_new_frame(ctx, in, in->width, in->height, &out)) >= 0) {
        AVBufferRef *const inputs[2] = { in->buf[0], over->buf[0] };

        s->params.planes = ff_gpu_planes(in);
        s->params.over   = ff_gpu_planes(over);
        ret = ff_gpu_run_planes(s->twin.programs[0], inputs, 2, out->buf, 1, &s->params.planes,
                                sizeof(s->params), GROUP_ROWS);
    }
    av_frame_free(&in);
    return ff_gpu_send_unless(ret, ctx, out);
}

static int slot_of(const AVPixFmtDescriptor *desc, int component)
{
    return desc->comp[component].plane + desc->comp[component].offset;
}

static OverlayParams describe(const OverlayGPU *s, const AVFilterLink *in, const AVFilterLink *over)
{
    const GPUTwin *twin                 = &s->twin;
    const AVPixFmtDescriptor *desc      = av_pix_fmt_desc_get(twin->formats[0]),
                             *over_desc = av_pix_fmt_desc_get(twin->formats[1]);
    const int has_alpha = desc->nb_components == 4, wide = ff_gpu_log2_bytes(twin->formats[0]);
    OverlayParams p = {
        .chroma_shift_x = desc->log2_chroma_w,
        .chroma_shift_y = desc->log2_chroma_h,
        .kind           = !(desc->flags & AV_PIX_FMT_FLAG_RGB)   ? BLEND_YUV
                          : desc->flags & AV_PIX_FMT_FLAG_PLANAR ? BLEND_GBR
                                                                 : BLEND_PACKED,
        .step           = desc->comp[0].step >> wide,
        .chroma_step    = desc->comp[1].step >> wide,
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

static int join(AVFilterContext *ctx)
{
    return ff_framesync_activate(&((OverlayGPU *)ctx->priv)->sync);
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    OverlayGPU *s        = ctx->priv;
    int ret;

    /* Negotiation cannot make the formats inside hardware frames agree. */
    if (s->format == OVERLAY_FORMAT_AUTO && s->twin.formats[0] != s->twin.formats[1]) {
        av_log(ctx, AV_LOG_ERROR, "format=auto needs inputs of one format, not %s and %s.\n",
               av_get_pix_fmt_name(s->twin.formats[0]), av_get_pix_fmt_name(s->twin.formats[1]));
        return AVERROR(EINVAL);
    }
    s->twin.join          = join;
    s->twin.apply_options = apply_options;
    s->sync.on_event      = blend;
    s->params             = describe(s, ctx->inputs[0], ctx->inputs[1]);
    outlink->time_base    = ctx->inputs[0]->time_base;
    if ((ret = ff_framesync_init_dualinput(&s->sync, ctx)) < 0 ||
        (ret = ff_framesync_configure(&s->sync)) < 0)
        return ret;
    return ff_gpu_configure(ctx, "overlay", ff_gpu_log2_bytes(ff_gpu_format(outlink->src)));
}

static av_cold void uninit(AVFilterContext *ctx)
{
    OverlayGPU *s = ctx->priv;

    ff_framesync_uninit(&s->sync);
    ff_gpu_expressions_free(&s->e);
    ff_gpu_uninit(ctx);
}

static const AVFilterPad inputs[]  = { GPU_NAMED_INPUT_PAD("main", NULL),
                                       GPU_NAMED_INPUT_PAD("overlay", NULL) };
static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_overlay_gpu = {
    GPU_FILTER(overlay, "Lay one picture over another as overlay does, on a GPU.", GPU_TIMELINE),
    GPU_CLASS(&overlay_gpu_class),
    .priv_size       = sizeof(OverlayGPU),
    .preinit         = overlay_gpu_framesync_preinit,
    .uninit          = uninit,
    .process_command = ff_gpu_process_command,
    FILTER_INPUTS(inputs),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_gpu_query_formats),
};

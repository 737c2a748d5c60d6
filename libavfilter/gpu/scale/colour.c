/* Conversions to and from RGB, and between matrices.
 *
 * libswscale's own paths for these disagree with each other, so only its weights are used. Every
 * component is resampled once, straight from its grid to the one where it is needed, and values
 * are carried at 16 bits until the one final rounding.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avstring.h"
#include "libavutil/csp.h"
#include "libavutil/pixdesc.h"
#include "colour.h"

/** The code values of a component: that for none, and the distance from black to white. */
typedef struct Levels {
    int depth, zero, span;
} Levels;

typedef struct Matrix {
    double m[3][3];
} Matrix;

static int is_rgb(const AVFrame *frame)
{
    return (av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_RGB) != 0;
}

static int is_gray(const AVFrame *frame)
{
    return av_pix_fmt_desc_get(frame->format)->nb_components == 1;
}

/** As for libswscale, gray and unlabelled frames are BT.601. */
static enum AVColorSpace matrix_of(const AVFrame *frame)
{
    switch (is_gray(frame) ? AVCOL_SPC_UNSPECIFIED : frame->colorspace) {
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_SMPTE240M:
    case AVCOL_SPC_BT2020_NCL:
        return frame->colorspace;
    default:
        return AVCOL_SPC_BT470BG;
    }
}

int ff_gpu_scale_changes_colour(const AVFrame *dst, const AVFrame *src)
{
    return is_rgb(dst) || is_rgb(src) || matrix_of(dst) != matrix_of(src);
}

static Levels levels_of(const AVFrame *frame, int i)
{
    const int depth  = av_pix_fmt_desc_get(frame->format)->comp[0].depth;
    const int chroma = !is_rgb(frame) && (i == 1 || i == 2);

    if (i == ALPHA || is_rgb(frame) || is_gray(frame) || frame->color_range == AVCOL_RANGE_JPEG ||
        av_strstart(av_get_pix_fmt_name(frame->format), "yuvj", NULL))
        return (Levels){ depth, chroma << (depth - 1), (1 << depth) - 1 };
    return (Levels){ depth, (chroma ? 128 : 16) << (depth - 8),
                     (chroma ? 224 : 219) << (depth - 8) };
}

/** The same levels, in a plane of more bits. */
static Levels widened(Levels levels, int depth)
{
    const int shift = FFMAX(depth - levels.depth, 0);
    return (Levels){ depth, levels.zero << shift, levels.span << shift };
}

/** From R, G, B to a frame's components, or the inverse. */
static Matrix rgb_matrix(const AVFrame *frame, int inverse)
{
    const AVLumaCoefficients *k = av_csp_luma_coeffs_from_avcsp(matrix_of(frame));
    const double r = av_q2d(k->cr), b = av_q2d(k->cb), g = 1 - r - b;
    const double u = 2 * (1 - b), v = 2 * (1 - r);

    if (is_rgb(frame))
        return (Matrix){ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };
    if (inverse)
        return (Matrix){ { { 1, 0, v }, { 1, -u * b / g, -v * r / g }, { 1, u, 0 } } };
    return (Matrix){ { { r, g, b }, { -r / u, -g / u, 0.5 }, { 0.5, -g / v, -b / v } } };
}

/** Make component i of the destination in dst, from those of the source's first three in src. */
static void add_mix(const Conversion *conversion, int i, Component dst, const Component src[3])
{
    const Matrix to_rgb   = rgb_matrix(conversion->src_frame, 1);
    const Matrix from_rgb = rgb_matrix(conversion->dst_frame, 0);
    const Levels out      = widened(levels_of(conversion->dst_frame, i), dst.depth);
    double gain[3]        = { 0 };
    int zero[3];

    for (int j = 0; j < 3; j++) {
        const Levels in = widened(levels_of(conversion->src_frame, j), src[j].depth);

        for (int k = 0; k < 3; k++)
            gain[j] += from_rgb.m[i][k] * to_rgb.m[k][j] * out.span / in.span;
        zero[j] = in.zero;
    }
    ff_gpu_steps_mix(conversion->steps, dst, out.zero, src, zero, gain);
}

/** An 8-bit planar stand-in with a frame's grids, or with full chroma. It changes no values. */
static AVFrame *stand_in(const AVFrame *frame, int full_chroma)
{
    static const enum AVPixelFormat formats[3][3] = {
        { AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUV440P },
        { AV_PIX_FMT_YUV422P, AV_PIX_FMT_YUV420P },
        { AV_PIX_FMT_YUV411P, AV_PIX_FMT_NONE, AV_PIX_FMT_YUV410P },
    };
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    AVFrame *model                 = av_frame_alloc();

    if (model) {
        model->format =
            full_chroma ? formats[0][0] : formats[desc->log2_chroma_w][desc->log2_chroma_h];
        model->width           = frame->width;
        model->height          = frame->height;
        model->flags           = frame->flags;
        model->chroma_location = frame->chroma_location;
    }
    return model;
}

/** Get the weights from the source's grids to the destination's, or to its luma grid alone. */
static int get_weights(const Conversion *conversion, int to_luma_grid, SwsGPURecipe *recipe)
{
    AVFrame *src = stand_in(conversion->src_frame, 0);
    AVFrame *dst = stand_in(conversion->dst_frame, to_luma_grid);
    int ret      = AVERROR(ENOMEM);

    /* The real frames have passed that check. */
    av_opt_set_int(conversion->sws, "sws_flags",
                   ff_gpu_sws_option(conversion->sws, "sws_flags") & ~SWS_STRICT, 0);
    if (src && dst)
        ret = sws_gpu_recipe(conversion->sws, dst, src, conversion->field, recipe);
    av_frame_free(&src);
    av_frame_free(&dst);
    return ret;
}

/** Resample into dst, or, if that is absent, into a plain plane that is then returned. */
static Component add_resampling(ScaleSteps *steps, const SwsGPURecipe *recipe, int chroma,
                                Component dst, Component src)
{
    if (!src.buffer)
        return src;
    if (recipe->passes[0].direct && !dst.buffer)
        return ff_gpu_steps_plain(steps, src);
    if (recipe->passes[0].direct) {
        ff_gpu_steps_extract(steps, dst, src, (ExtractParams){ .operation = DEPTH_SHIFT_UP }, NULL);
        return dst;
    }
    for (int n = 0; n < recipe->nb_passes; n++) {
        const SwsGPUScaler *scaler = chroma ? &recipe->passes[n].chroma : &recipe->passes[n].luma;
        const Component result =
            dst.buffer && n == recipe->nb_passes - 1
                ? dst
                : ff_gpu_steps_scratch(steps, scaler->across.size, scaler->down.size, 16);

        ff_gpu_steps_resample(steps, result, src, scaler, (Rounding){ .headroom = 1 });
        src = result;
    }
    return src;
}

/** A component that no other enters into: alpha, or any between RGB formats. */
static void add_separate(const Conversion *conversion, const SwsGPURecipe *recipe, int i)
{
    const Component src = conversion->src.c[i], dst = conversion->dst.c[i];
    ScaleSteps *steps = conversion->steps;

    if (!src.buffer) {
        ff_gpu_steps_fill(steps, dst, (1 << dst.depth) - 1);
    } else if (src.depth == dst.depth) {
        add_resampling(steps, recipe, 0, dst, src);
    } else {
        const Component scaled[3] = { add_resampling(steps, recipe, 0, (Component){ 0 }, src) };
        const Levels in           = widened(levels_of(conversion->src_frame, i), scaled->depth);
        const double gain[3]      = { ((1 << dst.depth) - 1.0) / in.span };

        ff_gpu_steps_mix(steps, dst, 0, scaled, (const int[3]){ 0 }, gain);
    }
}

static void add_from_rgb(const Conversion *conversion, const SwsGPURecipe *recipe)
{
    ScaleSteps *steps = conversion->steps;
    Component rgb[3];

    for (int i = 0; i < 3; i++)
        rgb[i] = ff_gpu_steps_plain(steps, conversion->src.c[i]);
    for (int i = 0; i < 3 && conversion->dst.c[i].buffer; i++) {
        Component mixed = conversion->dst.c[i];

        if (!recipe->passes[0].direct)
            mixed = ff_gpu_steps_scratch(steps, rgb->plane.width, rgb->plane.height, 16);
        add_mix(conversion, i, mixed, rgb);
        if (!recipe->passes[0].direct)
            add_resampling(steps, recipe, i > 0, conversion->dst.c[i], mixed);
    }
}

/** Make the destination's components from first up to end, on the grid that recipe leads to. */
static void add_from_yuv(const Conversion *conversion, const SwsGPURecipe *recipe, int first,
                         int end)
{
    Component yuv[3] = { 0 };

    /* Grey stays grey under every matrix, so luma has no part in the new chroma. */
    for (int i = first; i < 3; i++)
        yuv[i] = add_resampling(conversion->steps, recipe, i > 0, yuv[i], conversion->src.c[i]);
    for (int i = first; i < end; i++) {
        const Component dst = conversion->dst.c[i];

        if (yuv[first].buffer)
            add_mix(conversion, i, dst, yuv);
        else
            ff_gpu_steps_fill(conversion->steps, dst, 1 << (dst.depth - 1));
    }
}

int ff_gpu_scale_add_colour(const Conversion *conversion)
{
    const int from_rgb = is_rgb(conversion->src_frame), to_rgb = is_rgb(conversion->dst_frame);
    SwsGPURecipe recipe;
    int ret;

    ret = get_weights(conversion, 0, &recipe);
    if (ret < 0)
        return ret;
    for (int i = from_rgb && to_rgb ? 0 : ALPHA; i < 4 && conversion->dst.c[i].buffer; i++)
        add_separate(conversion, &recipe, i);

    if (from_rgb && !to_rgb) {
        add_from_rgb(conversion, &recipe);
    } else if (!from_rgb && to_rgb) {
        add_from_yuv(conversion, &recipe, 0, 3);
    } else if (!from_rgb) {
        if (!is_gray(conversion->dst_frame))
            add_from_yuv(conversion, &recipe, 1, 3);
        ret = get_weights(conversion, 1, &recipe);
        if (ret >= 0)
            add_from_yuv(conversion, &recipe, 0, 1);
    }
    return ret;
}

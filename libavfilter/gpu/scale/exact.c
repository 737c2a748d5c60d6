/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "colour.h"
#include "exact.h"
#include "gamut.h"

static int is_rgb(enum AVPixelFormat format)
{
    return (av_pix_fmt_desc_get(format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

int ff_gpu_scale_overfills(const SwsGPURecipe *recipe)
{
    const SwsGPUPass *pass = &recipe->passes[0];

    return pass->direct && av_pix_fmt_count_planes(pass->src_format) >= 3 &&
           av_pix_fmt_count_planes(pass->dst_format) == 2;
}

static void add_direct(const Conversion *conversion, const SwsGPURecipe *recipe,
                       const SwsGPUPass *pass, int i, Component dst, Component src)
{
    const AVPixFmtDescriptor *from = av_pix_fmt_desc_get(pass->src_format);
    const AVPixFmtDescriptor *to   = av_pix_fmt_desc_get(pass->dst_format);
    const int dithers              = ff_gpu_sws_option(conversion->sws, "sws_dither") != 0;
    /* Where all ones mean white or opaque, they have to stay all ones. */
    const int full =
        (i == ALPHA || (!i && pass->src_full_range)) && !ff_gpu_scale_overfills(recipe);
    ExtractParams how = { 0 };

    if (is_chroma(i)) {
        how.x_ratio = to->log2_chroma_w - from->log2_chroma_w;
        how.y_ratio = to->log2_chroma_h - from->log2_chroma_h;
    }
    if (dst.depth < src.depth)
        how.operation = full && dithers ? DEPTH_SQUEEZE : DEPTH_SHIFT_DOWN;
    else
        how.operation = full && dst.depth > src.depth ? DEPTH_STRETCH : DEPTH_SHIFT_UP;
    ff_gpu_steps_extract(conversion->steps, dst, src, how, dithers ? recipe->dither : NULL);
}

/** Between RGB formats, added bits repeat the top ones, and dropped bits are not rounded. */
static void add_direct_rgb(ScaleSteps *steps, Component dst, Component src)
{
    static const uint8_t no_thresholds[8][8];
    ExtractParams how = { .operation = DEPTH_SHIFT_UP };

    if (src.depth < 4) /* read through a palette */
        how.operation = DEPTH_MULTIPLY;
    else if (dst.depth > src.depth && dst.depth != 6) /* green's sixth bit stays 0 */
        how.operation = DEPTH_STRETCH;
    else if (dst.depth < src.depth)
        how.operation = DEPTH_SHIFT_DOWN;
    ff_gpu_steps_extract(steps, dst, src, how, no_thresholds);
}

/**
 * For packed formats of 8 bits libswscale takes short cuts, row by row. If both luma and chroma
 * blend two rows, it truncates. If only chroma does, it takes the first of them or their plain
 * mean.
 */
static int add_packed(ScaleSteps *steps, const SwsGPUPass *pass, SwsGPUScaler scaler, Component dst,
                      Component src)
{
    const int rows    = pass->dst_h;
    uint8_t *truncate = av_malloc(rows);
    int16_t *weights  = av_memdup(scaler.down.weights, sizeof(*weights) * rows * scaler.down.taps);
    const int ret     = truncate && weights ? 0 : AVERROR(ENOMEM);

    ff_gpu_steps_check_weights(steps, &scaler.down);
    for (ptrdiff_t y = 0; !ret && y < rows; y++) {
        truncate[y] =
            is_blend_of_two(&pass->luma.down, y) && is_blend_of_two(&pass->chroma.down, y);
        if (pass->luma.down.taps == 1 && is_blend_of_two(&scaler.down, y)) {
            weights[2 * y + 1] = weights[2 * y + 1] < WHOLE_WEIGHT / 2 ? 0 : WHOLE_WEIGHT / 2;
            weights[2 * y]     = (int16_t)(WHOLE_WEIGHT - weights[2 * y + 1]);
        }
    }
    scaler.down.weights = weights;
    if (!ret)
        ff_gpu_steps_resample(steps, dst, src, &scaler, (Rounding){ .truncate = truncate });
    av_free(truncate);
    av_free(weights);
    return ret;
}

/** For ya16 the short cuts truncate, and other rows of luma get 8 in place of a half. */
static int add_deep_gray_alpha(ScaleSteps *steps, const SwsGPUPass *pass,
                               const SwsGPUScaler *scaler, int i, Component dst, Component src)
{
    uint8_t *truncate       = av_malloc(pass->dst_h);
    const Rounding rounding = {
        .truncate        = truncate,
        .threshold_shift = i == ALPHA ? 0 : 4,
        .no_undershoot   = scaler->down.taps == 1,
    };

    if (!truncate)
        return AVERROR(ENOMEM);
    for (int y = 0; y < pass->dst_h; y++)
        truncate[y] = ff_gpu_scale_row_kind(pass, y) != ROW_GENERAL;
    ff_gpu_steps_check_weights(steps, &scaler->down);
    ff_gpu_steps_resample(steps, dst, src, scaler, rounding);
    av_free(truncate);
    return 0;
}

/** Tell whether a component shares its plane with another. */
static int is_interleaved(enum AVPixelFormat format, int i)
{
    return is_packed(format) || (is_chroma(i) && av_pix_fmt_count_planes(format) == 2);
}

static int add_scaled(ScaleSteps *steps, const SwsGPURecipe *recipe, const SwsGPUPass *pass, int i,
                      Component dst, Component src)
{
    const int src_depth = av_pix_fmt_desc_get(pass->src_format)->comp[0].depth;
    SwsGPUScaler scaler = is_chroma(i) ? pass->chroma : pass->luma;
    Rounding rounding   = { .dither_x = i == 2 ? 3 : 0 };

    if (i == ALPHA) {
        scaler.gain   = 1 << 18;
        scaler.offset = 0;
    }
    if (is_packed(pass->dst_format) && dst.depth == 8)
        return add_packed(steps, pass, scaler, dst, src);
    if (pass->dst_format == AV_PIX_FMT_YA16LE || pass->dst_format == AV_PIX_FMT_YA16BE)
        return add_deep_gray_alpha(steps, pass, &scaler, i, dst, src);
    /* In a plane of its own, a single tap is a shift: it has no weight, and cannot wrap. */
    if (scaler.down.taps == 1 && !is_interleaved(pass->dst_format, i)) {
        scaler.down.weights    = NULL;
        rounding.no_undershoot = dst.depth > 14;
    }
    if (src_depth > 8 && src_depth <= 16 && dst.depth == 8)
        rounding.dither = recipe->dither;
    ff_gpu_steps_check_weights(steps, &scaler.down);
    ff_gpu_steps_resample(steps, dst, src, &scaler, rounding);
    return 0;
}

static int add_pass(const Conversion *conversion, const SwsGPURecipe *recipe,
                    const SwsGPUPass *pass, const Picture *dst, Picture src)
{
    ScaleSteps *steps = conversion->steps;
    int ret           = 0;

    if (!dst->c[ALPHA].buffer)
        src.c[ALPHA] = (Component){ SCALE_ABSENT };
    if (!pass->direct && is_rgb(pass->src_format))
        src = ff_gpu_scale_from_rgb(steps, pass, &src, dst->c[1].buffer != SCALE_ABSENT);
    if (is_mono(pass->src_format))
        src = ff_gpu_scale_from_mono(steps, src.c[0]);
    if (is_mono(pass->dst_format))
        return ff_gpu_scale_to_mono(steps, pass, dst->c[0], src.c[0]);
    if (!pass->direct && is_rgb(pass->dst_format))
        return ff_gpu_scale_to_rgb(steps, pass, dst, &src);
    /* Gray is copied to all of R, G and B. */
    if (is_rgb(pass->dst_format) && !src.c[1].buffer) {
        src.c[1] = src.c[0];
        src.c[2] = src.c[0];
    }

    for (int i = 0; i < 4 && ret >= 0; i++) {
        const int peak = (1 << dst->c[i].depth) - 1;

        if (!dst->c[i].buffer)
            continue;
        if (!src.c[i].buffer)
            ff_gpu_steps_fill(steps, dst->c[i], i == ALPHA ? peak : peak / 2 + 1);
        else if (pass->direct && is_rgb(pass->dst_format))
            add_direct_rgb(steps, dst->c[i], src.c[i]);
        else if (pass->direct)
            add_direct(conversion, recipe, pass, i, dst->c[i], src.c[i]);
        else
            ret = add_scaled(steps, recipe, pass, i, dst->c[i], src.c[i]);
    }
    return ret;
}

/** Add a pass, with the steps that convert its two ends from and to other colour spaces. */
static int add_whole_pass(const Conversion *conversion, const SwsGPURecipe *recipe,
                          const SwsGPUPass *pass, const Picture *dst, const Picture *src)
{
    ScaleSteps *steps = conversion->steps;
    Picture input     = *src;
    Picture output    = *dst;
    int ret;

    if (pass->follows_table)
        input = ff_gpu_scale_map_colours(conversion, src);
    if (pass->from_xyz.decode) {
        input = ff_gpu_scale_colour_planes(steps, src);
        ff_gpu_scale_convert_xyz(steps, &pass->from_xyz, &input, src);
    }
    if (pass->to_xyz.decode)
        output = ff_gpu_scale_colour_planes(steps, dst);
    ret = add_pass(conversion, recipe, pass, &output, input);
    if (pass->to_xyz.decode)
        ff_gpu_scale_convert_xyz(steps, &pass->to_xyz, dst, &output);
    return ret;
}

/** Tell whether component i of pass n's result has a part in the destination. */
static int is_needed(const Conversion *conversion, const SwsGPURecipe *recipe, int n, int i)
{
    for (; i != ALPHA && n < recipe->nb_passes; n++)
        if (is_rgb(recipe->passes[n].dst_format))
            return 1;
    return conversion->dst.c[i].buffer != SCALE_ABSENT;
}

/** Get planes for the result of pass n, which is not the last. */
static Picture halfway(const Conversion *conversion, const SwsGPURecipe *recipe, int n)
{
    const SwsGPUPass *pass         = &recipe->passes[n];
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(pass->dst_format);
    Picture picture                = { 0 };

    for (int i = 0; i < desc->nb_components; i++) {
        const int width  = AV_CEIL_RSHIFT(pass->dst_w, is_chroma(i) ? desc->log2_chroma_w : 0);
        const int height = AV_CEIL_RSHIFT(pass->dst_h, is_chroma(i) ? desc->log2_chroma_h : 0);

        if (is_needed(conversion, recipe, n, i))
            picture.c[i] =
                ff_gpu_steps_scratch(conversion->steps, width, height, desc->comp[i].depth);
    }
    return picture;
}

int ff_gpu_scale_add_exact(const Conversion *conversion, const SwsGPURecipe *recipe)
{
    Picture src = conversion->src;
    int ret     = 0;

    for (int n = 0; n < recipe->nb_passes && ret >= 0; n++) {
        const int is_last = n == recipe->nb_passes - 1;
        const Picture dst = is_last ? conversion->dst : halfway(conversion, recipe, n);

        ret = add_whole_pass(conversion, recipe, &recipe->passes[n], &dst, &src);
        src = dst;
    }
    return ret;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "colour.h"

#define FROM_RGB_GAIN_BITS 15
#define MATRIX_INPUT_DEPTH 17 ///< of scaled YUV on its way to RGB
#define MATRIX_SUM_DEPTH   30

/** The least sum of luma and dither that makes a 1-bit pixel white. */
#define MONO_THRESHOLD 234

/** libswscale reads RGB of one byte through a palette, too. */
static int has_palette(const Picture *rgb)
{
    return rgb->c[0].encoding == ENCODING_INDEX || rgb->c[0].depth < 4;
}

/** Get a plain plane of R, G or B, with at least 8 bits. */
static Component read_rgb(ScaleSteps *steps, const Picture *rgb, int i)
{
    const Component src = rgb->c[i];
    ExtractParams how   = { .operation = has_palette(rgb) ? DEPTH_MULTIPLY : DEPTH_SHIFT_UP };
    Component dst;

    if (src.depth >= 8)
        return ff_gpu_steps_plain(steps, src);
    dst = ff_gpu_steps_scratch(steps, src.plane.width, src.plane.height, 8);
    ff_gpu_steps_extract(steps, dst, src, how, NULL);
    return dst;
}

/** Get the depth of the YUV that is made of a picture. */
static int yuv_depth(const Picture *rgb)
{
    if (has_palette(rgb))
        return 8;
    return rgb->c[0].depth == 16 ? 16 : 14;
}

/** Get component i of YUV. */
static Component mix_from_rgb(ScaleSteps *steps, const SwsGPUPass *pass, const Component rgb[3],
                              int depth, int i)
{
    const SwsGPUFromRGB *from = &pass->from_rgb;
    const int paired          = i > 0 && from->pairs_pixels;
    const int zero            = i > 0 ? 128 : 16;
    const Component dst =
        ff_gpu_steps_scratch(steps, rgb->plane.width >> paired, rgb->plane.height, depth);
    int sampling  = SAMPLE_EACH;
    int sum_depth = rgb->depth + FROM_RGB_GAIN_BITS;
    Mix mix       = { 0 };

    if (paired && rgb->depth == 16) {
        sampling = is_float(pass->src_format) ? SAMPLE_PAIR_HALF : SAMPLE_PAIR_MEAN;
    } else if (paired) {
        sampling = SAMPLE_PAIR_SUM;
        sum_depth++;
    }
    for (int j = 0; j < 3; j++)
        mix.terms[j] = (MixTerm){ rgb[j], sampling, from->gains[i][j] };
    mix.shift      = sum_depth - depth;
    mix.first_bias = (zero << (sum_depth - 8)) + (1 << (mix.shift - 1));
    ff_gpu_steps_mix(steps, dst, &mix);
    return dst;
}

Picture ff_gpu_scale_from_rgb(ScaleSteps *steps, const SwsGPUPass *pass, const Picture *rgb,
                              int with_chroma)
{
    const Component alpha = rgb->c[ALPHA];
    Picture yuv           = { .c[ALPHA] = alpha };
    Component planes[3];

    for (int i = 0; i < 3; i++)
        planes[i] = read_rgb(steps, rgb, i);
    for (int i = 0; i < (with_chroma ? 3 : 1); i++)
        yuv.c[i] = mix_from_rgb(steps, pass, planes, yuv_depth(rgb), i);

    /* Packed alpha is stretched to 14 bits. Planar alpha is only shifted, as resampling does. */
    if (alpha.buffer && alpha.depth == 8 && is_packed(pass->src_format)) {
        yuv.c[ALPHA] = ff_gpu_steps_scratch(steps, alpha.plane.width, alpha.plane.height, 14);
        ff_gpu_steps_extract(steps, yuv.c[ALPHA], alpha,
                             (ExtractParams){ .operation = DEPTH_STRETCH }, NULL);
    }
    return yuv;
}

Picture ff_gpu_scale_from_mono(ScaleSteps *steps, Component bits)
{
    const Component gray = ff_gpu_steps_scratch(steps, bits.plane.width, bits.plane.height, 14);

    ff_gpu_steps_extract(steps, gray, bits, (ExtractParams){ .operation = DEPTH_MULTIPLY }, NULL);
    return (Picture){ { gray } };
}

enum RowKind ff_gpu_scale_row_kind(const SwsGPUPass *pass, ptrdiff_t y)
{
    const SwsGPUAxis *luma = &pass->luma.down, *chroma = &pass->chroma.down;

    if (!is_packed(pass->dst_format) && !is_mono(pass->dst_format))
        return ROW_GENERAL;
    if (luma->taps == 1 && chroma->taps == 1)
        return ROW_SINGLE;
    if (!is_blend_of_two(chroma, y))
        return ROW_GENERAL;
    if (luma->taps == 1)
        return chroma->weights[2 * y + 1] ? ROW_CHROMA_BLENDS : ROW_SINGLE;
    return is_blend_of_two(luma, y) ? ROW_ALL_BLEND : ROW_GENERAL;
}

/** Tell whether a row of component i is rounded down on its way to RGB of some depth. */
static int truncates(const SwsGPUPass *pass, int depth, int i, enum RowKind kind)
{
    if (pass->to_rgb.uses_ramp)
        return kind == ROW_ALL_BLEND;
    return depth == 16 || (i != ALPHA && kind != ROW_GENERAL);
}

/** Resample component i for RGB of some depth. */
static int resample(ScaleSteps *steps, const SwsGPUPass *pass, int depth, int i, Component dst,
                    Component src)
{
    SwsGPUScaler scaler = is_chroma(i) ? pass->chroma : pass->luma;
    const size_t size   = sizeof(*scaler.down.weights) * pass->dst_h * scaler.down.taps;
    int16_t *weights    = av_memdup(scaler.down.weights, size);
    uint8_t *truncate   = av_malloc(pass->dst_h);
    uint8_t *uncentred  = av_malloc(pass->dst_h);
    Rounding rounding   = { .truncate = truncate, .deep = depth == 16, .uncentred = uncentred };
    int ret             = AVERROR(ENOMEM);

    ff_gpu_steps_check_weights(steps, &scaler.down);
    if (weights && truncate && uncentred) {
        for (int y = 0; y < pass->dst_h; y++) {
            const enum RowKind kind = ff_gpu_scale_row_kind(pass, y);

            truncate[y] = truncates(pass, depth, i, kind);
            /* This decides where very strong ringing wraps. */
            uncentred[y] = is_chroma(i) ? kind == ROW_SINGLE : kind != ROW_GENERAL;
            /* In such rows libswscale takes alpha times 255 / 256. */
            if (i == ALPHA && kind == ROW_SINGLE && pass->to_rgb.uses_ramp)
                weights[y] = WHOLE_WEIGHT / 256 * 255;
        }
        /* Up to 14 bits, alpha gets the half that would round it to 8. */
        if (i == ALPHA && depth < 16)
            rounding.threshold_shift = depth - 8;
        scaler.down.weights = weights;
        ff_gpu_steps_resample(steps, dst, src, &scaler, rounding);
        ret = 0;
    }
    av_free(weights);
    av_free(truncate);
    av_free(uncentred);
    return ret;
}

/** Get a plane for component i of scaled YUV. A ramp takes 8 bits, and clamps only chroma. */
static Component scaled_plane(ScaleSteps *steps, const SwsGPUPass *pass, int i)
{
    const int width = is_chroma(i) ? pass->chroma.across.size : pass->dst_w;

    if (!pass->to_rgb.uses_ramp)
        return ff_gpu_steps_unclamped(steps, width, pass->dst_h, MATRIX_INPUT_DEPTH);
    if (is_chroma(i))
        return ff_gpu_steps_scratch(steps, width, pass->dst_h, 8);
    return ff_gpu_steps_unclamped(steps, width, pass->dst_h, 8);
}

static int add_moves(ScaleSteps *steps, const int16_t moves[256])
{
    int place;
    int32_t *words = ff_gpu_steps_add_words(steps, 256, &place);

    for (int i = 0; words && i < 256; i++)
        words[i] = moves[i];
    return place;
}

/** Describe component i of RGB as luma's place in a ramp, which chroma and dither move. */
static Mix mix_by_ramp(ScaleSteps *steps, const SwsGPUToRGB *to, const Component yuv[3], int depth,
                       int i)
{
    const int16_t *const moves[3] = { NULL, to->ramp.by_u[i], to->ramp.by_v[i] };
    Mix mix = { .terms[0] = { yuv[0], SAMPLE_EACH, 1 }, .ramp_size = SWS_GPU_RAMP_SIZE };

    mix.ramp = ff_gpu_steps_add_numbers(steps, to->ramp.values[i], SWS_GPU_RAMP_SIZE);
    if (depth < 8)
        mix.dither = ff_gpu_steps_add_numbers(steps, to->ramp.dither[i], 64);
    for (int j = 1; j < 3; j++) {
        if (yuv[j].buffer && to->gains[i][j])
            mix.terms[j] = (MixTerm){ yuv[j], SAMPLE_TWICE, 1, add_moves(steps, moves[j]) };
        else
            mix.other_bias += moves[j][128];
    }
    return mix;
}

/** Describe component i of RGB as a row of the matrix. */
static Mix mix_by_matrix(const SwsGPUPass *pass, const Component yuv[3], int depth, int i)
{
    const SwsGPUToRGB *to = &pass->to_rgb;
    const int32_t *gains  = to->gains[i];
    const int sampling    = to->shares_chroma ? SAMPLE_TWICE : SAMPLE_EACH;
    Mix mix = { .terms[0] = { yuv[0], SAMPLE_EACH, gains[0] }, .shift = MATRIX_SUM_DEPTH - depth };
    /* Packed pixels below 16 bits get the half that would round them to 8. */
    const int rounded_depth = is_packed(pass->dst_format) && depth < 16 ? 8 : depth;

    mix.first_bias = (1 << (MATRIX_SUM_DEPTH - rounded_depth - 1)) - to->black * gains[0];
    for (int j = 1; j < 3; j++) {
        if (yuv[j].buffer && gains[j]) {
            mix.terms[j] = (MixTerm){ yuv[j], sampling, gains[j] };
            mix.other_bias -= gains[j] * (1 << (MATRIX_INPUT_DEPTH - 1));
        }
    }
    /* At 16 bits the sum is centred on zero, and for planar integers it cannot wrap. */
    if (depth == 16) {
        mix.first_bias -= 1 << (MATRIX_SUM_DEPTH - 1);
        mix.lift    = 1 << 15;
        mix.carries = !is_packed(pass->dst_format) && !is_float(pass->dst_format);
    }
    return mix;
}

static int add_alpha(ScaleSteps *steps, const SwsGPUPass *pass, Component dst, Component src)
{
    Component scaled;
    int ret;

    if (!src.buffer) {
        ff_gpu_steps_fill(steps, dst, (1 << dst.depth) - 1);
        return 0;
    }
    if (dst.depth < 16)
        return resample(steps, pass, dst.depth, ALPHA, dst, src);

    /* Only unclamped results can be centred row by row, so rounding is a step of its own. */
    scaled = ff_gpu_steps_unclamped(steps, pass->dst_w, pass->dst_h, dst.depth + 1);
    ret    = resample(steps, pass, dst.depth, ALPHA, scaled, src);
    ff_gpu_steps_mix(steps, dst,
                     &(Mix){ .terms[0] = { scaled, SAMPLE_EACH, 1 }, .first_bias = 1, .shift = 1 });
    return ret;
}

int ff_gpu_scale_to_rgb(ScaleSteps *steps, const SwsGPUPass *pass, const Picture *rgb,
                        const Picture *yuv)
{
    const int depth     = rgb->c[0].depth;
    Component scaled[3] = { 0 };

    for (int i = 0; i < 3 && yuv->c[i].buffer; i++) {
        int ret;

        scaled[i] = scaled_plane(steps, pass, i);
        ret       = resample(steps, pass, depth, i, scaled[i], yuv->c[i]);
        if (ret < 0)
            return ret;
    }
    for (int i = 0; i < 3; i++) {
        Mix mix;

        if (pass->to_rgb.uses_ramp)
            mix = mix_by_ramp(steps, &pass->to_rgb, scaled, rgb->c[i].depth, i);
        else
            mix = mix_by_matrix(pass, scaled, rgb->c[i].depth, i);
        ff_gpu_steps_mix(steps, rgb->c[i], &mix);
    }
    if (!rgb->c[ALPHA].buffer)
        return 0;
    return add_alpha(steps, pass, rgb->c[ALPHA], yuv->c[ALPHA]);
}

int ff_gpu_scale_to_mono(ScaleSteps *steps, const SwsGPUPass *pass, Component bits, Component luma)
{
    const Component scaled = scaled_plane(steps, pass, 0);
    const int ret          = resample(steps, pass, bits.depth, 0, scaled, luma);
    const Mix mix          = {
                 .terms[0]   = { scaled, SAMPLE_EACH, 1 },
                 .first_bias = 1 - MONO_THRESHOLD,
                 .dither     = ff_gpu_steps_add_numbers(steps, pass->to_rgb.ramp.dither[0], 64),
    };

    ff_gpu_steps_mix(steps, bits, &mix);
    return ret;
}

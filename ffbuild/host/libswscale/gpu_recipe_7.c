/* Takes the place of gpu_recipe.c in FFmpeg 7.1, whose libswscale knows nothing of a frame's labels
 * or fields, and changes the range less exactly. Its weights are those of 9.0; the rest of 9.0's
 * recipe is worked out here.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/opt.h"
#include "gpu_recipe.h"
#include "swscale_internal.h"

typedef SwsContext SwsInternal;
#include "gpu_recipe_rgb.h"

#define UNSET (-513) ///< a chroma position

/** Those labels of a frame that count for its format. */
typedef struct Labels {
    int range, matrix, location, primaries, transfer;
} Labels;

static Labels labels_of(const AVFrame *frame)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    const int rgb = isAnyRGB(frame->format), gray = isGray(frame->format);

    return (Labels){
        rgb || gray || av_strstart(desc->name, "yuvj", NULL) ? AVCOL_RANGE_JPEG
                                                             : frame->color_range,
        rgb || gray ? AVCOL_SPC_UNSPECIFIED : frame->colorspace,
        desc->log2_chroma_w || desc->log2_chroma_h ? frame->chroma_location
                                                   : AVCHROMA_LOC_UNSPECIFIED,
        gray ? AVCOL_PRI_UNSPECIFIED : frame->color_primaries,
        frame->color_trc,
    };
}

int sws_gpu_is_noop(const AVFrame *dst, const AVFrame *src)
{
    const Labels to = labels_of(dst), from = labels_of(src);

    return dst->format == src->format && dst->width == src->width && dst->height == src->height &&
           !memcmp(&to, &from, sizeof(to));
}

/** An unlabelled side is taken to be like the other, unless that is wide-gamut or HDR. */
static int maps_colours(const AVFrame *dst, const AVFrame *src)
{
    const int primaries = src->color_primaries == AVCOL_PRI_UNSPECIFIED;
    const int transfer  = src->color_trc == AVCOL_TRC_UNSPECIFIED;

    if (isGray(dst->format) || isGray(src->format))
        return 0;
    if (dst->color_primaries != src->color_primaries &&
        (!primaries || dst->color_primaries > AVCOL_PRI_SMPTE240M))
        return 1;
    return dst->color_trc != src->color_trc &&
           (!transfer || dst->color_trc == AVCOL_TRC_SMPTE2084 ||
            dst->color_trc == AVCOL_TRC_ARIB_STD_B67);
}

static int rows_of(const AVFrame *frame, int field)
{
    return frame->flags & AV_FRAME_FLAG_INTERLACED ? (frame->height + 1 - field) / 2
                                                   : frame->height;
}

/** Fill in the positions, in 256ths of a luma sample, that no option has given. */
static void site_chroma(const AVFrame *frame, int field, int *x, int *y)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    const int gaps_across          = (1 << desc->log2_chroma_w) - 1,
              gaps_down            = (1 << desc->log2_chroma_h) - 1;
    int across = 128, down = 128;

    if (frame->chroma_location != AVCHROMA_LOC_UNSPECIFIED)
        av_chroma_location_enum_to_pos(&across, &down, frame->chroma_location);
    if (frame->flags & AV_FRAME_FLAG_INTERLACED)
        down = (down + 256 * field) / 2;
    *x = !gaps_across ? UNSET : *x != UNSET ? *x : across * gaps_across;
    *y = !gaps_down ? UNSET : *y != UNSET ? *y : down * gaps_down;
}

/** The line that takes one range's top exactly to the other's, with a slope that is rounded up.
 * @param top of the limited range, at 8 bits */
static void describe_range(const SwsContext *c, int top, SwsGPUScaler *scaler)
{
    const int precision = c->dstBpc > 14 ? 18 : 14, spare = precision + 1 - c->dstBpc;
    const int64_t full = (1 << c->dstBpc) - 1, step = 1 << (c->dstBpc - 8);
    const int64_t spans[2] = { (top - 16) * step, full }, tops[2] = { top * step, full };
    const int64_t fine = (spans[!c->srcRange] << (precision + spare)) / spans[c->srcRange];
    const int64_t gain = AV_CEIL_RSHIFT(fine, spare) << (18 - precision);

    scaler->gain   = 1 << 18;
    scaler->offset = 0;
    if (c->lumConvertRange) {
        scaler->gain = (int32_t)gain;
        scaler->offset =
            ((tops[!c->srcRange] << 18) - tops[c->srcRange] * gain) * (1 << spare) + (1 << 17);
    }
}

/** Since 8.0, these conversions to planar RGB only move samples. */
static int moves_to_planar_rgb(const SwsContext *c)
{
    const int src_depth = av_pix_fmt_desc_get(c->srcFormat)->comp[0].depth;

    if (c->srcW != c->dstW || c->srcH != c->dstH || !isPlanarRGB(c->dstFormat))
        return 0;
    return src_depth == c->dstBpc && (isAnyRGB(c->srcFormat) || c->srcFormat == AV_PIX_FMT_GRAY8);
}

/** Since 8.0, a change of depth between like semi-planar formats is a plain copy too. */
static int is_direct(const SwsContext *c)
{
    return c->convert_unscaled || moves_to_planar_rgb(c) ||
           (c->srcW == c->dstW && c->srcH == c->dstH && c->srcRange == c->dstRange &&
            c->chrSrcHSubSample == c->chrDstHSubSample &&
            c->chrSrcVSubSample == c->chrDstVSubSample && isSemiPlanarYUV(c->srcFormat) &&
            isSemiPlanarYUV(c->dstFormat) &&
            isSwappedChroma(c->srcFormat) == isSwappedChroma(c->dstFormat));
}

static int add_pass(const SwsContext *c, SwsGPURecipe *recipe)
{
    SwsGPUPass *pass;

    if (recipe->nb_passes == SWS_GPU_MAX_PASSES)
        return AVERROR(ERANGE);
    pass  = &recipe->passes[recipe->nb_passes++];
    *pass = (SwsGPUPass){
        .src_format     = c->srcFormat,
        .dst_format     = c->dstFormat,
        .src_full_range = c->srcRange,
        .src_h          = c->srcH,
        .src_chroma_h   = c->chrSrcH,
        .dst_w          = c->dstW,
        .dst_h          = c->dstH,
        .direct         = is_direct(c),
        .luma.across    = { c->dstW, c->hLumFilterSize, c->hLumFilterPos, c->hLumFilter },
        .luma.down      = { c->dstH, c->vLumFilterSize, c->vLumFilterPos, c->vLumFilter },
        .chroma.across  = { c->chrDstW, c->hChrFilterSize, c->hChrFilterPos, c->hChrFilter },
        .chroma.down    = { c->chrDstH, c->vChrFilterSize, c->vChrFilterPos, c->vChrFilter },
    };
    describe_range(c, 235, &pass->luma);
    describe_range(c, 240, &pass->chroma);
    return describe_rgb(c, pass);
}

/** A steep reduction or a change of matrix is split in two, and so may each half be. */
static int add_passes(const SwsContext *c, SwsGPURecipe *recipe)
{
    int ret = c->cascaded_context[0] ? 0 : add_pass(c, recipe);

    for (int i = 0; i < 3 && c->cascaded_context[i] && ret >= 0; i++)
        ret = add_passes(c->cascaded_context[i], recipe);
    return ret;
}

/** Tell whether a context would pair the pixels of an odd width, as 9.0 never does. */
static int pairs_odd_width(const SwsContext *c)
{
    int found =
        !c->cascaded_context[0] && isAnyRGB(c->srcFormat) && c->chrSrcHSubSample && c->srcW % 2;

    for (int i = 0; i < 3 && c->cascaded_context[i]; i++)
        found |= pairs_odd_width(c->cascaded_context[i]);
    return found;
}

/** Make sws->cascaded_context[0] a context for the conversion, with some more flags. */
static int set_up(SwsContext *sws, const AVFrame *dst, const AVFrame *src, int field, int flags)
{
    const int *from = sws_getCoefficients(labels_of(src).matrix);
    const int *to   = sws_getCoefficients(labels_of(dst).matrix);
    SwsContext *c;
    int ret;

    /* A context can be set up only once. As a cascaded one, this is freed with sws. */
    sws_freeContext(sws->cascaded_context[0]);
    if (!(c = sws->cascaded_context[0] = sws_alloc_context()))
        return AVERROR(ENOMEM);
    if ((ret = av_opt_copy(c, sws)) < 0)
        return ret;
    c->flags |= flags | SWS_ACCURATE_RND | SWS_BITEXACT | SWS_GPU_PLAIN_TABLES;
    c->nb_threads = 1;
    c->srcFormat  = src->format;
    c->srcW       = src->width;
    c->srcH       = rows_of(src, field);
    c->srcRange   = labels_of(src).range == AVCOL_RANGE_JPEG;
    c->dstFormat  = dst->format;
    c->dstW       = dst->width;
    c->dstH       = rows_of(dst, field);
    c->dstRange   = labels_of(dst).range == AVCOL_RANGE_JPEG;
    site_chroma(src, field, &c->src_h_chr_pos, &c->src_v_chr_pos);
    site_chroma(dst, field, &c->dst_h_chr_pos, &c->dst_v_chr_pos);
    if ((ret = sws_init_context(c, NULL, NULL)) < 0)
        return ret;
    /* This hands the ranges down to the first of a cascade. */
    sws_setColorspaceDetails(c, from, c->srcRange, to, c->dstRange, 0, 1 << 16, 1 << 16);
    return 0;
}

int sws_gpu_recipe(SwsContext *sws, const AVFrame *dst, const AVFrame *src, int field,
                   SwsGPURecipe *recipe)
{
    int ret;

    *recipe = (SwsGPURecipe){ .maps_colours = maps_colours(dst, src), .dither = ff_dither_8x8_128 };
    if (recipe->maps_colours)
        return 0;

    ret = set_up(sws, dst, src, field, 0);
    if (ret >= 0 && pairs_odd_width(sws->cascaded_context[0]))
        ret = set_up(sws, dst, src, field, SWS_FULL_CHR_H_INP);
    if (ret < 0)
        return ret;
    return add_passes(sws->cascaded_context[0], recipe);
}

int sws_gpu_colour_table(const SwsGPUColourMap *map, uint8_t *table)
{
    return AVERROR(ENOSYS);
}

/* Nothing goes to libswscale in this series. */
int sws_gpu_is_too_steep_for_gamma(const SwsContext *sws, const AVFrame *dst, const AVFrame *src)
{
    return 0;
}

/* The part of a recipe that concerns RGB, which every series of FFmpeg keeps in the same members.
 * The including file provides SwsInternal.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef SWSCALE_GPU_RECIPE_RGB_H
#define SWSCALE_GPU_RECIPE_RGB_H

#include "libavutil/avassert.h"
#include "gpu_recipe.h"
#include "swscale_internal.h"

static inline void describe_from_rgb(const SwsInternal *c, SwsGPUFromRGB *from)
{
    const int32_t *k = c->input_rgb2yuv_table;

    *from = (SwsGPUFromRGB){
        .gains        = { { k[RY_IDX], k[GY_IDX], k[BY_IDX] },
                          { k[RU_IDX], k[GU_IDX], k[BU_IDX] },
                          { k[RV_IDX], k[GV_IDX], k[BV_IDX] } },
        .pairs_pixels = c->chrSrcHSubSample,
    };
}

/** Get what is added to the place in a ramp for component i of a pixel. */
static inline int dither_at(const AVPixFmtDescriptor *desc, int i, int x, int y)
{
    const int depth = desc->comp[i].depth;
    /* In 16-bit pixels the components take different phases of one small pattern. */
    const int column = (x ^ (i == 1 && depth == desc->comp[0].depth)) & 1;
    const int row    = i == 2 ? ~y : y;

    switch (depth) {
    case 1:
        return ff_dither_8x8_220[y][x];
    case 2:
        return ff_dither_8x8_73[y][x];
    case 3:
        return ff_dither_8x8_32[y][x];
    case 4:
        return ff_dither_4x4_16[row & 3][column];
    case 5:
        return ff_dither_2x2_8[row & 1][column];
    case 6:
        return ff_dither_2x2_4[row & 1][column];
    default:
        return 0;
    }
}

/**
 * libswscale has three ramps in a row, whose entries are pixels with one component set. For 24-bit
 * pixels it has a single ramp of bytes.
 */
static inline void describe_ramp(const SwsInternal *c, enum AVPixelFormat format, SwsGPURamp *ramp)
{
    const int is_single            = c->dstFormatBpp == 24;
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(is_single ? AV_PIX_FMT_GRAY8 : format);
    const int size                 = desc->comp[0].step;
    const uint8_t *start           = c->yuvTable;
    const uint8_t *rows[4]         = { start };
    const int strides[4]           = { size * SWS_GPU_RAMP_SIZE };

    av_assert0(SWS_GPU_RAMP_SIZE == 1024 + 2 * YUVRGB_TABLE_LUMA_HEADROOM);
    for (int i = 0; i < 3; i++) {
        const int own = is_single ? 0 : i;

        av_read_image_line(ramp->values[i], rows, strides, desc, 0, own, own, SWS_GPU_RAMP_SIZE, 0);
    }
    for (int i = 0; i < 256; i++) {
        const int entry = i + YUVRGB_TABLE_HEADROOM;

        ramp->by_v[0][i] = (int16_t)((c->table_rV[entry] - start) / size % SWS_GPU_RAMP_SIZE);
        ramp->by_u[1][i] = (int16_t)((c->table_gU[entry] - start) / size % SWS_GPU_RAMP_SIZE);
        ramp->by_v[1][i] = (int16_t)(c->table_gV[entry] / size);
        ramp->by_u[2][i] = (int16_t)((c->table_bU[entry] - start) / size % SWS_GPU_RAMP_SIZE);
    }
}

static inline void describe_to_rgb(const SwsInternal *c, enum AVPixelFormat format, SwsGPUToRGB *to)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    const int luma                 = c->yuv2rgb_y_coeff;

    *to = (SwsGPUToRGB){
        .gains         = { { luma, 0, c->yuv2rgb_v2r_coeff },
                           { luma, c->yuv2rgb_u2g_coeff, c->yuv2rgb_v2g_coeff },
                           { luma, c->yuv2rgb_u2b_coeff, 0 } },
        .black         = c->yuv2rgb_y_offset,
        .shares_chroma = c->chrDstHSubSample,
        .uses_ramp     = c->chrDstHSubSample && c->dstBpc < 16,
    };
    if (!to->uses_ramp)
        return;
    for (int i = 0; i < desc->nb_components && i < 3; i++)
        for (int n = 0; n < 64; n++)
            to->ramp.dither[i][n] = dither_at(desc, i, n % 8, n / 8);
    if (!(desc->flags & AV_PIX_FMT_FLAG_BITSTREAM))
        describe_ramp(c, format, &to->ramp);
}

/** Complete a pass whose formats are known. */
static inline int describe_rgb(const SwsInternal *c, SwsGPUPass *pass)
{
    if (pass->direct)
        return 0;
    if (!c->desc)
        return SWS_GPU_UNFINISHED;
    if (isAnyRGB(pass->src_format) || pass->src_format == AV_PIX_FMT_PAL8)
        describe_from_rgb(c, &pass->from_rgb);
    if (!isAnyRGB(pass->dst_format))
        return 0;
    /* libswscale does not report that it failed to allocate the ramp. */
    if ((c->dstBpc == 8 || c->dstFormatBpp == 30) && !c->yuvTable)
        return AVERROR(ENOMEM);
    describe_to_rgb(c, pass->dst_format, &pass->to_rgb);
    return 0;
}

#endif /* SWSCALE_GPU_RECIPE_RGB_H */

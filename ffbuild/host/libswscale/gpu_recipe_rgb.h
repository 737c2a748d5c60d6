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

/** For 32-bit pixels libswscale has three ramps in a row, each in its own byte of a word. */
static inline void describe_ramp(const SwsInternal *c, SwsGPURamp *ramp)
{
    const int size       = c->dstFormatBpp == 32 ? 4 : 1;
    const uint8_t *start = c->yuvTable;
    const uint8_t *green = size == 4 ? start + 4 * SWS_GPU_RAMP_SIZE : start;

    av_assert0(SWS_GPU_RAMP_SIZE == 1024 + 2 * YUVRGB_TABLE_LUMA_HEADROOM);
    for (int i = 0; i < SWS_GPU_RAMP_SIZE * size; i++)
        ramp->values[i / size] |= green[i];
    for (int i = 0; i < 256; i++) {
        const int entry = i + YUVRGB_TABLE_HEADROOM;

        ramp->by_v[0][i] = (int16_t)((c->table_rV[entry] - start) / size % SWS_GPU_RAMP_SIZE);
        ramp->by_u[1][i] = (int16_t)((c->table_gU[entry] - start) / size % SWS_GPU_RAMP_SIZE);
        ramp->by_v[1][i] = (int16_t)(c->table_gV[entry] / size);
        ramp->by_u[2][i] = (int16_t)((c->table_bU[entry] - start) / size % SWS_GPU_RAMP_SIZE);
    }
}

static inline void describe_to_rgb(const SwsInternal *c, SwsGPUToRGB *to)
{
    const int luma = c->yuv2rgb_y_coeff;

    *to = (SwsGPUToRGB){
        .gains         = { { luma, 0, c->yuv2rgb_v2r_coeff },
                           { luma, c->yuv2rgb_u2g_coeff, c->yuv2rgb_v2g_coeff },
                           { luma, c->yuv2rgb_u2b_coeff, 0 } },
        .black         = c->yuv2rgb_y_offset,
        .shares_chroma = c->chrDstHSubSample,
        .uses_ramp     = c->chrDstHSubSample && c->dstBpc == 8,
    };
    if (to->uses_ramp)
        describe_ramp(c, &to->ramp);
}

/** Complete a pass whose formats are known. */
static inline int describe_rgb(const SwsInternal *c, SwsGPUPass *pass)
{
    if (pass->direct)
        return 0;
    if (!c->desc)
        return SWS_GPU_UNFINISHED;
    if (isAnyRGB(pass->src_format))
        describe_from_rgb(c, &pass->from_rgb);
    if (!isAnyRGB(pass->dst_format))
        return 0;
    /* libswscale does not report that it failed to allocate the ramp. */
    if (c->dstBpc == 8 && !c->yuvTable)
        return AVERROR(ENOMEM);
    describe_to_rgb(c, &pass->to_rgb);
    return 0;
}

#endif /* SWSCALE_GPU_RECIPE_RGB_H */

/* What libswscale would do for a conversion, for scale_gpu to do the same. Not a public header.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef SWSCALE_GPU_RECIPE_H
#define SWSCALE_GPU_RECIPE_H

#include <stdint.h>

#include "libavutil/error.h"
#include "swscale.h"

/**
 * A flag for contexts that never run. Their weights are not padded or shuffled for vector code, so
 * they are the same on every CPU, and so is the ratio at which scaling is split in two.
 */
#define SWS_GPU_PLAIN_TABLES (1 << 28)

static inline int sws_gpu_wants_plain_tables(unsigned flags)
{
    return (flags & SWS_GPU_PLAIN_TABLES) != 0;
}

/** Get the CPU flags by which a context with some flags lays its weights out. */
static inline int sws_gpu_cpu_flags(unsigned flags, int cpu_flags)
{
    return sws_gpu_wants_plain_tables(flags) ? 0 : cpu_flags;
}

#define SWS_GPU_MAX_PASSES 8

/** The error for a change of matrix of which libswscale failed to set up one half, unawares. */
#define SWS_GPU_UNFINISHED FFERRTAG('S', 'W', 'S', 'U')

/** Output i is the sum of weights[i * taps + k] * source[first[i] + k] over k below taps. */
typedef struct SwsGPUAxis {
    int size, taps;
    const int32_t *first;
    const int16_t *weights; ///< they add up to 1 << 14 across, and to 1 << 12 down
} SwsGPUAxis;

/** For luma and alpha, or for chroma. */
typedef struct SwsGPUScaler {
    SwsGPUAxis across, down;
    /** The change of range between the axes: (value * gain + offset) >> 18. Not for alpha. */
    int32_t gain;
    int64_t offset;
} SwsGPUScaler;

/** How RGB becomes the limited-range YUV that is scaled. */
typedef struct SwsGPUFromRGB {
    int32_t gains[3][3]; ///< for Y, U and V, of R, G and B, with 15 fractional bits
    int pairs_pixels;    ///< chroma is made of two pixels side by side
} SwsGPUFromRGB;

#define SWS_GPU_RAMP_SIZE 2048

/** Component i of 8-bit RGB is values[Y + by_u[i][U] + by_v[i][V]]. */
typedef struct SwsGPURamp {
    uint8_t values[SWS_GPU_RAMP_SIZE];
    int16_t by_u[3][256], by_v[3][256];
} SwsGPURamp;

/** How scaled YUV becomes RGB. */
typedef struct SwsGPUToRGB {
    int32_t gains[3][3]; ///< for R, G and B, of Y, U and V, with 13 fractional bits
    int black;           ///< luma's, at 17 bits
    int shares_chroma;   ///< between two pixels side by side
    int uses_ramp;       ///< in place of the gains
    SwsGPURamp ramp;
} SwsGPUToRGB;

/** The fourth byte of a format such as rgb0 counts as alpha here. */
typedef struct SwsGPUPass {
    enum AVPixelFormat src_format, dst_format;
    int src_full_range;
    int src_h, src_chroma_h;
    int dst_w, dst_h;
    int direct; ///< samples are only moved and shifted, so there are no scalers
    SwsGPUScaler luma, chroma;
    SwsGPUFromRGB from_rgb; ///< if the source is RGB and the pass is not direct
    SwsGPUToRGB to_rgb;     ///< likewise for the destination
} SwsGPUPass;

typedef struct SwsGPURecipe {
    int nb_passes;
    SwsGPUPass passes[SWS_GPU_MAX_PASSES];
    int maps_colours;           ///< primaries or transfer change; there are no passes then
    const uint8_t (*dither)[8]; ///< 8 by 8, in 128ths
} SwsGPURecipe;

/**
 * Describe the bit-exact conversion between two frames, of which only the properties are read.
 *
 * @param sws   holds the options, and is good for nothing else afterwards. The recipe is valid
 * until it is used again or freed.
 * @param field 1 for the bottom field of interlaced frames, else 0
 */
int sws_gpu_recipe(struct SwsContext *sws, const AVFrame *dst, const AVFrame *src, int field,
                   SwsGPURecipe *recipe);

/** Stands in for sws_is_noop(), in FFmpeg 7.1 only. */
int sws_gpu_is_noop(const AVFrame *dst, const AVFrame *src);

#endif /* SWSCALE_GPU_RECIPE_H */

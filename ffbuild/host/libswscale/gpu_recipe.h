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
#define SWS_GPU_MAX_TAPS   256 ///< a reduction that would need more is split in two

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

/** Component i of RGB is values[i][Y + by_u[i][U] + by_v[i][V] + dither[i][8 * row + column]]. */
typedef struct SwsGPURamp {
    uint16_t values[3][SWS_GPU_RAMP_SIZE];
    int16_t by_u[3][256], by_v[3][256];
    uint16_t dither[3][64]; ///< repeats after 8 rows and columns; all that a 1-bit format has
} SwsGPURamp;

/** How scaled YUV becomes RGB. */
typedef struct SwsGPUToRGB {
    int32_t gains[3][3];  ///< for R, G and B, of Y, U and V, with 13 fractional bits
    int black;            ///< luma's, at 17 bits
    int shares_chroma;    ///< between two pixels side by side
    int uses_ramp;        ///< in place of the gains
    int has_other_dither; ///< error diffusion, or a pattern that the ramp does not describe
    SwsGPURamp ramp;
} SwsGPUToRGB;

#define SWS_GPU_XYZ_BITS                                                                           \
    12 ///< of the samples that are read and written, and of the gains' fractions

/** Between XYZ and RGB, component i is encode[the sum of gains[i][j] * decode[component j]]. */
typedef struct SwsGPUXYZ {
    const uint16_t *decode; ///< for each sample; NULL if there is no such step
    const uint16_t *encode; ///< for each sum of 16 bits
    int16_t gains[3][3];
} SwsGPUXYZ;

/** The fourth byte of a format such as rgb0 counts as alpha here. */
typedef struct SwsGPUPass {
    enum AVPixelFormat src_format, dst_format;
    int src_full_range;
    int src_h, src_chroma_h;
    int dst_w, dst_h;
    int direct; ///< samples are only moved and shifted, so there are no scalers
    SwsGPUScaler luma, chroma;
    SwsGPUFromRGB from_rgb;     ///< if the source is RGB and the pass is not direct
    SwsGPUToRGB to_rgb;         ///< likewise for the destination
    int follows_table;          ///< its source first goes through the table of the recipe's map
    SwsGPUXYZ from_xyz, to_xyz; ///< before and after all else; the formats are then rgb48
} SwsGPUPass;

/** All that a table of colours depends on. Equal maps have equal bytes. */
typedef struct SwsGPUColourMap {
    uint32_t words[48];
} SwsGPUColourMap;

/** A table has R, G and B of 16 bits for each point of a cube. Red varies fastest, then green. */
#define SWS_GPU_TABLE_SIDE  65
#define SWS_GPU_TABLE_BYTES (6 * SWS_GPU_TABLE_SIDE * SWS_GPU_TABLE_SIDE * SWS_GPU_TABLE_SIDE)

typedef struct SwsGPURecipe {
    int nb_passes;
    SwsGPUPass passes[SWS_GPU_MAX_PASSES];
    int maps_colours; ///< primaries or transfer change; before FFmpeg 9.0 there are no passes then
    int is_dynamic;   ///< that change follows each frame's HDR10+ data, and has no passes either
    SwsGPUColourMap map;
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

/** Fill a table of SWS_GPU_TABLE_BYTES for the map of a recipe with passes. It may take seconds. */
int sws_gpu_colour_table(const SwsGPUColourMap *map, uint8_t *table);

/** Tell whether a reduction is so steep that libswscale would crash on it with the option gamma. */
int sws_gpu_is_too_steep_for_gamma(const struct SwsContext *sws, const AVFrame *dst,
                                   const AVFrame *src);

/** Stands in for sws_is_noop(), in FFmpeg 7.1 only. */
int sws_gpu_is_noop(const AVFrame *dst, const AVFrame *src);

#endif /* SWSCALE_GPU_RECIPE_H */

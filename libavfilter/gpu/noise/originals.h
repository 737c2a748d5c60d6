/* What the twins for noise and sharpness take from the private contexts of their originals. Each
 * function is defined in a header gpu_NAME.h, which the graft appends to the original's file.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_NOISE_ORIGINALS_H
#define AVFILTER_GPU_NOISE_ORIGINALS_H

#include "libavfilter/avfilter.h"

typedef struct GPUBoxblurSettings {
    int radius[4], power[4]; ///< of each plane
} GPUBoxblurSettings;

/** Get what the options have come to for the configured input. */
GPUBoxblurSettings ff_gpu_boxblur_settings(const AVFilterContext *ctx);

typedef struct GPUDebandTables {
    int w, h;
    const int *dx, *dy;    ///< w by h offsets of the samples with which each is compared
    const int *thresholds; ///< of the four planes
} GPUDebandTables;

/** Get the tables that were made last. They belong to the filter. */
GPUDebandTables ff_gpu_deband_tables(const AVFilterContext *ctx);

/** Make the tables anew, from the present options and for pictures of a size. */
int ff_gpu_deband_make_tables(AVFilterContext *ctx, int w, int h);

typedef struct GPUHqdn3dTables {
    /** Spatial and temporal for luma, and then the same for chroma. They belong to the filter. */
    const int16_t *corrections[4];
    int size; ///< the entries of each, which divide the differences from -65536 to 65535 evenly
} GPUHqdn3dTables;

/** Make the tables anew, from the present options. */
GPUHqdn3dTables ff_gpu_hqdn3d_make_tables(AVFilterContext *ctx);

typedef struct GPUNlmeansWeights {
    const float *by_distance; ///< belongs to the filter
    int last;                 ///< the last index, whose weight is 0
} GPUNlmeansWeights;

GPUNlmeansWeights ff_gpu_nlmeans_weights(const AVFilterContext *ctx);

#endif /* AVFILTER_GPU_NOISE_ORIGINALS_H */

/* scale_gpu's private context.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_OPTIONS_H
#define AVFILTER_GPU_SCALE_OPTIONS_H

#include "libavfilter/framesync.h"
#include "plan.h"
#include "size.h"

/** The labels that options give to one side of the conversion. */
typedef struct ScaleLabels {
    int matrix, range, chroma_location, primaries, transfer;
    int chroma_x, chroma_y;
} ScaleLabels;

typedef struct ScaleGPU {
    GPUTwin twin;
    ScaleSize size;
    char *flags;
    int by_fields; ///< -1 if each frame's flag decides
    ScaleLabels in, out;
    double param[2];

    /* These two only hold their options, as children. */
    SwsContext *sws;
    FFFrameSync sync;

    ScalePlan plans[2]; ///< for whole frames and for fields, which may alternate
} ScaleGPU;

extern const AVClass ff_gpu_scale_class;

#endif /* AVFILTER_GPU_SCALE_OPTIONS_H */

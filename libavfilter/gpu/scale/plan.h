/* Turning a conversion between two kinds of frame into passes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_PLAN_H
#define AVFILTER_GPU_SCALE_PLAN_H

#include "libavfilter/gpu/twin.h"
#include "route.h"

/** The properties of a frame that its conversion depends on. */
typedef struct FrameKind {
    int width, height, format, interlaced;
    int range, matrix, chroma_location, primaries, transfer;
} FrameKind;

typedef struct ScalePlan {
    FrameKind src, dst;
    GPUPasses *passes;       ///< NULL until the first conversion; to be freed with the plan
    const char *host_reason; ///< if set, there are no passes to run
    int is_valid;
} ScalePlan;

/** Make plan fit two frames, of which only the properties are read. Quick if it does already. */
int ff_gpu_scale_plan(AVFilterContext *ctx, ScalePlan *plan, const SwsContext *options,
                      const AVFrame *dst, const AVFrame *src);

/** Find what a plan's host_reason would be, without a device. An error gives NULL. */
const char *ff_gpu_scale_host_reason(const SwsContext *options, const AVFrame *dst,
                                     const AVFrame *src);

#endif /* AVFILTER_GPU_SCALE_PLAN_H */

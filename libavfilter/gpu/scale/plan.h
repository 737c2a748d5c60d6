/* Turning a conversion between two kinds of frame into passes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_PLAN_H
#define AVFILTER_GPU_SCALE_PLAN_H

#include "libavfilter/gpu/twin.h"
#include "libavutil/mastering_display_metadata.h"
#include "cube.h"
#include "route.h"

/** The properties of a frame that its conversion depends on. */
typedef struct FrameKind {
    int width, height, format, interlaced;
    int range, matrix, chroma_location, primaries, transfer;
    AVMasteringDisplayMetadata display;
} FrameKind;

/** Starts as zeros. */
typedef struct ScalePlan {
    FrameKind src, dst;
    GPUPasses *passes;       ///< NULL until the first conversion
    const char *host_reason; ///< if set, there are no passes to run
    int is_valid;
    ScaleCube cube;
} ScalePlan;

/** Make plan fit two frames, of which only the properties are read. Quick if it does already. */
int ff_gpu_scale_plan(AVFilterContext *ctx, ScalePlan *plan, const SwsContext *options,
                      AVFrame *dst, const AVFrame *src);

void ff_gpu_scale_plan_uninit(ScalePlan *plan);

/** Start building the kernels of all conversions to a format. */
void ff_gpu_scale_use_kernels(GPUPasses *passes, enum AVPixelFormat output, int may_map_colours);

/**
 * Find what a plan's host_reason would be, without a device. An error gives NULL.
 *
 * @param dst has a format of ff_gpu_scale_written_format()
 */
const char *ff_gpu_scale_host_reason(const SwsContext *options, const AVFrame *dst,
                                     const AVFrame *src);

#endif /* AVFILTER_GPU_SCALE_PLAN_H */

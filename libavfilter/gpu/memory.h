/* How much memory twins take, and making do with less. Private to the shared layer.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_MEMORY_H
#define AVFILTER_GPU_MEMORY_H

#include "twin.h"

/**
 * Answer a lack of memory by having the graph's twins hold fewer frames. Logs if that is not
 * possible.
 *
 * @param result of an attempt to allocate
 * @return whether to try again
 */
int ff_gpu_make_room(const GPUTwin *twin, int result);

int ff_gpu_allocate(const GPUTwin *twin, enum AVGPUMemory memory, enum AVPixelFormat format, int w,
                    int h, AVFrame **frame);

/** Move a downloaded frame to ordinary memory if pinned memory is scarce. */
int ff_gpu_limit_pinned(AVFilterContext *ctx, AVFrame *frame);

/** Set pinned frames like this one aside for downstream to keep, so that the pool stops growing. */
int ff_gpu_reserve_pinned(const GPUTwin *twin, const AVFrame *model);

/** Apply ff_gpu_limit_pinned() to the frames that a twin holds. In twin.c. */
int ff_gpu_limit_held(AVFilterContext *ctx);

#endif /* AVFILTER_GPU_MEMORY_H */

/* Allocating for a graph's twins, and trying again when memory has been freed.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_MEMORY_H
#define AVFILTER_GPU_MEMORY_H

#include "libavutil/gpu.h"
#include "planes.h"

typedef struct GPUMemory {
    int has_run_short; ///< the graph then gives out no more pinned frames
    /** Free what the graph can do without. @return whether anything has changed */
    int (*reclaim)(void *owner);
    void *owner;
} GPUMemory;

/**
 * Answer a lack of memory by reclaiming some. Logs if there is none to reclaim.
 *
 * @param result of an attempt to allocate
 * @return whether to try again
 */
int ff_gpu_should_retry(GPUMemory *memory, AVGPUContext *gpu, int result);

/** Tell whether frames that other filters may keep have to lie in ordinary memory. */
int ff_gpu_pinned_is_scarce(const GPUMemory *memory, AVGPUContext *gpu);

int ff_gpu_alloc_buffer(GPUMemory *memory, AVGPUContext *gpu, enum AVGPUMemory kind, size_t size,
                        AVBufferRef **buffer);

/** Make a device buffer with a copy of data. */
int ff_gpu_upload_buffer(GPUMemory *memory, AVGPUContext *gpu, const void *data, size_t size,
                         AVBufferRef **buffer);

/** @param memory NULL to try only once */
int ff_gpu_alloc_frame(GPUMemory *memory, AVGPUContext *gpu, enum AVGPUMemory kind, GPUShape shape,
                       AVFrame **frame);

/** Make a frame without pixels. */
AVFrame *ff_gpu_blank_frame(GPUShape shape);

/** Get the size of a buffer for ff_gpu_host_frame(), or an error. */
int64_t ff_gpu_host_bytes(GPUShape shape);

/**
 * Make a frame with the strides of a pinned one. Some filters use one frame's stride for another,
 * so strides must not change with the kind of memory.
 *
 * @param buffer taken over, whatever the result. NULL gives NULL.
 */
AVFrame *ff_gpu_host_frame(GPUShape shape, AVBufferRef *buffer);

/** Make such a frame in ordinary memory, filled with zeros. */
AVFrame *ff_gpu_ordinary_frame(GPUShape shape);

/** Give frame the pixels, the format and the size of *other, and free that with the old ones. */
void ff_gpu_take_pixels(AVFrame *frame, AVFrame **other);

/** Exchange the pixels and the shapes of two frames, which keep their other properties. */
void ff_gpu_swap_pixels(AVFrame *a, AVFrame *b);

#endif /* AVFILTER_GPU_MEMORY_H */

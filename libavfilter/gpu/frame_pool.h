/* Frames for the filter before a twin to draw on, in pinned memory while there is enough.
 *
 * Some filters leave parts of a frame unpainted. So, like the pool that FFmpeg has for each link,
 * this one starts each buffer with zeros and shares none with another link.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_FRAME_POOL_H
#define AVFILTER_GPU_FRAME_POOL_H

#include "memory.h"

typedef struct GPUFramePool {
    const GPUMemory *memory;
    AVGPUContext *gpu;
    AVBufferPool *buffers;
    AVBufferRef *new_buffer; ///< on its way into buffers
    GPUShape shape;          ///< of the frames that buffers fit
} GPUFramePool;

/** @return NULL on failure */
AVFrame *ff_gpu_frame_pool_get(GPUFramePool *pool, GPUShape shape);

void ff_gpu_frame_pool_uninit(GPUFramePool *pool);

#endif /* AVFILTER_GPU_FRAME_POOL_H */

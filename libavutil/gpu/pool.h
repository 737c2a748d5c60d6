/* The pool of device and pinned buffers, with its budgets. Nothing here waits for the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_POOL_H
#define AVUTIL_GPU_POOL_H

#include "buffer.h"
#include "totals.h"

#define GPU_POOL_LARGE_COUNT 192 ///< see ff_gpu_pool_is_large()

typedef struct GPUPool GPUPool;

/**
 * @param ctx          stored in the buffers
 * @param free_context called once the pool is closed and its last buffer is back, so that buffers
 *                     can outlive the context's users. The device must last until then.
 */
GPUPool *ff_gpu_pool_create(AVGPUContext *ctx, void (*free_context)(AVGPUContext *ctx),
                            GPUDevice *dev, GPUTotals *totals, int64_t budget);

/** Free the idle buffers now, the others as they come back, and then the pool and the context. */
void ff_gpu_pool_close(GPUPool *pool);

/** @return NULL if ref is not from ff_gpu_pool_lend() */
GPUBuffer *ff_gpu_buffer(const AVBufferRef *ref);

/** Tell whether a reference from the pool is for the device: to its memory, or a view. */
static inline int ff_gpu_is_for_device(const AVBufferRef *ref)
{
    return !ref->data;
}

/** Take an idle buffer of exactly a size. @return NULL if there is none */
GPUBuffer *ff_gpu_pool_take(GPUPool *pool, enum AVGPUMemory memory, size_t size);

/** Allocate a buffer from the driver. @param pbuf receives it as if taken; NULL leaves it idle */
int ff_gpu_pool_grow(GPUPool *pool, enum AVGPUMemory memory, size_t size, GPUBuffer **pbuf);

/** Wrap a taken buffer in a reference, whose release returns it. So does a failure. */
AVBufferRef *ff_gpu_pool_lend(GPUBuffer *buf, size_t size);

/** Free the idle buffers that are old, or that lie beyond the newest max_bytes. */
void ff_gpu_pool_trim(GPUPool *pool, uint64_t max_bytes);

/** Count the buffers of a kind and size, idle or not. */
int ff_gpu_pool_count(GPUPool *pool, const GPUAllocation *like);

/**
 * Tell whether, with so many more bytes, the pool is large enough to look for complete work before
 * it grows. A smaller pool just grows, so that its size does not depend on timing: it is reached
 * with the first frames, and never creeps up.
 */
int ff_gpu_pool_is_large(GPUPool *pool, enum AVGPUMemory memory, size_t more);

/** Tell whether to skip the driver, which is slow to fail, after ff_gpu_pool_back_off(). */
int ff_gpu_pool_is_backing_off(GPUPool *pool, enum AVGPUMemory memory);

/** Begin a short time of that. @return whether it is the first for this kind of memory */
int ff_gpu_pool_back_off(GPUPool *pool, enum AVGPUMemory memory);

/** @see av_gpu_budget_size() */
int64_t ff_gpu_pool_budget_size(const GPUPool *pool);

/** @see av_gpu_budget_left() */
int64_t ff_gpu_pool_budget_left(GPUPool *pool, enum AVGPUBudget budget);

/** @see av_gpu_budget_hold() */
void ff_gpu_pool_hold(GPUPool *pool, int64_t bytes);

#endif /* AVUTIL_GPU_POOL_H */

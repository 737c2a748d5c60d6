/* One buffer of a pool, and finding a pinned one by an address within it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_BUFFER_H
#define AVUTIL_GPU_BUFFER_H

#include "backend.h"

/** The bytes from start up to end. Empty if they are equal. */
typedef struct GPUSpan {
    size_t start, end;
} GPUSpan;

typedef struct GPUBuffer {
    GPUAllocation allocation;
    AVGPUContext *ctx;
    struct GPUPool *pool;
    atomic_int in_use;

    /* Written under the queues' lock. Work that uses a buffer holds a reference, so by the time the
     * buffer is back in the pool these all lie in the past. */
    atomic_uint_least64_t written; ///< fence of the last job that writes it
    uint64_t used[GPU_NB_QUEUES];  ///< serial of the last job of each queue that touches it
    uint64_t barrier;              ///< the compute queue's barrier that the two spans follow
    GPUSpan read_span, write_span; ///< cover what commands have read and written since then

    /* Under the pool's lock. Times are counted in requests to the pool. */
    uint64_t taken_at, idle_since;
    struct GPUBuffer *next;      ///< among all of the pool
    struct GPUBuffer *next_idle; ///< among the idle ones
} GPUBuffer;

/** Allocate a buffer from the driver. */
int ff_gpu_buffer_create(GPUBuffer **pbuf, GPUDevice *dev, enum AVGPUMemory memory, size_t size);

void ff_gpu_buffer_free(GPUBuffer *buf, GPUDevice *dev);

/**
 * Find the pinned buffer in use, of any context, that contains all of a range of addresses. The
 * result is valid as long as the caller keeps that memory alive.
 *
 * @return NULL if there is none
 */
GPUBuffer *ff_gpu_buffer_at(const uint8_t *data, size_t size);

#endif /* AVUTIL_GPU_BUFFER_H */

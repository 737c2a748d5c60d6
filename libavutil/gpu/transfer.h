/* Transfers between pinned and device memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_TRANSFER_H
#define AVUTIL_GPU_TRANSFER_H

#include "context.h"

/** A transfer on its way to the queues. It points into itself, so it cannot be copied. */
typedef struct GPUTransfer {
    GPUWork work;
    GPUUse uses[1 + GPU_MAX_REGIONS];
} GPUTransfer;

/** @param queue GPU_UPLOAD or GPU_DOWNLOAD */
void ff_gpu_transfer_init(GPUTransfer *transfer, enum GPUQueue queue, const AVBufferRef *device);

/** Tell whether a transfer's device buffer is a view of a pinned one. */
static inline int ff_gpu_transfer_is_in_place(const GPUTransfer *transfer, const GPUBuffer *pinned)
{
    return transfer->uses[0].buffer == pinned;
}

/**
 * Add rows that begin at an offset in a pinned buffer.
 *
 * @param ref to that buffer, or NULL if work.host_frame will keep it alive
 */
void ff_gpu_transfer_add(GPUTransfer *transfer, GPUBuffer *pinned, const AVBufferRef *ref,
                         size_t offset, GPURegion region);

/** Add the first bytes of a pinned buffer. */
void ff_gpu_transfer_add_flat(GPUTransfer *transfer, const AVBufferRef *pinned, size_t size);

/** After the last region: choose the upload kernel, if it suits them all. */
int ff_gpu_transfer_finish(GPUTransfer *transfer, AVGPUContext *ctx);

#endif /* AVUTIL_GPU_TRANSFER_H */

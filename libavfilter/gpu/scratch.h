/* Device buffers for results between passes. Kernels run one after the other, so all twins of a
 * graph use the same ones.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCRATCH_H
#define AVFILTER_GPU_SCRATCH_H

#include "memory.h"

typedef struct GPUScratch {
    GPUMemory *memory;
    struct GPUScratchSlot *slots;
    int nb_slots;
} GPUScratch;

/**
 * Get a device's scratch buffer of a number, grown to a size if it is smaller.
 *
 * @param buffer receives a pointer that lasts until that buffer grows
 */
int ff_gpu_scratch_get(GPUScratch *scratch, AVGPUContext *gpu, int number, size_t size,
                       AVBufferRef **buffer);

void ff_gpu_scratch_uninit(GPUScratch *scratch);

#endif /* AVFILTER_GPU_SCRATCH_H */

/* The numbers that a twin reads back. Those of successive runs share a block, which is cleared and
 * transferred as a whole, since either step takes the host as long as a launch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_RESULTS_H
#define AVFILTER_GPU_RESULTS_H

#include "memory.h"

typedef struct GPUResults {
    GPUMemory *memory;
    AVGPUContext *gpu;
    int runs_per_block;

    /* The block that has not been read back yet, or NULL. */
    AVBufferRef *device, *pinned;
    size_t used;
    int nb_runs;
} GPUResults;

/**
 * Get room for the results of the next run, filled with zeros.
 *
 * @param binding for the run to write to; it holds no reference
 * @param numbers receives the host's copy, to be read after ff_gpu_results_wait()
 */
int ff_gpu_results_reserve(GPUResults *results, size_t size, AVGPUBinding *binding,
                           AVBufferRef **numbers);

/** Note that the run has been queued, and start reading its block back if that is full. */
int ff_gpu_results_commit(GPUResults *results);

int ff_gpu_results_wait(GPUResults *results, const AVBufferRef *numbers);

void ff_gpu_results_uninit(GPUResults *results);

#endif /* AVFILTER_GPU_RESULTS_H */

/* The kernel registry, and building each of its programs once.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_PROGRAM_H
#define AVUTIL_GPU_PROGRAM_H

#include "libavutil/thread.h"
#include "cache.h"
#include "totals.h"

typedef struct GPURegistry GPURegistry;

struct AVGPUProgram {
    AVGPUContext *ctx;
    GPURegistry *registry;
    const AVGPUKernel *kernel; ///< points to description
    int variant;
    void *handle;      ///< the back end's
    atomic_int status; ///< positive until the build has ended

    AVGPUKernel description;       ///< at the present size
    const AVGPUKernel *registered; ///< the caller's, only to recognise it

    /* Under the registry's lock. */
    int has_builder;
    pthread_t builder;
    AVGPUProgram *next;
};

/**
 * @param ctx        only stored in the programs
 * @param precompile whether kernels are built as they are registered
 */
GPURegistry *ff_gpu_registry_create(AVGPUContext *ctx, GPUDevice *dev, GPUCache *cache,
                                    GPUTotals *totals, int precompile);

/** Wait for the builds, and free the programs. No work may use them any more. */
void ff_gpu_registry_free(GPURegistry **pregistry);

/** @see av_gpu_register() */
int ff_gpu_registry_add(GPURegistry *registry, const AVGPUKernel *const *kernels);

/** @see av_gpu_register_copy() */
int ff_gpu_registry_add_copy(GPURegistry *registry, const AVGPUKernel *kernel);

/** @see av_gpu_program_get() */
int ff_gpu_registry_get(GPURegistry *registry, const char *name, int variant,
                        AVGPUProgram **pprogram);

/** @see av_gpu_compile_all() */
int ff_gpu_registry_build_all(GPURegistry *registry);

#endif /* AVUTIL_GPU_PROGRAM_H */

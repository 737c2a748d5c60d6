/* Kernel runs and their buffers, declared once and replayed for each frame.
 *
 * A declaration never fails by itself. The first error is kept, and returned when the passes are
 * readied or run.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_PASSES_H
#define AVFILTER_GPU_PASSES_H

#include "planes.h"
#include "scratch.h"

/* A pass names its buffers by numbers: these, or what a declaration has returned. */
#define GPU_MAX_OUTPUTS 4
#define GPU_INPUT(n)    (-1 - (n))
#define GPU_OUTPUT(n)   (1 + (n))

/** Designates the buffers of a GPUPass, in the order of its kernel's bindings. */
#define GPU_BUFFERS(...) .buffers = ((const int[]){ __VA_ARGS__, 0 })
/** Designates its parameters. */
#define GPU_PARAMS(structure) .params = &(structure), .params_size = sizeof(structure)

/** One run of a kernel. All that it points to is copied. */
typedef struct GPUPass {
    const char *kernel;
    int variant;
    const int *buffers; ///< ends with 0
    const void *params;
    size_t params_size;
    GPUGrid grid;
    /** An estimate of its scalar operations, or 0 if they are few. Passes that together exceed
     * ff_gpu_work_limit() are submitted apart. With an estimate, the last buffer must be written.
     */
    int64_t work;
} GPUPass;

typedef struct GPUPasses GPUPasses;

GPUPasses *ff_gpu_passes_alloc(AVGPUContext *gpu, GPUScratch *scratch);
void ff_gpu_passes_free(GPUPasses **passes);

/** Forget all declarations and any error. Declaring as much again allocates nothing. */
void ff_gpu_passes_clear(GPUPasses *passes);

/** Start building a program that passes will need later, so that none is built once frames flow. */
void ff_gpu_use_kernel(GPUPasses *passes, const char *kernel, int variant);

/** Declare a buffer that holds a copy of data. */
int ff_gpu_add_table(GPUPasses *passes, const void *data, size_t size);

/** Declare a buffer that keeps its content from the first pass that names it to the last. */
int ff_gpu_add_scratch(GPUPasses *passes, int64_t size);

/**
 * Declare a buffer that keeps its content from run to run, and from one declaration to the next.
 *
 * @param state the caller's to free. If it is NULL or has another size, it gets a new buffer, whose
 *              content is undefined.
 */
int ff_gpu_add_state(GPUPasses *passes, AVBufferRef **state, size_t size);

/** Declare the one buffer that starts each run with zeros, and is read back after it. */
int ff_gpu_add_results(GPUPasses *passes, size_t size);

void ff_gpu_add_pass(GPUPasses *passes, const GPUPass *pass);

/** Get the most GPUPass.work that one pass should have, lest the driver reset the device. */
int64_t ff_gpu_work_limit(const GPUPasses *passes);

/** Keep an error that the declaring code has met, unless there is an earlier one. */
void ff_gpu_passes_fail(GPUPasses *passes, int error);

/** End the declarations and allocate the scratch buffers. @return the first error */
int ff_gpu_passes_ready(GPUPasses *passes);

/** Wait until all their programs are built. */
int ff_gpu_passes_wait(const GPUPasses *passes);

/** The device buffers of the pictures of one run. */
typedef struct GPUOperands {
    AVBufferRef *const *inputs;
    int nb_inputs;
    AVBufferRef *outputs[GPU_MAX_OUTPUTS];
    AVGPUBinding results;
} GPUOperands;

/** @return 0 if no results are declared */
size_t ff_gpu_passes_results_size(const GPUPasses *passes);

/** Queue all passes. */
int ff_gpu_passes_run(GPUPasses *passes, const GPUOperands *operands);

#endif /* AVFILTER_GPU_PASSES_H */

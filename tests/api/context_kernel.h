/* A kernel with any bindings and parameters, and buffers with a model of their words on the host.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_CONTEXT_KERNEL_H
#define TESTS_API_CONTEXT_KERNEL_H

#include "libavutil/gpu.h"

#define MAX_BINDINGS 32
#define GROUP_SIZE   64

/**
 * For each i below params[0], the kernel adds up params[1 + i % (nb_params - 1)] and word i of each
 * binding k that it reads, times k + 1. Word i of each binding k that it writes gets that, plus k.
 */
typedef struct SumKernel {
    AVGPUProgram *program;
    uint8_t access[MAX_BINDINGS];
    int nb_bindings;
    int nb_params; ///< in words, at least 2
} SumKernel;

typedef struct Buffer {
    AVBufferRef *device;
    uint32_t *model; ///< what the device must hold
    size_t nb_words;
} Buffer;

/** Words of a Buffer. A count of 0 means all up to its end. */
typedef struct Slice {
    Buffer *buffer;
    size_t first, count;
} Slice;

/** @param access a letter for each binding: r to read, w to write, b for both */
void sum_kernel_build(SumKernel *kernel, AVGPUContext *gpu, const char *access, int nb_params);

/** Run a kernel on so many words, on the device and in the models. */
void sum_kernel_run(const SumKernel *kernel, const Slice *slices, uint32_t count, unsigned seed);

/** Make a buffer of noise. */
void buffer_create(Buffer *buffer, AVGPUContext *gpu, size_t nb_words, unsigned seed);

/** Download a buffer, compare it with its model, and free it. */
void buffer_check_and_free(Buffer *buffer, AVGPUContext *gpu);

AVGPUBinding binding_of(Slice slice);

#endif /* TESTS_API_CONTEXT_KERNEL_H */

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mem.h"
#include "kernel_fixture.h"

AVGPUProgram *program_of(AVGPUContext *gpu, const AVGPUKernel *kernel, int variant)
{
    const AVGPUKernel *const list[] = { kernel, NULL };
    AVGPUProgram *program;

    CHECK(av_gpu_register(gpu, list) >= 0);
    CHECK(av_gpu_program_get(gpu, kernel->name, variant, &program) >= 0);
    CHECK(av_gpu_program_wait(program) >= 0);
    return program;
}

uint32_t *random_words(AVLFG *rng, size_t count)
{
    uint32_t *words = av_calloc(count, sizeof(*words));

    CHECK(words);
    for (size_t i = 0; i < count; i++)
        words[i] = av_lfg_get(rng);
    return words;
}

AVGPUBinding bind_words(AVGPUContext *gpu, const uint32_t *words, size_t count)
{
    AVGPUBinding binding = { 0 };

    CHECK(av_gpu_buffer_create(gpu, words, count * sizeof(*words), &binding.buffer) >= 0);
    return binding;
}

uint32_t *read_words(AVGPUContext *gpu, AVBufferRef *buffer, size_t count)
{
    const size_t size = count * sizeof(uint32_t);
    AVBufferRef *pinned;
    uint32_t *words;

    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, size, &pinned) >= 0);
    CHECK(av_gpu_transfer(pinned, buffer, size) >= 0);
    CHECK(av_gpu_wait(gpu, av_gpu_buffer_fence(pinned)) >= 0);
    words = av_memdup(pinned->data, size);
    CHECK(words);
    av_buffer_unref(&pinned);
    return words;
}

void unbind(AVGPUBinding *bindings, int count)
{
    for (int i = 0; i < count; i++)
        av_buffer_unref(&bindings[i].buffer);
}

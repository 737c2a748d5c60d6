/* Checking, copying and comparing the descriptions of kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/macros.h"
#include "libavutil/mem.h"
#include "kernel.h"

#define MAX_VARIANTS 64
/** All that one vkCmdUpdateBuffer() can write. */
#define MAX_PARAMS_SIZE 65536
/** AVGPUKernel as it was first released. */
#define MIN_STRUCT_SIZE offsetof(AVGPUKernel, nb_bindings)

/** @return NULL, or what is wrong */
static const char *check_bindings(const AVGPUKernel *kernel)
{
    if (kernel->nb_bindings < 0)
        return "its number of bindings is negative";
    if (!kernel->access)
        return "it does not say how it accesses its bindings";
    for (int i = 0; i < kernel->nb_bindings; i++)
        if (!kernel->access[i] || kernel->access[i] & ~(AV_GPU_READ | AV_GPU_WRITE))
            return "each binding must be read, written or both";
    if (kernel->params_size % 4 || kernel->params_size > MAX_PARAMS_SIZE)
        return "its parameters must be whole words, and at most 65536 bytes";
    return NULL;
}

int ff_gpu_kernel_read(AVGPUKernel *full, const AVGPUKernel *given, void *log)
{
    const char *fault;

    memset(full, 0, sizeof(*full));
    if (given->struct_size >= MIN_STRUCT_SIZE)
        memcpy(full, given, FFMIN(given->struct_size, sizeof(*full)));
    full->struct_size = sizeof(*full);
    if (!full->name || full->nb_variants < 1 || full->nb_variants > MAX_VARIANTS) {
        av_log(log, AV_LOG_ERROR, "A kernel needs its struct_size, a name and 1 to %d variants.\n",
               MAX_VARIANTS);
        return AVERROR(EINVAL);
    }
    if (!full->spirv)
        full->spirv_size = 0;
    if (!full->nb_bindings) {
        full->access      = NULL;
        full->params_size = 0;
        return 0;
    }

    fault = check_bindings(full);
    if (fault) {
        av_log(log, AV_LOG_ERROR, "Cannot register the kernel %s: %s.\n", full->name, fault);
        return AVERROR(EINVAL);
    }
    return 0;
}

static size_t text_size(const char *text)
{
    return text ? strlen(text) + 1 : 0;
}

static size_t contents_size(const AVGPUKernel *kernel)
{
    return kernel->spirv_size + kernel->nb_bindings + text_size(kernel->name) +
           text_size(kernel->opencl_source) + text_size(kernel->glsl_source);
}

/** @return the copy, or NULL for no bytes */
static void *append(uint8_t **end, const void *data, size_t size)
{
    uint8_t *copy = *end;

    if (!size)
        return NULL;
    memcpy(copy, data, size);
    *end += size;
    return copy;
}

AVGPUKernel *ff_gpu_kernel_copy(const AVGPUKernel *kernel)
{
    AVGPUKernel *copy = av_malloc(sizeof(*copy) + contents_size(kernel));
    uint8_t *end;

    if (!copy)
        return NULL;
    end   = (uint8_t *)(copy + 1);
    *copy = *kernel;
    /* The SPIR-V comes first, as it must be aligned. */
    copy->spirv         = append(&end, kernel->spirv, kernel->spirv_size);
    copy->access        = append(&end, kernel->access, kernel->nb_bindings);
    copy->name          = append(&end, kernel->name, text_size(kernel->name));
    copy->opencl_source = append(&end, kernel->opencl_source, text_size(kernel->opencl_source));
    copy->glsl_source   = append(&end, kernel->glsl_source, text_size(kernel->glsl_source));
    return copy;
}

int ff_gpu_kernel_equal(const AVGPUKernel *a, const AVGPUKernel *b)
{
    if (a->nb_variants != b->nb_variants || a->nb_bindings != b->nb_bindings ||
        a->params_size != b->params_size)
        return 0;
    if (contents_size(a) != contents_size(b))
        return 0;
    return !memcmp(a + 1, b + 1, contents_size(a));
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/bprint.h"
#include "libavutil/lfg.h"
#include "libavutil/mem.h"
#include "check.h"
#include "context_kernel.h"

/** @param params how the language spells the array of parameters */
static void print_body(AVBPrint *text, const SumKernel *kernel, const char *params)
{
    av_bprintf(text, "if (i >= %s[0]) return;\n", params);
    av_bprintf(text, "uint sum = %s[1 + i %% %du];\n", params, kernel->nb_params - 1);
    for (int k = 0; k < kernel->nb_bindings; k++)
        if (kernel->access[k] & AV_GPU_READ)
            av_bprintf(text, "sum += %du * WORD(%d);\n", k + 1, k);
    for (int k = 0; k < kernel->nb_bindings; k++)
        if (kernel->access[k] & AV_GPU_WRITE)
            av_bprintf(text, "WORD(%d) = sum + %du;\n", k, k);
    av_bprintf(text, "}\n");
}

static void print_glsl(AVBPrint *text, const SumKernel *kernel)
{
    static const char *const qualifiers[] = { NULL, "readonly", "writeonly", "" };

    av_bprintf(text, "#version 450\nlayout(local_size_x = %d) in;\n", GROUP_SIZE);
    av_bprintf(text, "#define WORD(k) b##k[i]\n");
    for (int k = 0; k < kernel->nb_bindings; k++)
        av_bprintf(text, "layout(binding = %d) %s buffer B%d { uint b%d[]; };\n", k,
                   qualifiers[kernel->access[k]], k, k);
    if (4 * kernel->nb_params > AV_GPU_MAX_PARAMS)
        av_bprintf(text, "layout(std430, binding = %d) readonly buffer", kernel->nb_bindings);
    else
        av_bprintf(text, "layout(push_constant) uniform");
    av_bprintf(text, " Params { uint words[%d]; };\n", kernel->nb_params);
    av_bprintf(text, "void main() {\nuint i = gl_GlobalInvocationID.x;\n");
    print_body(text, kernel, "words");
}

static void print_opencl(AVBPrint *text, const SumKernel *kernel)
{
    av_bprintf(text, "typedef struct { uint words[%d]; } Params;\n", kernel->nb_params);
    av_bprintf(text, "#ifdef PARAMS_IN_BUFFER\n#define PARAMS global const Params *p\n"
                     "#define WORDS p->words\n"
                     "#else\n#define PARAMS Params p\n#define WORDS p.words\n#endif\n"
                     "#define WORD(k) b##k[offset##k + i]\n");
    av_bprintf(text, "kernel __attribute__((reqd_work_group_size(%d, 1, 1))) void entry(",
               GROUP_SIZE);
    for (int k = 0; k < kernel->nb_bindings; k++)
        av_bprintf(text, "global uint *b%d, uint offset%d, ", k, k);
    av_bprintf(text, "PARAMS) {\nuint i = get_global_id(0);\n");
    print_body(text, kernel, "WORDS");
}

void sum_kernel_build(SumKernel *kernel, AVGPUContext *gpu, const char *access, int nb_params)
{
    AVGPUKernel description = { .struct_size = sizeof(description), .nb_variants = 1 };
    AVBPrint glsl, opencl;
    char name[64];

    *kernel = (SumKernel){ .nb_bindings = (int)strlen(access), .nb_params = nb_params };
    CHECK(kernel->nb_bindings <= MAX_BINDINGS);
    for (int k = 0; k < kernel->nb_bindings; k++) {
        if (access[k] != 'w')
            kernel->access[k] |= AV_GPU_READ;
        if (access[k] != 'r')
            kernel->access[k] |= AV_GPU_WRITE;
    }
    av_bprint_init(&glsl, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprint_init(&opencl, 0, AV_BPRINT_SIZE_UNLIMITED);
    print_glsl(&glsl, kernel);
    print_opencl(&opencl, kernel);
    snprintf(name, sizeof(name), "%s %d", access, nb_params);

    description.name          = name;
    description.glsl_source   = glsl.str;
    description.opencl_source = opencl.str;
    description.nb_bindings   = kernel->nb_bindings;
    description.access        = kernel->access;
    description.params_size   = 4 * nb_params;
    CHECK(av_gpu_register_copy(gpu, &description) >= 0);
    av_bprint_finalize(&glsl, NULL);
    av_bprint_finalize(&opencl, NULL);
    CHECK(av_gpu_program_get(gpu, name, 0, &kernel->program) >= 0);
    CHECK(av_gpu_program_wait(kernel->program) >= 0);
}

static uint32_t *make_noise(size_t nb_words, unsigned seed)
{
    uint32_t *words = av_malloc_array(nb_words, sizeof(*words));
    AVLFG rng;

    CHECK(words);
    av_lfg_init(&rng, seed);
    for (size_t i = 0; i < nb_words; i++)
        words[i] = av_lfg_get(&rng);
    return words;
}

AVGPUBinding binding_of(Slice slice)
{
    return (AVGPUBinding){ slice.buffer->device, 4 * slice.first, 4 * slice.count };
}

void sum_kernel_run(const SumKernel *kernel, const Slice *slices, uint32_t count, unsigned seed)
{
    uint32_t *params = make_noise(kernel->nb_params, seed);
    AVGPUBinding bindings[MAX_BINDINGS];

    params[0] = count;
    for (int k = 0; k < kernel->nb_bindings; k++)
        bindings[k] = binding_of(slices[k]);
    CHECK(av_gpu_dispatch(kernel->program, bindings, kernel->nb_bindings, params,
                          4 * kernel->nb_params, (count + GROUP_SIZE - 1) / GROUP_SIZE, 1) >= 0);

    for (uint32_t i = 0; i < count; i++) {
        uint32_t sum = params[1 + i % (kernel->nb_params - 1)];

        for (int k = 0; k < kernel->nb_bindings; k++)
            if (kernel->access[k] & AV_GPU_READ)
                sum += (k + 1) * slices[k].buffer->model[slices[k].first + i];
        for (int k = 0; k < kernel->nb_bindings; k++)
            if (kernel->access[k] & AV_GPU_WRITE)
                slices[k].buffer->model[slices[k].first + i] = sum + k;
    }
    /* The run has not started yet, so this shows that it has a copy. */
    memset(params, 0, 4 * kernel->nb_params);
    av_free(params);
}

void buffer_create(Buffer *buffer, AVGPUContext *gpu, size_t nb_words, unsigned seed)
{
    buffer->nb_words = nb_words;
    buffer->model    = make_noise(nb_words, seed);
    CHECK(av_gpu_buffer_create(gpu, buffer->model, 4 * nb_words, &buffer->device) >= 0);
}

void buffer_check_and_free(Buffer *buffer, AVGPUContext *gpu)
{
    const size_t size = 4 * buffer->nb_words;
    AVBufferRef *pinned;

    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, size, &pinned) >= 0);
    CHECK(av_gpu_transfer(pinned, buffer->device, size) >= 0);
    CHECK(av_gpu_wait(gpu, av_gpu_buffer_fence(pinned)) >= 0);
    CHECK(!memcmp(pinned->data, buffer->model, size));
    av_buffer_unref(&pinned);
    av_buffer_unref(&buffer->device);
    av_freep(&buffer->model);
}

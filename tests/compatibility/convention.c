/* A program that is compiled with the released headers, and whose kernel uses all of the released
 * calling convention: six buffers, 128 bytes of parameters, and variants.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include <libavutil/gpu.h>

#include "tests/gpu/api/check.h"

#define NB_WORDS      64 /* one workgroup */
#define SIZE          (NB_WORDS * sizeof(int32_t))
#define NB_PARAMETERS 32
#define NB_VARIANTS   3

static const char opencl_source[] =
    "typedef struct { int words[32]; } Parameters;\n"
    "__attribute__((reqd_work_group_size(64, 1, 1)))\n"
    "kernel void entry(global const int *a, global const int *b, global const int *c,\n"
    "                  global const int *d, global int *first, global int *second, Parameters p)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
    "    first[i] = a[i] + 2 * b[i] + 4 * c[i] + 8 * d[i];\n"
    "    second[i] = p.words[0] * i + p.words[31] + VARIANT;\n"
    "}\n";

static const char glsl_source[] = "#version 450\n"
                                  "layout(local_size_x = 64) in;\n"
                                  "layout(constant_id = 0) const int VARIANT = 0;\n"
                                  "layout(binding = 0) readonly buffer A { int a[]; };\n"
                                  "layout(binding = 1) readonly buffer B { int b[]; };\n"
                                  "layout(binding = 2) readonly buffer C { int c[]; };\n"
                                  "layout(binding = 3) readonly buffer D { int d[]; };\n"
                                  "layout(binding = 4) writeonly buffer First { int first[]; };\n"
                                  "layout(binding = 5) writeonly buffer Second { int second[]; };\n"
                                  "layout(push_constant) uniform Parameters { int words[32]; } p;\n"
                                  "void main()\n"
                                  "{\n"
                                  "    int i = int(gl_GlobalInvocationID.x);\n"
                                  "    first[i] = a[i] + 2 * b[i] + 4 * c[i] + 8 * d[i];\n"
                                  "    second[i] = p.words[0] * i + p.words[31] + VARIANT;\n"
                                  "}\n";

/** A library that read a later field of the structure would find these bytes there. */
typedef struct KernelWithGarbage {
    AVGPUKernel kernel;
    uint8_t garbage[256];
} KernelWithGarbage;

static void describe(KernelWithGarbage *storage, const char *name)
{
    memset(storage->garbage, 0xA5, sizeof(storage->garbage));
    storage->kernel = (AVGPUKernel){
        .struct_size   = sizeof(AVGPUKernel),
        .name          = name,
        .nb_variants   = NB_VARIANTS,
        .opencl_source = opencl_source,
        .glsl_source   = glsl_source,
    };
}

static int32_t input_word(int input, int i)
{
    return 1000 * input * input + i;
}

static void download(AVGPUContext *gpu, AVBufferRef *buffer, int32_t *words)
{
    AVBufferRef *pinned;

    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, SIZE, &pinned) >= 0);
    CHECK(av_gpu_transfer(pinned, buffer, SIZE) >= 0);
    CHECK(av_gpu_wait(gpu, av_gpu_buffer_fence(pinned)) >= 0);
    memcpy(words, pinned->data, SIZE);
    av_buffer_unref(&pinned);
}

static void check_run(AVGPUContext *gpu, const char *name, int variant, int nb_inputs)
{
    const int32_t parameters[NB_PARAMETERS] = { [0] = 7, [NB_PARAMETERS - 1] = 500 };
    AVBufferRef *inputs[4]                  = { NULL }, *outputs[2];
    int32_t words[NB_WORDS];
    AVGPUProgram *program;

    for (int input = 0; input < nb_inputs; input++) {
        for (int i = 0; i < NB_WORDS; i++)
            words[i] = input_word(input, i);
        CHECK(av_gpu_buffer_create(gpu, words, SIZE, &inputs[input]) >= 0);
    }
    for (int output = 0; output < 2; output++)
        CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_DEVICE, SIZE, &outputs[output]) >= 0);
    CHECK(av_gpu_program_get(gpu, name, variant, &program) >= 0);
    CHECK(av_gpu_run(program, inputs, nb_inputs, outputs, 2, parameters, sizeof(parameters), 1,
                     1) >= 0);

    download(gpu, outputs[0], words);
    for (int i = 0; i < NB_WORDS; i++) {
        int32_t sum = 0;

        /* Inputs that a run leaves out repeat its first. */
        for (int input = 0; input < 4; input++)
            sum += input_word(input < nb_inputs ? input : 0, i) << input;
        CHECK(words[i] == sum);
    }
    download(gpu, outputs[1], words);
    for (int i = 0; i < NB_WORDS; i++)
        CHECK(words[i] == 7 * i + 500 + variant);

    for (int input = 0; input < nb_inputs; input++)
        av_buffer_unref(&inputs[input]);
    for (int output = 0; output < 2; output++)
        av_buffer_unref(&outputs[output]);
}

int main(void)
{
    static KernelWithGarbage kept, copied;
    const AVGPUKernel *const list[] = { &kept.kernel, NULL };
    AVGPUContext *gpu;

    CHECK(av_gpu_open(&gpu, NULL, NULL) >= 0);
    describe(&kept, "kept");
    CHECK(av_gpu_register(gpu, list) >= 0);

    /* A second copy is equal, whatever follows it in memory. */
    describe(&copied, "copied");
    CHECK(av_gpu_register_copy(gpu, &copied.kernel) >= 0);
    memset(copied.garbage, 0x5A, sizeof(copied.garbage));
    CHECK(av_gpu_register_copy(gpu, &copied.kernel) >= 0);
    memset(&copied, 0, sizeof(copied));

    for (int variant = 0; variant < NB_VARIANTS; variant++)
        check_run(gpu, "kept", variant, 4);
    for (int nb_inputs = 1; nb_inputs <= 4; nb_inputs++)
        check_run(gpu, "copied", 1, nb_inputs);
    av_gpu_unref(&gpu);
    return 0;
}

/* libavutil/gpu.h by itself.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <pthread.h>

#include "kernels/params/scale.h"
#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "harness.h"

extern const AVGPUKernel *const ff_gpu_kernels[];

static int is_vulkan(const AVGPUContext *gpu)
{
    return av_strstart(av_gpu_device_name(gpu), "vulkan", NULL);
}

static int open_as(AVGPUContext **gpu, const char *spelling)
{
    AVDictionary *options = NULL;
    int ret;

    CHECK(av_dict_set(&options, "device", spelling, 0) >= 0);
    ret = av_gpu_open_shared(gpu, options, NULL);
    av_dict_free(&options);
    return ret;
}

static void test_spellings(void)
{
    static const char *const malformed[] = { "cuda", "vulkan/", "auto/0", "vulkanx", "/0", "0" };
    AVGPUContext *gpu                    = open_device(), *other;
    const char *name                     = av_gpu_device_name(gpu);
    const char *api                      = is_vulkan(gpu) ? "VULKAN" : "OpenCL";
    char spelling[64];

    snprintf(spelling, sizeof(spelling), "%s/%ld", api, strtol(strchr(name, '/') + 1, NULL, 10));
    CHECK(open_as(&other, spelling) >= 0 && other == gpu);
    av_gpu_unref(&other);
    snprintf(spelling, sizeof(spelling), "%s/%.6s", api, strchr(name, '(') + 2);
    CHECK(open_as(&other, spelling) >= 0 && other == gpu);
    av_gpu_unref(&other);

    snprintf(spelling, sizeof(spelling), "%s/no such device", api);
    CHECK(open_as(&other, spelling) == AVERROR(ENODEV) && !other);
    snprintf(spelling, sizeof(spelling), "%s/99999999999999999999", api);
    CHECK(open_as(&other, spelling) == AVERROR(ENODEV));
    for (size_t i = 0; i < FF_ARRAY_ELEMS(malformed); i++)
        CHECK(open_as(&other, malformed[i]) == AVERROR(EINVAL));

    CHECK(av_gpu_open(&other, NULL, NULL) >= 0 && other != gpu);
    av_gpu_unref(&other);
    av_gpu_unref(&gpu);
}

static AVGPUProgram *get_extract(AVGPUContext *gpu)
{
    AVGPUProgram *program;

    CHECK(av_gpu_register(gpu, ff_gpu_kernels) >= 0);
    CHECK(av_gpu_program_get(gpu, "extract", 0, &program) >= 0);
    CHECK(av_gpu_program_wait(program) >= 0);
    return program;
}

static int64_t built(const AVGPUContext *gpu)
{
    return av_gpu_total(gpu, AV_GPU_TOTAL_COMPILED) + av_gpu_total(gpu, AV_GPU_TOTAL_CACHED);
}

static void test_keeping(void)
{
    AVGPUContext *gpu;

    CHECK(!setenv("AVGPU_UPLOAD", "copy", 1)); /* which builds nothing */
    get_extract(gpu = open_device());
    av_gpu_keep_shared(1);
    av_gpu_unref(&gpu);
    CHECK(built(gpu = open_device()) == 1);
    av_gpu_unref(&gpu);
    av_gpu_keep_shared(0);
    CHECK(built(gpu = open_device()) == 0);
    av_gpu_unref(&gpu);
}

static void test_precompile(void)
{
    AVDictionary *options = NULL;
    AVGPUContext *gpu;
    int programs = 0;

    for (const AVGPUKernel *const *kernel = ff_gpu_kernels; *kernel; kernel++)
        programs += (*kernel)->nb_variants;
    CHECK(av_dict_set(&options, "precompile", "1", 0) >= 0);
    CHECK(av_gpu_open(&gpu, options, NULL) >= 0);
    programs += built(gpu); /* the context's own */
    CHECK(av_gpu_register(gpu, ff_gpu_kernels) >= 0 && built(gpu) == programs);
    av_gpu_unref(&gpu);

    CHECK(av_gpu_open(&gpu, NULL, NULL) >= 0 && av_gpu_register(gpu, ff_gpu_kernels) >= 0);
    CHECK(av_gpu_compile_all(gpu) >= 0 && built(gpu) == programs);
    av_gpu_unref(&gpu);

    CHECK(av_dict_set(&options, "precompiled", "1", 0) >= 0);
    CHECK(av_gpu_open(&gpu, options, NULL) == AVERROR_OPTION_NOT_FOUND);
    av_dict_free(&options);
}

static AVBPrint logged;

static void capture(void *object, int level, const char *format, va_list arguments)
{
    if (level <= AV_LOG_ERROR)
        av_vbprintf(&logged, format, arguments);
}

static void test_broken_kernel(void)
{
    static const uint32_t not_spirv[8] = { 1 };
    static const AVGPUKernel broken    = {
           .struct_size   = sizeof(AVGPUKernel),
           .name          = "broken",
           .nb_variants   = 1,
           .opencl_source = "__kernel void entry(void) { undeclared_name = 1; }",
           .spirv         = not_spirv,
           .spirv_size    = sizeof(not_spirv),
    };
    const AVGPUKernel impostor = broken;
    AVGPUContext *gpu          = open_device();
    AVGPUProgram *program;

    av_bprint_init(&logged, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_log_set_callback(capture);
    CHECK(av_gpu_register(gpu, (const AVGPUKernel *[]){ &broken, NULL }) >= 0);
    CHECK(av_gpu_program_get(gpu, "broken", 0, &program) >= 0 && av_gpu_program_wait(program) < 0);
    CHECK(strstr(logged.str, "kernel broken"));
    CHECK(strstr(logged.str, is_vulkan(gpu) ? "SPIR-V" : "undeclared_name"));

    CHECK(av_gpu_program_get(gpu, "broken", 1, &program) == AVERROR(ENOENT));
    CHECK(av_gpu_register(gpu, (const AVGPUKernel *[]){ &impostor, NULL }) == AVERROR(EEXIST));
    get_extract(gpu); /* the context still works */
    av_gpu_unref(&gpu);
    av_log_set_callback(av_log_default_callback);
    av_bprint_finalize(&logged, NULL);
}

#define ROW_BYTES 4096

static int run_copy(AVGPUProgram *program, AVBufferRef *dst, AVBufferRef *src, int first_row,
                    int rows)
{
    const Plane plane             = { first_row * ROW_BYTES / 4, ROW_BYTES / 4, ROW_BYTES, rows };
    const ExtractParams params    = { plane, plane, .step = 1, .operation = DEPTH_SHIFT_UP };
    const AVGPUBinding bindings[] = { { src }, { src }, { dst } }; /* the table is not read */

    return av_gpu_dispatch(program, bindings, 3, &params, sizeof(params),
                           ROW_BYTES / 4 / GROUP_QUADS, (rows + GROUP_ROWS - 1) / GROUP_ROWS);
}

static void test_bad_arguments(void)
{
    AVGPUContext *gpu     = open_device();
    AVGPUProgram *program = get_extract(gpu);
    AVBufferRef *plain    = av_buffer_alloc(ROW_BYTES), *a, *b, *pinned, *huge;

    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_DEVICE, ROW_BYTES, &a) >= 0);
    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_DEVICE, ROW_BYTES, &b) >= 0);
    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, ROW_BYTES, &pinned) >= 0);
    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_DEVICE, SIZE_MAX, &huge) == AVERROR(ERANGE));

    CHECK(av_gpu_transfer(a, plain, ROW_BYTES) == AVERROR(EINVAL));
    CHECK(av_gpu_transfer(a, b, ROW_BYTES) == AVERROR(EINVAL));
    CHECK(av_gpu_transfer(a, pinned, ROW_BYTES + 1) == AVERROR(EINVAL));
    CHECK(run_copy(program, a, a, 0, 1) == AVERROR(EINVAL));
    CHECK(run_copy(program, a, pinned, 0, 1) == AVERROR(EINVAL));
    CHECK(run_copy(program, a, b, 0, 0) == AVERROR(EINVAL));
    CHECK(av_gpu_wait(gpu, 4000) == AVERROR(EINVAL));

    av_gpu_unref(&gpu);
    CHECK(av_gpu_transfer(a, pinned, ROW_BYTES) == AVERROR(EINVAL));
    av_buffer_unref(&a);
    av_buffer_unref(&b);
    av_buffer_unref(&pinned);
    av_buffer_unref(&plain);
}

#define ROWS   4096
#define ROUNDS 4

/**
 * Pass several patterns through the same two device buffers, and wait only at the end. An upload
 * takes far longer than the kernel, which reads the rows that arrive last. So any wait between the
 * queues that is missing, in either direction, mixes the patterns up on a real GPU.
 */
static void *pass_patterns(void *opaque)
{
    const size_t size     = (size_t)ROWS * ROW_BYTES;
    AVGPUContext *gpu     = opaque;
    AVGPUProgram *program = get_extract(gpu);
    AVBufferRef *in, *out, *sent[ROUNDS], *received[ROUNDS];

    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_DEVICE, size, &in) >= 0);
    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_DEVICE, size, &out) >= 0);
    for (int i = 0; i < ROUNDS; i++) {
        CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, size, &sent[i]) >= 0);
        CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, size, &received[i]) >= 0);
        memset(sent[i]->data, 1 + i, size);
        memset(received[i]->data, 0, size);
    }
    for (int i = 0; i < ROUNDS; i++) {
        CHECK(av_gpu_transfer(in, sent[i], size) >= 0);
        CHECK(run_copy(program, out, in, ROWS - 16, 16) >= 0);
        CHECK(run_copy(program, out, in, 0, ROWS - 16) >= 0);
        CHECK(av_gpu_transfer(received[i], out, size) >= 0);
    }
    for (int i = 0; i < ROUNDS; i++) {
        CHECK(av_gpu_wait(gpu, av_gpu_buffer_fence(received[i])) >= 0);
        CHECK(!memcmp(received[i]->data, sent[i]->data, size));
        av_buffer_unref(&sent[i]);
        av_buffer_unref(&received[i]);
    }
    av_buffer_unref(&in);
    av_buffer_unref(&out);
    return NULL;
}

/** Sizes that a shader can take, and others. Nothing beyond them is touched. */
static void transfer_parts(AVGPUContext *gpu)
{
    static const size_t sizes[] = { 1 << 20, 300000, 299999, 4096, 17, 16, 1 };
    AVBufferRef *device, *sent[FF_ARRAY_ELEMS(sizes)], *received;

    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_DEVICE, *sizes, &device) >= 0);
    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, *sizes, &received) >= 0);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(sizes); i++) {
        CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, *sizes, &sent[i]) >= 0);
        for (size_t at = 0; at < *sizes; at++)
            sent[i]->data[at] = at % 251 + i;
        CHECK(av_gpu_transfer(device, sent[i], sizes[i]) >= 0);
    }
    CHECK(av_gpu_transfer(received, device, *sizes) >= 0);
    CHECK(av_gpu_wait(gpu, av_gpu_buffer_fence(received)) >= 0);
    for (size_t at = 0, i = FF_ARRAY_ELEMS(sizes) - 1; at < *sizes; at++) {
        i -= at == sizes[i];
        CHECK(received->data[at] == sent[i]->data[at]);
    }
    for (size_t i = 0; i < FF_ARRAY_ELEMS(sizes); i++)
        av_buffer_unref(&sent[i]);
    av_buffer_unref(&device);
    av_buffer_unref(&received);
}

static void test_uploads(void)
{
    static const char *const ways[] = { "shader", "copy", "transfer" };
    AVDictionary *options           = NULL;
    AVGPUContext *gpu;

    for (size_t i = 0; i < FF_ARRAY_ELEMS(ways); i++) {
        CHECK(av_dict_set(&options, "upload", ways[i], 0) >= 0);
        CHECK(av_gpu_open(&gpu, options, NULL) >= 0);
        transfer_parts(gpu);
        CHECK(built(gpu) == (is_vulkan(gpu) && !i));
        pass_patterns(gpu);
        av_gpu_unref(&gpu);
    }
    CHECK(av_dict_set(&options, "upload", "pigeon", 0) >= 0);
    CHECK(av_gpu_open(&gpu, options, NULL) == AVERROR(EINVAL));
    av_dict_free(&options);
}

static void test_ordering(void)
{
    AVGPUContext *gpu = open_device();
    pthread_t threads[3];

    pass_patterns(gpu);
    for (int i = 0; i < 3; i++)
        CHECK(!pthread_create(&threads[i], NULL, pass_patterns, gpu));
    for (int i = 0; i < 3; i++)
        CHECK(!pthread_join(threads[i], NULL));
    av_gpu_unref(&gpu);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "spellings", test_spellings },
        { "keeping", test_keeping },
        { "precompile", test_precompile },
        { "broken-kernel", test_broken_kernel },
        { "bad-arguments", test_bad_arguments },
        { "ordering", test_ordering },
        { "uploads", test_uploads },
    };

    av_log_set_level(AV_LOG_VERBOSE);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

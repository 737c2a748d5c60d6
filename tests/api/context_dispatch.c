/* Kernels that declare their bindings, fills, copies and polls.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <limits.h>

#include "libavutil/gpu/context.h"
#include "libavutil/mem.h"
#include "libavutil/time.h"
#include "context_kernel.h"
#include "harness.h"

#define BLOCK ((size_t)AV_GPU_BINDING_ALIGNMENT / 4) ///< in words

/* The context's back end is replaced by one that notes barriers, and can hide completion. */
static const GPUBackend *real_backend;
static char barriers[GPU_MAX_COMMANDS + 1]; ///< of the last compute batch: | for one, else .
static int nb_batches, nb_waits, hides_completion;

static int note_barriers(GPUDevice *dev, GPUBatch *batch)
{
    if (batch->queue == GPU_COMPUTE) {
        memset(barriers, 0, sizeof(barriers));
        for (int i = 0; i < batch->nb_commands; i++)
            barriers[i] = batch->commands[i].barrier ? '|' : '.';
        nb_batches++;
    }
    return real_backend->submit(dev, batch);
}

static int poll_unless_hidden(GPUDevice *dev, const GPUBatch *batch)
{
    return hides_completion ? 0 : real_backend->poll(dev, batch);
}

static int count_waits(GPUDevice *dev, const GPUBatch *batch)
{
    nb_waits++;
    return real_backend->wait(dev, batch);
}

static AVGPUContext *open_watched(void)
{
    static GPUBackend watched;
    AVGPUContext *gpu;

    CHECK(!setenv("AVGPU_UPLOAD", "copy", 1)); /* so that no build uses the table meanwhile */
    gpu                  = open_device();
    real_backend         = gpu->device->backend;
    watched              = *real_backend;
    watched.submit       = note_barriers;
    watched.poll         = poll_unless_hidden;
    watched.wait         = count_waits;
    gpu->device->backend = &watched;
    return gpu;
}

static void fill(Slice slice, uint32_t value)
{
    CHECK(av_gpu_fill(binding_of(slice), value) >= 0);
    if (!slice.count)
        slice.count = slice.buffer->nb_words - slice.first;
    for (size_t i = 0; i < slice.count; i++)
        slice.buffer->model[slice.first + i] = value;
}

static void copy(Slice dst, Slice src)
{
    CHECK(av_gpu_copy(binding_of(dst), binding_of(src)) >= 0);
    memcpy(dst.buffer->model + dst.first, src.buffer->model + src.first, 4 * src.count);
}

/** Run a kernel several times on a buffer for each binding, whose first block it must not touch. */
static void check_kernel(AVGPUContext *gpu, const char *access, int nb_params, uint32_t count)
{
    Buffer buffers[MAX_BINDINGS];
    Slice slices[MAX_BINDINGS];
    SumKernel kernel;

    sum_kernel_build(&kernel, gpu, access, nb_params);
    for (int k = 0; k < kernel.nb_bindings; k++) {
        buffer_create(&buffers[k], gpu, BLOCK + count + k, k);
        slices[k] = (Slice){ &buffers[k], BLOCK, k % 2 ? count : 0 };
    }
    for (int round = 0; round < 3; round++)
        sum_kernel_run(&kernel, slices, count, round);
    for (int k = 0; k < kernel.nb_bindings; k++)
        buffer_check_and_free(&buffers[k], gpu);
}

static void test_bindings(void)
{
    static const char *const kinds[] = { "b", "wr", "rwbrwb", "rrrrrrb", "rwrbrrwrrrbrrrrb" };
    AVGPUContext *gpu                = open_device();

    for (size_t i = 0; i < FF_ARRAY_ELEMS(kinds); i++)
        check_kernel(gpu, kinds[i], 2, 1000);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_RUNS) == 3 * FF_ARRAY_ELEMS(kinds));
    av_gpu_unref(&gpu);
}

static void test_spill(void)
{
    AVGPUContext *gpu = open_device();

    check_kernel(gpu, "rb", 32, 100);
    check_kernel(gpu, "rb", 33, 100);
    check_kernel(gpu, "rrrrrb", 33, 100); /* whose parameters are a seventh buffer */
    check_kernel(gpu, "rb", 16384, 20000);
    av_gpu_unref(&gpu);
}

static void test_fill_and_copy(void)
{
    AVGPUContext *gpu = open_device();
    Buffer a, b;

    buffer_create(&a, gpu, 1000, 1);
    buffer_create(&b, gpu, 700, 2);
    fill((Slice){ &a, 3, 5 }, 0x01020304);
    fill((Slice){ &a, 990 }, 7);
    copy((Slice){ &b, 1 }, (Slice){ &a, 2, 100 });
    copy((Slice){ &a, 500, 300 }, (Slice){ &a, 0, 200 });

    /* A copy may begin and end at any byte. */
    CHECK(av_gpu_copy((AVGPUBinding){ b.device, 2001 }, (AVGPUBinding){ a.device, 3987 }) >= 0);
    memcpy((uint8_t *)b.model + 2001, (uint8_t *)a.model + 3987, 13);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_RUNS) == 0);
    buffer_check_and_free(&a, gpu);
    buffer_check_and_free(&b, gpu);
    av_gpu_unref(&gpu);
}

static void test_barriers(void)
{
    AVGPUContext *gpu = open_watched();
    SumKernel kernel;
    Buffer a, b;
    const Slice a0 = { &a, 0, BLOCK }, a1 = { &a, BLOCK, BLOCK };
    const Slice b0 = { &b, 0, BLOCK }, b1 = { &b, BLOCK, BLOCK };

    sum_kernel_build(&kernel, gpu, "rw", 2);
    buffer_create(&a, gpu, 3 * BLOCK, 1);
    buffer_create(&b, gpu, 3 * BLOCK, 2);
    sum_kernel_run(&kernel, (Slice[]){ a0, b0 }, BLOCK, 1); /* | the first */
    sum_kernel_run(&kernel, (Slice[]){ a0, b1 }, BLOCK, 2); /* . reads the same, writes beside */
    fill(a1, 3);                                            /* . writes beside a read */
    sum_kernel_run(&kernel, (Slice[]){ b1, a0 }, BLOCK, 4); /* | reads what was written */
    fill(b1, 5);                                            /* | writes what was read */
    copy(a1, b0);                                           /* . its writes lie before a barrier */
    fill(a1, 6);                                            /* | writes what was written */
    CHECK(nb_batches == 0);
    buffer_check_and_free(&a, gpu);
    buffer_check_and_free(&b, gpu);
    CHECK(nb_batches == 1 && !strcmp(barriers, "|..||.|"));
    av_gpu_unref(&gpu);
}

#define NB_BUFFERS 3
#define NB_BLOCKS  4
#define NB_PLACES  (NB_BUFFERS * NB_BLOCKS)

/** Seeded commands on a few blocks, so that most depend on one of the last few. */
static void test_random(void)
{
    AVGPUContext *gpu = open_device();
    Buffer buffers[NB_BUFFERS];
    Slice places[NB_PLACES];
    SumKernel kernels[4];
    AVLFG rng;

    sum_kernel_build(&kernels[0], gpu, "rw", 2);
    sum_kernel_build(&kernels[1], gpu, "b", 2);
    sum_kernel_build(&kernels[2], gpu, "rb", 33);
    sum_kernel_build(&kernels[3], gpu, "rrrrrrb", 2);
    for (int i = 0; i < NB_BUFFERS; i++)
        buffer_create(&buffers[i], gpu, (NB_BLOCKS + 1) * BLOCK, i);
    for (int i = 0; i < NB_PLACES; i++)
        places[i] = (Slice){ &buffers[i % NB_BUFFERS], i / NB_BUFFERS * BLOCK, BLOCK };

    av_lfg_init(&rng, 1);
    for (int step = 0; step < 1000; step++) {
        const unsigned action = av_lfg_get(&rng) % 40;
        const Buffer *polled  = &buffers[step % NB_BUFFERS];

        for (int i = NB_PLACES - 1; i > 0; i--) {
            const unsigned other = av_lfg_get(&rng) % (i + 1);

            FFSWAP(Slice, places[i], places[other]);
        }
        if (action == 0)
            CHECK(av_gpu_poll(gpu, av_gpu_buffer_fence(polled->device)) >= 0);
        else if (action < 4)
            fill(places[0], step);
        else if (action < 8)
            copy(places[0], places[1]);
        else
            sum_kernel_run(&kernels[action % 4], places, BLOCK, step);
    }
    for (int i = 0; i < NB_BUFFERS; i++)
        buffer_check_and_free(&buffers[i], gpu);
    av_gpu_unref(&gpu);
}

static void test_poll(void)
{
    AVGPUContext *gpu = open_watched();
    AVBufferRef *pinned;
    uint64_t fence;
    Buffer buffer;

    CHECK(av_gpu_poll(gpu, 0) == 1);
    CHECK(av_gpu_poll(gpu, 4000) == AVERROR(EINVAL));
    buffer_create(&buffer, gpu, 1000, 1);
    fill((Slice){ &buffer }, 9);
    CHECK(nb_batches == 0);

    hides_completion = 1;
    CHECK(av_gpu_poll(gpu, av_gpu_buffer_fence(buffer.device)) == 0);
    CHECK(nb_batches == 1);
    hides_completion = 0;

    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, 4000, &pinned) >= 0);
    CHECK(av_gpu_transfer(pinned, buffer.device, 4000) >= 0);
    fence = av_gpu_buffer_fence(pinned);
    while (av_gpu_poll(gpu, fence) == 0)
        av_usleep(100);
    CHECK(av_gpu_poll(gpu, fence) == 1 && nb_waits == 0);
    CHECK(!memcmp(pinned->data, buffer.model, 4000));
    CHECK(av_buffer_is_writable(pinned)); /* the download has let go of it */

    av_buffer_unref(&pinned);
    buffer_check_and_free(&buffer, gpu);
    av_gpu_unref(&gpu);
}

static char last_error[256];

static void keep_error(void *object, int level, const char *format, va_list arguments)
{
    if (level <= AV_LOG_ERROR)
        vsnprintf(last_error, sizeof(last_error), format, arguments);
}

#define CHECK_REFUSED(call, reason)                                                                \
    do {                                                                                           \
        last_error[0] = '\0';                                                                      \
        CHECK((call) == AVERROR(EINVAL));                                                          \
        CHECK(strstr(last_error, reason));                                                         \
    } while (0)

static int dispatch_two(const SumKernel *kernel, AVGPUBinding first, AVGPUBinding second)
{
    const AVGPUBinding bindings[] = { first, second };
    const uint32_t params[2]      = { 0 };

    return av_gpu_dispatch(kernel->program, bindings, 2, params, sizeof(params), 1, 1);
}

static void check_bad_ranges(const SumKernel *kernel, AVBufferRef *a, AVBufferRef *pinned)
{
    const AVGPUBinding whole = { a }, low = { a, 0, 256 }, high = { a, 256, 256 };
    const uint32_t params[3] = { 0 };

    CHECK(dispatch_two(kernel, low, high) >= 0);
    CHECK_REFUSED(dispatch_two(kernel, whole, high), "also an output");
    CHECK_REFUSED(dispatch_two(kernel, low, (AVGPUBinding){ a, 260, 4 }), "multiple of 256");
    CHECK_REFUSED(dispatch_two(kernel, low, (AVGPUBinding){ a, 1024 }), "begins past the end");
    CHECK_REFUSED(dispatch_two(kernel, low, (AVGPUBinding){ a, 256, SIZE_MAX }), "ends past");
    CHECK_REFUSED(dispatch_two(kernel, low, (AVGPUBinding){ pinned }), "its own device");
    CHECK_REFUSED(dispatch_two(kernel, low, (AVGPUBinding){ NULL }), "its own device");
    CHECK_REFUSED(av_gpu_dispatch(kernel->program, &low, 1, params, 8, 1, 1), "2 bindings");
    CHECK_REFUSED(
        av_gpu_dispatch(kernel->program, (AVGPUBinding[]){ low, high }, 2, params, 12, 1, 1),
        "8 bytes");
    CHECK_REFUSED(av_gpu_run(kernel->program, &a, 1, &a, 1, params, 8, 1, 1), "av_gpu_dispatch");

    CHECK_REFUSED(av_gpu_fill((AVGPUBinding){ a, 2, 4 }, 0), "multiples of 4");
    CHECK_REFUSED(av_gpu_fill((AVGPUBinding){ a, 4, 2 }, 0), "multiples of 4");
    CHECK_REFUSED(av_gpu_fill((AVGPUBinding){ pinned }, 0), "its own device");
    CHECK_REFUSED(av_gpu_copy(low, whole), "larger");
    CHECK_REFUSED(av_gpu_copy((AVGPUBinding){ a, 255 }, low), "overlaps");
    CHECK_REFUSED(av_gpu_copy(low, (AVGPUBinding){ pinned, 0, 4 }), "its own device");
}

static void check_bad_kernels(AVGPUContext *gpu)
{
    uint8_t access[7]  = { 0 };
    AVGPUKernel kernel = { .struct_size = sizeof(kernel), .name = "bad", .nb_variants = 1 };
    AVGPUProgram *program;

    kernel.nb_bindings = -1;
    CHECK_REFUSED(av_gpu_register_copy(gpu, &kernel), "negative");
    kernel.nb_bindings = sizeof(access);
    CHECK_REFUSED(av_gpu_register_copy(gpu, &kernel), "how it accesses");
    kernel.access = access;
    CHECK_REFUSED(av_gpu_register_copy(gpu, &kernel), "read, written or both");
    memset(access, AV_GPU_READ, sizeof(access));
    kernel.params_size = 65540;
    CHECK_REFUSED(av_gpu_register_copy(gpu, &kernel), "at most 65536");

    /* The buffer of its parameters takes it over the limit. */
    gpu->device->max_bindings = sizeof(access);
    kernel.params_size        = 132;
    CHECK(av_gpu_register_copy(gpu, &kernel) >= 0);
    CHECK(av_gpu_program_get(gpu, "bad", 0, &program) >= 0);
    CHECK(av_gpu_program_wait(program) == AVERROR(ERANGE));
    CHECK(strstr(last_error, "8 buffers, which is over the device's limit of 7"));

    access[0] = AV_GPU_WRITE;
    CHECK(av_gpu_register_copy(gpu, &kernel) == AVERROR(EEXIST));
}

static void test_refusals(void)
{
    AVGPUContext *gpu = open_device();
    AVBufferRef *a, *pinned;
    SumKernel kernel;

    sum_kernel_build(&kernel, gpu, "rw", 2);
    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_DEVICE, 1024, &a) >= 0);
    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, 1024, &pinned) >= 0);
    av_log_set_callback(keep_error);
    check_bad_ranges(&kernel, a, pinned);
    check_bad_kernels(gpu);

    av_gpu_unref(&gpu);
    CHECK_REFUSED(av_gpu_fill((AVGPUBinding){ a }, 0), "open context");
    CHECK_REFUSED(av_gpu_copy((AVGPUBinding){ a, 512 }, (AVGPUBinding){ a, 0, 4 }), "open context");
    av_buffer_unref(&a);
    av_buffer_unref(&pinned);
}

/** A program built for the first release has a shorter AVGPUKernel, with anything after it. */
static void test_first_release(void)
{
    static AVGPUKernel kernel = {
        .struct_size   = offsetof(AVGPUKernel, nb_bindings),
        .nb_variants   = 1,
        .opencl_source = "typedef global uint *Words;\n"
                         "kernel __attribute__((reqd_work_group_size(1, 1, 1))) void\n"
                         "entry(Words a, Words b, Words c, Words d, Words e, Words f, uint n)\n"
                         "{ f[0] = d[0] + n; }\n",
        .glsl_source   = "#version 450\n"
                         "layout(local_size_x = 1) in;\n"
                         "layout(binding = 3) readonly buffer D { uint d[]; };\n"
                         "layout(binding = 5) writeonly buffer F { uint f[]; };\n"
                         "layout(push_constant) uniform Params { uint n; };\n"
                         "void main() { f[0] = d[0] + n; }\n",
        .nb_bindings   = INT_MAX,
        .params_size   = SIZE_MAX,
    };
    static const char *const names[] = { "copied", "kept" };
    AVGPUContext *gpu                = open_device();
    const uint32_t addend            = 5;

    for (int i = 0; i < 2; i++) {
        AVGPUBinding bindings[6];
        AVGPUProgram *program;
        Buffer in, out;

        kernel.name = names[i];
        if (i == 0)
            CHECK(av_gpu_register_copy(gpu, &kernel) >= 0);
        else
            CHECK(av_gpu_register(gpu, (const AVGPUKernel *[]){ &kernel, NULL }) >= 0);
        CHECK(av_gpu_program_get(gpu, kernel.name, 0, &program) >= 0);
        buffer_create(&in, gpu, 2 * BLOCK, 1);
        buffer_create(&out, gpu, 2 * BLOCK, 2);
        for (int k = 0; k < 6; k++)
            bindings[k] = (AVGPUBinding){ k < 4 ? in.device : out.device };
        CHECK(av_gpu_dispatch(program, bindings, 6, &addend, 4, 1, 1) >= 0);
        out.model[0] = in.model[0] + addend;

        CHECK(av_gpu_dispatch(program, bindings, 5, &addend, 4, 1, 1) == AVERROR(EINVAL));
        bindings[3].offset = AV_GPU_BINDING_ALIGNMENT;
        CHECK(av_gpu_dispatch(program, bindings, 6, &addend, 4, 1, 1) == AVERROR(EINVAL));
        buffer_check_and_free(&in, gpu);
        buffer_check_and_free(&out, gpu);
    }
    kernel.struct_size--;
    CHECK(av_gpu_register_copy(gpu, &kernel) == AVERROR(EINVAL));
    av_gpu_unref(&gpu);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "bindings", test_bindings },
        { "spill", test_spill },
        { "fill-and-copy", test_fill_and_copy },
        { "barriers", test_barriers },
        { "random", test_random },
        { "poll", test_poll },
        { "refusals", test_refusals },
        { "first-release", test_first_release },
    };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

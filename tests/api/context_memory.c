/* The pool's budgets and idle buffers, and calls that meet the release of a context or a frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <pthread.h>
#include <unistd.h>

#include "libavutil/gpu/context.h"
#include "libavutil/hwcontext.h"
#include "libavutil/time.h"
#include "harness.h"

#define MIB          (1 << 20)
#define HANG_SECONDS 120

/* The context's back end is replaced by one that counts memory, and can refuse or delay it. */
static const GPUBackend *real_backend;
static atomic_llong allocated;
static int is_full;
static void (*during_alloc)(void);

static int watched_alloc(GPUDevice *dev, GPUAllocation *allocation)
{
    allocated += allocation->size;
    if (during_alloc)
        during_alloc();
    if (is_full)
        return AVERROR(ENOMEM);
    return real_backend->alloc(dev, allocation);
}

static void watched_free(GPUDevice *dev, GPUAllocation *allocation)
{
    allocated -= allocation->size;
    real_backend->free(dev, allocation);
}

static AVGPUContext *open_watched(void)
{
    static GPUBackend watched;
    AVGPUContext *gpu;

    CHECK(!setenv("AVGPU_UPLOAD", "copy", 1)); /* so that no build uses the table meanwhile */
    gpu                  = open_device();
    real_backend         = gpu->device->backend;
    watched              = *real_backend;
    watched.alloc        = watched_alloc;
    watched.free         = watched_free;
    gpu->device->backend = &watched;
    return gpu;
}

static AVBufferRef *allocate(AVGPUContext *gpu, enum AVGPUMemory memory, size_t size)
{
    AVBufferRef *buffer;

    CHECK(av_gpu_buffer_alloc(gpu, memory, size, &buffer) >= 0);
    return buffer;
}

static void check_memory_budget(enum AVGPUMemory memory, enum AVGPUBudget budget,
                                enum AVGPUBudget other_budget)
{
    AVGPUContext *gpu         = open_watched();
    AVGPUContext *second_user = open_device();
    AVBufferRef *first, *second;

    first = allocate(gpu, memory, 3 * MIB);
    CHECK(av_gpu_budget_left(second_user, budget) == 5 * MIB);
    second = allocate(second_user, memory, 6 * MIB);
    CHECK(av_gpu_budget_left(gpu, budget) == 0);
    CHECK(av_gpu_budget_left(gpu, other_budget) == 8 * MIB);
    av_buffer_unref(&first);
    av_buffer_unref(&second);
    CHECK(av_gpu_budget_left(gpu, budget) == 8 * MIB);

    /* A failure takes the budget away, for a while. */
    is_full = 1;
    CHECK(av_gpu_buffer_alloc(gpu, memory, MIB, &first) == AVERROR(ENOMEM));
    CHECK(av_gpu_budget_left(gpu, budget) == 0);
    CHECK(av_gpu_budget_left(gpu, other_budget) == 8 * MIB);
    is_full = 0;
    while (av_gpu_budget_left(gpu, budget) != 8 * MIB)
        av_usleep(50000);
    av_gpu_unref(&second_user);
    av_gpu_unref(&gpu);
}

static void check_default_budgets(void)
{
    AVGPUContext *gpu = open_device();
    AVBufferRef *buffers[256];

    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_DEVICE) == 1024 * MIB);
    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_HELD + 1) == AVERROR(EINVAL));
    for (int i = 0; i < 256; i++) {
        CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_PINNED) == 1024 * MIB - i * 4096);
        buffers[i] = allocate(gpu, AV_GPU_MEMORY_PINNED, 4096);
    }
    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_PINNED) == 0);
    for (int i = 0; i < 256; i++)
        av_buffer_unref(&buffers[i]);

    av_gpu_budget_hold(gpu, 100 * MIB);
    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_HELD) == 28 * MIB);
    av_gpu_budget_hold(gpu, 100 * MIB);
    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_HELD) == 0);
    av_gpu_budget_hold(gpu, -200 * MIB);
    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_HELD) == 128 * MIB);
    av_gpu_unref(&gpu);
}

static void test_budgets(void)
{
    AVDictionary *options = NULL;
    AVGPUContext *gpu;

    CHECK(!unsetenv("AVGPU_BUDGET"));
    check_default_budgets();

    CHECK(!setenv("AVGPU_BUDGET", "8M", 1));
    check_memory_budget(AV_GPU_MEMORY_DEVICE, AV_GPU_BUDGET_DEVICE, AV_GPU_BUDGET_PINNED);
    check_memory_budget(AV_GPU_MEMORY_PINNED, AV_GPU_BUDGET_PINNED, AV_GPU_BUDGET_DEVICE);

    CHECK(av_dict_set(&options, "budget", "16k", 0) >= 0);
    CHECK(av_gpu_open(&gpu, options, NULL) >= 0);
    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_HELD) == 2048);
    av_gpu_unref(&gpu);
    CHECK(av_dict_set(&options, "budget", "1MB", 0) >= 0);
    CHECK(av_gpu_open(&gpu, options, NULL) == AVERROR(EINVAL));
    av_dict_free(&options);
}

/** In a pool that no longer grows, buffers of a size in use stay and the others go. */
static void test_ageing(void)
{
    AVGPUContext *gpu  = open_watched();
    AVBufferRef *large = allocate(gpu, AV_GPU_MEMORY_DEVICE, 4 * MIB);
    AVBufferRef *small = allocate(gpu, AV_GPU_MEMORY_DEVICE, 4096);

    CHECK(av_gpu_buffer_reserve(small, 3) >= 0);
    av_buffer_unref(&large);
    CHECK(allocated == 4 * MIB + 3 * 4096);
    for (int i = 0; i < 2000; i++) {
        av_buffer_unref(&small);
        small = allocate(gpu, AV_GPU_MEMORY_DEVICE, 4096);
    }
    CHECK(allocated == 3 * 4096);
    av_buffer_unref(&small);
    av_gpu_unref(&gpu);
    CHECK(allocated == 0);
}

static AVGPUContext *last_user;
static pthread_t releaser;
static atomic_int released;

static void *release(void *opaque)
{
    av_gpu_unref(&last_user);
    released = 1;
    return NULL;
}

/** The pause only gives the release a chance to overtake the call that this runs in. */
static void try_to_release(void)
{
    during_alloc = NULL;
    CHECK(!pthread_create(&releaser, NULL, release, NULL));
    av_usleep(300000);
    CHECK(!released);
}

static void test_last_release(void)
{
    AVBufferRef *device, *pinned;
    int ret = 0;

    last_user    = open_watched();
    device       = allocate(last_user, AV_GPU_MEMORY_DEVICE, 4096);
    pinned       = allocate(last_user, AV_GPU_MEMORY_PINNED, 4096);
    during_alloc = try_to_release;
    CHECK(av_gpu_buffer_reserve(device, 2) >= 0);
    CHECK(!pthread_join(releaser, NULL));
    av_buffer_unref(&device);
    av_buffer_unref(&pinned);

    /* Calls go on while the context closes. They work, and then they are refused. */
    released  = 0;
    last_user = open_device();
    device    = allocate(last_user, AV_GPU_MEMORY_DEVICE, 4096);
    pinned    = allocate(last_user, AV_GPU_MEMORY_PINNED, 4096);
    CHECK(av_gpu_transfer(device, pinned, 4096) >= 0);
    CHECK(av_gpu_buffer_fence(device));
    CHECK(!pthread_create(&releaser, NULL, release, NULL));
    for (int i = 0; !released; i++) {
        av_gpu_buffer_fence(device);
        if (i < 100 && ret >= 0)
            ret = av_gpu_transfer(device, pinned, 4096);
        CHECK(ret >= 0 || ret == AVERROR(EINVAL));
    }
    CHECK(!pthread_join(releaser, NULL));
    CHECK(av_gpu_buffer_fence(device) == 0);
    CHECK(av_gpu_transfer(device, pinned, 4096) == AVERROR(EINVAL));
    av_buffer_unref(&device);
    av_buffer_unref(&pinned);
}

typedef struct Callback {
    AVGPUContext *gpu;
    AVFrame *device;
    atomic_int done;
} Callback;

static void call_context(void *opaque, uint8_t *data)
{
    Callback *callback = opaque;

    CHECK(av_gpu_wait(callback->gpu, av_gpu_buffer_fence(callback->device->buf[0])) >= 0);
    callback->done = 1;
}

/** Leave the last reference to a frame, whose release calls the context, with the context. */
static void check_callback(AVGPUContext *gpu, AVFrame *frame)
{
    Callback callback = { gpu, av_frame_alloc() };
    AVFrame *device   = callback.device;

    CHECK(device);
    device->format = AV_PIX_FMT_YUV420P;
    device->width  = frame->width;
    device->height = frame->height;
    CHECK(av_gpu_frame_get_buffer(gpu, AV_GPU_MEMORY_DEVICE, device) >= 0);
    frame->opaque_ref = av_buffer_create(NULL, 0, call_context, &callback, 0);
    CHECK(frame->opaque_ref);

    if (frame->hw_frames_ctx)
        CHECK(av_gpu_frame_import(device, frame) >= 0);
    else
        CHECK(av_gpu_frame_upload(device, frame) >= 0);
    av_frame_free(&frame);
    CHECK(av_gpu_wait(gpu, av_gpu_buffer_fence(device->buf[0])) >= 0);
    while (!callback.done)
        av_usleep(1000);
    av_frame_free(&device);
}

static void test_host_callback(void)
{
    AVGPUContext *gpu = open_device();
    AVFrame *cropped  = av_frame_alloc();

    CHECK(cropped);
    cropped->format = AV_PIX_FMT_YUV420P;
    cropped->width  = 128;
    cropped->height = 64;
    CHECK(av_gpu_frame_get_buffer(gpu, AV_GPU_MEMORY_PINNED, cropped) >= 0);
    cropped->height = 32;
    check_callback(gpu, cropped);
    /* This one is large enough for the threads that copy. */
    check_callback(gpu, make_frame(AV_PIX_FMT_YUV420P, 1920, 1080, FLAT, 1));
    av_gpu_unref(&gpu);
}

static void test_hardware_callback(void)
{
    const char *api  = getenv("AVGPU_DEVICE");
    AVFrame *picture = make_frame(AV_PIX_FMT_YUV420P, 128, 64, NOISE, 1);
    AVFrame *frame   = av_frame_alloc();
    AVHWFramesContext *frames;
    AVBufferRef *device, *pool;
    AVGPUContext *gpu;
    int is_opencl;

    CHECK(api && frame);
    is_opencl = !strcmp(api, "opencl");
    CHECK(av_hwdevice_ctx_create(&device, av_hwdevice_find_type_by_name(api),
                                 is_opencl ? "0.0" : NULL, NULL, 0) >= 0);
    pool = av_hwframe_ctx_alloc(device);
    CHECK(pool);
    frames            = (AVHWFramesContext *)pool->data;
    frames->format    = is_opencl ? AV_PIX_FMT_OPENCL : AV_PIX_FMT_VULKAN;
    frames->sw_format = picture->format;
    frames->width     = picture->width;
    frames->height    = picture->height;
    CHECK(av_hwframe_ctx_init(pool) >= 0);
    CHECK(av_hwframe_get_buffer(pool, frame, 0) >= 0);
    CHECK(av_hwframe_transfer_data(frame, picture, 0) >= 0);

    CHECK(av_gpu_open_adopted(&gpu, device, NULL, NULL) >= 0);
    check_callback(gpu, frame);
    av_gpu_unref(&gpu);
    av_frame_free(&picture);
    av_buffer_unref(&pool);
    av_buffer_unref(&device);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "budgets", test_budgets },
        { "ageing", test_ageing },
        { "last-release", test_last_release },
        { "host-callback", test_host_callback },
        { "hardware-callback", test_hardware_callback },
    };

    alarm(HANG_SECONDS);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

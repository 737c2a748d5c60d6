/* CUDA frames. The context opens its own device on the same GPU, and each frame passes through a
 * staging buffer that both can use:
 *
 *     import:  frame -> (CUDA's stream) -> staging -> (compute queue) -> device frame
 *     export:  device frame -> (compute queue) -> staging -> (CUDA's stream) -> frame
 *
 * The stream is that of the AVCUDADeviceContext, on which FFmpeg's decoders, filters and encoders
 * order their work too. The host hands the buffer over, since OpenCL has no semaphores.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/gpu/device.h"
#include "libavutil/gpu/pool.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"
#include "cuda_memory.h"
#include "interop.h"

/** Beyond so many idle staging buffers, the one that has been idle longest is freed. */
#define MAX_IDLE 32

typedef struct Staging {
    GPUHandover handover;
    GPUDevice *dev;
    CudaMemory memory;
    CUevent copied; ///< follows CUDA's last use of the memory
    size_t size;    ///< that was asked for

    /* Of the present copy. */
    AVFrame *frame;
    CUDA_MEMCPY2D planes[4];
    int nb_planes;

    struct Staging *next; ///< among the idle ones, newest first
} Staging;

typedef struct IdleList {
    AVMutex lock;
    Staging *first;
} IdleList;

static int enter(const AVBufferRef *hardware)
{
    return CUDA_CALL(hardware, cuCtxPushCurrent, ff_gpu_cuda(hardware)->cuda_ctx);
}

static void leave(const AVBufferRef *hardware)
{
    CUcontext previous;

    CUDA_CALL(hardware, cuCtxPopCurrent, &previous);
}

static void free_staging(Staging *staging)
{
    const AVBufferRef *hardware = staging->dev->hardware;
    const int entered           = enter(hardware) >= 0;

    if (staging->copied) {
        CUDA_CALL(hardware, cuEventSynchronize, staging->copied);
        CUDA_CALL(hardware, cuEventDestroy, staging->copied);
    }
    ff_gpu_cuda_free(staging->dev, &staging->memory);
    if (entered)
        leave(hardware);
    av_frame_free(&staging->frame);
    av_free(staging);
}

static int create_staging(GPUDevice *dev, size_t size, Staging **pstaging)
{
    Staging *staging = av_mallocz(sizeof(*staging));
    int ret;

    if (!staging)
        return AVERROR(ENOMEM);
    *staging = (Staging){ .dev = dev, .size = size, .frame = av_frame_alloc() };

    ret = staging->frame ? enter(dev->hardware) : AVERROR(ENOMEM);
    if (ret >= 0) {
        ret = ff_gpu_cuda_alloc(dev, &staging->memory, size);
        if (ret >= 0)
            ret = CUDA_CALL(dev->hardware, cuEventCreate, &staging->copied,
                            CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING);
        leave(dev->hardware);
    }
    if (ret == AVERROR(ENOSYS))
        av_log(dev->log, AV_LOG_WARNING, "%s cannot share memory with CUDA.\n", dev->name);
    if (ret < 0)
        free_staging(staging);
    else
        *pstaging = staging;
    return ret;
}

/** @return an idle buffer of a size, or NULL */
static Staging *take_idle(IdleList *idle, size_t size)
{
    Staging **link = &idle->first;
    Staging *found;

    ff_mutex_lock(&idle->lock);
    while (*link && (*link)->size != size)
        link = &(*link)->next;
    found = *link;
    if (found)
        *link = found->next;
    ff_mutex_unlock(&idle->lock);
    return found;
}

static void make_idle(GPUHandover *handover)
{
    Staging *staging = (Staging *)handover;
    IdleList *idle   = (IdleList *)staging->dev->interop->data;
    Staging **link   = &idle->first;
    Staging *surplus;

    av_frame_unref(staging->frame);
    ff_mutex_lock(&idle->lock);
    staging->next = idle->first;
    idle->first   = staging;
    for (int i = 0; i < MAX_IDLE && *link; i++)
        link = &(*link)->next;
    surplus = *link;
    *link   = NULL;
    ff_mutex_unlock(&idle->lock);
    if (surplus)
        free_staging(surplus);
}

static void free_idle_list(void *opaque, uint8_t *data)
{
    IdleList *idle = (IdleList *)data;

    while (idle->first) {
        Staging *staging = idle->first;

        idle->first = staging->next;
        free_staging(staging);
    }
    ff_mutex_destroy(&idle->lock);
    av_free(idle);
}

static int create_idle_list(GPUDevice *dev)
{
    IdleList *idle = av_mallocz(sizeof(*idle));

    if (!idle)
        return AVERROR(ENOMEM);
    ff_mutex_init(&idle->lock, NULL);
    dev->interop = av_buffer_create((uint8_t *)idle, sizeof(*idle), free_idle_list, NULL, 0);
    if (dev->interop)
        return 0;
    free_idle_list(NULL, (uint8_t *)idle);
    return AVERROR(ENOMEM);
}

static int find_device(GPUDevice **pdev, AVBufferRef *hardware, const char *spelling, void *log)
{
    CUdevice device;
    CUuuid uuid;
    int ret = enter(hardware);

    if (ret < 0)
        return ret;
    ret = CUDA_CALL(hardware, cuCtxGetDevice, &device);
    if (ret >= 0)
        ret = CUDA_CALL(hardware, cuDeviceGetUuid, &uuid, device);
    leave(hardware);
    if (ret >= 0)
        ret = ff_gpu_device_find(pdev, (const uint8_t *)uuid.bytes, spelling, log);
    if (ret < 0)
        return ret;

    ret = create_idle_list(*pdev);
    if (ret < 0)
        ff_gpu_device_free(pdev);
    return ret;
}

static CUDA_MEMCPY2D describe_plane(const Staging *staging, const GPUFrameCopy *copy, int index)
{
    const GPUImagePlane *plane = &copy->planes[index];
    const size_t stride        = copy->hardware->linesize[index];
    const size_t corner        = plane->y * stride + plane->x * plane->step;
    CUDA_MEMCPY2D rows         = { .WidthInBytes = plane->row_size, .Height = plane->height };

    rows.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    rows.srcDevice     = (CUdeviceptr)copy->hardware->data[index] + corner;
    rows.srcPitch      = stride;
    rows.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    rows.dstDevice     = staging->memory.address + plane->offset;
    rows.dstPitch      = plane->stride;
    if (copy->exports) {
        FFSWAP(CUdeviceptr, rows.srcDevice, rows.dstDevice);
        FFSWAP(size_t, rows.srcPitch, rows.dstPitch);
    }
    return rows;
}

static int start_cuda_copy(GPUHandover *handover)
{
    const Staging *staging      = (const Staging *)handover;
    const AVBufferRef *hardware = staging->dev->hardware;
    CUstream stream             = ff_gpu_cuda(hardware)->stream;
    int ret                     = enter(hardware);

    if (ret < 0)
        return ret;
    for (int i = 0; i < staging->nb_planes && ret >= 0; i++)
        ret = CUDA_CALL(hardware, cuMemcpy2DAsync, &staging->planes[i], stream);
    if (ret >= 0)
        ret = CUDA_CALL(hardware, cuEventRecord, staging->copied, stream);
    leave(hardware);
    return ret;
}

static int wait_for_cuda(GPUHandover *handover)
{
    const Staging *staging      = (const Staging *)handover;
    const AVBufferRef *hardware = staging->dev->hardware;
    int ret                     = enter(hardware);

    if (ret < 0)
        return ret;
    ret = CUDA_CALL(hardware, cuEventSynchronize, staging->copied);
    leave(hardware);
    return ret;
}

/** Queue the back end's half of a copy. The job takes the staging buffer over, if it gets that far.
 */
static int queue_copy(GPUQueues *queues, Staging *staging, const GPUFrameCopy *copy,
                      uint64_t *fence)
{
    AVBufferRef *ref = copy->device->buf[0];
    GPUUse uses[2]   = { { ff_gpu_buffer(ref), ref }, { &staging->memory.buffer } };
    GPUWork work     = { .queue = GPU_COMPUTE, .uses = uses, .nb_uses = 2 };
    int ret;

    if (copy->exports)
        FFSWAP(GPUUse, uses[0], uses[1]);
    uses[0].size   = staging->size;
    uses[0].access = AV_GPU_WRITE;
    uses[1].size   = staging->size;
    uses[1].access = AV_GPU_READ;
    work.command  = (GPUCommand){ .action = GPU_COPY, .name = copy->exports ? "export" : "import" };
    work.handover = &staging->handover;

    ret    = ff_gpu_queues_add(queues, &work, NULL);
    *fence = work.fence;
    if (work.handover)
        make_idle(work.handover);
    return ret;
}

static int copy_frame(GPUDevice *dev, GPUQueues *queues, const GPUFrameCopy *copy, uint64_t *fence)
{
    const GPUImagePlane *last = &copy->planes[copy->nb_planes - 1];
    const size_t size         = last->offset + last->stride * last->height;
    Staging *staging          = take_idle((IdleList *)dev->interop->data, size);
    int ret                   = staging ? 0 : create_staging(dev, size, &staging);

    if (ret < 0)
        return ret;
    staging->handover = (GPUHandover){ .before_submission = wait_for_cuda, .release = make_idle };
    if (copy->exports)
        staging->handover.after_completion = start_cuda_copy;
    staging->nb_planes = copy->nb_planes;
    for (int i = 0; i < copy->nb_planes; i++)
        staging->planes[i] = describe_plane(staging, copy, i);

    ret = av_frame_ref(staging->frame, copy->hardware);
    if (ret >= 0 && !copy->exports)
        ret = start_cuda_copy(&staging->handover);
    if (ret < 0) {
        make_idle(&staging->handover);
        return ret;
    }
    return queue_copy(queues, staging, copy, fence);
}

const GPUInterop ff_gpu_cuda_interop = { find_device, copy_frame };

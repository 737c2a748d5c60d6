/* VAAPI, QSV and DRM frames. FFmpeg derives a Vulkan device from theirs, and maps each frame to a
 * Vulkan frame, which is then copied like any other.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/gpu/device.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"
#include "interop.h"

/** Deriving a frames context is slow, so those of so many streams are kept. */
#define MAX_MAPPINGS 8

typedef struct Mapping {
    const void *source; ///< an AVHWFramesContext, to which derived holds a reference
    int flags;
    AVBufferRef *derived;
} Mapping;

typedef struct Mappings {
    AVMutex lock;
    Mapping list[MAX_MAPPINGS];
    unsigned nb_made;
} Mappings;

static void free_mappings(void *opaque, uint8_t *data)
{
    Mappings *mappings = (Mappings *)data;

    for (int i = 0; i < MAX_MAPPINGS; i++)
        av_buffer_unref(&mappings->list[i].derived);
    ff_mutex_destroy(&mappings->lock);
    av_free(mappings);
}

static int create_mappings(GPUDevice *dev)
{
    Mappings *mappings = av_mallocz(sizeof(*mappings));

    if (!mappings)
        return AVERROR(ENOMEM);
    ff_mutex_init(&mappings->lock, NULL);
    dev->interop = av_buffer_create((uint8_t *)mappings, sizeof(*mappings), free_mappings, NULL, 0);
    if (dev->interop)
        return 0;
    free_mappings(NULL, (uint8_t *)mappings);
    return AVERROR(ENOMEM);
}

/** Whatever keeps FFmpeg from mapping, the host can still copy the frames. */
static int unless_out_of_memory(int error)
{
    return error == AVERROR(ENOMEM) ? error : AVERROR(ENOSYS);
}

static int find_device(GPUDevice **pdev, AVBufferRef *hardware, const char *spelling, void *log)
{
    AVBufferRef *vulkan;
    int ret = av_hwdevice_ctx_create_derived(&vulkan, AV_HWDEVICE_TYPE_VULKAN, hardware, 0);

    if (ret >= 0)
        ret = ff_gpu_device_adopt(pdev, vulkan, log);
    av_buffer_unref(&vulkan);
    if (ret < 0)
        return unless_out_of_memory(ret);
    ret = create_mappings(*pdev);
    if (ret < 0)
        ff_gpu_device_free(pdev);
    return ret;
}

/** Call this under the lock. @param derived lasts until that is released */
static int derive_frames(GPUDevice *dev, AVBufferRef *source, int flags, AVBufferRef **derived)
{
    Mappings *mappings = (Mappings *)dev->interop->data;
    Mapping *oldest    = &mappings->list[mappings->nb_made % MAX_MAPPINGS];
    int ret;

    for (int i = 0; i < MAX_MAPPINGS; i++) {
        *derived = mappings->list[i].derived;
        if (mappings->list[i].source == source->data && mappings->list[i].flags == flags)
            return 0;
    }
    ret = av_hwframe_ctx_create_derived(derived, AV_PIX_FMT_VULKAN, dev->host, source, flags);
    if (ret < 0)
        return ret;
    av_buffer_unref(&oldest->derived);
    *oldest = (Mapping){ source->data, flags, *derived };
    mappings->nb_made++;
    return 0;
}

static int map_frame(GPUDevice *dev, AVFrame *mapped, const GPUFrameCopy *copy)
{
    Mappings *mappings = (Mappings *)dev->interop->data;
    const int flags    = copy->exports ? AV_HWFRAME_MAP_WRITE : AV_HWFRAME_MAP_READ;
    AVBufferRef *derived;
    int ret;

    ff_mutex_lock(&mappings->lock);
    ret = derive_frames(dev, copy->hardware->hw_frames_ctx, flags, &derived);
    if (ret >= 0)
        ret = av_buffer_replace(&mapped->hw_frames_ctx, derived);
    ff_mutex_unlock(&mappings->lock);

    mapped->format = AV_PIX_FMT_VULKAN;
    if (ret >= 0)
        ret = av_hwframe_map(mapped, copy->hardware, flags);
    if (ret >= 0)
        return 0;
    av_log(dev->log, AV_LOG_WARNING, "FFmpeg cannot map a hardware frame to Vulkan: %s.\n",
           av_err2str(ret));
    return unless_out_of_memory(ret);
}

static int copy_frame(GPUDevice *dev, GPUQueues *queues, const GPUFrameCopy *copy, uint64_t *fence)
{
    GPUFrameCopy of_mapped = *copy;
    AVFrame *mapped        = av_frame_alloc();
    int ret;

    if (!mapped)
        return AVERROR(ENOMEM);
    of_mapped.hardware = mapped;

    ret = map_frame(dev, mapped, copy);
    if (ret >= 0)
        ret = ff_gpu_native_interop.copy(dev, queues, &of_mapped, fence);
    av_frame_free(&mapped);
    /* Only the mapped frame can be at fault, since the arguments have been checked. */
    return ret == AVERROR(EINVAL) ? AVERROR(ENOSYS) : ret;
}

const GPUInterop ff_gpu_mapped_interop = { find_device, copy_frame };

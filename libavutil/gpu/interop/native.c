/* Vulkan and OpenCL frames. The context adopts their device, and its back end copies their images.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/error.h"
#include "libavutil/gpu/device.h"
#include "libavutil/gpu/pool.h"
#include "libavutil/pixdesc.h"
#include "interop.h"

static int find_device(GPUDevice **pdev, AVBufferRef *hardware, const char *spelling, void *log)
{
    return ff_gpu_device_adopt(pdev, hardware, log);
}

static int suits_images(const GPUFrameCopy *copy)
{
    if (copy->nb_planes == 1 && av_pix_fmt_desc_get(copy->device->format)->log2_chroma_w)
        return 0;
    for (int i = 0; i < copy->nb_planes; i++)
        if (av_popcount(copy->planes[i].step) != 1)
            return 0;
    return 1;
}

static int check(GPUDevice *dev, const GPUFrameCopy *copy, const GPUImageCopy *image)
{
    const char *fault = NULL;

    /* The host is no way out: FFmpeg's own download of such Vulkan frames hangs or crashes. */
    if (!suits_images(copy))
        fault =
            "packed 4:2:2 and pixels of 3, 6 or 12 bytes are not supported; use a planar format";
    else if (dev->backend->check_image)
        fault = dev->backend->check_image(dev, image);
    if (!fault)
        return 0;
    av_log(dev->log, AV_LOG_ERROR, "Cannot copy a hardware frame of %s: %s.\n",
           av_get_pix_fmt_name(copy->device->format), fault);
    return AVERROR(EINVAL);
}

static int queue_copy(GPUDevice *dev, GPUQueues *queues, const GPUFrameCopy *copy,
                      GPUImageCopy *image, uint64_t *fence)
{
    AVBufferRef *ref = copy->device->buf[0];
    GPUUse use       = { .buffer = ff_gpu_buffer(ref), .ref = ref };
    GPUWork work     = { .uses = &use, .nb_uses = 1, .image = image };
    int ret;

    use.size = use.buffer->allocation.size;
    if (copy->exports) {
        work.command = (GPUCommand){ .action = GPU_EXPORT, .name = "export" };
        work.queue   = dev->backend->export_queue;
        use.access   = AV_GPU_READ;
    } else {
        work.command = (GPUCommand){ .action = GPU_IMPORT, .name = "import" };
        work.queue   = dev->backend->import_queue;
        use.access   = AV_GPU_WRITE;
    }
    work.command.program = copy->program;

    ret    = ff_gpu_queues_add(queues, &work, NULL);
    *fence = work.fence;
    return ret;
}

static int copy_frame(GPUDevice *dev, GPUQueues *queues, const GPUFrameCopy *copy, uint64_t *fence)
{
    GPUImageCopy image = { .frame     = av_frame_clone(copy->hardware),
                           .exports   = copy->exports,
                           .nb_planes = copy->nb_planes };
    int ret;

    if (!image.frame)
        return AVERROR(ENOMEM);
    memcpy(image.planes, copy->planes, sizeof(image.planes));
    ret = check(dev, copy, &image);
    if (ret >= 0)
        ret = queue_copy(dev, queues, copy, &image, fence);
    av_frame_free(&image.frame);
    return ret;
}

const GPUInterop ff_gpu_native_interop = { find_device, copy_frame };

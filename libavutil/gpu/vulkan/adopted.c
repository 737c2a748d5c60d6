/* Sharing a device with FFmpeg's own Vulkan code, or with an application.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"
#include "libavutil/internal.h"
#include "vulkan.h"

#if CONFIG_VULKAN
#include "libavutil/hwcontext_vulkan.h"

static AVVulkanDeviceContext *host_of(const GPUDevice *dev)
{
    return ((AVHWDeviceContext *)dev->host->data)->hwctx;
}

int ff_gpu_vk_adopt(GPUDevice *dev)
{
    const AVVulkanDeviceContext *host = host_of(dev);
    Vulkan *vk                        = dev->priv;

    vk->physical[0] = host->phys_dev;
    vk->device      = host->act_dev;
    vk->features    = host->device_features.features;
#if LIBAVUTIL_VERSION_MAJOR > 60
    vk->queue_flags = host->queue_flags;
#endif
    for (int i = 0; i < host->nb_qf; i++)
        if (host->qf[i].idx >= 0 && host->qf[i].idx < MAX_FAMILIES)
            vk->adopted_queues[host->qf[i].idx] = host->qf[i].num;
    return ff_gpu_vk_use_instance(dev, host->inst, host->get_proc_addr, 1);
}

void ff_gpu_vk_lock_adopted(GPUDevice *dev, const VulkanQueue *queue, int lock)
{
#if LIBAVUTIL_VERSION_MAJOR < 60 || FF_API_VULKAN_SYNC_QUEUES
    FF_DISABLE_DEPRECATION_WARNINGS(lock ? host_of(dev)->lock_queue : host_of(dev)->unlock_queue)
    ((AVHWDeviceContext *)dev->host->data, queue->family, queue->index);
    FF_ENABLE_DEPRECATION_WARNINGS
#endif
}

#endif

/* Sharing a device with FFmpeg's own Vulkan code, or with an application.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"
#include "libavutil/internal.h"
#include "adopted.h"
#include "instance.h"

#if CONFIG_VULKAN
#include "libavutil/hwcontext_vulkan.h"

static AVVulkanDeviceContext *host_of(const GPUDevice *dev)
{
    return ((AVHWDeviceContext *)dev->host->data)->hwctx;
}

/** Either of two structures can enable the feature. */
static int has_host_query_reset(const VkPhysicalDeviceFeatures2 *features)
{
    for (const VkBaseInStructure *next = features->pNext; next; next = next->pNext) {
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)
            return ((const VkPhysicalDeviceVulkan12Features *)next)->hostQueryReset;
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES)
            return ((const VkPhysicalDeviceHostQueryResetFeatures *)next)->hostQueryReset;
    }
    return 0;
}

int ff_gpu_vk_adopt(GPUDevice *dev)
{
    const AVVulkanDeviceContext *host = host_of(dev);
    Vulkan *vk                        = dev->priv;

    vk->physical[0]    = host->phys_dev;
    vk->device         = host->act_dev;
    vk->features       = host->device_features.features;
    vk->resets_queries = has_host_query_reset(&host->device_features);
#if LIBAVUTIL_VERSION_MAJOR > 60
    vk->queue_flags = host->queue_flags;
#endif
    for (int i = 0; i < host->nb_qf; i++)
        if (host->qf[i].idx >= 0 && host->qf[i].idx < MAX_FAMILIES)
            vk->adopted_queues[host->qf[i].idx] = host->qf[i].num;
    return ff_gpu_vk_use_instance(dev, host->inst, host->get_proc_addr, 1);
}

#if LIBAVUTIL_VERSION_MAJOR < 60 || FF_API_VULKAN_SYNC_QUEUES
#define HAS_QUEUE_LOCKS 1
#else
#define HAS_QUEUE_LOCKS 0
#endif

FF_DISABLE_DEPRECATION_WARNINGS

void ff_gpu_vk_lock_adopted(GPUDevice *dev, const VulkanQueue *queue)
{
#if HAS_QUEUE_LOCKS
    host_of(dev)->lock_queue((AVHWDeviceContext *)dev->host->data, queue->family, queue->index);
#endif
}

void ff_gpu_vk_unlock_adopted(GPUDevice *dev, const VulkanQueue *queue)
{
#if HAS_QUEUE_LOCKS
    host_of(dev)->unlock_queue((AVHWDeviceContext *)dev->host->data, queue->family, queue->index);
#endif
}

FF_ENABLE_DEPRECATION_WARNINGS

#endif

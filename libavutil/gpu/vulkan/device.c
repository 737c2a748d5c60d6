/* Opening a Vulkan device with a queue for each role.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <limits.h>
#include <stdio.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/macros.h"
#include "libavutil/uuid.h"
#include "adopted.h"
#include "buffer.h"
#include "device.h"
#include "layout.h"
#include "shaders.h"

#define GRAPHICS VK_QUEUE_GRAPHICS_BIT
#define COMPUTE  VK_QUEUE_COMPUTE_BIT
#define TRANSFER VK_QUEUE_TRANSFER_BIT
/** The abilities that a family has if it is not tied to a video or other special engine. */
#define PLAIN (GRAPHICS | COMPUTE | TRANSFER | VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT)

/** For each role, the kinds of family that can take it, best first. */
static const struct {
    VkQueueFlags with, without;
} preferences[GPU_NB_QUEUES][3] = {
    [GPU_UPLOAD]   = { { GRAPHICS }, { COMPUTE }, { COMPUTE } },
    [GPU_COMPUTE]  = { { COMPUTE, GRAPHICS }, { COMPUTE }, { COMPUTE } },
    [GPU_DOWNLOAD] = { { TRANSFER, GRAPHICS | COMPUTE | ~PLAIN },
                       { COMPUTE, GRAPHICS },
                       { COMPUTE } },
};

static int find_family(const VkQueueFamilyProperties *families, int nb_families, enum GPUQueue role)
{
    for (int choice = 0; choice < 3; choice++)
        for (int i = 0; i < nb_families; i++)
            if (families[i].queueFlags & preferences[role][choice].with &&
                !(families[i].queueFlags & preferences[role][choice].without))
                return i;
    return -1;
}

/** Roles in one family get queues of their own while it has any, and then share its last. */
static int assign_queues(GPUDevice *dev, uint32_t queues_wanted[MAX_FAMILIES])
{
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t nb_families = MAX_FAMILIES;
    Vulkan *vk           = dev->priv;

    vk->GetPhysicalDeviceQueueFamilyProperties(vk->physical[dev->index], &nb_families, families);
    /* An adopted device has only its owner's queues. */
    for (uint32_t i = 0; dev->host && i < nb_families; i++) {
        families[i].queueCount = vk->adopted_queues[i];
        if (!families[i].queueCount)
            families[i].queueFlags = 0;
    }
    for (int role = 0; role < GPU_NB_QUEUES; role++) {
        const int like_download = role == GPU_UPLOAD && dev->upload == GPU_UPLOAD_TRANSFER;
        const int family = find_family(families, nb_families, like_download ? GPU_DOWNLOAD : role);

        if (family < 0)
            return AVERROR(ENOSYS);
        if (role == GPU_UPLOAD && dev->upload == GPU_UPLOAD_SHADER &&
            !(families[family].queueFlags & COMPUTE))
            dev->upload = GPU_UPLOAD_COPY;
        if (!queues_wanted[family])
            vk->families[vk->nb_families++] = family;
        queues_wanted[family]   = FFMIN(queues_wanted[family] + 1, families[family].queueCount);
        vk->queues[role].family = family;
        vk->queues[role].index  = queues_wanted[family] - 1;
        if (dev->timed && vk->resets_queries)
            vk->queues[role].timer_bits = (int)families[family].timestampValidBits;
    }
    return 0;
}

static void choose_copy_kernels(GPUDevice *dev)
{
    Vulkan *vk = dev->priv;

    if (!dev->host) {
        VkPhysicalDeviceFeatures present;

        vk->GetPhysicalDeviceFeatures(vk->physical[dev->index], &present);
        vk->features.shaderStorageImageWriteWithoutFormat =
            present.shaderStorageImageWriteWithoutFormat;
    }
    dev->copy_kernels[GPU_KERNEL_UPLOAD] = &ff_gpu_vk_shaders[GPU_KERNEL_UPLOAD];
    if (CONFIG_VULKAN)
        dev->copy_kernels[GPU_KERNEL_IMPORT] = &ff_gpu_vk_shaders[GPU_KERNEL_IMPORT];
    if (CONFIG_VULKAN && vk->features.shaderStorageImageWriteWithoutFormat)
        dev->copy_kernels[GPU_KERNEL_EXPORT] = &ff_gpu_vk_shaders[GPU_KERNEL_EXPORT];
    if (dev->upload != GPU_UPLOAD_AUTO)
        return;
    if (dev->found[dev->index].kind == GPU_DISCRETE)
        dev->upload = GPU_UPLOAD_SHADER;
    else
        dev->upload = GPU_UPLOAD_COPY;
}

static int create_device(GPUDevice *dev)
{
    Vulkan *vk                                      = dev->priv;
    static const float priorities[GPU_NB_QUEUES]    = { 1, 1, 1 };
    const VkPhysicalDeviceVulkan12Features features = {
        .sType             = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .timelineSemaphore = VK_TRUE,
        .hostQueryReset    = VK_TRUE,
    };
    const char *const import_extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
    VkDeviceQueueCreateInfo queues[GPU_NB_QUEUES];
    VkDeviceCreateInfo info = {
        .sType                   = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext                   = &features,
        .pQueueCreateInfos       = queues,
        .pEnabledFeatures        = &vk->features,
        .enabledExtensionCount   = vk->imports_memory,
        .ppEnabledExtensionNames = &import_extension,
    };
    uint32_t queues_wanted[MAX_FAMILIES] = { 0 };
    int ret;

    if (!dev->host)
        vk->resets_queries = 1;
    ret = assign_queues(dev, queues_wanted);
    if (ret < 0 || dev->host)
        return ret;
    for (uint32_t i = 0; i < vk->nb_families; i++)
        queues[info.queueCreateInfoCount++] = (VkDeviceQueueCreateInfo){
            .sType            = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
            .queueFamilyIndex = vk->families[i],
            .queueCount       = queues_wanted[vk->families[i]],
            .pQueuePriorities = priorities,
        };
    ret = VK_CALL(dev, CreateDevice, vk->physical[dev->index], &info, NULL, &vk->device);
    if (ret < 0)
        vk->device = VK_NULL_HANDLE;
    return ret;
}

static int create_timelines(GPUDevice *dev)
{
    static const char *const roles[]     = { "upload", ", compute", ", download" };
    const VkSemaphoreTypeCreateInfo type = {
        .sType         = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
    };
    const VkSemaphoreCreateInfo info = { VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type };
    Vulkan *vk                       = dev->priv;
    int ret                          = 0;

    for (int role = 0; role < GPU_NB_QUEUES && ret >= 0; role++) {
        VulkanQueue *queue             = &vk->queues[role];
        const VkDeviceQueueInfo2 which = { VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL,
                                           vk->queue_flags, queue->family, queue->index };

        /* Early editions of Vulkan 1.1 did not allow the newer call without flags. */
        if (vk->queue_flags)
            vk->GetDeviceQueue2(vk->device, &which, &queue->queue);
        else
            vk->GetDeviceQueue(vk->device, queue->family, queue->index, &queue->queue);
        queue->lock = &vk->locks[role];
        ff_mutex_init(queue->lock, NULL);
        for (int other = 0; other < role; other++)
            if (vk->queues[other].queue == queue->queue)
                queue->lock = vk->queues[other].lock;
        av_strlcatf(dev->queues, sizeof(dev->queues), "%s on queue %u.%u", roles[role],
                    queue->family, queue->index);
        if (role == GPU_UPLOAD && dev->upload == GPU_UPLOAD_SHADER)
            av_strlcat(dev->queues, " by a shader", sizeof(dev->queues));
        ret = VK_CREATE(dev, CreateSemaphore, &info, &queue->timeline);
    }
    return ret;
}

void ff_gpu_vk_lock_queue(GPUDevice *dev, const VulkanQueue *queue)
{
    ff_mutex_lock(queue->lock);
    if (CONFIG_VULKAN && dev->host)
        ff_gpu_vk_lock_adopted(dev, queue);
}

void ff_gpu_vk_unlock_queue(GPUDevice *dev, const VulkanQueue *queue)
{
    if (CONFIG_VULKAN && dev->host)
        ff_gpu_vk_unlock_adopted(dev, queue);
    ff_mutex_unlock(queue->lock);
}

static int max_bindings(const VkPhysicalDeviceLimits *limits)
{
    const uint32_t buffers =
        FFMIN(limits->maxPerStageDescriptorStorageBuffers, limits->maxDescriptorSetStorageBuffers);

    return (int)FFMIN3(buffers, limits->maxPerStageResources, INT_MAX);
}

static void read_properties(GPUDevice *dev)
{
    VkPhysicalDeviceVulkan12Properties v12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
    };
    VkPhysicalDeviceVulkan11Properties v11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
        .pNext = &v12,
    };
    VkPhysicalDeviceProperties2 all     = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &v11 };
    const VkPhysicalDeviceProperties *p = &all.properties;
    Vulkan *vk                          = dev->priv;

    vk->GetPhysicalDeviceProperties2(vk->physical[dev->index], &all);
    vk->GetPhysicalDeviceMemoryProperties(vk->physical[dev->index], &vk->memory);
    vk->limits            = p->limits;
    vk->rounds_to_nearest = v12.shaderRoundingModeRTEFloat32;
    vk->imports_memory    = v12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
    dev->rounding_unknown = !vk->rounds_to_nearest;
    dev->max_buffer_size  = FFMIN(p->limits.maxStorageBufferRange, v11.maxMemoryAllocationSize);
    dev->max_groups[0]    = p->limits.maxComputeWorkGroupCount[0];
    dev->max_groups[1]    = p->limits.maxComputeWorkGroupCount[1];
    dev->max_bindings     = max_bindings(&p->limits);
    dev->is_unified &= ff_gpu_vk_has_unified_memory(vk);
    atomic_store(&dev->pinned_uncached, !ff_gpu_vk_has_cached_memory(vk));
    snprintf(dev->identity, sizeof(dev->identity), "%s %x %x %x rte=%d " AV_PRI_UUID, p->deviceName,
             p->vendorID, p->deviceID, p->driverVersion, vk->rounds_to_nearest,
             AV_UUID_ARG(p->pipelineCacheUUID));
}

int ff_gpu_vk_open(GPUDevice *dev)
{
    const Vulkan *vk = dev->priv;
    int ret;

    read_properties(dev);
    choose_copy_kernels(dev);
    ret = create_device(dev);
    if (ret < 0)
        return ret;
    if (dev->timed && !vk->resets_queries)
        av_log(dev->log, AV_LOG_WARNING,
               "The trace will lack the work of %s, which was created without the feature "
               "hostQueryReset.\n",
               dev->name);
    ret = create_timelines(dev);
    if (ret < 0)
        return ret;
    return ff_gpu_vk_create_common_layout(dev);
}

/**
 * Queue by queue, as an adopted device has other users. The timelines would not do: lavapipe still
 * touches a semaphore after it has signalled it.
 */
void ff_gpu_vk_idle(GPUDevice *dev)
{
    const Vulkan *vk = dev->priv;

    for (const VulkanQueue *queue = vk->queues; queue < vk->queues + GPU_NB_QUEUES; queue++) {
        ff_gpu_vk_lock_queue(dev, queue);
        VK_CALL(dev, QueueWaitIdle, queue->queue);
        ff_gpu_vk_unlock_queue(dev, queue);
    }
}

void ff_gpu_vk_close(GPUDevice *dev)
{
    Vulkan *vk = dev->priv;

    if (vk->device && vk->queues->lock) {
        ff_gpu_vk_free_layout(vk, &vk->common_layout);
        for (int role = 0; role < GPU_NB_QUEUES && vk->queues[role].lock; role++) {
            vk->DestroySemaphore(vk->device, vk->queues[role].timeline, NULL);
            ff_mutex_destroy(&vk->locks[role]);
        }
    }
    if (vk->device && !dev->host)
        vk->DestroyDevice(vk->device, NULL);
    if (vk->instance)
        vk->DestroyInstance(vk->instance, NULL);
}

/* Vulkan buffers, each with memory of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_BUFFER_H
#define AVUTIL_GPU_VULKAN_BUFFER_H

#include "vulkan.h"

typedef struct VulkanBuffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    int coherent;
} VulkanBuffer;

static inline VkBuffer ff_gpu_vk_buffer(const GPURange *range)
{
    return ((const VulkanBuffer *)range->allocation->priv)->buffer;
}

/** Tell whether a device has memory that the host reads through its caches. */
int ff_gpu_vk_has_cached_memory(const Vulkan *vk);

/** Tell whether that memory is also the device's own. */
int ff_gpu_vk_has_unified_memory(const Vulkan *vk);

/** Make the host's writes to pinned memory visible to the device. */
int ff_gpu_vk_flush(GPUDevice *dev, const GPUAllocation *allocation);

/** Make the device's writes to pinned memory visible to the host. */
int ff_gpu_vk_invalidate(GPUDevice *dev, const GPUAllocation *allocation);

/* These are members of GPUBackend. */
int ff_gpu_vk_alloc(GPUDevice *dev, GPUAllocation *allocation);
int ff_gpu_vk_import_memory(GPUDevice *dev, GPUAllocation *allocation, int *fd);
void ff_gpu_vk_free(GPUDevice *dev, GPUAllocation *allocation);

#endif /* AVUTIL_GPU_VULKAN_BUFFER_H */

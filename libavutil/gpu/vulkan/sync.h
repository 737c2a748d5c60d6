/* The timeline semaphores of one submission.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_SYNC_H
#define AVUTIL_GPU_VULKAN_SYNC_H

#include "libavutil/avassert.h"
#include "vulkan.h"

/** One for each queue, and for each image of each frame. */
#define MAX_SEMAPHORES (GPU_NB_QUEUES + 4 * GPU_MAX_IMAGES)

typedef struct VulkanSemaphores {
    VkSemaphore handles[MAX_SEMAPHORES];
    uint64_t values[MAX_SEMAPHORES];
    uint32_t count;
} VulkanSemaphores;

typedef struct VulkanSync {
    VulkanSemaphores wait, signal;
} VulkanSync;

static inline void ff_gpu_vk_add_semaphore(VulkanSemaphores *list, VkSemaphore handle,
                                           uint64_t value)
{
    av_assert0(list->count < MAX_SEMAPHORES);
    list->handles[list->count] = handle;
    list->values[list->count]  = value;
    list->count++;
}

#endif /* AVUTIL_GPU_VULKAN_SYNC_H */

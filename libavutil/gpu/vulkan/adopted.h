/* Sharing a device with FFmpeg's own Vulkan code, or with an application. Needs CONFIG_VULKAN.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_ADOPTED_H
#define AVUTIL_GPU_VULKAN_ADOPTED_H

#include "vulkan.h"

/** @see GPUBackend */
int ff_gpu_vk_adopt(GPUDevice *dev);

/* Take and give back the owner's lock of a queue. */
void ff_gpu_vk_lock_adopted(GPUDevice *dev, const VulkanQueue *queue);
void ff_gpu_vk_unlock_adopted(GPUDevice *dev, const VulkanQueue *queue);

#endif /* AVUTIL_GPU_VULKAN_ADOPTED_H */

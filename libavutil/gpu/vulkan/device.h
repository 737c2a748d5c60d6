/* Opening a Vulkan device with a queue for each role.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_DEVICE_H
#define AVUTIL_GPU_VULKAN_DEVICE_H

#include "vulkan.h"

/* Take and give back the sole use of a queue. */
void ff_gpu_vk_lock_queue(GPUDevice *dev, const VulkanQueue *queue);
void ff_gpu_vk_unlock_queue(GPUDevice *dev, const VulkanQueue *queue);

/* These are members of GPUBackend. */
int ff_gpu_vk_open(GPUDevice *dev);
void ff_gpu_vk_idle(GPUDevice *dev);
void ff_gpu_vk_close(GPUDevice *dev);

#endif /* AVUTIL_GPU_VULKAN_DEVICE_H */

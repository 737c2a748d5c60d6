/* Loading Vulkan and listing its devices.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_INSTANCE_H
#define AVUTIL_GPU_VULKAN_INSTANCE_H

#include "vulkan.h"

/** @see GPUBackend */
int ff_gpu_vk_probe(GPUDevice *dev);

/** Load an instance's functions, and describe the first count of Vulkan.physical, or all if 0. */
int ff_gpu_vk_use_instance(GPUDevice *dev, VkInstance instance, PFN_vkGetInstanceProcAddr lookup,
                           uint32_t count);

#endif /* AVUTIL_GPU_VULKAN_INSTANCE_H */

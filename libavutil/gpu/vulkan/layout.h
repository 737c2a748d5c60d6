/* The layouts of descriptor sets and pipelines.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_LAYOUT_H
#define AVUTIL_GPU_VULKAN_LAYOUT_H

#include "vulkan.h"

/* The common layout has these two after its buffers, for the kernels that copy images. */
#define BINDING_SAMPLED    GPU_FIXED_BINDINGS
#define BINDING_STORAGE    (GPU_FIXED_BINDINGS + 1)
#define IMAGES_PER_BINDING 4

/** Make a layout of so many buffers. Free it whatever the result. */
int ff_gpu_vk_create_layout(GPUDevice *dev, VulkanLayout *layout, int nb_buffers);

/** Make Vulkan.common_layout. Free it whatever the result. */
int ff_gpu_vk_create_common_layout(GPUDevice *dev);

void ff_gpu_vk_free_layout(const Vulkan *vk, VulkanLayout *layout);

#endif /* AVUTIL_GPU_VULKAN_LAYOUT_H */

/* Copying between buffers and the images of FFmpeg's Vulkan frames. Needs CONFIG_VULKAN.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_IMAGE_H
#define AVUTIL_GPU_VULKAN_IMAGE_H

#include "sync.h"

/** @see GPUBackend */
const char *ff_gpu_vk_check_image(const GPUDevice *dev, const GPUImageCopy *copy);

/** Lock a hardware frame, and add its semaphores. */
void ff_gpu_vk_begin_image(const GPUImageCopy *copy, VulkanSync *sync);

/** Record the import or export that is a batch's command. */
int ff_gpu_vk_record_image(GPUDevice *dev, const GPUBatch *batch, int index);

/** Note the frame's new state, and unlock it. */
void ff_gpu_vk_end_image(const GPUImageCopy *copy, VkImageLayout layout, int submitted);

#endif /* AVUTIL_GPU_VULKAN_IMAGE_H */

/* Vulkan pipelines.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_PROGRAM_H
#define AVUTIL_GPU_VULKAN_PROGRAM_H

#include "vulkan.h"

typedef struct VulkanProgram {
    VkPipeline pipeline;
    VulkanLayout layout;
    int has_own_layout; ///< because it has more buffers than the common one
} VulkanProgram;

/* These are members of GPUBackend. */
int ff_gpu_vk_program_build(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                            AVBufferRef **binary, void **handle, AVBPrint *message);
void ff_gpu_vk_program_free(GPUDevice *dev, void *handle);

#endif /* AVUTIL_GPU_VULKAN_PROGRAM_H */

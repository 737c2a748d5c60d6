/* The Vulkan objects of a batch, and the steps that its commands are recorded with.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_BATCH_H
#define AVUTIL_GPU_VULKAN_BATCH_H

#include "vulkan.h"

#define STAGE_SHADER   VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
#define STAGE_TRANSFER VK_PIPELINE_STAGE_TRANSFER_BIT
#define ANY_WRITE      VK_ACCESS_MEMORY_WRITE_BIT
#define ANY_ACCESS     (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)

#define MAX_VIEWS (4 * GPU_MAX_IMAGES)

typedef struct VulkanBatch {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkQueryPool timers; ///< the start of the batch, then the end of each command

    /* Sets of the common layout are allocated on first use, and kept. */
    VkDescriptorPool common_pool;
    VkDescriptorSet common_sets[GPU_MAX_COMMANDS];

    /* Sets of other layouts are allocated for each recording. */
    VkDescriptorPool wide_pool;
    uint32_t wide_capacity; ///< in buffers

    VkDescriptorBufferInfo *infos; ///< scratch for one set
    unsigned infos_capacity;       ///< in bytes

    VkImageView views[MAX_VIEWS];
    int nb_views;
    VkImageLayout layouts[GPU_MAX_IMAGES]; ///< in which it leaves its frames
} VulkanBatch;

/** Make a batch's objects, or reset them for another recording. */
int ff_gpu_vk_batch_prepare(GPUDevice *dev, GPUBatch *batch);

/** Destroy the image views of a complete batch. */
void ff_gpu_vk_batch_free_views(const Vulkan *vk, VulkanBatch *b);

/** @see GPUBackend */
void ff_gpu_vk_batch_free(GPUDevice *dev, GPUBatch *batch);

void ff_gpu_vk_barrier(const Vulkan *vk, const VulkanBatch *b, VkPipelineStageFlags from_stage,
                       VkAccessFlags from, VkPipelineStageFlags to_stage, VkAccessFlags to);

/** Make the kernels that follow wait for those before. */
void ff_gpu_vk_shader_barrier(const Vulkan *vk, const VulkanBatch *b);

/**
 * Bind the program of a batch's command, with a set that holds some ranges.
 *
 * @param images NULL, or the write of a binding of images, without its set
 */
int ff_gpu_vk_bind(GPUDevice *dev, const GPUBatch *batch, int index, const GPURange *ranges,
                   int nb_ranges, const VkWriteDescriptorSet *images);

/** Run the bound program of a command. @param params AV_GPU_MAX_PARAMS bytes */
void ff_gpu_vk_dispatch(GPUDevice *dev, const GPUBatch *batch, int index, const void *params,
                        uint32_t x, uint32_t y, uint32_t z);

#endif /* AVUTIL_GPU_VULKAN_BATCH_H */

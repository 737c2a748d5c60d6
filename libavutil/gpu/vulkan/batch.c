/* The Vulkan objects of a batch, and the steps that its commands are recorded with.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/error.h"
#include "libavutil/macros.h"
#include "libavutil/mem.h"
#include "batch.h"
#include "buffer.h"
#include "layout.h"
#include "program.h"

static int create_batch(GPUDevice *dev, GPUBatch *batch)
{
    const Vulkan *vk                   = dev->priv;
    const VulkanQueue *queue           = &vk->queues[batch->queue];
    const VkCommandPoolCreateInfo pool = {
        .sType            = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags            = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
        .queueFamilyIndex = queue->family,
    };
    const VkQueryPoolCreateInfo timers = {
        .sType      = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType  = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = GPU_MAX_COMMANDS + 1,
    };
    const uint32_t nb_sets             = batch->queue == GPU_COMPUTE ? GPU_MAX_COMMANDS : 1;
    const VkDescriptorPoolSize sizes[] = {
        { VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, nb_sets * GPU_FIXED_BINDINGS },
        { VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, nb_sets * IMAGES_PER_BINDING },
        { VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, nb_sets * IMAGES_PER_BINDING },
    };
    const VkDescriptorPoolCreateInfo descriptors = {
        .sType         = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets       = nb_sets,
        .poolSizeCount = FF_ARRAY_ELEMS(sizes),
        .pPoolSizes    = sizes,
    };
    VkCommandBufferAllocateInfo commands = {
        .sType              = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandBufferCount = 1,
    };
    VulkanBatch *b = av_mallocz(sizeof(*b));
    int ret;

    if (!b)
        return AVERROR(ENOMEM);
    batch->priv = b;
    ret         = VK_CREATE(dev, CreateCommandPool, &pool, &b->pool);
    if (ret < 0)
        return ret;
    commands.commandPool = b->pool;
    ret = VK_CALL(dev, AllocateCommandBuffers, vk->device, &commands, &b->commands);
    if (ret >= 0 && queue->timer_bits)
        ret = VK_CREATE(dev, CreateQueryPool, &timers, &b->timers);
    if (ret >= 0)
        ret = VK_CREATE(dev, CreateDescriptorPool, &descriptors, &b->common_pool);
    return ret;
}

static uint32_t count_wide_buffers(const GPUBatch *batch)
{
    uint32_t count = 0;

    for (int i = 0; i < batch->nb_commands; i++) {
        const VulkanProgram *program = batch->commands[i].program;

        if (program && program->has_own_layout)
            count += batch->commands[i].nb_ranges;
    }
    return count;
}

static int prepare_wide_pool(GPUDevice *dev, const GPUBatch *batch)
{
    const uint32_t needed                 = count_wide_buffers(batch);
    const VkDescriptorPoolSize size       = { VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, needed };
    const VkDescriptorPoolCreateInfo info = {
        .sType         = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets       = GPU_MAX_COMMANDS,
        .poolSizeCount = 1,
        .pPoolSizes    = &size,
    };
    const Vulkan *vk = dev->priv;
    VulkanBatch *b   = batch->priv;

    if (!needed)
        return 0;
    if (needed <= b->wide_capacity)
        return VK_CALL(dev, ResetDescriptorPool, vk->device, b->wide_pool, 0);
    vk->DestroyDescriptorPool(vk->device, b->wide_pool, NULL);
    b->wide_capacity = needed;
    return VK_CREATE(dev, CreateDescriptorPool, &info, &b->wide_pool);
}

int ff_gpu_vk_batch_prepare(GPUDevice *dev, GPUBatch *batch)
{
    const Vulkan *vk = dev->priv;
    const VulkanBatch *b;
    int ret;

    if (!batch->priv) {
        ret = create_batch(dev, batch);
        if (ret < 0)
            return ret;
    }
    b   = batch->priv;
    ret = VK_CALL(dev, ResetCommandPool, vk->device, b->pool, 0);
    if (ret < 0)
        return ret;
    if (b->timers)
        vk->ResetQueryPool(vk->device, b->timers, 0, batch->nb_commands + 1);
    return prepare_wide_pool(dev, batch);
}

void ff_gpu_vk_batch_free_views(const Vulkan *vk, VulkanBatch *b)
{
    if (!b->nb_views)
        return;
    /* The sets go too, because lavapipe reads even the descriptors that a kernel does not use. */
    vk->ResetDescriptorPool(vk->device, b->common_pool, 0);
    memset(b->common_sets, 0, sizeof(b->common_sets));
    for (int i = 0; i < b->nb_views; i++)
        vk->DestroyImageView(vk->device, b->views[i], NULL);
    b->nb_views = 0;
}

void ff_gpu_vk_batch_free(GPUDevice *dev, GPUBatch *batch)
{
    VulkanBatch *b   = batch->priv;
    const Vulkan *vk = dev->priv;

    if (!b)
        return;
    ff_gpu_vk_batch_free_views(vk, b);
    vk->DestroyDescriptorPool(vk->device, b->common_pool, NULL);
    vk->DestroyDescriptorPool(vk->device, b->wide_pool, NULL);
    vk->DestroyQueryPool(vk->device, b->timers, NULL);
    vk->DestroyCommandPool(vk->device, b->pool, NULL);
    av_free(b->infos);
    av_freep(&batch->priv);
}

void ff_gpu_vk_barrier(const Vulkan *vk, const VulkanBatch *b, VkPipelineStageFlags from_stage,
                       VkAccessFlags from, VkPipelineStageFlags to_stage, VkAccessFlags to)
{
    const VkMemoryBarrier memory = { VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, from, to };
    vk->CmdPipelineBarrier(b->commands, from_stage, to_stage, 0, 1, &memory, 0, NULL, 0, NULL);
}

void ff_gpu_vk_shader_barrier(const Vulkan *vk, const VulkanBatch *b)
{
    ff_gpu_vk_barrier(vk, b, STAGE_SHADER, VK_ACCESS_SHADER_WRITE_BIT, STAGE_SHADER,
                      VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
}

static int get_set(GPUDevice *dev, const GPUBatch *batch, int index, VkDescriptorSet *set)
{
    const VulkanProgram *program     = batch->commands[index].program;
    const Vulkan *vk                 = dev->priv;
    VulkanBatch *b                   = batch->priv;
    VkDescriptorSetAllocateInfo info = {
        .sType              = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorSetCount = 1,
        .pSetLayouts        = &program->layout.set,
    };
    int ret = 0;

    if (program->has_own_layout) {
        info.descriptorPool = b->wide_pool;
        return VK_CALL(dev, AllocateDescriptorSets, vk->device, &info, set);
    }
    if (!b->common_sets[index]) {
        info.descriptorPool = b->common_pool;
        ret = VK_CALL(dev, AllocateDescriptorSets, vk->device, &info, &b->common_sets[index]);
    }
    *set = b->common_sets[index];
    return ret;
}

int ff_gpu_vk_bind(GPUDevice *dev, const GPUBatch *batch, int index, const GPURange *ranges,
                   int nb_ranges, const VkWriteDescriptorSet *images)
{
    const VulkanProgram *program = batch->commands[index].program;
    const int nb_buffers         = FFMAX(nb_ranges, GPU_FIXED_BINDINGS);
    const Vulkan *vk             = dev->priv;
    VulkanBatch *b               = batch->priv;
    VkWriteDescriptorSet writes[2];
    uint32_t nb_writes = 1;
    VkDescriptorSet set;
    int ret;

    av_fast_malloc(&b->infos, &b->infos_capacity, nb_buffers * sizeof(*b->infos));
    if (!b->infos)
        return AVERROR(ENOMEM);
    ret = get_set(dev, batch, index, &set);
    if (ret < 0)
        return ret;

    /* Bindings that the kernel lacks repeat its first, so that none names a buffer that is gone. */
    for (int i = 0; i < nb_buffers; i++) {
        const GPURange *range = i < nb_ranges ? &ranges[i] : &ranges[0];

        b->infos[i] =
            (VkDescriptorBufferInfo){ ff_gpu_vk_buffer(range), range->offset, range->size };
    }
    writes[0] = (VkWriteDescriptorSet){
        .sType           = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet          = set,
        .descriptorCount = nb_buffers,
        .descriptorType  = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .pBufferInfo     = b->infos,
    };
    if (images) {
        writes[1]        = *images;
        writes[1].dstSet = set;
        nb_writes++;
    }
    vk->UpdateDescriptorSets(vk->device, nb_writes, writes, 0, NULL);

    vk->CmdBindPipeline(b->commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->pipeline);
    vk->CmdBindDescriptorSets(b->commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->layout.pipeline,
                              0, 1, &set, 0, NULL);
    return 0;
}

void ff_gpu_vk_dispatch(GPUDevice *dev, const GPUBatch *batch, int index, const void *params,
                        uint32_t x, uint32_t y, uint32_t z)
{
    const VulkanProgram *program = batch->commands[index].program;
    const VulkanBatch *b         = batch->priv;
    const Vulkan *vk             = dev->priv;

    vk->CmdPushConstants(b->commands, program->layout.pipeline, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                         AV_GPU_MAX_PARAMS, params);
    vk->CmdDispatch(b->commands, x, y, z);
}

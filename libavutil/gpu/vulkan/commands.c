/* Recording a batch's commands.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "vulkan.h"

#define SHADER    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
#define TRANSFER  VK_PIPELINE_STAGE_TRANSFER_BIT
#define ANY_WRITE VK_ACCESS_MEMORY_WRITE_BIT

/** On NVIDIA, fewer do not fill the bus, and more slow the kernels down. */
#define UPLOAD_GROUPS 64

void ff_gpu_vk_barrier(const Vulkan *vk, const VulkanBatch *b, VkPipelineStageFlags from_stage,
                       VkAccessFlags from, VkPipelineStageFlags to_stage, VkAccessFlags to)
{
    const VkMemoryBarrier memory = { VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, from, to };
    vk->CmdPipelineBarrier(b->commands, from_stage, to_stage, 0, 1, &memory, 0, NULL, 0, NULL);
}

int ff_gpu_vk_bind(GPUDevice *dev, const GPUBatch *batch, int index,
                   const GPUAllocation *const buffers[GPU_NB_BINDINGS],
                   VkWriteDescriptorSet *images)
{
    const VulkanProgram *program               = batch->commands[index].program;
    const Vulkan *vk                           = dev->priv;
    VulkanBatch *b                             = batch->priv;
    VkDescriptorSet *set                       = &b->sets[index];
    const VkDescriptorSetAllocateInfo set_info = {
        .sType              = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool     = b->descriptors,
        .descriptorSetCount = 1,
        .pSetLayouts        = &vk->set_layout,
    };
    VkDescriptorBufferInfo infos[GPU_NB_BINDINGS];
    VkWriteDescriptorSet writes[2] = { {
        .sType           = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .descriptorCount = GPU_NB_BINDINGS,
        .descriptorType  = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .pBufferInfo     = infos,
    } };
    int ret;

    if (!*set && (ret = VK_CALL(dev, AllocateDescriptorSets, vk->device, &set_info, set)) < 0)
        return ret;
    for (int i = 0; i < GPU_NB_BINDINGS; i++)
        infos[i] = (VkDescriptorBufferInfo){ ff_gpu_vk_buffer(buffers[i]), 0, VK_WHOLE_SIZE };
    if (images)
        writes[1] = *images;
    writes[0].dstSet = writes[1].dstSet = *set;
    vk->UpdateDescriptorSets(vk->device, images ? 2 : 1, writes, 0, NULL);

    ff_gpu_vk_barrier(vk, b, SHADER, VK_ACCESS_SHADER_WRITE_BIT, SHADER,
                      VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
    vk->CmdBindPipeline(b->commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->pipeline);
    vk->CmdBindDescriptorSets(b->commands, VK_PIPELINE_BIND_POINT_COMPUTE, vk->pipeline_layout, 0,
                              1, set, 0, NULL);
    return 0;
}

void ff_gpu_vk_dispatch(const Vulkan *vk, const VulkanBatch *b, const void *params, uint32_t x,
                        uint32_t y, uint32_t z)
{
    vk->CmdPushConstants(b->commands, vk->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                         AV_GPU_MAX_PARAMS, params);
    vk->CmdDispatch(b->commands, x, y, z);
}

static int record_run(GPUDevice *dev, const GPUBatch *batch, int index)
{
    const GPUCommand *command = &batch->commands[index];
    const int ret             = ff_gpu_vk_bind(dev, batch, index, command->bindings, NULL);

    if (ret >= 0)
        ff_gpu_vk_dispatch(dev->priv, batch->priv, command->params, command->groups[0],
                           command->groups[1], 1);
    return ret;
}

static int record_upload_shader(GPUDevice *dev, const GPUBatch *batch, int index)
{
    const GPUCommand *command = &batch->commands[index];
    const GPUAllocation *from = command->bindings[0], *to = command->bindings[1];
    const GPUAllocation *const buffers[]        = { from, from, from, from, to, to };
    const uint32_t units[AV_GPU_MAX_PARAMS / 4] = { command->size / GPU_MOVER_UNIT };
    const int ret                               = ff_gpu_vk_bind(dev, batch, index, buffers, NULL);

    if (ret >= 0)
        ff_gpu_vk_dispatch(dev->priv, batch->priv, units, UPLOAD_GROUPS, 1, 1);
    return ret;
}

static int record_transfer(GPUDevice *dev, const GPUBatch *batch, int index)
{
    const GPUCommand *command = &batch->commands[index];
    const GPUAllocation *from = command->bindings[0], *to = command->bindings[1];
    const VkBufferCopy region = { .size = command->size };
    const VulkanBatch *b      = batch->priv;
    const Vulkan *vk          = dev->priv;
    /* Also before a download, or lines left dirty by the buffer's last user could overwrite it. */
    const int ret = ff_gpu_vk_sync_mapping(dev, batch->queue == GPU_DOWNLOAD ? to : from, 1);

    if (ret < 0)
        return ret;
    if (command->program)
        return record_upload_shader(dev, batch, index);

    if (batch->queue == GPU_UPLOAD && dev->upload == GPU_UPLOAD_SHADER) {
        /* The transfers before and after this one may be the shader's. */
        ff_gpu_vk_barrier(vk, b, SHADER | TRANSFER, ANY_WRITE, TRANSFER, ANY_WRITE);
        vk->CmdCopyBuffer(b->commands, ff_gpu_vk_buffer(from), ff_gpu_vk_buffer(to), 1, &region);
        ff_gpu_vk_barrier(vk, b, TRANSFER, ANY_WRITE, SHADER, ANY_WRITE);
        return 0;
    }
    ff_gpu_vk_barrier(vk, b, TRANSFER, ANY_WRITE, TRANSFER, ANY_WRITE);
    vk->CmdCopyBuffer(b->commands, ff_gpu_vk_buffer(from), ff_gpu_vk_buffer(to), 1, &region);
    if (batch->queue == GPU_DOWNLOAD)
        ff_gpu_vk_barrier(vk, b, TRANSFER, ANY_WRITE, VK_PIPELINE_STAGE_HOST_BIT,
                          VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
    return 0;
}

static int record_command(GPUDevice *dev, const GPUBatch *batch, int index)
{
    switch (batch->commands[index].action) {
    case GPU_RUN:
        return record_run(dev, batch, index);
    case GPU_TRANSFER:
        return record_transfer(dev, batch, index);
    default:
        return CONFIG_VULKAN ? ff_gpu_vk_record_image(dev, batch, index) : AVERROR_BUG;
    }
}

static void record_time(const Vulkan *vk, const VulkanBatch *b, int index)
{
    if (b->timers)
        vk->CmdWriteTimestamp(b->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, b->timers, index);
}

int ff_gpu_vk_record(GPUDevice *dev, GPUBatch *batch)
{
    const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    const Vulkan *vk = dev->priv;
    VulkanBatch *b   = batch->priv;
    int ret;

    if ((ret = VK_CALL(dev, ResetCommandPool, vk->device, b->pool, 0)) < 0 ||
        (ret = VK_CALL(dev, BeginCommandBuffer, b->commands, &begin)) < 0)
        return ret;
    if (b->timers)
        vk->ResetQueryPool(vk->device, b->timers, 0, batch->nb_commands + 1);
    record_time(vk, b, 0);
    for (int i = 0; i < batch->nb_commands; i++) {
        if ((ret = record_command(dev, batch, i)) < 0)
            return ret;
        record_time(vk, b, i + 1);
    }
    return VK_CALL(dev, EndCommandBuffer, b->commands);
}

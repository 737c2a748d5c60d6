/* Batches as Vulkan command buffers, ordered by a timeline semaphore per queue.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "vulkan.h"

typedef struct VulkanBatch {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkQueryPool timers; ///< the start of the batch, then the end of each command
    VkDescriptorPool descriptors;
    VkDescriptorSet sets[GPU_MAX_COMMANDS]; ///< allocated on first use
} VulkanBatch;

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
    const VkDescriptorPoolSize size              = { VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                                     GPU_MAX_COMMANDS * GPU_NB_BINDINGS };
    const VkDescriptorPoolCreateInfo descriptors = {
        .sType         = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets       = GPU_MAX_COMMANDS,
        .poolSizeCount = 1,
        .pPoolSizes    = &size,
    };
    VkCommandBufferAllocateInfo commands = {
        .sType              = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandBufferCount = 1,
    };
    VulkanBatch *b = batch->priv = av_mallocz(sizeof(*b));
    int ret;

    if (!b)
        return AVERROR(ENOMEM);
    if ((ret = VK_CALL(dev, CreateCommandPool, vk->device, &pool, NULL, &b->pool)) < 0)
        return ret;
    commands.commandPool = b->pool;
    ret = VK_CALL(dev, AllocateCommandBuffers, vk->device, &commands, &b->commands);
    if (ret >= 0 && queue->timed)
        ret = VK_CALL(dev, CreateQueryPool, vk->device, &timers, NULL, &b->timers);
    if (ret >= 0 && batch->queue == GPU_COMPUTE)
        ret = VK_CALL(dev, CreateDescriptorPool, vk->device, &descriptors, NULL, &b->descriptors);
    return ret;
}

void ff_gpu_vk_batch_free(GPUDevice *dev, GPUBatch *batch)
{
    const VulkanBatch *b = batch->priv;
    const Vulkan *vk     = dev->priv;

    if (!b)
        return;
    vk->DestroyDescriptorPool(vk->device, b->descriptors, NULL);
    vk->DestroyQueryPool(vk->device, b->timers, NULL);
    vk->DestroyCommandPool(vk->device, b->pool, NULL);
    av_freep(&batch->priv);
}

static VkBuffer buffer_of(const GPUAllocation *allocation)
{
    return ((const VulkanBuffer *)allocation->priv)->buffer;
}

static void barrier(const Vulkan *vk, const VulkanBatch *b, VkPipelineStageFlags from_stage,
                    VkAccessFlags from, VkPipelineStageFlags to_stage, VkAccessFlags to)
{
    const VkMemoryBarrier memory = { VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, from, to };
    vk->CmdPipelineBarrier(b->commands, from_stage, to_stage, 0, 1, &memory, 0, NULL, 0, NULL);
}

static int record_transfer(GPUDevice *dev, const GPUBatch *batch, const GPUCommand *command)
{
    const VkBufferCopy region = { .size = command->size };
    const VulkanBatch *b      = batch->priv;
    const Vulkan *vk          = dev->priv;

    barrier(vk, b, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
            VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
    if (CONFIG_VULKAN && batch->image.frame) {
        ff_gpu_vk_record_image(dev, batch, b->commands, buffer_of(command->bindings[0]));
        return 0;
    }
    vk->CmdCopyBuffer(b->commands, buffer_of(command->bindings[0]), buffer_of(command->bindings[1]),
                      1, &region);
    if (batch->queue == GPU_DOWNLOAD)
        barrier(vk, b, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
    /* Also before a download, or lines left dirty by the buffer's last user could overwrite it. */
    return ff_gpu_vk_sync_mapping(dev, command->bindings[batch->queue == GPU_DOWNLOAD], 1);
}

static int record_run(GPUDevice *dev, VulkanBatch *b, const GPUCommand *command,
                      VkDescriptorSet *set)
{
    const Vulkan *vk                           = dev->priv;
    const VkDescriptorSetAllocateInfo set_info = {
        .sType              = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool     = b->descriptors,
        .descriptorSetCount = 1,
        .pSetLayouts        = &vk->set_layout,
    };
    VkDescriptorBufferInfo buffers[GPU_NB_BINDINGS];
    VkWriteDescriptorSet write = {
        .sType           = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .descriptorCount = GPU_NB_BINDINGS,
        .descriptorType  = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .pBufferInfo     = buffers,
    };
    int ret;

    if (!*set && (ret = VK_CALL(dev, AllocateDescriptorSets, vk->device, &set_info, set)) < 0)
        return ret;
    for (int i = 0; i < GPU_NB_BINDINGS; i++)
        buffers[i] = (VkDescriptorBufferInfo){ buffer_of(command->bindings[i]), 0, VK_WHOLE_SIZE };
    write.dstSet = *set;
    vk->UpdateDescriptorSets(vk->device, 1, &write, 0, NULL);

    barrier(vk, b, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
            VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
            VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
    vk->CmdBindPipeline(b->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                        ((const VulkanProgram *)command->program)->pipeline);
    vk->CmdBindDescriptorSets(b->commands, VK_PIPELINE_BIND_POINT_COMPUTE, vk->pipeline_layout, 0,
                              1, set, 0, NULL);
    vk->CmdPushConstants(b->commands, vk->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                         sizeof(command->params), command->params);
    vk->CmdDispatch(b->commands, command->groups[0], command->groups[1], 1);
    return 0;
}

static void record_time(const Vulkan *vk, const VulkanBatch *b, int index)
{
    if (b->timers)
        vk->CmdWriteTimestamp(b->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, b->timers, index);
}

static int record(GPUDevice *dev, GPUBatch *batch)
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
        ret = batch->queue == GPU_COMPUTE ? record_run(dev, b, &batch->commands[i], &b->sets[i])
                                          : record_transfer(dev, batch, &batch->commands[i]);
        if (ret < 0)
            return ret;
        record_time(vk, b, i + 1);
    }
    return VK_CALL(dev, EndCommandBuffer, b->commands);
}

static int submit(GPUDevice *dev, const GPUBatch *batch, const VulkanSync *sync)
{
    const VulkanQueue *queue = &((const Vulkan *)dev->priv)->queues[batch->queue];
    VkPipelineStageFlags stages[MAX_SEMAPHORES];
    const VkTimelineSemaphoreSubmitInfo timeline = {
        .sType                     = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount   = sync->wait.count,
        .pWaitSemaphoreValues      = sync->wait.values,
        .signalSemaphoreValueCount = sync->signal.count,
        .pSignalSemaphoreValues    = sync->signal.values,
    };
    const VkSubmitInfo info = {
        .sType                = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext                = &timeline,
        .waitSemaphoreCount   = sync->wait.count,
        .pWaitSemaphores      = sync->wait.handles,
        .pWaitDstStageMask    = stages,
        .commandBufferCount   = 1,
        .pCommandBuffers      = &((const VulkanBatch *)batch->priv)->commands,
        .signalSemaphoreCount = sync->signal.count,
        .pSignalSemaphores    = sync->signal.handles,
    };
    int ret;

    for (int i = 0; i < MAX_SEMAPHORES; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    ff_gpu_vk_lock_queue(dev, queue, 1);
    ret = VK_CALL(dev, QueueSubmit, queue->queue, 1, &info, VK_NULL_HANDLE);
    ff_gpu_vk_lock_queue(dev, queue, 0);
    return ret;
}

int ff_gpu_vk_submit(GPUDevice *dev, GPUBatch *batch)
{
    const Vulkan *vk = dev->priv;
    VulkanSync sync  = { 0 };
    int ret;

    if (!batch->priv && (ret = create_batch(dev, batch)) < 0)
        return ret;
    for (int i = 0; i < GPU_NB_QUEUES; i++)
        if (batch->after[i])
            ff_gpu_vk_add_semaphore(&sync.wait, vk->queues[i].timeline, batch->after[i]->serial);
    if (CONFIG_VULKAN && batch->image.frame && (ret = ff_gpu_vk_begin_image(dev, batch, &sync)) < 0)
        return ret;
    ff_gpu_vk_add_semaphore(&sync.signal, vk->queues[batch->queue].timeline, batch->serial);

    if ((ret = record(dev, batch)) >= 0)
        ret = submit(dev, batch, &sync);
    if (CONFIG_VULKAN && batch->image.frame)
        ff_gpu_vk_end_image(batch, ret >= 0);
    return ret;
}

int ff_gpu_vk_poll(GPUDevice *dev, const GPUBatch *batch)
{
    const Vulkan *vk = dev->priv;
    uint64_t reached;
    int ret = VK_CALL(dev, GetSemaphoreCounterValue, vk->device, vk->queues[batch->queue].timeline,
                      &reached);

    return ret < 0 ? ret : reached >= batch->serial;
}

int ff_gpu_vk_wait(GPUDevice *dev, const GPUBatch *batch)
{
    const Vulkan *vk               = dev->priv;
    const VkSemaphoreWaitInfo info = {
        .sType          = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores    = &vk->queues[batch->queue].timeline,
        .pValues        = &batch->serial,
    };

    return VK_CALL(dev, WaitSemaphores, vk->device, &info, UINT64_MAX);
}

static int read_times(GPUDevice *dev, GPUBatch *batch)
{
    const VulkanBatch *b = batch->priv;
    const Vulkan *vk     = dev->priv;
    const double period  = vk->limits.timestampPeriod;
    uint64_t ticks[GPU_MAX_COMMANDS + 1];
    int ret = VK_CALL(dev, GetQueryPoolResults, vk->device, b->timers, 0, batch->nb_commands + 1,
                      sizeof(ticks), ticks, sizeof(*ticks),
                      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);

    /* Some clocks count from 1970, which is too many nanoseconds for a double. */
    for (int i = 0; i < batch->nb_commands && ret >= 0; i++) {
        batch->commands[i].start = (int64_t)((long double)ticks[i] * period);
        batch->commands[i].end   = (int64_t)((long double)ticks[i + 1] * period);
    }
    return ret;
}

int ff_gpu_vk_retire(GPUDevice *dev, GPUBatch *batch)
{
    const VulkanBatch *b = batch->priv;
    int ret              = b->timers ? read_times(dev, batch) : 0;

    if (ret >= 0 && batch->queue == GPU_DOWNLOAD && !batch->image.frame)
        ret = ff_gpu_vk_sync_mapping(dev, batch->commands->bindings[1], 0);
    return ret;
}

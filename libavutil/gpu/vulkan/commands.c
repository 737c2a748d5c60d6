/* Recording a batch's commands.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "batch.h"
#include "buffer.h"
#include "commands.h"
#include "image.h"
#include "transfer.h"

static int spills(const GPUCommand *command)
{
    return command->action == GPU_RUN && ff_gpu_spills(command->run.params_size);
}

/** Tell whether a batch of the compute queue has more than kernels for its barriers to order. */
static int uses_transfer_stage(const GPUBatch *batch)
{
    for (int i = 0; i < batch->nb_commands; i++) {
        const GPUCommand *command = &batch->commands[i];

        if (command->action == GPU_FILL || command->action == GPU_COPY || spills(command))
            return 1;
    }
    return 0;
}

static void record_barrier(const Vulkan *vk, const VulkanBatch *b, int with_transfers)
{
    const VkPipelineStageFlags both = STAGE_SHADER | STAGE_TRANSFER;

    if (with_transfers)
        ff_gpu_vk_barrier(vk, b, both, ANY_WRITE, both, ANY_ACCESS);
    else
        ff_gpu_vk_shader_barrier(vk, b);
}

/** Each spill has a buffer to itself, so all can come ahead of the batch's first barrier. */
static void record_spills(const Vulkan *vk, const GPUBatch *batch)
{
    const VulkanBatch *b = batch->priv;

    for (int i = 0; i < batch->nb_commands; i++) {
        const GPUCommand *command = &batch->commands[i];
        const GPURange *last      = ff_gpu_ranges(batch, command) + command->nb_ranges - 1;

        if (spills(command))
            vk->CmdUpdateBuffer(b->commands, ff_gpu_vk_buffer(last), last->offset,
                                command->run.params_size, batch->spill + command->run.spill_offset);
    }
}

static int record_run(GPUDevice *dev, const GPUBatch *batch, int index)
{
    const GPUCommand *command = &batch->commands[index];
    const GPURange *ranges    = ff_gpu_ranges(batch, command);
    const int ret             = ff_gpu_vk_bind(dev, batch, index, ranges, command->nb_ranges, NULL);

    if (ret < 0)
        return ret;
    ff_gpu_vk_dispatch(dev, batch, index, command->run.params, command->run.groups[0],
                       command->run.groups[1], 1);
    return 0;
}

static void record_copy(const Vulkan *vk, const VulkanBatch *b, const GPURange *dst,
                        const GPURange *src)
{
    const VkBufferCopy region = { src->offset, dst->offset, src->size };

    vk->CmdCopyBuffer(b->commands, ff_gpu_vk_buffer(src), ff_gpu_vk_buffer(dst), 1, &region);
}

static int record_command(GPUDevice *dev, const GPUBatch *batch, int index)
{
    const GPUCommand *command = &batch->commands[index];
    const GPURange *ranges    = ff_gpu_ranges(batch, command);
    const VulkanBatch *b      = batch->priv;
    const Vulkan *vk          = dev->priv;

    switch (command->action) {
    case GPU_RUN:
        return record_run(dev, batch, index);
    case GPU_FILL:
        vk->CmdFillBuffer(b->commands, ff_gpu_vk_buffer(ranges), ranges->offset, ranges->size,
                          command->fill_value);
        return 0;
    case GPU_COPY:
        record_copy(vk, b, &ranges[0], &ranges[1]);
        return 0;
    default:
        return CONFIG_VULKAN ? ff_gpu_vk_record_image(dev, batch, index) : AVERROR_BUG;
    }
}

static void record_time(const Vulkan *vk, const VulkanBatch *b, int index)
{
    if (b->timers)
        vk->CmdWriteTimestamp(b->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, b->timers, index);
}

static int record_compute(GPUDevice *dev, const GPUBatch *batch)
{
    const int with_transfers = uses_transfer_stage(batch);
    const VulkanBatch *b     = batch->priv;
    const Vulkan *vk         = dev->priv;

    record_spills(vk, batch);
    for (int i = 0; i < batch->nb_commands; i++) {
        int ret;

        if (batch->commands[i].barrier)
            record_barrier(vk, b, with_transfers);
        ret = record_command(dev, batch, i);
        if (ret < 0)
            return ret;
        record_time(vk, b, i + 1);
    }
    /* The first barrier of the next batch may wait for kernels only. */
    if (with_transfers)
        record_barrier(vk, b, with_transfers);
    return 0;
}

int ff_gpu_vk_record(GPUDevice *dev, const GPUBatch *batch)
{
    const VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    const VulkanBatch *b = batch->priv;
    const Vulkan *vk     = dev->priv;
    int ret;

    ret = VK_CALL(dev, BeginCommandBuffer, b->commands, &begin);
    if (ret < 0)
        return ret;
    record_time(vk, b, 0);
    if (batch->queue == GPU_COMPUTE) {
        ret = record_compute(dev, batch);
    } else {
        ret = ff_gpu_vk_record_transfer(dev, batch);
        record_time(vk, b, 1);
    }
    if (ret < 0)
        return ret;
    return VK_CALL(dev, EndCommandBuffer, b->commands);
}

/* Batches as Vulkan command buffers, ordered by a timeline semaphore per queue.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "batch.h"
#include "commands.h"
#include "device.h"
#include "image.h"
#include "job.h"
#include "transfer.h"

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
    ff_gpu_vk_lock_queue(dev, queue);
    ret = VK_CALL(dev, QueueSubmit, queue->queue, 1, &info, VK_NULL_HANDLE);
    ff_gpu_vk_unlock_queue(dev, queue);
    return ret;
}

int ff_gpu_vk_submit(GPUDevice *dev, GPUBatch *batch)
{
    const Vulkan *vk = dev->priv;
    VulkanSync sync  = { 0 };
    const VulkanBatch *b;
    int ret;

    ret = ff_gpu_vk_batch_prepare(dev, batch);
    if (ret < 0)
        return ret;
    b = batch->priv;
    for (int i = 0; i < GPU_NB_QUEUES; i++)
        if (batch->after[i])
            ff_gpu_vk_add_semaphore(&sync.wait, vk->queues[i].timeline, batch->after[i]->serial);
    for (int i = 0; CONFIG_VULKAN && i < batch->nb_images; i++)
        ff_gpu_vk_begin_image(&batch->images[i], &sync);
    ff_gpu_vk_add_semaphore(&sync.signal, vk->queues[batch->queue].timeline, batch->serial);

    ret = ff_gpu_vk_record(dev, batch);
    if (ret >= 0)
        ret = submit(dev, batch, &sync);
    for (int i = 0; CONFIG_VULKAN && i < batch->nb_images; i++)
        ff_gpu_vk_end_image(&batch->images[i], b->layouts[i], ret >= 0);
    return ret;
}

int ff_gpu_vk_poll(GPUDevice *dev, const GPUBatch *batch)
{
    const Vulkan *vk = dev->priv;
    uint64_t reached;
    int ret = VK_CALL(dev, GetSemaphoreCounterValue, vk->device, vk->queues[batch->queue].timeline,
                      &reached);

    /* A lost device's semaphores may read as signalled for ever, with no error. */
    if (ret >= 0 && reached == UINT64_MAX)
        ret = ff_gpu_vk_check(dev, "vkGetSemaphoreCounterValue", VK_ERROR_DEVICE_LOST);
    if (ret < 0)
        return ret;
    return reached >= batch->serial;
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

/** A counter may have as few as 36 bits, which last for an hour. */
static uint64_t unwrap(Vulkan *vk, uint64_t ticks, int bits)
{
    const int64_t change = (int64_t)((ticks - vk->ticks) << (64 - bits)) >> (64 - bits);

    if (vk->ticks)
        vk->ticks += change;
    else
        vk->ticks = ticks;
    return vk->ticks;
}

static int read_times(GPUDevice *dev, GPUBatch *batch)
{
    const VulkanBatch *b = batch->priv;
    Vulkan *vk           = dev->priv;
    const double period  = vk->limits.timestampPeriod;
    uint64_t ticks[GPU_MAX_COMMANDS + 1];
    int ret = VK_CALL(dev, GetQueryPoolResults, vk->device, b->timers, 0, batch->nb_commands + 1,
                      sizeof(ticks), ticks, sizeof(*ticks),
                      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);

    for (int i = 0; i <= batch->nb_commands && ret >= 0; i++)
        ticks[i] = unwrap(vk, ticks[i], vk->queues[batch->queue].timer_bits);
    /* Some clocks count from 1970, which is too many nanoseconds for a double. */
    for (int i = 0; i < batch->nb_commands && ret >= 0; i++) {
        batch->commands[i].start = (int64_t)((long double)ticks[i] * period);
        batch->commands[i].end   = (int64_t)((long double)ticks[i + 1] * period);
    }
    return ret;
}

int ff_gpu_vk_retire(GPUDevice *dev, GPUBatch *batch)
{
    VulkanBatch *b = batch->priv;
    /* This returns at once. Some drivers look for a lost device only in a wait. */
    int ret = ff_gpu_vk_wait(dev, batch);

    if (ret < 0)
        return ret;
    ff_gpu_vk_batch_free_views(dev->priv, b);
    if (b->timers)
        ret = read_times(dev, batch);

    if (ret >= 0 && batch->queue == GPU_DOWNLOAD)
        ret = ff_gpu_vk_finish_download(dev, batch);
    return ret;
}

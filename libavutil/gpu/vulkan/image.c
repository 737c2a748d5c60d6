/* Copying between buffers and the images of FFmpeg's Vulkan frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"
#include "libavutil/error.h"
#include "vulkan.h"

#if CONFIG_VULKAN
#include "libavutil/hwcontext_vulkan.h"

static int count_images(const AVVkFrame *frame)
{
    int count = 0;

    while (count < 4 && frame->img[count])
        count++;
    return count;
}

static VkImageLayout layout_for(const GPUBatch *batch)
{
    return batch->queue == GPU_UPLOAD ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
                                      : VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
}

static VkAccessFlags access_for(const GPUBatch *batch)
{
    return batch->queue == GPU_UPLOAD ? VK_ACCESS_TRANSFER_READ_BIT : VK_ACCESS_TRANSFER_WRITE_BIT;
}

static int is_external(uint32_t family)
{
    return family == VK_QUEUE_FAMILY_EXTERNAL || family == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

int ff_gpu_vk_begin_image(GPUDevice *dev, const GPUBatch *batch, VulkanSync *sync)
{
    AVHWFramesContext *frames       = (AVHWFramesContext *)batch->image.frame->hw_frames_ctx->data;
    const AVVulkanFramesContext *vk = frames->hwctx;
    AVVkFrame *frame                = (AVVkFrame *)batch->image.frame->data[0];

    if (!(vk->usage & (batch->queue == GPU_UPLOAD ? VK_IMAGE_USAGE_TRANSFER_SRC_BIT
                                                  : VK_IMAGE_USAGE_TRANSFER_DST_BIT))) {
        av_log(dev->log, AV_LOG_ERROR, "The Vulkan frames were created without transfer usage.\n");
        return AVERROR(EINVAL);
    }
    vk->lock_frame(frames, frame);
    for (int i = 0; i < count_images(frame); i++) {
        ff_gpu_vk_add_semaphore(&sync->wait, frame->sem[i], frame->sem_value[i]);
        ff_gpu_vk_add_semaphore(&sync->signal, frame->sem[i], frame->sem_value[i] + 1);
    }
    return 0;
}

void ff_gpu_vk_record_image(GPUDevice *dev, const GPUBatch *batch, VkCommandBuffer commands,
                            VkBuffer buffer)
{
    const AVVkFrame *frame = (const AVVkFrame *)batch->image.frame->data[0];
    const int nb_images    = count_images(frame);
    const Vulkan *vk       = dev->priv;
    VkImageMemoryBarrier barriers[4];

    /* The frame's semaphores have made earlier writes available. */
    for (int i = 0; i < nb_images; i++) {
        const int external = is_external(frame->queue_family[i]);

        barriers[i] = (VkImageMemoryBarrier){
            .sType               = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .dstAccessMask       = access_for(batch),
            .oldLayout           = frame->layout[i],
            .newLayout           = layout_for(batch),
            .srcQueueFamilyIndex = external ? frame->queue_family[i] : VK_QUEUE_FAMILY_IGNORED,
            .dstQueueFamilyIndex =
                external ? vk->queues[batch->queue].family : VK_QUEUE_FAMILY_IGNORED,
            .image            = frame->img[i],
            .subresourceRange = { VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1 },
        };
    }
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, nb_images,
                           barriers);

    for (int i = 0; i < batch->image.nb_planes; i++) {
        const GPUImagePlane *p         = &batch->image.planes[i];
        const int shared               = nb_images < batch->image.nb_planes;
        const VkBufferImageCopy region = {
            .bufferOffset     = p->offset,
            .bufferRowLength  = p->stride / p->step,
            .imageSubresource = { shared ? VK_IMAGE_ASPECT_PLANE_0_BIT << i
                                         : VK_IMAGE_ASPECT_COLOR_BIT,
                                  0, 0, 1 },
            .imageOffset = { (int32_t)p->x, (int32_t)p->y },
            .imageExtent = { p->width, p->height, 1 },
        };

        if (batch->queue == GPU_UPLOAD)
            vk->CmdCopyImageToBuffer(commands, frame->img[shared ? 0 : i], layout_for(batch),
                                     buffer, 1, &region);
        else
            vk->CmdCopyBufferToImage(commands, buffer, frame->img[shared ? 0 : i],
                                     layout_for(batch), 1, &region);
    }
}

void ff_gpu_vk_end_image(const GPUBatch *batch, int submitted)
{
    AVHWFramesContext *frames = (AVHWFramesContext *)batch->image.frame->hw_frames_ctx->data;
    AVVkFrame *frame          = (AVVkFrame *)batch->image.frame->data[0];

    for (int i = 0; submitted && i < count_images(frame); i++) {
        frame->sem_value[i]++;
        frame->layout[i] = layout_for(batch);
        frame->access[i] = access_for(batch);
        if (is_external(frame->queue_family[i]))
            frame->queue_family[i] = VK_QUEUE_FAMILY_IGNORED;
    }
    ((const AVVulkanFramesContext *)frames->hwctx)->unlock_frame(frames, frame);
}

#endif

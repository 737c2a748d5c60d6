/* Copying between buffers and the images of FFmpeg's Vulkan frames.
 *
 * A kernel does it where the image allows, since drivers may leave their own copies to an engine
 * that is only as fast as the bus.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"
#include "libavutil/macros.h"
#include "batch.h"
#include "buffer.h"
#include "image.h"
#include "layout.h"

#if CONFIG_VULKAN
#include "libavutil/hwcontext_vulkan.h"

/* These are as in image.comp. */
#define TILE_SIZE 32

typedef struct PlaneParams {
    int32_t x, y, width, height, step, stride, offset;
} PlaneParams;

typedef union ImageParams {
    uint8_t bytes[AV_GPU_MAX_PARAMS];
    PlaneParams planes[4];
} ImageParams;

static AVHWFramesContext *frames_of(const GPUImageCopy *copy)
{
    return (AVHWFramesContext *)copy->frame->hw_frames_ctx->data;
}

static const AVVulkanFramesContext *settings_of(const GPUImageCopy *copy)
{
    return frames_of(copy)->hwctx;
}

static AVVkFrame *frame_of(const GPUImageCopy *copy)
{
    return (AVVkFrame *)copy->frame->data[0];
}

static int count_images(const AVVkFrame *frame)
{
    int count = 0;

    while (count < 4 && frame->img[count])
        count++;
    return count;
}

/** Planes have an image each, or share one. */
static VkImage image_of(const GPUImageCopy *copy, int plane, VkImageAspectFlags *aspect)
{
    const int shared = count_images(frame_of(copy)) < copy->nb_planes;

    if (shared) {
        *aspect = VK_IMAGE_ASPECT_PLANE_0_BIT << plane;
        return frame_of(copy)->img[0];
    }
    *aspect = VK_IMAGE_ASPECT_COLOR_BIT;
    return frame_of(copy)->img[plane];
}

static int is_external(uint32_t family)
{
    return family == VK_QUEUE_FAMILY_EXTERNAL || family == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

const char *ff_gpu_vk_check_image(const GPUDevice *dev, const GPUImageCopy *copy)
{
    const AVVulkanFramesContext *settings = settings_of(copy);
    const uint32_t ours                   = ((const Vulkan *)dev->priv)->queues[GPU_COMPUTE].family;
    AVVkFrame *frame                      = frame_of(copy);
    const VkImageUsageFlags usage =
        copy->exports ? VK_IMAGE_USAGE_TRANSFER_DST_BIT : VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    int foreign = 0;

    if (!(settings->usage & usage))
        return "it was created without transfer usage";
    settings->lock_frame(frames_of(copy), frame);
    for (int i = 0; i < count_images(frame); i++)
        foreign |= frame->queue_family[i] != VK_QUEUE_FAMILY_IGNORED &&
                   frame->queue_family[i] != ours && !is_external(frame->queue_family[i]);
    settings->unlock_frame(frames_of(copy), frame);
    if (foreign)
        return "another queue family owns it; create it with concurrent sharing";
    return NULL;
}

void ff_gpu_vk_begin_image(const GPUImageCopy *copy, VulkanSync *sync)
{
    AVVkFrame *frame = frame_of(copy);

    settings_of(copy)->lock_frame(frames_of(copy), frame);
    for (int i = 0; i < count_images(frame); i++) {
        ff_gpu_vk_add_semaphore(&sync->wait, frame->sem[i], frame->sem_value[i]);
        ff_gpu_vk_add_semaphore(&sync->signal, frame->sem[i], frame->sem_value[i] + 1);
    }
}

void ff_gpu_vk_end_image(const GPUImageCopy *copy, VkImageLayout layout, int submitted)
{
    AVVkFrame *frame = frame_of(copy);

    for (int i = 0; submitted && i < count_images(frame); i++) {
        frame->sem_value[i]++;
        frame->layout[i] = layout;
        frame->access[i] = 0; /* the semaphore makes the writes available */
        if (is_external(frame->queue_family[i]))
            frame->queue_family[i] = VK_QUEUE_FAMILY_IGNORED;
    }
    settings_of(copy)->unlock_frame(frames_of(copy), frame);
}

/** The frame's semaphores have made earlier writes available. */
static void prepare_images(const Vulkan *vk, const GPUBatch *batch, int image, VkImageLayout layout,
                           VkPipelineStageFlags stage, VkAccessFlags access)
{
    const AVVkFrame *frame = frame_of(&batch->images[image]);
    VulkanBatch *b         = batch->priv;
    VkImageMemoryBarrier barriers[4];
    uint32_t count = 0;

    for (int i = 0; i < count_images(frame); i++) {
        const int external = is_external(frame->queue_family[i]);

        if (!external && frame->layout[i] == layout)
            continue;
        barriers[count++] = (VkImageMemoryBarrier){
            .sType               = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .dstAccessMask       = access,
            .oldLayout           = frame->layout[i],
            .newLayout           = layout,
            .srcQueueFamilyIndex = external ? frame->queue_family[i] : VK_QUEUE_FAMILY_IGNORED,
            .dstQueueFamilyIndex =
                external ? vk->queues[batch->queue].family : VK_QUEUE_FAMILY_IGNORED,
            .image            = frame->img[i],
            .subresourceRange = { VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1 },
        };
    }
    if (count)
        vk->CmdPipelineBarrier(b->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stage, 0, 0, NULL,
                               0, NULL, count, barriers);
    b->layouts[image] = layout;
}

static void copy_by_driver(GPUDevice *dev, const GPUBatch *batch, const GPUCommand *command)
{
    const GPUImageCopy *copy = &batch->images[command->image];
    VkBuffer buffer          = ff_gpu_vk_buffer(ff_gpu_ranges(batch, command));
    const int exports        = copy->exports;
    const VulkanBatch *b     = batch->priv;
    const Vulkan *vk         = dev->priv;
    const VkImageLayout layout =
        exports ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;

    prepare_images(vk, batch, command->image, layout, STAGE_TRANSFER,
                   exports ? VK_ACCESS_TRANSFER_WRITE_BIT : VK_ACCESS_TRANSFER_READ_BIT);

    ff_gpu_vk_barrier(vk, b, STAGE_SHADER | STAGE_TRANSFER, ANY_WRITE, STAGE_TRANSFER, ANY_ACCESS);
    for (int i = 0; i < copy->nb_planes; i++) {
        const GPUImagePlane *p   = &copy->planes[i];
        VkBufferImageCopy region = {
            .bufferOffset                = p->offset,
            .bufferRowLength             = p->stride / p->step,
            .imageSubresource.layerCount = 1,
            .imageOffset                 = { (int32_t)p->x, (int32_t)p->y },
            .imageExtent                 = { p->width, p->height, 1 },
        };
        VkImage image = image_of(copy, i, &region.imageSubresource.aspectMask);

        if (exports)
            vk->CmdCopyBufferToImage(b->commands, buffer, image, layout, 1, &region);
        else
            vk->CmdCopyImageToBuffer(b->commands, image, layout, buffer, 1, &region);
    }
    ff_gpu_vk_barrier(vk, b, STAGE_TRANSFER, ANY_WRITE, STAGE_SHADER, ANY_ACCESS);
}

static VkFormat view_format(const GPUImagePlane *plane)
{
    switch (plane->step) {
    case 1:
        return VK_FORMAT_R8_UINT;
    case 2:
        return VK_FORMAT_R16_UINT;
    default:
        return VK_FORMAT_R32_UINT;
    }
}

static VkImageUsageFlags view_usage(const GPUImageCopy *copy)
{
    return copy->exports ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
}

static int suits_kernel(const GPUDevice *dev, const GPUImageCopy *copy)
{
    const AVVulkanFramesContext *settings = settings_of(copy);
    const Vulkan *vk                      = dev->priv;

    if (frame_of(copy)->tiling != VK_IMAGE_TILING_OPTIMAL ||
        !(settings->usage & view_usage(copy)) ||
        !(settings->img_flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT))
        return 0;
    for (const VkBaseInStructure *next = settings->create_pnext; next; next = next->pNext)
        if (next->sType == VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO)
            return 0;
    for (const GPUImagePlane *p = copy->planes; p < copy->planes + copy->nb_planes; p++) {
        VkFormatProperties format;

        vk->GetPhysicalDeviceFormatProperties(vk->physical[dev->index], view_format(p), &format);
        if (p->step > 4 || !(format.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT))
            return 0;
    }
    return 1;
}

static int create_view(GPUDevice *dev, const GPUImageCopy *copy, int plane, VkImageView *view)
{
    const VkImageViewUsageCreateInfo usage = { VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                               .usage = view_usage(copy) };
    VkImageViewCreateInfo info             = {
                    .sType            = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                    .pNext            = &usage,
                    .viewType         = VK_IMAGE_VIEW_TYPE_2D,
                    .format           = view_format(&copy->planes[plane]),
                    .subresourceRange = { .levelCount = 1, .layerCount = 1 },
    };

    info.image = image_of(copy, plane, &info.subresourceRange.aspectMask);
    return VK_CREATE(dev, CreateImageView, &info, view);
}

static int copy_by_kernel(GPUDevice *dev, const GPUBatch *batch, int index)
{
    const GPUCommand *command = &batch->commands[index];
    const GPUImageCopy *copy  = &batch->images[command->image];
    const Vulkan *vk          = dev->priv;
    VulkanBatch *b            = batch->priv;
    ImageParams params        = { { 0 } };
    VkImageView *views        = b->views + b->nb_views;
    VkDescriptorImageInfo images[IMAGES_PER_BINDING];
    VkWriteDescriptorSet write = {
        .sType           = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstBinding      = copy->exports ? BINDING_STORAGE : BINDING_SAMPLED,
        .descriptorCount = IMAGES_PER_BINDING,
        .descriptorType =
            copy->exports ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        .pImageInfo = images,
    };
    size_t columns = 0;
    int ret;

    for (int i = 0; i < copy->nb_planes; i++) {
        const GPUImagePlane *p = &copy->planes[i];

        av_assert0(b->nb_views < MAX_VIEWS);
        ret = create_view(dev, copy, i, &views[i]);
        if (ret < 0)
            return ret;
        b->nb_views++;
        params.planes[i] =
            (PlaneParams){ p->x, p->y, p->width, p->height, p->step, p->stride, p->offset };
        /* An export has an invocation for each pixel, and an import one for each word. */
        if (copy->exports)
            columns = FFMAX(columns, p->width);
        else
            columns = FFMAX(columns, (p->width * p->step + 3) / 4);
    }
    for (int i = 0; i < IMAGES_PER_BINDING; i++)
        images[i] = (VkDescriptorImageInfo){ .imageView   = views[i < copy->nb_planes ? i : 0],
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL };

    prepare_images(vk, batch, command->image, VK_IMAGE_LAYOUT_GENERAL, STAGE_SHADER,
                   copy->exports ? VK_ACCESS_SHADER_WRITE_BIT : VK_ACCESS_SHADER_READ_BIT);
    ret = ff_gpu_vk_bind(dev, batch, index, ff_gpu_ranges(batch, command), 1, &write);
    if (ret < 0)
        return ret;
    ff_gpu_vk_dispatch(dev, batch, index, &params, (columns + TILE_SIZE - 1) / TILE_SIZE,
                       (copy->planes->height + TILE_SIZE - 1) / TILE_SIZE, copy->nb_planes);
    return 0;
}

int ff_gpu_vk_record_image(GPUDevice *dev, const GPUBatch *batch, int index)
{
    const GPUCommand *command = &batch->commands[index];

    if (command->program && suits_kernel(dev, &batch->images[command->image]))
        return copy_by_kernel(dev, batch, index);
    copy_by_driver(dev, batch, command);
    return 0;
}

#endif

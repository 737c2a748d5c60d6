/* Vulkan buffers, each with memory of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "vulkan.h"

#define LOCAL    VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define VISIBLE  VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
#define CACHED   VK_MEMORY_PROPERTY_HOST_CACHED_BIT
#define COHERENT VK_MEMORY_PROPERTY_HOST_COHERENT_BIT

/** Best first. Pinned memory becomes frames that the CPU reads, so caching comes before all. */
static const VkMemoryPropertyFlags preferences[2][3] = {
    [AV_GPU_MEMORY_DEVICE] = { LOCAL, 0, 0 },
    [AV_GPU_MEMORY_PINNED] = { VISIBLE | CACHED | COHERENT, VISIBLE | CACHED, VISIBLE },
};

static int find_memory_type(const Vulkan *vk, enum AVGPUMemory memory, uint32_t allowed)
{
    for (int choice = 0; choice < 3; choice++)
        for (uint32_t i = 0; i < vk->memory.memoryTypeCount; i++)
            if (allowed >> i & 1 &&
                !(preferences[memory][choice] & ~vk->memory.memoryTypes[i].propertyFlags))
                return i;
    return -1;
}

static int check(GPUDevice *dev, const char *function, VkResult result)
{
    return result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                   result == VK_ERROR_TOO_MANY_OBJECTS || result == VK_ERROR_MEMORY_MAP_FAILED
               ? AVERROR(ENOMEM)
               : ff_gpu_vk_check(dev, function, result);
}

/** VK_CALL(), but silent about a lack of memory. */
#define TRY(dev, function, ...) check(dev, "vk" #function, vk->function(__VA_ARGS__))

int ff_gpu_vk_alloc(GPUDevice *dev, GPUAllocation *allocation)
{
    Vulkan *vk          = dev->priv;
    const int on_device = allocation->memory == AV_GPU_MEMORY_DEVICE;
    /* Concurrent sharing spares the ownership transfers, and costs nothing for plain buffers. */
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size  = allocation->size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
        .sharingMode = vk->nb_families > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = vk->nb_families,
        .pQueueFamilyIndices   = vk->families,
    };
    VkMemoryAllocateInfo memory = { VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO };
    VulkanBuffer *buf = allocation->priv = av_mallocz(sizeof(*buf));
    VkMemoryRequirements needs;
    int type, ret;

    if (!buf)
        return AVERROR(ENOMEM);
    if ((ret = TRY(dev, CreateBuffer, vk->device, &info, NULL, &buf->buffer)) < 0) {
        buf->buffer = VK_NULL_HANDLE;
        return ret;
    }
    vk->GetBufferMemoryRequirements(vk->device, buf->buffer, &needs);
    if ((type = find_memory_type(vk, allocation->memory, needs.memoryTypeBits)) < 0)
        return AVERROR(ENOSYS);
    buf->coherent          = (vk->memory.memoryTypes[type].propertyFlags & COHERENT) != 0;
    memory.allocationSize  = needs.size;
    memory.memoryTypeIndex = type;

    if ((ret = TRY(dev, AllocateMemory, vk->device, &memory, NULL, &buf->memory)) < 0) {
        buf->memory = VK_NULL_HANDLE;
        return ret;
    }
    if ((ret = TRY(dev, BindBufferMemory, vk->device, buf->buffer, buf->memory, 0)) < 0 ||
        on_device)
        return ret;
    return TRY(dev, MapMemory, vk->device, buf->memory, 0, VK_WHOLE_SIZE, 0,
               (void **)&allocation->data);
}

void ff_gpu_vk_free(GPUDevice *dev, GPUAllocation *allocation)
{
    const VulkanBuffer *buf = allocation->priv;
    Vulkan *vk              = dev->priv;

    if (!buf)
        return;
    vk->DestroyBuffer(vk->device, buf->buffer, NULL);
    vk->FreeMemory(vk->device, buf->memory, NULL);
    av_freep(&allocation->priv);
}

int ff_gpu_vk_sync_mapping(GPUDevice *dev, const GPUAllocation *allocation, int to_device)
{
    const VulkanBuffer *buf         = allocation->priv;
    const Vulkan *vk                = dev->priv;
    const VkMappedMemoryRange range = {
        .sType  = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
        .memory = buf->memory,
        .size   = VK_WHOLE_SIZE,
    };

    if (buf->coherent)
        return 0;
    return to_device ? VK_CALL(dev, FlushMappedMemoryRanges, vk->device, 1, &range)
                     : VK_CALL(dev, InvalidateMappedMemoryRanges, vk->device, 1, &range);
}

/* Vulkan buffers, each with memory of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "buffer.h"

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

static int pinned_memory_is(const Vulkan *vk, VkMemoryPropertyFlags wanted)
{
    const int type = find_memory_type(vk, AV_GPU_MEMORY_PINNED, UINT32_MAX);

    return type >= 0 && (vk->memory.memoryTypes[type].propertyFlags & wanted) == wanted;
}

int ff_gpu_vk_has_cached_memory(const Vulkan *vk)
{
    return pinned_memory_is(vk, CACHED);
}

int ff_gpu_vk_has_unified_memory(const Vulkan *vk)
{
    return pinned_memory_is(vk, LOCAL | CACHED | COHERENT);
}

static int check(GPUDevice *dev, const char *function, VkResult result)
{
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
        result == VK_ERROR_TOO_MANY_OBJECTS || result == VK_ERROR_MEMORY_MAP_FAILED)
        return AVERROR(ENOMEM);
    return ff_gpu_vk_check(dev, function, result);
}

/** VK_CALL(), but silent about a lack of memory. */
#define TRY(dev, function, ...) check(dev, "vk" #function, vk->function(__VA_ARGS__))

/** @param next for VkMemoryAllocateInfo */
static int allocate_memory(GPUDevice *dev, const GPUAllocation *allocation, const void *next)
{
    VkMemoryAllocateInfo info     = { VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next };
    const enum AVGPUMemory memory = allocation->memory;
    VulkanBuffer *buf             = allocation->priv;
    const Vulkan *vk              = dev->priv;
    VkMemoryRequirements needs;
    VkMemoryPropertyFlags flags;
    int type, ret;

    vk->GetBufferMemoryRequirements(vk->device, buf->buffer, &needs);
    type = find_memory_type(vk, memory, needs.memoryTypeBits);
    if (type < 0)
        return AVERROR(ENOSYS);
    flags         = vk->memory.memoryTypes[type].propertyFlags;
    buf->coherent = (flags & COHERENT) != 0;
    /* A cached type may exist, and yet not be allowed for our buffers. */
    if (memory == AV_GPU_MEMORY_PINNED && !(flags & CACHED))
        atomic_store(&dev->pinned_uncached, 1);

    info.allocationSize  = needs.size;
    info.memoryTypeIndex = type;
    ret                  = TRY(dev, AllocateMemory, vk->device, &info, NULL, &buf->memory);
    if (ret < 0) {
        buf->memory = VK_NULL_HANDLE;
        return ret;
    }
    return TRY(dev, BindBufferMemory, vk->device, buf->buffer, buf->memory, 0);
}

/** @param next for VkBufferCreateInfo */
static int create_buffer(GPUDevice *dev, GPUAllocation *allocation, const void *next)
{
    const Vulkan *vk = dev->priv;
    /* Concurrent sharing spares the ownership transfers, and costs nothing for plain buffers. */
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = next,
        .size  = allocation->size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
        .sharingMode = vk->nb_families > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = vk->nb_families,
        .pQueueFamilyIndices   = vk->families,
    };
    VulkanBuffer *buf = av_mallocz(sizeof(*buf));
    int ret;

    if (!buf)
        return AVERROR(ENOMEM);
    allocation->priv = buf;
    ret              = TRY(dev, CreateBuffer, vk->device, &info, NULL, &buf->buffer);
    if (ret < 0)
        buf->buffer = VK_NULL_HANDLE;
    return ret;
}

int ff_gpu_vk_alloc(GPUDevice *dev, GPUAllocation *allocation)
{
    const Vulkan *vk = dev->priv;
    const VulkanBuffer *buf;
    int ret = create_buffer(dev, allocation, NULL);

    if (ret >= 0)
        ret = allocate_memory(dev, allocation, NULL);
    if (ret < 0 || allocation->memory == AV_GPU_MEMORY_DEVICE)
        return ret;
    buf = allocation->priv;
    return TRY(dev, MapMemory, vk->device, buf->memory, 0, VK_WHOLE_SIZE, 0,
               (void **)&allocation->data);
}

int ff_gpu_vk_import_memory(GPUDevice *dev, GPUAllocation *allocation, int *fd)
{
    const VkExternalMemoryBufferCreateInfo external = {
        .sType       = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    const VkImportMemoryFdInfoKHR import = {
        .sType      = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
        .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
        .fd         = *fd,
    };
    int ret = create_buffer(dev, allocation, &external);

    if (ret < 0)
        return ret;
    ret = allocate_memory(dev, allocation, &import);
    if (((const VulkanBuffer *)allocation->priv)->memory)
        *fd = -1;
    return ret;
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

static VkMappedMemoryRange whole_mapping(const VulkanBuffer *buf)
{
    return (VkMappedMemoryRange){
        .sType  = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
        .memory = buf->memory,
        .size   = VK_WHOLE_SIZE,
    };
}

int ff_gpu_vk_flush(GPUDevice *dev, const GPUAllocation *allocation)
{
    const VulkanBuffer *buf         = allocation->priv;
    const VkMappedMemoryRange range = whole_mapping(buf);
    const Vulkan *vk                = dev->priv;

    if (buf->coherent)
        return 0;
    return VK_CALL(dev, FlushMappedMemoryRanges, vk->device, 1, &range);
}

int ff_gpu_vk_invalidate(GPUDevice *dev, const GPUAllocation *allocation)
{
    const VulkanBuffer *buf         = allocation->priv;
    const VkMappedMemoryRange range = whole_mapping(buf);
    const Vulkan *vk                = dev->priv;

    if (buf->coherent)
        return 0;
    return VK_CALL(dev, InvalidateMappedMemoryRanges, vk->device, 1, &range);
}

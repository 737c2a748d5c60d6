/* The state of a Vulkan device, and calling its driver.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_VULKAN_H
#define AVUTIL_GPU_VULKAN_VULKAN_H

#include <string.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include "config.h"
#include "libavutil/gpu/backend.h"
#include "libavutil/thread.h"

/* clang-format off */
#define VULKAN_FUNCTIONS(F)                                                                        \
    F(DestroyInstance) F(EnumeratePhysicalDevices) F(GetPhysicalDeviceProperties)                  \
    F(GetPhysicalDeviceProperties2)                                                                \
    F(GetPhysicalDeviceMemoryProperties) F(GetPhysicalDeviceQueueFamilyProperties)                 \
    F(CreateDevice) F(DestroyDevice) F(GetDeviceQueue) F(GetDeviceQueue2) F(QueueSubmit)           \
    F(QueueWaitIdle)                                                                               \
    F(CreateSemaphore) F(DestroySemaphore) F(GetSemaphoreCounterValue) F(WaitSemaphores)           \
    F(CreateBuffer) F(DestroyBuffer) F(GetBufferMemoryRequirements) F(BindBufferMemory)            \
    F(AllocateMemory) F(FreeMemory) F(MapMemory)                                                   \
    F(FlushMappedMemoryRanges) F(InvalidateMappedMemoryRanges)                                     \
    F(CreateDescriptorSetLayout) F(DestroyDescriptorSetLayout) F(CreateDescriptorPool)             \
    F(DestroyDescriptorPool) F(AllocateDescriptorSets) F(UpdateDescriptorSets)                     \
    F(CreatePipelineLayout) F(DestroyPipelineLayout) F(CreateShaderModule) F(DestroyShaderModule)  \
    F(CreatePipelineCache) F(DestroyPipelineCache) F(GetPipelineCacheData)                         \
    F(CreateComputePipelines) F(DestroyPipeline)                                                   \
    F(CreateCommandPool) F(DestroyCommandPool) F(ResetCommandPool) F(AllocateCommandBuffers)       \
    F(BeginCommandBuffer) F(EndCommandBuffer) F(CmdPipelineBarrier) F(CmdCopyBuffer)               \
    F(CmdBindPipeline) F(CmdBindDescriptorSets) F(CmdPushConstants) F(CmdDispatch)                 \
    F(CreateQueryPool) F(DestroyQueryPool) F(ResetQueryPool) F(GetQueryPoolResults)                \
    F(CmdWriteTimestamp) F(CmdCopyImageToBuffer) F(CmdCopyBufferToImage)                           \
    F(GetPhysicalDeviceFeatures) F(GetPhysicalDeviceFormatProperties)                              \
    F(CreateImageView) F(DestroyImageView) F(ResetDescriptorPool)                              \
    F(CmdFillBuffer) F(CmdUpdateBuffer)
/* clang-format on */

#define MAX_FAMILIES 16

typedef struct VulkanQueue {
    VkQueue queue;
    uint32_t family, index;
    AVMutex *lock;        ///< the same for roles that share the queue
    VkSemaphore timeline; ///< counts the batches that are complete
    int timer_bits;       ///< 0 if it is not timed
} VulkanQueue;

/** What a pipeline binds. */
typedef struct VulkanLayout {
    VkDescriptorSetLayout set;
    VkPipelineLayout pipeline;
} VulkanLayout;

typedef struct Vulkan {
#define DECLARE(name) PFN_vk##name name;
    VULKAN_FUNCTIONS(DECLARE)
#undef DECLARE

    VkInstance instance; ///< if it is to be destroyed
    VkPhysicalDevice physical[GPU_MAX_DEVICES];

    VkDevice device;
    uint32_t adopted_queues[MAX_FAMILIES]; ///< how many of each family an adopted device has
    VkDeviceQueueCreateFlags queue_flags;
    VkPhysicalDeviceFeatures features; ///< those that are enabled
    int resets_queries;                ///< whether the feature hostQueryReset is enabled
    int rounds_to_nearest;             ///< whether kernels may declare RoundingModeRTE
    int imports_memory;                ///< whether to enable VK_KHR_external_memory_fd, for CUDA
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    VulkanQueue queues[GPU_NB_QUEUES];
    AVMutex locks[GPU_NB_QUEUES];
    uint32_t families[GPU_NB_QUEUES]; ///< those in use, each once
    uint32_t nb_families;
    VulkanLayout common_layout; ///< of all kernels with up to GPU_FIXED_BINDINGS buffers
    uint64_t ticks;             ///< the last timestamp that was read
} Vulkan;

/** Call a function of dev's that returns a VkResult. Logs a failure, and gives 0 or an AVERROR. */
#define VK_CALL(dev, function, ...)                                                                \
    ff_gpu_vk_check(dev, "vk" #function, ((Vulkan *)(dev)->priv)->function(__VA_ARGS__))

/** VK_CALL() to make an object of the device. A failure clears *handle, which it left undefined. */
#define VK_CREATE(dev, function, info, handle)                                                     \
    ff_gpu_vk_clear_if(                                                                            \
        VK_CALL(dev, function, ((Vulkan *)(dev)->priv)->device, info, NULL, handle), handle)

static inline int ff_gpu_vk_clear_if(int error, void *handle)
{
    if (error < 0)
        memset(handle, 0, sizeof(uint64_t)); /* the size of a handle on every platform */
    return error;
}

int ff_gpu_vk_check(GPUDevice *dev, const char *function, VkResult result);
const char *ff_gpu_vk_result_name(VkResult result);

#endif /* AVUTIL_GPU_VULKAN_VULKAN_H */

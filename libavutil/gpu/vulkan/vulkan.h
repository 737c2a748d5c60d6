/* What the files of the Vulkan back end share.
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
    F(CreateImageView) F(DestroyImageView) F(ResetDescriptorPool)
/* clang-format on */

#define MAX_FAMILIES 16
/** Four images each, after the buffers. Only the movers use them. */
#define BINDING_SAMPLED GPU_NB_BINDINGS
#define BINDING_STORAGE (GPU_NB_BINDINGS + 1)
/** One for each queue, and for each image of each frame. */
#define MAX_SEMAPHORES (GPU_NB_QUEUES + 4 * GPU_MAX_IMAGES)

typedef struct VulkanQueue {
    VkQueue queue;
    uint32_t family, index;
    AVMutex *lock;        ///< the same for roles that share the queue
    VkSemaphore timeline; ///< counts the batches that are complete
    int timer_bits;       ///< 0 if it is not timed
} VulkanQueue;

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
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    VulkanQueue queues[GPU_NB_QUEUES];
    AVMutex locks[GPU_NB_QUEUES];
    uint32_t families[GPU_NB_QUEUES]; ///< those in use, each once
    uint32_t nb_families;
    VkDescriptorSetLayout set_layout; ///< of every kernel
    VkPipelineLayout pipeline_layout;
    uint64_t ticks; ///< the last timestamp that was read
} Vulkan;

typedef struct VulkanBuffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    int coherent;
} VulkanBuffer;

typedef struct VulkanProgram {
    VkPipeline pipeline;
} VulkanProgram;

typedef struct VulkanBatch {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkQueryPool timers; ///< the start of the batch, then the end of each command
    VkDescriptorPool descriptors;
    VkDescriptorSet sets[GPU_MAX_COMMANDS]; ///< allocated on first use
    VkImageView views[4 * GPU_MAX_IMAGES];
    int nb_views;
    VkImageLayout layouts[GPU_MAX_IMAGES]; ///< in which it leaves its frames
} VulkanBatch;

typedef struct VulkanSemaphores {
    VkSemaphore handles[MAX_SEMAPHORES];
    uint64_t values[MAX_SEMAPHORES];
    uint32_t count;
} VulkanSemaphores;

typedef struct VulkanSync {
    VulkanSemaphores wait, signal;
} VulkanSync;

static inline void ff_gpu_vk_add_semaphore(VulkanSemaphores *list, VkSemaphore handle,
                                           uint64_t value)
{
    list->handles[list->count]  = handle;
    list->values[list->count++] = value;
}

/** Call a function of dev's that returns a VkResult. Logs a failure, and gives 0 or an AVERROR. */
#define VK_CALL(dev, function, ...)                                                                \
    ff_gpu_vk_check(dev, "vk" #function, ((Vulkan *)(dev)->priv)->function(__VA_ARGS__))

/** VK_CALL() to make an object of the device. A failure, which leaves anything in *handle, clears
 * that. */
#define VK_CREATE(dev, function, info, handle)                                                     \
    ff_gpu_vk_clear_if(                                                                            \
        VK_CALL(dev, function, ((Vulkan *)(dev)->priv)->device, info, NULL, handle), handle)

static inline int ff_gpu_vk_clear_if(int error, void *handle)
{
    if (error < 0)
        memset(handle, 0, sizeof(uint64_t)); /* on every platform */
    return error;
}

int ff_gpu_vk_check(GPUDevice *dev, const char *function, VkResult result);
const char *ff_gpu_vk_result_name(VkResult result);

/** Make the host's writes visible to the device, or the other way round. */
int ff_gpu_vk_sync_mapping(GPUDevice *dev, const GPUAllocation *allocation, int to_device);

/** Turn the GLSL source of a kernel into SPIR-V. Failures go into message. */
int ff_gpu_vk_compile(const AVGPUKernel *kernel, AVBufferRef **spirv, AVBPrint *message);

/** Load an instance's functions, and describe the first count of Vulkan.physical, or all if 0. */
int ff_gpu_vk_use_instance(GPUDevice *dev, VkInstance instance, PFN_vkGetInstanceProcAddr lookup,
                           uint32_t count);

/** Take or give back the sole use of a queue. */
void ff_gpu_vk_lock_queue(GPUDevice *dev, const VulkanQueue *queue, int lock);

static inline VkBuffer ff_gpu_vk_buffer(const GPUAllocation *allocation)
{
    return ((const VulkanBuffer *)allocation->priv)->buffer;
}

extern const AVGPUKernel ff_gpu_vk_shaders[GPU_NB_MOVERS];

/* commands.c */

void ff_gpu_vk_barrier(const Vulkan *vk, const VulkanBatch *b, VkPipelineStageFlags from_stage,
                       VkAccessFlags from, VkPipelineStageFlags to_stage, VkAccessFlags to);
/** Bind the program of a batch's command, with a set that holds the buffers. */
int ff_gpu_vk_bind(GPUDevice *dev, const GPUBatch *batch, int index,
                   const GPUAllocation *const buffers[GPU_NB_BINDINGS],
                   VkWriteDescriptorSet *images);
/** @param params AV_GPU_MAX_PARAMS bytes */
void ff_gpu_vk_dispatch(const Vulkan *vk, const VulkanBatch *b, const void *params, uint32_t x,
                        uint32_t y, uint32_t z);
/** Fill the batch's command buffer. */
int ff_gpu_vk_record(GPUDevice *dev, GPUBatch *batch);

/* adopted.c and image.c, only with CONFIG_VULKAN. */

void ff_gpu_vk_lock_adopted(GPUDevice *dev, const VulkanQueue *queue, int lock);
/** Lock a hardware frame, and add its semaphores. */
void ff_gpu_vk_begin_image(const GPUImageCopy *copy, VulkanSync *sync);
int ff_gpu_vk_record_image(GPUDevice *dev, const GPUBatch *batch, int index);
/** Note the frame's new state, and unlock it. */
void ff_gpu_vk_end_image(const GPUImageCopy *copy, VkImageLayout layout, int submitted);

/* The members of GPUBackend. */
int ff_gpu_vk_adopt(GPUDevice *dev);
const char *ff_gpu_vk_check_image(const GPUDevice *dev, const GPUImageCopy *copy);
int ff_gpu_vk_probe(GPUDevice *dev);
int ff_gpu_vk_alloc(GPUDevice *dev, GPUAllocation *allocation);
void ff_gpu_vk_free(GPUDevice *dev, GPUAllocation *allocation);
int ff_gpu_vk_program_build(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                            AVBufferRef **binary, void **program, AVBPrint *message);
void ff_gpu_vk_program_free(GPUDevice *dev, void *program);
int ff_gpu_vk_submit(GPUDevice *dev, GPUBatch *batch);
int ff_gpu_vk_poll(GPUDevice *dev, const GPUBatch *batch);
int ff_gpu_vk_wait(GPUDevice *dev, const GPUBatch *batch);
int ff_gpu_vk_retire(GPUDevice *dev, GPUBatch *batch);
void ff_gpu_vk_batch_free(GPUDevice *dev, GPUBatch *batch);

#endif /* AVUTIL_GPU_VULKAN_VULKAN_H */

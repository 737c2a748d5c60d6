/* The bus alone, through Vulkan: transfers between pinned and device memory, both ways at once.
 * usage: ceiling-vulkan BYTES-UP BYTES-DOWN     for each frame
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <vulkan/vulkan.h>

#include "progress.h"

#define IN_FLIGHT 4
#define PINNED    (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT)

typedef struct Lane {
    VkQueue queue;
    VkCommandBuffer commands[IN_FLIGHT];
    VkFence done[IN_FLIGHT];
} Lane;

static VkPhysicalDevice physical;
static VkDevice device;

static void find_device(void)
{
    const VkInstanceCreateInfo info = { VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO };
    VkPhysicalDevice all[16];
    VkInstance instance;
    uint32_t count = 16;

    CHECK(!vkCreateInstance(&info, NULL, &instance));
    CHECK(vkEnumeratePhysicalDevices(instance, &count, all) >= 0 && count);
    physical = all[0];
    while (count--) {
        VkPhysicalDeviceProperties properties;

        vkGetPhysicalDeviceProperties(all[count], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
            physical = all[count];
    }
}

/** Open the device with a queue in family 0. @return a family for transfers alone, or 0 */
static uint32_t open_device(void)
{
    const float priority = 1;
    VkDeviceQueueCreateInfo queues[2];
    VkDeviceCreateInfo info = { VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pQueueCreateInfos = queues };
    VkQueueFamilyProperties families[16];
    uint32_t count = 16, transfer = 0;

    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (count--)
        if ((families[count].queueFlags & ~VK_QUEUE_SPARSE_BINDING_BIT) == VK_QUEUE_TRANSFER_BIT)
            transfer = count;
    for (int i = 0; i < 2; i++)
        queues[i] = (VkDeviceQueueCreateInfo){ VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                               .queueFamilyIndex = i * transfer, .queueCount = 1,
                                               .pQueuePriorities = &priority };
    info.queueCreateInfoCount = transfer ? 2 : 1;
    CHECK(!vkCreateDevice(physical, &info, NULL, &device));
    return transfer;
}

static VkBuffer make_buffer(size_t size, VkMemoryPropertyFlags flags)
{
    const VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size  = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkMemoryAllocateInfo request = { VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO };
    VkPhysicalDeviceMemoryProperties kinds;
    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    VkBuffer buffer;

    CHECK(!vkCreateBuffer(device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
    while (!(needs.memoryTypeBits >> request.memoryTypeIndex & 1) ||
           flags & ~kinds.memoryTypes[request.memoryTypeIndex].propertyFlags)
        CHECK(++request.memoryTypeIndex < kinds.memoryTypeCount);
    request.allocationSize = needs.size;
    CHECK(!vkAllocateMemory(device, &request, NULL, &memory));
    CHECK(!vkBindBufferMemory(device, buffer, memory, 0));
    return buffer;
}

static void open_lane(Lane *lane, uint32_t family, size_t size, VkMemoryPropertyFlags from,
                      VkMemoryPropertyFlags to)
{
    const VkCommandPoolCreateInfo pool   = { VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                             .queueFamilyIndex = family };
    const VkCommandBufferBeginInfo begin = { VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO };
    const VkFenceCreateInfo fence        = { VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                             .flags = VK_FENCE_CREATE_SIGNALED_BIT };
    const VkBufferCopy region            = { .size = size };
    VkCommandBufferAllocateInfo commands = { VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandBufferCount = IN_FLIGHT };

    vkGetDeviceQueue(device, family, 0, &lane->queue);
    CHECK(!vkCreateCommandPool(device, &pool, NULL, &commands.commandPool));
    CHECK(!vkAllocateCommandBuffers(device, &commands, lane->commands));
    for (int i = 0; i < IN_FLIGHT; i++) {
        CHECK(!vkCreateFence(device, &fence, NULL, &lane->done[i]));
        CHECK(!vkBeginCommandBuffer(lane->commands[i], &begin));
        vkCmdCopyBuffer(lane->commands[i], make_buffer(size, from), make_buffer(size, to), 1,
                        &region);
        CHECK(!vkEndCommandBuffer(lane->commands[i]));
    }
}

int main(int argc, char **argv)
{
    Lane lanes[2];
    uint32_t transfer;

    CHECK(argc == 3);
    find_device();
    transfer = open_device();
    open_lane(&lanes[0], 0, strtoul(argv[1], NULL, 10), PINNED,
              VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    open_lane(&lanes[1], transfer, strtoul(argv[2], NULL, 10), VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
              PINNED);
    for (long frame = 0; progress(frame - IN_FLIGHT); frame++) {
        for (const Lane *lane = lanes; lane < lanes + 2; lane++) {
            const VkSubmitInfo submit = { VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                          .pCommandBuffers = &lane->commands[frame % IN_FLIGHT] };
            VkFence done              = lane->done[frame % IN_FLIGHT];

            CHECK(!vkWaitForFences(device, 1, &done, VK_TRUE, UINT64_MAX));
            CHECK(!vkResetFences(device, 1, &done) &&
                  !vkQueueSubmit(lane->queue, 1, &submit, done));
        }
    }
    CHECK(!vkDeviceWaitIdle(device));
    return 0;
}

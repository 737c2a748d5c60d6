/* A Vulkan layer for a driver under its DRM shim. The shim runs nothing: every wait succeeds at
 * once, but a timeline semaphore reads as 0 for ever. Here it advances only as far as the host's
 * waits imply. That is the slowest device that the specification allows, so no missing wait is
 * hidden by work that happens to be complete.
 *
 * With TIMELINES_DROP_WAITS set, submissions lose their waits, which the validation layer below
 * this one must report.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <pthread.h>
#include <string.h>

#include <vulkan/vk_layer.h>

#include "tests/gpu/api/check.h"

#define MAX_TIMELINES    1024
#define MAX_DEPENDENCIES 65536

typedef struct Timeline {
    VkSemaphore semaphore; ///< VK_NULL_HANDLE in a free slot
    uint64_t value;
} Timeline;

/** A submission that signals one value has waited for another. */
typedef struct Dependency {
    Timeline signal, wait;
} Dependency;

static Timeline timelines[MAX_TIMELINES];
static Dependency dependencies[MAX_DEPENDENCIES];
static int nb_dependencies;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The next layer's entry points, which are the same for all instances and devices. */
static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;
static PFN_vkCreateDevice next_create_device;
static PFN_vkQueueSubmit next_submit;

#define NEXT(device, name) ((PFN_##name)next_device_function(device, #name))

/** Find a semaphore's slot, or give it one. The caller holds the lock. */
static Timeline *timeline_of(VkSemaphore semaphore)
{
    Timeline *unused = NULL;

    for (Timeline *timeline = timelines; timeline < timelines + MAX_TIMELINES; timeline++) {
        if (timeline->semaphore == semaphore)
            return timeline;
        if (!unused && timeline->semaphore == VK_NULL_HANDLE)
            unused = timeline;
    }
    CHECK(unused);
    *unused = (Timeline){ semaphore };
    return unused;
}

/** Advance a timeline, and those that its submissions have waited for. The caller holds the lock.
 */
static void advance(VkSemaphore semaphore, uint64_t value) /* NOLINT(misc-no-recursion) */
{
    Timeline *timeline = timeline_of(semaphore);

    if (timeline->value >= value)
        return;
    timeline->value = value;
    for (const Dependency *d = dependencies; d < dependencies + nb_dependencies; d++)
        if (d->signal.semaphore == semaphore && d->signal.value <= value)
            advance(d->wait.semaphore, d->wait.value);
}

static VkResult wait_semaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    const VkResult result = NEXT(device, vkWaitSemaphores)(device, info, timeout);

    if (result != VK_SUCCESS)
        return result;
    pthread_mutex_lock(&lock);
    for (uint32_t i = 0; i < info->semaphoreCount; i++)
        advance(info->pSemaphores[i], info->pValues[i]);
    pthread_mutex_unlock(&lock);
    return VK_SUCCESS;
}

static VkResult get_counter(VkDevice device, VkSemaphore semaphore, uint64_t *value)
{
    pthread_mutex_lock(&lock);
    *value = timeline_of(semaphore)->value;
    pthread_mutex_unlock(&lock);
    return VK_SUCCESS;
}

static void destroy_semaphore(VkDevice device, VkSemaphore semaphore,
                              const VkAllocationCallbacks *allocator)
{
    pthread_mutex_lock(&lock);
    *timeline_of(semaphore) = (Timeline){ VK_NULL_HANDLE };
    for (int i = nb_dependencies - 1; i >= 0; i--)
        if (dependencies[i].signal.semaphore == semaphore ||
            dependencies[i].wait.semaphore == semaphore)
            dependencies[i] = dependencies[--nb_dependencies];
    pthread_mutex_unlock(&lock);
    NEXT(device, vkDestroySemaphore)(device, semaphore, allocator);
}

static void record_dependencies(const VkSubmitInfo *info)
{
    const VkTimelineSemaphoreSubmitInfo *values = info->pNext;

    while (values && values->sType != VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO)
        values = values->pNext;
    CHECK(values);

    pthread_mutex_lock(&lock);
    for (uint32_t s = 0; s < info->signalSemaphoreCount; s++) {
        for (uint32_t w = 0; w < info->waitSemaphoreCount; w++) {
            CHECK(nb_dependencies < MAX_DEPENDENCIES);
            dependencies[nb_dependencies++] = (Dependency){
                .signal = { info->pSignalSemaphores[s], values->pSignalSemaphoreValues[s] },
                .wait   = { info->pWaitSemaphores[w], values->pWaitSemaphoreValues[w] },
            };
        }
    }
    pthread_mutex_unlock(&lock);
}

/** Only avgpu calls this. FFmpeg calls vkQueueSubmit2(). */
static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    VkSubmitInfo info;

    CHECK(count == 1);
    info = *infos;
    record_dependencies(&info);
    if (getenv("TIMELINES_DROP_WAITS"))
        info.waitSemaphoreCount = 0;
    return next_submit(queue, 1, &info, fence);
}

static PFN_vkVoidFunction get_device_function(VkDevice device, const char *name)
{
    if (!strcmp(name, "vkGetDeviceProcAddr"))
        return (PFN_vkVoidFunction)get_device_function;
    if (!strcmp(name, "vkWaitSemaphores"))
        return (PFN_vkVoidFunction)wait_semaphores;
    if (!strcmp(name, "vkGetSemaphoreCounterValue"))
        return (PFN_vkVoidFunction)get_counter;
    if (!strcmp(name, "vkDestroySemaphore"))
        return (PFN_vkVoidFunction)destroy_semaphore;
    if (!strcmp(name, "vkQueueSubmit"))
        return (PFN_vkVoidFunction)submit;
    return next_device_function(device, name);
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkLayerDeviceCreateInfo *chain = (void *)info->pNext;
    VkResult result;

    while (chain->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO ||
           chain->function != VK_LAYER_LINK_INFO)
        chain = (void *)chain->pNext;
    next_device_function = chain->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    chain->u.pLayerInfo  = chain->u.pLayerInfo->pNext;

    result = next_create_device(physical, info, allocator, device);
    if (result != VK_SUCCESS)
        return result;
    next_submit = NEXT(*device, vkQueueSubmit);
    return VK_SUCCESS;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *instance)
{
    VkLayerInstanceCreateInfo *chain = (void *)info->pNext;
    PFN_vkCreateInstance next_create;
    VkResult result;

    while (chain->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
           chain->function != VK_LAYER_LINK_INFO)
        chain = (void *)chain->pNext;
    next_instance_function = chain->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    chain->u.pLayerInfo    = chain->u.pLayerInfo->pNext;

    next_create = (PFN_vkCreateInstance)next_instance_function(NULL, "vkCreateInstance");
    result      = next_create(info, allocator, instance);
    if (result != VK_SUCCESS)
        return result;
    next_create_device = (PFN_vkCreateDevice)next_instance_function(*instance, "vkCreateDevice");
    return VK_SUCCESS;
}

static PFN_vkVoidFunction get_instance_function(VkInstance instance, const char *name)
{
    if (!strcmp(name, "vkGetInstanceProcAddr"))
        return (PFN_vkVoidFunction)get_instance_function;
    if (!strcmp(name, "vkCreateInstance"))
        return (PFN_vkVoidFunction)create_instance;
    if (!strcmp(name, "vkCreateDevice"))
        return (PFN_vkVoidFunction)create_device;
    return next_instance_function(instance, name);
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *layer)
{
    layer->loaderLayerInterfaceVersion  = 2;
    layer->pfnGetInstanceProcAddr       = get_instance_function;
    layer->pfnGetDeviceProcAddr         = get_device_function;
    layer->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}

/* Loading Vulkan and listing its devices.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <dlfcn.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "instance.h"

#define LOADER "libvulkan.so.1"

static VkInstance first_instance;

static int fail(GPUDevice *dev, const char *reason)
{
    av_strlcpy(dev->failure, reason, sizeof(dev->failure));
    return AVERROR(ENODEV);
}

static void read_uuid(const Vulkan *vk, VkPhysicalDevice physical, AVUUID uuid)
{
    VkPhysicalDeviceIDProperties ids = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES };
    VkPhysicalDeviceProperties2 all  = { VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids };

    vk->GetPhysicalDeviceProperties2(physical, &all);
    av_uuid_copy(uuid, ids.deviceUUID);
}

static void describe(const Vulkan *vk, VkPhysicalDevice physical, GPUDeviceInfo *info)
{
    VkPhysicalDeviceProperties properties;

    vk->GetPhysicalDeviceProperties(physical, &properties);
    av_strlcpy(info->name, properties.deviceName, sizeof(info->name));
    info->vendor = properties.vendorID;

    /* Timeline semaphores and resetting queries on the host are mandatory in 1.2. */
    if (properties.apiVersion < VK_API_VERSION_1_2)
        info->lack = "Vulkan 1.2";
    else if (properties.limits.maxPerStageDescriptorStorageBuffers < GPU_FIXED_BINDINGS)
        info->lack = "six storage buffers per shader";
    else if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
        info->kind = GPU_DISCRETE;
    else if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        info->kind = GPU_SOFTWARE;
    else
        info->kind = GPU_INTEGRATED;
    if (!info->lack)
        read_uuid(vk, physical, info->uuid);
}

int ff_gpu_vk_use_instance(GPUDevice *dev, VkInstance instance, PFN_vkGetInstanceProcAddr lookup,
                           uint32_t count)
{
    Vulkan *vk   = dev->priv;
    int complete = 1;

#define LOAD(name)                                                                                 \
    vk->name = (PFN_vk##name)lookup(instance, "vk" #name);                                         \
    complete &= vk->name != NULL;
    VULKAN_FUNCTIONS(LOAD)
    if (!complete)
        return fail(dev, LOADER " is older than Vulkan 1.2");
    if (!count) {
        VkResult result;

        count  = GPU_MAX_DEVICES;
        result = vk->EnumeratePhysicalDevices(instance, &count, vk->physical);
        if (result < VK_SUCCESS)
            return fail(dev, ff_gpu_vk_result_name(result));
    }
    for (dev->nb_found = 0; dev->nb_found < (int)count; dev->nb_found++)
        describe(vk, vk->physical[dev->nb_found], &dev->found[dev->nb_found]);
    return 0;
}

int ff_gpu_vk_probe(GPUDevice *dev)
{
    const VkApplicationInfo application = {
        .sType       = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pEngineName = "avgpu",
        .apiVersion  = VK_API_VERSION_1_2,
    };
    const VkInstanceCreateInfo info = {
        .sType            = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
    };
    /* Never closed: drivers leave threads and exit handlers behind. */
    void *loader                     = dlopen(LOADER, RTLD_NOW | RTLD_LOCAL);
    Vulkan *vk                       = dev->priv;
    PFN_vkGetInstanceProcAddr lookup = NULL;
    PFN_vkCreateInstance create;
    VkInstance instance;
    VkResult result;

    if (loader)
        lookup = (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr");
    if (!lookup)
        return fail(dev, "cannot load " LOADER);
    create = (PFN_vkCreateInstance)lookup(NULL, "vkCreateInstance");
    result = create(&info, NULL, &instance);
    if (result != VK_SUCCESS)
        return fail(dev, ff_gpu_vk_result_name(result));
    /* The loader unloads the drivers with the last instance, and NVIDIA's can be loaded only a few
     * dozen times in a process. So the first instance stays. Probes never overlap. */
    if (first_instance)
        vk->instance = instance;
    else
        first_instance = instance;
    return ff_gpu_vk_use_instance(dev, instance, lookup, 0);
}

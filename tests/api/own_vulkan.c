/* Twins on a Vulkan device that the application has made, with one queue and few features, and that
 * it still owns afterwards.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"
#include "harness.h"

#if CONFIG_VULKAN
#include <dlfcn.h>

#include "libavutil/hwcontext_vulkan.h"

#define VK(function) ((PFN_vk##function)own.get_proc_addr(own.inst, "vk" #function))

static AVVulkanDeviceContext own;

static void create_device(void)
{
    static VkPhysicalDeviceVulkan13Features v13 = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = VK_TRUE, /* for FFmpeg's own code */
    };
    static VkPhysicalDeviceVulkan12Features v12 = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v13, .timelineSemaphore = VK_TRUE
    };
    /* FFmpeg 7.1 cannot download without this. */
    static const char *const extension  = VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME;
    const VkApplicationInfo application = { VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .apiVersion = VK_API_VERSION_1_3 };
    const VkInstanceCreateInfo instance = { VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                            .pApplicationInfo = &application };
    const VkDeviceQueueCreateInfo queue = { VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                            .queueCount = 1, .pQueuePriorities = &(float){ 1 } };
    const VkDeviceCreateInfo device     = { VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                            &own.device_features,
                                            .queueCreateInfoCount    = 1,
                                            .pQueueCreateInfos       = &queue,
                                            .enabledExtensionCount   = GPU_HOST < 8,
                                            .ppEnabledExtensionNames = &extension };
    void *loader                        = dlopen("libvulkan.so.1", RTLD_NOW);
    uint32_t count                      = 1;

    CHECK(loader && (own.get_proc_addr = dlsym(loader, "vkGetInstanceProcAddr")));
    own.device_features =
        (VkPhysicalDeviceFeatures2){ VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v12 };
    own.enabled_dev_extensions    = &extension;
    own.nb_enabled_dev_extensions = (int)device.enabledExtensionCount;
    own.qf[own.nb_qf++]           = (AVVulkanDeviceQueueFamily){
                  .num = 1, .flags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT
    };
    CHECK(!VK(CreateInstance)(&instance, NULL, &own.inst));
    CHECK(VK(EnumeratePhysicalDevices)(own.inst, &count, &own.phys_dev) >= 0 && count);
    CHECK(!VK(CreateDevice)(own.phys_dev, &device, NULL, &own.act_dev));
}

/** A frame that cannot be copied is refused, and the context is none the worse. */
static void offer_unfit_frames(AVGPUContext *gpu, const AVFrame *frame)
{
    AVHWFramesContext *frames       = (AVHWFramesContext *)frame->hw_frames_ctx->data;
    AVVulkanFramesContext *settings = frames->hwctx;
    uint32_t *family = ((AVVkFrame *)frame->data[0])->queue_family, owner = *family;
    AVFrame *copy = av_frame_alloc();

    CHECK(copy);
    copy->format = frames->sw_format;
    copy->width  = frame->width;
    copy->height = frame->height;
    CHECK(av_gpu_frame_get_buffer(gpu, AV_GPU_MEMORY_DEVICE, copy) >= 0);
    settings->usage ^= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    CHECK(av_gpu_frame_import(copy, frame) == AVERROR(EINVAL));
    settings->usage ^= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    *family = 1;
    CHECK(av_gpu_frame_import(copy, frame) == AVERROR(EINVAL));
    *family = owner;
    av_frame_free(&copy);
}

/** Without shaderStorageImageWriteWithoutFormat, the driver has to copy the output frames. */
static void filter(AVBufferRef *device)
{
    AVFrame *in = make_frame(AV_PIX_FMT_YUV420P, 202, 72, NOISE, 1), *uploaded = av_frame_alloc();
    AVBufferRef *ref = av_hwframe_ctx_alloc(device);
    static Graph got, want;
    AVHWFramesContext *frames;
    AVGPUContext *gpu;

    CHECK(uploaded && ref && av_gpu_open_adopted(&gpu, device, NULL, NULL) >= 0);
    frames            = (AVHWFramesContext *)ref->data;
    frames->format    = AV_PIX_FMT_VULKAN;
    frames->sw_format = in->format;
    frames->width     = in->width;
    frames->height    = in->height;
    CHECK(av_hwframe_ctx_init(ref) >= 0 && av_hwframe_get_buffer(ref, uploaded, 0) >= 0);
    CHECK(av_hwframe_transfer_data(uploaded, in, 0) >= 0);
    offer_unfit_frames(gpu, uploaded);

    CHECK(graph_open(&want, "transpose", in) >= 0 && graph_push(&want, in) >= 0);
    CHECK(graph_open(&got, "transpose_gpu,hwdownload,format=yuv420p", uploaded) >= 0);
    CHECK(graph_push(&got, uploaded) >= 0 && got.sinks->nb_frames == 1);
    CHECK_SAME(compare_pixels(got.sinks->frames[0], want.sinks->frames[0], 0));
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_RUNS) && !av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS));

    graph_close(&got);
    graph_close(&want);
    av_gpu_unref(&gpu);
    av_frame_free(&in);
    av_frame_free(&uploaded);
    av_buffer_unref(&ref);
}

int main(void)
{
    create_device();
    /* The second round shows that the first has destroyed nothing. */
    for (int round = 0; round < 2; round++) {
        AVBufferRef *ref = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_VULKAN);

        CHECK(ref);
        *(AVVulkanDeviceContext *)((AVHWDeviceContext *)ref->data)->hwctx = own;
        CHECK(av_hwdevice_ctx_init(ref) >= 0);
        filter(ref);
        CHECK(av_buffer_get_ref_count(ref) == 1);
        av_buffer_unref(&ref);
    }
    CHECK(!VK(DeviceWaitIdle)(own.act_dev));
    VK(DestroyDevice)(own.act_dev, NULL);
    VK(DestroyInstance)(own.inst, NULL);
    return 0;
}

#else

int main(void)
{
    fprintf(stderr, "This FFmpeg has no Vulkan frames.\n");
    return 1;
}

#endif

/* Included in FFmpeg's libavutil/hwcontext_vulkan.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "hwcontext_vulkan.h"
#include "internal.h"

/**
 * lavapipe still touches a semaphore after it has signalled it, and now and then crashes if a frame
 * is destroyed right after a wait. Software devices have one queue, so this waits for that.
 */
static void gpu_settle(AVHWDeviceContext *ctx, VkPhysicalDeviceType type)
{
    const AVVulkanDeviceContext *vk = ctx->hwctx;

    if (type != VK_PHYSICAL_DEVICE_TYPE_CPU)
        return;
    FF_DISABLE_DEPRECATION_WARNINGS
    vk->lock_queue(ctx, 0, 0);
    ((PFN_vkDeviceWaitIdle)vk->get_proc_addr(vk->inst, "vkDeviceWaitIdle"))(vk->act_dev);
    vk->unlock_queue(ctx, 0, 0);
    FF_ENABLE_DEPRECATION_WARNINGS
}

#if LIBAVUTIL_VERSION_MAJOR < 60
#include "vulkan.h"

/**
 * FFmpeg 7.1 lets go of a frame that Vulkan has yet to upload from, so twins would get later
 * pictures. And an upload that nothing waits for keeps its own pool alive.
 */
static void gpu_finish_upload(FFVulkanContext *vk, FFVkExecContext *exec, int is_upload, int result)
{
    if (is_upload && result >= 0)
        ff_vk_exec_wait(vk, exec);
}
#endif

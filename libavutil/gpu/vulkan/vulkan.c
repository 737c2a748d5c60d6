/* Reporting the driver's errors.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/log.h"
#include "vulkan.h"

const char *ff_gpu_vk_result_name(VkResult result)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "out of device memory";
    case VK_ERROR_DEVICE_LOST:
        return "the device was lost";
    case VK_ERROR_INITIALIZATION_FAILED:
        return "the driver failed to start";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return "the loader found no driver";
    case VK_ERROR_LAYER_NOT_PRESENT:
        return "a requested layer is missing";
    default:
        return "the driver reported an error";
    }
}

int ff_gpu_vk_check(GPUDevice *dev, const char *function, VkResult result)
{
    if (result >= VK_SUCCESS)
        return 0;
    av_log(dev->log, AV_LOG_ERROR, "%s failed: %s (%d).\n", function, ff_gpu_vk_result_name(result),
           result);
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return AVERROR(ENOMEM);
    return AVERROR_EXTERNAL;
}

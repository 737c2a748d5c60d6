/* Reporting the driver's errors, and reading a device's properties.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/macros.h"
#include "opencl.h"

int ff_gpu_cl_check(GPUDevice *dev, const char *function, cl_int status)
{
    if (status >= CL_SUCCESS)
        return 0;
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
        av_log(dev->log, AV_LOG_ERROR, "%s failed: out of memory (%d).\n", function, status);
        return AVERROR(ENOMEM);
    }
    av_log(dev->log, AV_LOG_ERROR, "%s failed: the driver reported an error (%d).\n", function,
           status);
    return AVERROR_EXTERNAL;
}

void ff_gpu_cl_device_info(const OpenCL *cl, cl_device_id device, cl_device_info name, void *value,
                           size_t size)
{
    char whole[4096] = { 0 };

    if (cl->GetDeviceInfo(device, name, sizeof(whole), whole, NULL) != CL_SUCCESS)
        memset(whole, 0, sizeof(whole));
    memcpy(value, whole, FFMIN(size, sizeof(whole)));
}

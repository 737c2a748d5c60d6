/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"
#include "table.h"

const GPUInterop *ff_gpu_find_interop(const AVBufferRef *hardware)
{
    switch (((const AVHWDeviceContext *)hardware->data)->type) {
    case AV_HWDEVICE_TYPE_VULKAN:
    case AV_HWDEVICE_TYPE_OPENCL:
        return &ff_gpu_native_interop;
    case AV_HWDEVICE_TYPE_VAAPI:
    case AV_HWDEVICE_TYPE_QSV:
    case AV_HWDEVICE_TYPE_DRM:
        return &ff_gpu_mapped_interop;
#if CONFIG_CUDA
    case AV_HWDEVICE_TYPE_CUDA:
        return &ff_gpu_cuda_interop;
#endif
    default:
        return NULL;
    }
}

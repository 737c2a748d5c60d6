/* Opening an OpenCL device with a queue for each role. These are members of GPUBackend.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_OPENCL_DEVICE_H
#define AVUTIL_GPU_OPENCL_DEVICE_H

#include "opencl.h"

int ff_gpu_cl_open(GPUDevice *dev);
void ff_gpu_cl_idle(GPUDevice *dev);
void ff_gpu_cl_close(GPUDevice *dev);

#endif /* AVUTIL_GPU_OPENCL_DEVICE_H */

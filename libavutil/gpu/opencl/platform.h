/* Loading OpenCL and listing the devices of all its platforms.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_OPENCL_PLATFORM_H
#define AVUTIL_GPU_OPENCL_PLATFORM_H

#include "opencl.h"

/** @see GPUBackend */
int ff_gpu_cl_probe(GPUDevice *dev);

/** Load the functions, and make a device the only one found. */
int ff_gpu_cl_use_device(GPUDevice *dev, cl_device_id device);

#endif /* AVUTIL_GPU_OPENCL_PLATFORM_H */

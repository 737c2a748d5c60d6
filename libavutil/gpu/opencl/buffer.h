/* OpenCL buffers. These are members of GPUBackend.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_OPENCL_BUFFER_H
#define AVUTIL_GPU_OPENCL_BUFFER_H

#include "opencl.h"

int ff_gpu_cl_alloc(GPUDevice *dev, GPUAllocation *allocation);
void ff_gpu_cl_free(GPUDevice *dev, GPUAllocation *allocation);

#endif /* AVUTIL_GPU_OPENCL_BUFFER_H */

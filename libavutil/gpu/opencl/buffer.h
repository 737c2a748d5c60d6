/* OpenCL buffers. These are members of GPUBackend.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_OPENCL_BUFFER_H
#define AVUTIL_GPU_OPENCL_BUFFER_H

#include "opencl.h"

int ff_gpu_cl_alloc(GPUDevice *dev, GPUAllocation *allocation);
int ff_gpu_cl_import_memory(GPUDevice *dev, GPUAllocation *allocation, int *fd);
void ff_gpu_cl_free(GPUDevice *dev, GPUAllocation *allocation);

#endif /* AVUTIL_GPU_OPENCL_BUFFER_H */

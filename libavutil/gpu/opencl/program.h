/* OpenCL programs, from source or from the driver's binary.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_OPENCL_PROGRAM_H
#define AVUTIL_GPU_OPENCL_PROGRAM_H

#include "opencl.h"

typedef struct OpenCLProgram {
    cl_program program;
    cl_kernel kernel;
    size_t workgroup[3];
    int takes_offsets; ///< whether an offset follows each buffer among its arguments
} OpenCLProgram;

/* These are members of GPUBackend. */
int ff_gpu_cl_program_build(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                            AVBufferRef **binary, void **handle, AVBPrint *message);
void ff_gpu_cl_program_free(GPUDevice *dev, void *handle);

#endif /* AVUTIL_GPU_OPENCL_PROGRAM_H */

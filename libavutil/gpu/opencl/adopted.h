/* Sharing a context with FFmpeg's own OpenCL code, or with an application. Needs CONFIG_OPENCL.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_OPENCL_ADOPTED_H
#define AVUTIL_GPU_OPENCL_ADOPTED_H

#include "opencl.h"

/** @see GPUBackend */
int ff_gpu_cl_adopt(GPUDevice *dev);

#endif /* AVUTIL_GPU_OPENCL_ADOPTED_H */

/* Copying between buffers and the images of FFmpeg's OpenCL frames. Needs CONFIG_OPENCL.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_OPENCL_IMAGE_H
#define AVUTIL_GPU_OPENCL_IMAGE_H

#include "batch.h"

/** Queue an import or export. */
int ff_gpu_cl_copy_image(GPUDevice *dev, const GPUBatch *batch, const GPUCommand *command,
                         OpenCLWaits waits);

#endif /* AVUTIL_GPU_OPENCL_IMAGE_H */

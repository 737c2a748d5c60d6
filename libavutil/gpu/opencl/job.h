/* Submitting batches and waiting for them. These are members of GPUBackend.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_OPENCL_JOB_H
#define AVUTIL_GPU_OPENCL_JOB_H

#include "opencl.h"

int ff_gpu_cl_submit(GPUDevice *dev, GPUBatch *batch);
int ff_gpu_cl_poll(GPUDevice *dev, const GPUBatch *batch);
int ff_gpu_cl_wait(GPUDevice *dev, const GPUBatch *batch);
int ff_gpu_cl_retire(GPUDevice *dev, GPUBatch *batch);
void ff_gpu_cl_batch_free(GPUDevice *dev, GPUBatch *batch);

#endif /* AVUTIL_GPU_OPENCL_JOB_H */

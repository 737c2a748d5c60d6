/* Submitting batches and waiting for them. These are members of GPUBackend.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_JOB_H
#define AVUTIL_GPU_VULKAN_JOB_H

#include "vulkan.h"

int ff_gpu_vk_submit(GPUDevice *dev, GPUBatch *batch);
int ff_gpu_vk_poll(GPUDevice *dev, const GPUBatch *batch);
int ff_gpu_vk_wait(GPUDevice *dev, const GPUBatch *batch);
int ff_gpu_vk_retire(GPUDevice *dev, GPUBatch *batch);

#endif /* AVUTIL_GPU_VULKAN_JOB_H */

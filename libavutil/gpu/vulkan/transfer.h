/* Recording uploads and downloads.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_TRANSFER_H
#define AVUTIL_GPU_VULKAN_TRANSFER_H

#include "vulkan.h"

/** Record the one command of a batch on the upload or download queue, with its barriers. */
int ff_gpu_vk_record_transfer(GPUDevice *dev, const GPUBatch *batch);

/** Let the host see what a complete download has written. */
int ff_gpu_vk_finish_download(GPUDevice *dev, const GPUBatch *batch);

#endif /* AVUTIL_GPU_VULKAN_TRANSFER_H */

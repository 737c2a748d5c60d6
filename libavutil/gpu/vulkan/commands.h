/* Recording a batch's commands.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_COMMANDS_H
#define AVUTIL_GPU_VULKAN_COMMANDS_H

#include "vulkan.h"

/** Fill the command buffer of a batch that is prepared. */
int ff_gpu_vk_record(GPUDevice *dev, const GPUBatch *batch);

#endif /* AVUTIL_GPU_VULKAN_COMMANDS_H */

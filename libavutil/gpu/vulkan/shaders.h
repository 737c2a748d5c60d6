/* The back end's own kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_SHADERS_H
#define AVUTIL_GPU_VULKAN_SHADERS_H

#include "libavutil/gpu/backend.h"

extern const AVGPUKernel ff_gpu_vk_shaders[GPU_NB_COPY_KERNELS];

#endif /* AVUTIL_GPU_VULKAN_SHADERS_H */

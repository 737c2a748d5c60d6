/* Reading and amending a kernel's SPIR-V.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_SPIRV_H
#define AVUTIL_GPU_VULKAN_SPIRV_H

#include "libavutil/gpu.h"

/** @return the workgroup's three dimensions, or NULL if this is not a compute shader */
const uint32_t *ff_gpu_spirv_workgroup_size(const AVGPUKernel *kernel);

/**
 * Copy the SPIR-V of a compute shader, and make it round 32-bit floats to nearest even, unless it
 * declares a rounding mode of its own. Without one, Vulkan lets a device truncate.
 *
 * @param size receives that of the copy, in bytes
 * @return the copy, to be freed with av_free(), or NULL if out of memory
 */
uint32_t *ff_gpu_spirv_round_to_nearest(const AVGPUKernel *kernel, size_t *size);

#endif /* AVUTIL_GPU_VULKAN_SPIRV_H */

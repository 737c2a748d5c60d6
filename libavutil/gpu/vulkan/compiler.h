/* Compiling GLSL at run time, for kernels that are not built in.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_VULKAN_COMPILER_H
#define AVUTIL_GPU_VULKAN_COMPILER_H

#include "libavutil/gpu/backend.h"

/** Turn the GLSL source of a kernel into SPIR-V. Failures go into message. */
int ff_gpu_vk_compile(const AVGPUKernel *kernel, AVBufferRef **spirv, AVBPrint *message);

#endif /* AVUTIL_GPU_VULKAN_COMPILER_H */

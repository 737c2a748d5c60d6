/* The back end's own kernels, which glslang has turned into the included arrays.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "shaders.h"

#include "libavutil/gpu/vulkan/export.spirv"
#include "libavutil/gpu/vulkan/import.spirv"
#include "libavutil/gpu/vulkan/upload.spirv"

#define SHADER(stem)                                                                               \
    {                                                                                              \
        .struct_size = sizeof(AVGPUKernel), .name = "avgpu " #stem, .nb_variants = 1,              \
        .spirv = stem##_spirv, .spirv_size = sizeof(stem##_spirv),                                 \
    }

const AVGPUKernel ff_gpu_vk_shaders[GPU_NB_COPY_KERNELS] = {
    [GPU_KERNEL_UPLOAD] = SHADER(upload),
    [GPU_KERNEL_IMPORT] = SHADER(import),
    [GPU_KERNEL_EXPORT] = SHADER(export),
};

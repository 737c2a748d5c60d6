/* Compiling GLSL at run time, for kernels that are not built in.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "avgpu_config.h"
#include "libavutil/error.h"
#include "compiler.h"

#if AVGPU_SHADERC
#include <shaderc/shaderc.h>

static int read_result(shaderc_compilation_result_t result, AVBufferRef **spirv, AVBPrint *message)
{
    if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success) {
        av_bprintf(message, "%s", shaderc_result_get_error_message(result));
        return AVERROR(EINVAL);
    }
    *spirv = av_buffer_alloc(shaderc_result_get_length(result));
    if (!*spirv)
        return AVERROR(ENOMEM);
    memcpy((*spirv)->data, shaderc_result_get_bytes(result), (*spirv)->size);
    return 0;
}

int ff_gpu_vk_compile(const AVGPUKernel *kernel, AVBufferRef **spirv, AVBPrint *message)
{
    shaderc_compiler_t compiler         = shaderc_compiler_initialize();
    shaderc_compile_options_t options   = shaderc_compile_options_initialize();
    shaderc_compilation_result_t result = NULL;
    int ret                             = AVERROR(ENOMEM);

    if (compiler && options) {
        shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                               shaderc_env_version_vulkan_1_2);
        result =
            shaderc_compile_into_spv(compiler, kernel->glsl_source, strlen(kernel->glsl_source),
                                     shaderc_compute_shader, "prelude", "main", options);
    }
    if (result)
        ret = read_result(result, spirv, message);
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    return ret;
}

#else

int ff_gpu_vk_compile(const AVGPUKernel *kernel, AVBufferRef **spirv, AVBPrint *message)
{
    av_bprintf(message, "This build has no GLSL compiler. Use an OpenCL device, or install "
                        "libshaderc-dev and configure again.");
    return AVERROR(ENOSYS);
}

#endif

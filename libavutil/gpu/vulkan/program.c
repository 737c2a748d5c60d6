/* Vulkan pipelines. Each is made through a pipeline cache of its own, whose data is its binary.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/error.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/mem.h"
#include "compiler.h"
#include "layout.h"
#include "program.h"
#include "spirv.h"

/** The binary of a GLSL kernel is the size of its SPIR-V, that, and the pipeline cache's data. */
#define SIZE_BYTES 4

static int check_kernel(const Vulkan *vk, const AVGPUKernel *kernel, AVBPrint *message)
{
    const uint32_t *size  = ff_gpu_spirv_workgroup_size(kernel);
    const uint32_t *limit = vk->limits.maxComputeWorkGroupSize;

    if (!size) {
        av_bprintf(message, "It has no SPIR-V compute shader with a fixed workgroup size.");
        return AVERROR(EINVAL);
    }
    if (size[0] > limit[0] || size[1] > limit[1] || size[2] > limit[2] ||
        (uint64_t)size[0] * size[1] * size[2] > vk->limits.maxComputeWorkGroupInvocations) {
        av_bprintf(message, "Its workgroup of %ux%u is over the device's limit of %u invocations.",
                   size[0], size[1], vk->limits.maxComputeWorkGroupInvocations);
        return AVERROR(EINVAL);
    }
    return 0;
}

static AVBufferRef *read_cache(const Vulkan *vk, VkPipelineCache cache)
{
    AVBufferRef *binary;
    size_t size;

    if (vk->GetPipelineCacheData(vk->device, cache, &size, NULL) != VK_SUCCESS || !size)
        return NULL;
    binary = av_buffer_alloc(size);
    if (!binary)
        return NULL;
    if (vk->GetPipelineCacheData(vk->device, cache, &binary->size, binary->data) != VK_SUCCESS)
        av_buffer_unref(&binary);
    return binary;
}

static VkResult create_module(const Vulkan *vk, const AVGPUKernel *kernel, VkShaderModule *module)
{
    VkShaderModuleCreateInfo info = {
        .sType    = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = kernel->spirv_size,
        .pCode    = kernel->spirv,
    };
    uint32_t *amended = NULL;
    VkResult result;

    if (vk->rounds_to_nearest) {
        amended = ff_gpu_spirv_round_to_nearest(kernel, &info.codeSize);
        if (!amended)
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        info.pCode = amended;
    }
    result = vk->CreateShaderModule(vk->device, &info, NULL, module);
    av_free(amended);
    return result;
}

static VkResult create_pipeline(const Vulkan *vk, VulkanProgram *program, VkShaderModule module,
                                int variant, AVBufferRef **binary)
{
    const VkSpecializationMapEntry constant   = { .size = sizeof(variant) };
    const VkSpecializationInfo specialization = { 1, &constant, sizeof(variant), &variant };
    const VkComputePipelineCreateInfo info    = {
           .sType                     = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
           .stage.sType               = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
           .stage.stage               = VK_SHADER_STAGE_COMPUTE_BIT,
           .stage.module              = module,
           .stage.pName               = "main",
           .stage.pSpecializationInfo = &specialization,
           .layout                    = program->layout.pipeline,
    };
    VkPipelineCacheCreateInfo cache_info = { VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO };
    VkPipelineCache cache;
    VkResult result;

    if (*binary) {
        cache_info.initialDataSize = (*binary)->size;
        cache_info.pInitialData    = (*binary)->data;
    }
    result = vk->CreatePipelineCache(vk->device, &cache_info, NULL, &cache);
    if (result != VK_SUCCESS)
        return result;
    result = vk->CreateComputePipelines(vk->device, cache, 1, &info, NULL, &program->pipeline);
    if (result == VK_SUCCESS && !*binary)
        *binary = read_cache(vk, cache);
    vk->DestroyPipelineCache(vk->device, cache, NULL);
    return result;
}

static int choose_layout(GPUDevice *dev, VulkanProgram *program, const AVGPUKernel *kernel)
{
    const int nb_buffers = ff_gpu_count_buffers(kernel);
    const Vulkan *vk     = dev->priv;

    program->has_own_layout = nb_buffers > GPU_FIXED_BINDINGS;
    if (program->has_own_layout)
        return ff_gpu_vk_create_layout(dev, &program->layout, nb_buffers);
    program->layout = vk->common_layout;
    return 0;
}

static int build_from_spirv(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                            AVBufferRef **binary, void **handle, AVBPrint *message)
{
    const Vulkan *vk = dev->priv;
    VulkanProgram *program;
    VkShaderModule module;
    VkResult result;
    int ret;

    ret = check_kernel(vk, kernel, message);
    if (ret < 0)
        return ret;
    program = av_mallocz(sizeof(*program));
    if (!program)
        return AVERROR(ENOMEM);
    *handle = program;
    ret     = choose_layout(dev, program, kernel);
    if (ret < 0)
        return ret;

    result = create_module(vk, kernel, &module);
    if (result == VK_SUCCESS) {
        result = create_pipeline(vk, program, module, variant, binary);
        vk->DestroyShaderModule(vk->device, module, NULL);
    }
    if (result != VK_SUCCESS) {
        av_bprintf(message, "Creating its pipeline failed: %s (%d).", ff_gpu_vk_result_name(result),
                   result);
        return AVERROR_EXTERNAL;
    }
    return 0;
}

/** @return NULL if out of memory, which only keeps the program out of the cache */
static AVBufferRef *join_binary(const AVBufferRef *spirv, const AVBufferRef *pipeline)
{
    AVBufferRef *binary = av_buffer_alloc(SIZE_BYTES + spirv->size + pipeline->size);

    if (!binary)
        return NULL;
    AV_WN32(binary->data, spirv->size);
    memcpy(binary->data + SIZE_BYTES, spirv->data, spirv->size);
    memcpy(binary->data + SIZE_BYTES + spirv->size, pipeline->data, pipeline->size);
    return binary;
}

static int compile_glsl(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                        AVBufferRef **binary, void **handle, AVBPrint *message)
{
    AVGPUKernel compiled  = *kernel;
    AVBufferRef *spirv    = NULL;
    AVBufferRef *pipeline = NULL;
    int ret;

    ret = ff_gpu_vk_compile(kernel, &spirv, message);
    if (ret < 0)
        return ret;
    compiled.spirv      = (const uint32_t *)spirv->data;
    compiled.spirv_size = spirv->size;

    ret = build_from_spirv(dev, &compiled, variant, &pipeline, handle, message);
    if (ret >= 0 && pipeline)
        *binary = join_binary(spirv, pipeline);
    av_buffer_unref(&spirv);
    av_buffer_unref(&pipeline);
    return ret;
}

static int load_glsl(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                     const AVBufferRef *binary, void **handle, AVBPrint *message)
{
    AVGPUKernel compiled = *kernel;
    AVBufferRef *pipeline;
    int ret;

    if (binary->size < SIZE_BYTES)
        return AVERROR_INVALIDDATA;
    compiled.spirv      = (const uint32_t *)(binary->data + SIZE_BYTES);
    compiled.spirv_size = AV_RN32(binary->data);
    if (compiled.spirv_size > binary->size - SIZE_BYTES)
        return AVERROR_INVALIDDATA;

    pipeline = av_buffer_ref(binary);
    if (!pipeline)
        return AVERROR(ENOMEM);
    pipeline->data += SIZE_BYTES + compiled.spirv_size;
    pipeline->size -= SIZE_BYTES + compiled.spirv_size;
    ret = build_from_spirv(dev, &compiled, variant, &pipeline, handle, message);
    av_buffer_unref(&pipeline);
    return ret;
}

int ff_gpu_vk_program_build(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                            AVBufferRef **binary, void **handle, AVBPrint *message)
{
    if (kernel->spirv || !kernel->glsl_source)
        return build_from_spirv(dev, kernel, variant, binary, handle, message);
    if (*binary)
        return load_glsl(dev, kernel, variant, *binary, handle, message);
    return compile_glsl(dev, kernel, variant, binary, handle, message);
}

void ff_gpu_vk_program_free(GPUDevice *dev, void *handle)
{
    VulkanProgram *program = handle;
    const Vulkan *vk       = dev->priv;

    vk->DestroyPipeline(vk->device, program->pipeline, NULL);
    if (program->has_own_layout)
        ff_gpu_vk_free_layout(vk, &program->layout);
    av_free(program);
}

/* Vulkan pipelines. Each is made through a pipeline cache of its own, whose data is its binary.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/error.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/mem.h"
#include "vulkan.h"

#define SPIRV_MAGIC           0x07230203
#define SPIRV_HEADER_WORDS    5
#define SPIRV_EXECUTION_MODE  16
#define SPIRV_MODE_LOCAL_SIZE 17

/** @return the workgroup's three dimensions, or NULL if this is not a compute shader */
static const uint32_t *workgroup_size(const AVGPUKernel *kernel)
{
    const uint32_t *words = kernel->spirv;
    const size_t nb_words = kernel->spirv_size / 4;

    if (!words || kernel->spirv_size % 4 || nb_words < SPIRV_HEADER_WORDS ||
        words[0] != SPIRV_MAGIC)
        return NULL;
    for (size_t i = SPIRV_HEADER_WORDS; i + 6 <= nb_words && words[i] >> 16; i += words[i] >> 16)
        if ((words[i] & 0xFFFF) == SPIRV_EXECUTION_MODE && words[i + 2] == SPIRV_MODE_LOCAL_SIZE)
            return &words[i + 3];
    return NULL;
}

static int check_kernel(const Vulkan *vk, const AVGPUKernel *kernel, AVBPrint *message)
{
    const uint32_t *size = workgroup_size(kernel), *limit = vk->limits.maxComputeWorkGroupSize;

    if (!size)
        av_bprintf(message, "It has no SPIR-V compute shader with a fixed workgroup size.");
    else if (size[0] > limit[0] || size[1] > limit[1] || size[2] > limit[2] ||
             (uint64_t)size[0] * size[1] * size[2] > vk->limits.maxComputeWorkGroupInvocations)
        av_bprintf(message, "Its workgroup of %ux%u is over the device's limit of %u invocations.",
                   size[0], size[1], vk->limits.maxComputeWorkGroupInvocations);
    else
        return 0;
    return AVERROR(EINVAL);
}

static AVBufferRef *read_cache(const Vulkan *vk, VkPipelineCache cache)
{
    AVBufferRef *binary = NULL;
    size_t size;

    if (vk->GetPipelineCacheData(vk->device, cache, &size, NULL) != VK_SUCCESS || !size ||
        !(binary = av_buffer_alloc(size)) ||
        vk->GetPipelineCacheData(vk->device, cache, &binary->size, binary->data) != VK_SUCCESS)
        av_buffer_unref(&binary);
    return binary;
}

static int build_from_spirv(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                            AVBufferRef **binary, void **handle, AVBPrint *message)
{
    const Vulkan *vk                      = dev->priv;
    const VkShaderModuleCreateInfo module = {
        .sType    = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = kernel->spirv_size,
        .pCode    = kernel->spirv,
    };
    const VkPipelineCacheCreateInfo cache_info = {
        .sType           = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
        .initialDataSize = *binary ? (*binary)->size : 0,
        .pInitialData    = *binary ? (*binary)->data : NULL,
    };
    const VkSpecializationMapEntry constant   = { .size = sizeof(variant) };
    const VkSpecializationInfo specialization = { 1, &constant, sizeof(variant), &variant };
    VkComputePipelineCreateInfo info          = {
                 .sType                     = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                 .stage.sType               = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                 .stage.stage               = VK_SHADER_STAGE_COMPUTE_BIT,
                 .stage.pName               = "main",
                 .stage.pSpecializationInfo = &specialization,
                 .layout                    = vk->pipeline_layout,
    };
    VkPipelineCache cache = VK_NULL_HANDLE;
    VulkanProgram *program;
    VkResult result;
    int ret;

    if ((ret = check_kernel(vk, kernel, message)) < 0)
        return ret;
    if (!(*handle = program = av_mallocz(sizeof(*program))))
        return AVERROR(ENOMEM);

    if ((result = vk->CreateShaderModule(vk->device, &module, NULL, &info.stage.module)))
        info.stage.module = VK_NULL_HANDLE;
    else if ((result = vk->CreatePipelineCache(vk->device, &cache_info, NULL, &cache)))
        cache = VK_NULL_HANDLE;
    else
        result = vk->CreateComputePipelines(vk->device, cache, 1, &info, NULL, &program->pipeline);
    if (result != VK_SUCCESS)
        av_bprintf(message, "Creating its pipeline failed: %s (%d).", ff_gpu_vk_result_name(result),
                   result);
    else if (!*binary)
        *binary = read_cache(vk, cache);

    vk->DestroyPipelineCache(vk->device, cache, NULL);
    vk->DestroyShaderModule(vk->device, info.stage.module, NULL);
    return result == VK_SUCCESS ? 0 : AVERROR_EXTERNAL;
}

/** The binary of a GLSL kernel is the size of its SPIR-V, that, and then the pipeline cache's data.
 */
static int build_from_glsl(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                           AVBufferRef **binary, void **handle, AVBPrint *message)
{
    AVBufferRef *spirv = NULL, *pipeline = NULL;
    AVGPUKernel compiled = *kernel;
    int ret;

    if (!*binary) {
        if ((ret = ff_gpu_vk_compile(kernel, &spirv, message)) < 0)
            return ret;
        compiled.spirv      = (const uint32_t *)spirv->data;
        compiled.spirv_size = spirv->size;
    } else {
        if ((*binary)->size < 4 ||
            (compiled.spirv_size = AV_RN32((*binary)->data)) > (*binary)->size - 4)
            return AVERROR_INVALIDDATA;
        if (!(pipeline = av_buffer_ref(*binary)))
            return AVERROR(ENOMEM);
        compiled.spirv = (const uint32_t *)(pipeline->data + 4);
        pipeline->data += 4 + compiled.spirv_size;
        pipeline->size -= 4 + compiled.spirv_size;
    }

    ret = build_from_spirv(dev, &compiled, variant, &pipeline, handle, message);
    if (ret >= 0 && spirv && pipeline &&
        (*binary = av_buffer_alloc(4 + spirv->size + pipeline->size))) {
        AV_WN32((*binary)->data, spirv->size);
        memcpy((*binary)->data + 4, spirv->data, spirv->size);
        memcpy((*binary)->data + 4 + spirv->size, pipeline->data, pipeline->size);
    }
    av_buffer_unref(&spirv);
    av_buffer_unref(&pipeline);
    return ret;
}

int ff_gpu_vk_program_build(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                            AVBufferRef **binary, void **handle, AVBPrint *message)
{
    return (!kernel->spirv && kernel->glsl_source ? build_from_glsl : build_from_spirv)(
        dev, kernel, variant, binary, handle, message);
}

void ff_gpu_vk_program_free(GPUDevice *dev, void *handle)
{
    const Vulkan *vk = dev->priv;

    vk->DestroyPipeline(vk->device, ((VulkanProgram *)handle)->pipeline, NULL);
    av_free(handle);
}

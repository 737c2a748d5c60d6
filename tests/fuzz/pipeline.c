/* What the Vulkan back end makes of an entry whose checksum is right. The driver is a mock, which
 * reads all that it is given and holds its caller to the specification.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/gpu/vulkan/compiler.h"
#include "libavutil/gpu/vulkan/program.h"
#include "fuzz.h"

static int alive; ///< the driver's objects

static VkResult take(const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        (void)((const volatile uint8_t *)data)[i];
    alive++;
    return VK_SUCCESS;
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module)
{
    REQUIRE(info->codeSize && info->codeSize % 4 == 0 && *info->pCode == 0x07230203);
    return take(info->pCode, info->codeSize);
}

static VkResult create_cache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkPipelineCache *cache)
{
    return take(info->pInitialData, info->initialDataSize);
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkComputePipelineCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    return take(info, sizeof(*info));
}

#define DESTROYER(name, Type)                                                                      \
    static void name(VkDevice device, Type object, const VkAllocationCallbacks *allocator)         \
    {                                                                                              \
        alive--;                                                                                   \
    }
DESTROYER(destroy_module, VkShaderModule)
DESTROYER(destroy_cache, VkPipelineCache)
DESTROYER(destroy_pipeline, VkPipeline)

int ff_gpu_vk_compile(const AVGPUKernel *kernel, AVBufferRef **spirv, AVBPrint *message)
{
    abort(); /* there is always an entry */
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Vulkan vk = {
        .CreateShaderModule     = create_module,
        .CreatePipelineCache    = create_cache,
        .CreateComputePipelines = create_pipelines,
        .DestroyShaderModule    = destroy_module,
        .DestroyPipelineCache   = destroy_cache,
        .DestroyPipeline        = destroy_pipeline,
        .rounds_to_nearest      = 1,
        .limits                 = { .maxComputeWorkGroupSize        = { 1024, 1024, 64 },
                                    .maxComputeWorkGroupInvocations = 1024 },
    };
    static GPUDevice device = { .priv = &vk };
    AVBufferRef *binary     = av_buffer_alloc(size);
    void *program           = NULL;
    AVBPrint message;
    int ret;

    REQUIRE(binary);
    memcpy(binary->data, data, size);
    av_bprint_init(&message, 0, AV_BPRINT_SIZE_AUTOMATIC);
    ret = ff_gpu_vk_program_build(&device, &(AVGPUKernel){ .glsl_source = "" }, 0, &binary,
                                  &program, &message);
    REQUIRE(ret < 0 || (program && alive == 1));
    if (program)
        ff_gpu_vk_program_free(&device, program);
    REQUIRE(!alive);
    av_buffer_unref(&binary);
    return 0;
}

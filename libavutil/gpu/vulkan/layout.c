/* The layouts of descriptor sets and pipelines.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/macros.h"
#include "libavutil/mem.h"
#include "layout.h"

static VkDescriptorSetLayoutBinding describe(int binding, VkDescriptorType type, int count)
{
    return (VkDescriptorSetLayoutBinding){ binding, type, count, VK_SHADER_STAGE_COMPUTE_BIT };
}

static int create(GPUDevice *dev, VulkanLayout *layout,
                  const VkDescriptorSetLayoutBinding *bindings, int nb_bindings)
{
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType        = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = nb_bindings,
        .pBindings    = bindings,
    };
    const VkPushConstantRange params = { VK_SHADER_STAGE_COMPUTE_BIT, 0, AV_GPU_MAX_PARAMS };
    const VkPipelineLayoutCreateInfo pipeline = {
        .sType                  = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount         = 1,
        .pSetLayouts            = &layout->set,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges    = &params,
    };
    const int ret = VK_CREATE(dev, CreateDescriptorSetLayout, &set, &layout->set);

    if (ret < 0)
        return ret;
    return VK_CREATE(dev, CreatePipelineLayout, &pipeline, &layout->pipeline);
}

int ff_gpu_vk_create_layout(GPUDevice *dev, VulkanLayout *layout, int nb_buffers)
{
    VkDescriptorSetLayoutBinding *bindings = av_malloc_array(nb_buffers, sizeof(*bindings));
    int ret;

    if (!bindings)
        return AVERROR(ENOMEM);
    for (int i = 0; i < nb_buffers; i++)
        bindings[i] = describe(i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1);
    ret = create(dev, layout, bindings, nb_buffers);
    av_free(bindings);
    return ret;
}

int ff_gpu_vk_create_common_layout(GPUDevice *dev)
{
    VkDescriptorSetLayoutBinding bindings[BINDING_STORAGE + 1];
    Vulkan *vk = dev->priv;

    for (int i = 0; i < GPU_FIXED_BINDINGS; i++)
        bindings[i] = describe(i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1);
    bindings[BINDING_SAMPLED] =
        describe(BINDING_SAMPLED, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, IMAGES_PER_BINDING);
    bindings[BINDING_STORAGE] =
        describe(BINDING_STORAGE, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, IMAGES_PER_BINDING);
    return create(dev, &vk->common_layout, bindings, FF_ARRAY_ELEMS(bindings));
}

void ff_gpu_vk_free_layout(const Vulkan *vk, VulkanLayout *layout)
{
    if (layout->pipeline)
        vk->DestroyPipelineLayout(vk->device, layout->pipeline, NULL);
    if (layout->set)
        vk->DestroyDescriptorSetLayout(vk->device, layout->set, NULL);
    *layout = (VulkanLayout){ 0 };
}

/* The table of the Vulkan back end.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "adopted.h"
#include "batch.h"
#include "buffer.h"
#include "device.h"
#include "image.h"
#include "instance.h"
#include "job.h"
#include "program.h"

const GPUBackend ff_gpu_vulkan = {
    .name         = "vulkan",
    .advice       = "the loader (libvulkan1) and your GPU's Vulkan driver; mesa-vulkan-drivers "
                    "covers AMD, Intel and machines without a GPU",
    .priv_size    = sizeof(Vulkan),
    .import_queue = GPU_COMPUTE,
    .export_queue = GPU_COMPUTE,
    .probe        = ff_gpu_vk_probe,
#if CONFIG_VULKAN
    .adopt       = ff_gpu_vk_adopt,
    .check_image = ff_gpu_vk_check_image,
#endif
    .open          = ff_gpu_vk_open,
    .idle          = ff_gpu_vk_idle,
    .close         = ff_gpu_vk_close,
    .alloc         = ff_gpu_vk_alloc,
    .import_memory = ff_gpu_vk_import_memory,
    .free          = ff_gpu_vk_free,
    .program_build = ff_gpu_vk_program_build,
    .program_free  = ff_gpu_vk_program_free,
    .submit        = ff_gpu_vk_submit,
    .poll          = ff_gpu_vk_poll,
    .wait          = ff_gpu_vk_wait,
    .retire        = ff_gpu_vk_retire,
    .batch_free    = ff_gpu_vk_batch_free,
};

/* Recording uploads and downloads.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avassert.h"
#include "libavutil/macros.h"
#include "batch.h"
#include "buffer.h"
#include "transfer.h"

/** On NVIDIA, fewer do not fill the bus, and more slow the kernels down. */
#define UPLOAD_GROUPS 64

#define ROWS_PER_CALL 256

/** As in upload.comp. */
typedef struct RegionParams {
    uint32_t src_offset, src_stride;
    uint32_t dst_offset, dst_stride;
    uint32_t row_size, size;
} RegionParams;

typedef union UploadParams {
    uint8_t bytes[AV_GPU_MAX_PARAMS];
    RegionParams regions[GPU_MAX_REGIONS];
} UploadParams;

static GPURange whole_allocation(const GPURange *range)
{
    return (GPURange){ range->allocation, 0, range->allocation->size };
}

static int upload_by_kernel(GPUDevice *dev, const GPUBatch *batch)
{
    const GPUCommand *command = batch->commands;
    const GPURange *device    = ff_gpu_ranges(batch, command);
    const GPURange *host      = device + 1;
    const int nb_regions      = command->nb_ranges - 1;
    UploadParams params       = { { 0 } };
    GPURange bindings[GPU_MAX_REGIONS + 1];
    int ret;

    for (int i = 0; i < GPU_MAX_REGIONS; i++)
        bindings[i] = whole_allocation(i < nb_regions ? &host[i] : &host[0]);
    bindings[GPU_MAX_REGIONS] = whole_allocation(device);
    for (int i = 0; i < nb_regions; i++) {
        const GPURegion *region = &command->regions[i];

        params.regions[i] = (RegionParams){
            .src_offset = host[i].offset / GPU_UPLOAD_UNIT,
            .src_stride = region->host_stride / GPU_UPLOAD_UNIT,
            .dst_offset = region->device_offset / GPU_UPLOAD_UNIT,
            .dst_stride = region->device_stride / GPU_UPLOAD_UNIT,
            .row_size   = region->row_size / GPU_UPLOAD_UNIT,
            .size       = region->row_size / GPU_UPLOAD_UNIT * region->nb_rows,
        };
    }

    ff_gpu_vk_shader_barrier(dev->priv, batch->priv);
    ret = ff_gpu_vk_bind(dev, batch, 0, bindings, FF_ARRAY_ELEMS(bindings), NULL);
    if (ret < 0)
        return ret;
    ff_gpu_vk_dispatch(dev, batch, 0, &params, UPLOAD_GROUPS, 1, 1);
    return 0;
}

/** Vulkan has no copy of a rectangle between buffers, so each row is a region of its own. */
static void copy_rows(const Vulkan *vk, const GPUBatch *batch, const GPURange *device,
                      const GPURange *host, const GPURegion *region)
{
    const VulkanBatch *b = batch->priv;
    const int uploads    = batch->queue == GPU_UPLOAD;
    VkBuffer src         = ff_gpu_vk_buffer(uploads ? host : device);
    VkBuffer dst         = ff_gpu_vk_buffer(uploads ? device : host);
    VkBufferCopy rows[ROWS_PER_CALL];
    uint32_t count = 0;

    for (size_t y = 0; y < region->nb_rows; y++) {
        const size_t on_host   = host->offset + y * region->host_stride;
        const size_t on_device = region->device_offset + y * region->device_stride;

        if (uploads)
            rows[count] = (VkBufferCopy){ on_host, on_device, region->row_size };
        else
            rows[count] = (VkBufferCopy){ on_device, on_host, region->row_size };
        count++;
        if (count == ROWS_PER_CALL || y == region->nb_rows - 1) {
            vk->CmdCopyBuffer(b->commands, src, dst, count, rows);
            count = 0;
        }
    }
}

static void copy_by_driver(GPUDevice *dev, const GPUBatch *batch)
{
    const GPUCommand *command = batch->commands;
    const GPURange *ranges    = ff_gpu_ranges(batch, command);
    const VulkanBatch *b      = batch->priv;
    const Vulkan *vk          = dev->priv;
    /* The uploads before and after this one may be the kernel's. */
    const int among_kernels     = batch->queue == GPU_UPLOAD && dev->upload == GPU_UPLOAD_SHADER;
    VkPipelineStageFlags before = STAGE_TRANSFER;

    if (among_kernels)
        before |= STAGE_SHADER;
    ff_gpu_vk_barrier(vk, b, before, ANY_WRITE, STAGE_TRANSFER, ANY_WRITE);
    for (int i = 1; i < command->nb_ranges; i++)
        copy_rows(vk, batch, &ranges[0], &ranges[i], &command->regions[i - 1]);

    if (among_kernels)
        ff_gpu_vk_barrier(vk, b, STAGE_TRANSFER, ANY_WRITE, STAGE_SHADER, ANY_WRITE);
    if (batch->queue == GPU_DOWNLOAD)
        ff_gpu_vk_barrier(vk, b, STAGE_TRANSFER, ANY_WRITE, VK_PIPELINE_STAGE_HOST_BIT,
                          VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
}

int ff_gpu_vk_record_transfer(GPUDevice *dev, const GPUBatch *batch)
{
    const GPUCommand *command = batch->commands;
    const GPURange *ranges    = ff_gpu_ranges(batch, command);

    av_assert0(batch->nb_commands == 1);
    /* Also before a download, or lines left dirty by the buffer's last user could overwrite it. */
    for (int i = 1; i < command->nb_ranges; i++) {
        const int ret = ff_gpu_vk_flush(dev, ranges[i].allocation);

        if (ret < 0)
            return ret;
    }
    if (command->program)
        return upload_by_kernel(dev, batch);
    copy_by_driver(dev, batch);
    return 0;
}

int ff_gpu_vk_finish_download(GPUDevice *dev, const GPUBatch *batch)
{
    const GPURange *ranges = ff_gpu_ranges(batch, batch->commands);
    int ret                = 0;

    for (int i = 1; i < batch->commands->nb_ranges && ret >= 0; i++)
        ret = ff_gpu_vk_invalidate(dev, ranges[i].allocation);
    return ret;
}

/* Transfers between pinned and device memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/error.h"
#include "transfer.h"

void ff_gpu_transfer_init(GPUTransfer *transfer, enum GPUQueue queue, const AVBufferRef *device)
{
    const int uploads = queue == GPU_UPLOAD;

    transfer->work = (GPUWork){
        .queue   = queue,
        .command = { .action = GPU_TRANSFER, .name = uploads ? "upload" : "download" },
        .uses    = transfer->uses,
        .nb_uses = 1,
    };
    transfer->uses[0] = (GPUUse){
        .buffer = ff_gpu_buffer(device),
        .ref    = device,
        .size   = device->size,
        .access = uploads ? AV_GPU_WRITE : AV_GPU_READ,
    };
}

void ff_gpu_transfer_add(GPUTransfer *transfer, GPUBuffer *pinned, const AVBufferRef *ref,
                         size_t offset, GPURegion region)
{
    GPUWork *work     = &transfer->work;
    const int index   = work->nb_uses - 1;
    const size_t size = (region.nb_rows - 1) * region.host_stride + region.row_size;

    av_assert0(index < GPU_MAX_REGIONS && offset + size <= pinned->allocation.size);
    if (ff_gpu_transfer_is_in_place(transfer, pinned))
        region.nb_rows = 0;
    work->command.regions[index]    = region;
    transfer->uses[work->nb_uses++] = (GPUUse){
        .buffer = pinned,
        .ref    = ref,
        .offset = offset,
        .size   = size,
        .access = work->queue == GPU_UPLOAD ? AV_GPU_READ : AV_GPU_WRITE,
    };
}

void ff_gpu_transfer_add_flat(GPUTransfer *transfer, const AVBufferRef *pinned, size_t size)
{
    const GPURegion region = { .row_size = size, .nb_rows = 1 };

    ff_gpu_transfer_add(transfer, ff_gpu_buffer(pinned), pinned, 0, region);
}

int ff_gpu_transfer_finish(GPUTransfer *transfer, AVGPUContext *ctx)
{
    GPUWork *work = &transfer->work;

    if (work->queue != GPU_UPLOAD || !work->command.regions[0].nb_rows)
        return 0;
    for (int i = 0; i < work->nb_uses - 1; i++) {
        const GPURegion *region = &work->command.regions[i];

        if (transfer->uses[1 + i].offset % GPU_UPLOAD_UNIT ||
            region->host_stride % GPU_UPLOAD_UNIT || region->row_size % GPU_UPLOAD_UNIT)
            return 0;
    }
    return ff_gpu_context_use_copy_kernel(ctx, GPU_KERNEL_UPLOAD, &work->command);
}

static int begins_buffer(const AVBufferRef *ref)
{
    return ff_gpu_is_for_device(ref) || ref->data == ff_gpu_buffer(ref)->allocation.data;
}

/** @return NULL, or why the two do not make a transfer */
static const char *check_buffers(const AVBufferRef *dst, const AVBufferRef *src, size_t size)
{
    const GPUBuffer *to   = ff_gpu_buffer(dst);
    const GPUBuffer *from = ff_gpu_buffer(src);

    if (!from || from->ctx != to->ctx)
        return "its buffers are not from one open context";
    if (ff_gpu_is_for_device(dst) == ff_gpu_is_for_device(src))
        return "it needs one pinned and one device buffer";
    if (!begins_buffer(dst) || !begins_buffer(src))
        return "it must begin where its buffers do";
    if (!size || size > dst->size || size > src->size)
        return "its size does not fit its buffers";
    return NULL;
}

static int transfer_flat(AVGPUContext *ctx, const AVBufferRef *dst, const AVBufferRef *src,
                         size_t size)
{
    const char *fault = check_buffers(dst, src, size);
    GPUTransfer transfer;
    int ret;

    if (fault)
        return ff_gpu_context_refuse(ctx, "a transfer", fault);
    if (ff_gpu_is_for_device(dst)) {
        ff_gpu_transfer_init(&transfer, GPU_UPLOAD, dst);
        ff_gpu_transfer_add_flat(&transfer, src, size);
    } else {
        ff_gpu_transfer_init(&transfer, GPU_DOWNLOAD, src);
        ff_gpu_transfer_add_flat(&transfer, dst, size);
    }
    ret = ff_gpu_transfer_finish(&transfer, ctx);
    if (ret < 0)
        return ret;
    return ff_gpu_queues_add(ctx->queues, &transfer.work, NULL);
}

int av_gpu_transfer(AVBufferRef *dst, AVBufferRef *src, size_t size)
{
    AVGPUContext *ctx = ff_gpu_context_enter(dst);
    int ret;

    if (!ctx)
        return ff_gpu_context_refuse(NULL, "a transfer",
                                     "its buffers are not from one open context");
    ret = transfer_flat(ctx, dst, src, size);
    ff_gpu_context_leave(ctx);
    return ret;
}

int av_gpu_buffer_create(AVGPUContext *ctx, const void *data, size_t size, AVBufferRef **buf)
{
    AVBufferRef *staging = NULL;
    int ret;

    ret = av_gpu_buffer_alloc(ctx, AV_GPU_MEMORY_DEVICE, size, buf);
    if (ret < 0)
        return ret;
    ret = av_gpu_buffer_alloc(ctx, AV_GPU_MEMORY_PINNED, size, &staging);
    if (ret >= 0) {
        memcpy(staging->data, data, size);
        ret = transfer_flat(ctx, *buf, staging, size);
    }
    av_buffer_unref(&staging);
    if (ret < 0)
        av_buffer_unref(buf);
    return ret;
}

/* Uploading and downloading frames.
 *
 * A host frame takes one of three ways. One from av_gpu_frame_get_buffer() is laid out as on the
 * device, and goes in one piece. Any other in pinned memory goes plane by plane. One in ordinary
 * memory is first copied to a staging frame, which with unified memory may be the device frame
 * itself.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/imgutils.h"
#include "libavutil/macros.h"
#include "libavutil/pixdesc.h"
#include "layout.h"
#include "transfer.h"

/** Where the planes lie on the device, in bytes. */
typedef struct Layout {
    size_t offset[4];
    int stride[4];
    int row_size[4];
    size_t nb_rows[4];
    int nb_planes;
    int has_palette; ///< which is plane 1, of one row
    size_t size;
} Layout;

static int get_layout(Layout *layout, const AVFrame *frame)
{
    const ptrdiff_t unit_strides[4] = { 1, 1, 1, 1 };
    const int64_t size = av_gpu_frame_layout(frame->format, frame->width, frame->height,
                                             layout->offset, layout->stride);
    int ret;

    if (size < 0)
        return (int)size;
    layout->size      = size;
    layout->nb_planes = av_pix_fmt_count_planes(frame->format);

    ret = av_image_fill_linesizes(layout->row_size, frame->format, frame->width);
    if (ret < 0)
        return ret;
    ret = av_image_fill_plane_sizes(layout->nb_rows, frame->format, frame->height, unit_strides);
    if (ret < 0)
        return ret;

    layout->has_palette = (av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_PAL) != 0;
    if (layout->has_palette) {
        layout->nb_planes   = 2;
        layout->stride[1]   = AVPALETTE_SIZE;
        layout->row_size[1] = AVPALETTE_SIZE;
        layout->nb_rows[1]  = 1;
    }
    return 0;
}

/** The linesize of a palette means nothing. */
static int host_stride(const AVFrame *frame, const Layout *layout, int plane)
{
    if (layout->has_palette && plane == 1)
        return AVPALETTE_SIZE;
    return frame->linesize[plane];
}

static int check_pair(AVGPUContext *ctx, const AVFrame *device, const AVFrame *host, Layout *layout)
{
    int ret;

    if (!ctx || !av_gpu_frame_on_device(device) || !host->data[0] ||
        host->format != device->format || host->width != device->width ||
        host->height != device->height) {
        av_log(ctx, AV_LOG_ERROR,
               "A frame transfer needs a host frame and a device frame of an open context, with "
               "the same format and size.\n");
        return AVERROR(EINVAL);
    }
    ret = get_layout(layout, device);
    if (ret < 0)
        return ret;
    if (layout->has_palette && !host->data[1])
        return ff_gpu_context_refuse(ctx, "a transfer", "its host frame has no palette");
    if (layout->size > device->buf[0]->size)
        return ff_gpu_context_refuse(ctx, "a transfer", "its size does not fit its buffers");
    return 0;
}

/** Tell whether a host frame is still as av_gpu_frame_get_buffer() made it. */
static int is_own_frame(const AVGPUContext *ctx, const AVFrame *frame)
{
    const GPUBuffer *buf = ff_gpu_buffer(frame->buf[0]);

    return buf && buf->ctx == ctx && ff_gpu_is_flat(frame, buf);
}

/** Find each plane's pinned buffer. @return whether all have one */
static int find_planes(GPUBuffer *pinned[4], const AVGPUContext *ctx, const AVFrame *frame,
                       const Layout *layout)
{
    if (!frame->buf[0]) /* nothing would keep the memory alive */
        return 0;
    for (int i = 0; i < layout->nb_planes; i++) {
        const int stride = host_stride(frame, layout, i);
        size_t size;

        if (stride < layout->row_size[i])
            return 0;
        size      = (layout->nb_rows[i] - 1) * stride + layout->row_size[i];
        pinned[i] = ff_gpu_buffer_at(frame->data[i], size);
        if (!pinned[i] || pinned[i]->ctx != ctx)
            return 0;
    }
    return 1;
}

static void add_plane(GPUTransfer *transfer, GPUBuffer *pinned, const AVFrame *frame,
                      const Layout *layout, int plane)
{
    const size_t offset = frame->data[plane] - pinned->allocation.data;
    const int uploads   = transfer->work.queue == GPU_UPLOAD;
    GPURegion region    = {
           .device_offset = layout->offset[plane],
           .device_stride = layout->stride[plane],
           .host_stride   = host_stride(frame, layout, plane),
           .row_size      = layout->row_size[plane],
           .nb_rows       = layout->nb_rows[plane],
    };
    const size_t last_row = (region.nb_rows - 1) * region.host_stride;
    const size_t padded   = FFALIGN(region.row_size, GPU_UPLOAD_UNIT);

    /* An upload may take bytes past a row, which land in the padding on the device. A download must
     * not write any: they may be pixels of a larger picture. */
    if (uploads && padded <= region.host_stride &&
        offset + last_row + padded <= pinned->allocation.size)
        region.row_size = padded;
    if (region.host_stride == region.device_stride &&
        (uploads || region.row_size == region.host_stride)) {
        region.row_size += last_row;
        region.nb_rows = 1;
    }
    ff_gpu_transfer_add(transfer, pinned, NULL, offset, region);
}

static int queue_transfer(AVGPUContext *ctx, GPUTransfer *transfer)
{
    const int ret = ff_gpu_transfer_finish(transfer, ctx);

    if (ret < 0)
        return ret;
    return ff_gpu_queues_add(ctx->queues, &transfer->work, NULL);
}

static int transfer_planes(AVGPUContext *ctx, GPUTransfer *transfer, GPUBuffer *const pinned[4],
                           const AVFrame *frame, const Layout *layout)
{
    const GPURegion whole = { .row_size = layout->size, .nb_rows = 1 };
    int ret;

    if (ff_gpu_is_flat(frame, pinned[0])) {
        ff_gpu_transfer_add(transfer, pinned[0], NULL, 0, whole);
    } else {
        for (int i = 0; i < layout->nb_planes; i++) {
            if (ff_gpu_transfer_is_in_place(transfer, pinned[i]))
                return ff_gpu_context_refuse(ctx, "a transfer", "its frames overlap");
            add_plane(transfer, pinned[i], frame, layout, i);
        }
    }
    transfer->work.host_frame = av_frame_clone(frame);
    if (!transfer->work.host_frame)
        return AVERROR(ENOMEM);
    ret = queue_transfer(ctx, transfer);
    av_frame_free(&transfer->work.host_frame);
    return ret;
}

/** The host copy starts at once, so it can go into a view only if no work has touched that yet. */
static int get_staging_buffer(AVGPUContext *ctx, AVFrame *staging, const AVFrame *device)
{
    if (!av_gpu_buffer_fence(device->buf[0])) {
        const int ret = av_gpu_frame_view(staging, device);

        if (ret != AVERROR(ENOSYS))
            return ret;
    }
    staging->format = device->format;
    staging->width  = device->width;
    staging->height = device->height;
    return av_gpu_frame_get_buffer(ctx, AV_GPU_MEMORY_PINNED, staging);
}

static int upload_staged(AVGPUContext *ctx, GPUTransfer *transfer, const AVFrame *device,
                         const AVFrame *src, const Layout *layout)
{
    AVFrame *staging = av_frame_alloc();
    int ret;

    if (!staging)
        return AVERROR(ENOMEM);
    ret = get_staging_buffer(ctx, staging, device);
    if (ret >= 0) {
        ff_gpu_transfer_add_flat(transfer, staging->buf[0], layout->size);
        ret = ff_gpu_transfer_finish(transfer, ctx);
    }
    if (ret >= 0)
        ret = ff_gpu_copier_upload(ctx->copier, &transfer->work, staging, src, layout->size);
    if (ret >= 0)
        ff_gpu_add_total(&ctx->totals, AV_GPU_TOTAL_STAGED, 1);
    av_frame_free(&staging);
    return ret;
}

/** Tell whether av_gpu_buffer_fence() of a frame's first buffer will see a write to its planes. */
static int has_fence(const AVFrame *frame, GPUBuffer *const pinned[4], const Layout *layout)
{
    const GPUBuffer *first = ff_gpu_buffer_at(frame->buf[0]->data, 1);

    for (int i = 0; i < layout->nb_planes; i++)
        if (pinned[i] == first)
            return 1;
    return 0;
}

static int transfer_frame(AVGPUContext *ctx, enum GPUQueue queue, const AVFrame *device,
                          const AVFrame *host)
{
    GPUBuffer *pinned[4] = { NULL };
    GPUTransfer transfer;
    Layout layout;
    int is_pinned;
    const int ret = check_pair(ctx, device, host, &layout);

    if (ret < 0)
        return ret;
    ff_gpu_transfer_init(&transfer, queue, device->buf[0]);
    if (is_own_frame(ctx, host)) {
        ff_gpu_transfer_add_flat(&transfer, host->buf[0], layout.size);
        return queue_transfer(ctx, &transfer);
    }

    is_pinned = find_planes(pinned, ctx, host, &layout);
    if (queue == GPU_DOWNLOAD && (!is_pinned || !has_fence(host, pinned, &layout)))
        return ff_gpu_context_refuse(ctx, "a download",
                                     "its destination is not in the context's pinned memory");
    if (!is_pinned)
        return upload_staged(ctx, &transfer, device, host, &layout);
    return transfer_planes(ctx, &transfer, pinned, host, &layout);
}

static int enter_and_transfer(enum GPUQueue queue, enum AVGPUTotal total, const AVFrame *device,
                              const AVFrame *host)
{
    AVGPUContext *ctx = ff_gpu_context_enter(device->buf[0]);
    const int ret     = transfer_frame(ctx, queue, device, host);

    if (!ctx)
        return ret;
    if (ret >= 0)
        ff_gpu_add_total(&ctx->totals, total, 1);
    ff_gpu_context_leave(ctx);
    return ret;
}

int av_gpu_frame_upload(AVFrame *dst, const AVFrame *src)
{
    return enter_and_transfer(GPU_UPLOAD, AV_GPU_TOTAL_UPLOADS, dst, src);
}

int av_gpu_frame_download(AVFrame *dst, const AVFrame *src)
{
    return enter_and_transfer(GPU_DOWNLOAD, AV_GPU_TOTAL_DOWNLOADS, src, dst);
}

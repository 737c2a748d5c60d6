/* Laying video frames out in device and pinned memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>

#include "libavutil/error.h"
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "context.h"
#include "layout.h"

/** Enough for the widest vector code on the host, and for a kernel's words past a row's end. */
#define ALIGNMENT 64
/** FFmpeg's own frames have spare rows, and some of its code reads them. */
#define SPARE_ROWS 32

int64_t av_gpu_frame_layout(enum AVPixelFormat format, int width, int height, size_t offset[4],
                            int linesize[4])
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    ptrdiff_t strides[4];
    size_t sizes[4];
    int64_t total = 0;
    int ret;

    if (!desc || desc->flags & AV_PIX_FMT_FLAG_HWACCEL)
        return AVERROR(EINVAL);
    ret = av_image_check_size2(width, height, INT64_MAX, format, 0, NULL);
    if (ret < 0)
        return ret;
    ret = av_image_fill_linesizes(linesize, format, width);
    if (ret < 0)
        return ret;
    for (int i = 0; i < 4; i++) {
        linesize[i] = FFALIGN(linesize[i], ALIGNMENT);
        strides[i]  = linesize[i];
    }
    ret = av_image_fill_plane_sizes(sizes, format, height, strides);
    if (ret < 0)
        return ret;
    for (int i = 0; i < 4; i++) {
        offset[i] = total;
        total += sizes[i];
    }
    return total;
}

int av_gpu_frame_check_size(const AVGPUContext *ctx, enum AVPixelFormat format, int width,
                            int height, void *log_ctx)
{
    size_t offset[4];
    int linesize[4];
    int64_t size = av_gpu_frame_layout(format, width, height, offset, linesize);

    if (size < 0) {
        av_log(log_ctx, AV_LOG_ERROR,
               "There can be no frame of %dx%d %s: FFmpeg limits a plane with its margins to "
               "2 GiB.\n",
               width, height, av_get_pix_fmt_name(format));
        return size;
    }
    size += (int64_t)SPARE_ROWS * linesize[0];
    if (!ctx || size <= ctx->device->max_buffer_size)
        return 0;
    av_log(log_ctx, AV_LOG_ERROR,
           "A frame of %dx%d %s takes %" PRId64 " bytes, which is over the limit of %zu on %s.\n",
           width, height, av_get_pix_fmt_name(format), size, ctx->device->max_buffer_size,
           ctx->device->name);
    return AVERROR(ERANGE);
}

/** Give a frame that has a buffer the pointers into it, and their strides. */
static void point_at_planes(AVFrame *frame)
{
    size_t offset[4];
    int linesize[4];
    const int64_t size =
        av_gpu_frame_layout(frame->format, frame->width, frame->height, offset, linesize);

    for (int i = 0; i < 4 && size > 0 && offset[i] < size; i++) {
        frame->data[i]     = frame->buf[0]->data + offset[i];
        frame->linesize[i] = linesize[i];
    }
}

int av_gpu_frame_get_buffer(AVGPUContext *ctx, enum AVGPUMemory memory, AVFrame *frame)
{
    size_t offset[4];
    int linesize[4], ret;
    int64_t size =
        av_gpu_frame_layout(frame->format, frame->width, frame->height, offset, linesize);

    if (size < 0)
        return (int)size;
    if (frame->buf[0])
        return AVERROR(EINVAL);
    if (memory == AV_GPU_MEMORY_PINNED)
        size += (int64_t)SPARE_ROWS * linesize[0];
    ret = av_gpu_buffer_alloc(ctx, memory, size, &frame->buf[0]);
    if (ret < 0)
        return ret;

    if (memory == AV_GPU_MEMORY_PINNED)
        point_at_planes(frame);
    frame->extended_data = frame->data;
    return 0;
}

int av_gpu_frame_on_device(const AVFrame *frame)
{
    return ff_gpu_buffer(frame->buf[0]) && ff_gpu_is_for_device(frame->buf[0]);
}

int ff_gpu_is_flat(const AVFrame *frame, const GPUBuffer *buf)
{
    size_t offset[4];
    int linesize[4];
    const int64_t size =
        av_gpu_frame_layout(frame->format, frame->width, frame->height, offset, linesize);

    if (size < 0 || size > buf->allocation.size || !buf->allocation.data)
        return 0;
    for (int i = 0; i < 4 && offset[i] < size; i++) {
        /* A palette has no stride here, and that of the frame means nothing. */
        if (linesize[i] && frame->linesize[i] != linesize[i])
            return 0;
        if (frame->data[i] != buf->allocation.data + offset[i])
            return 0;
    }
    return 1;
}

int av_gpu_frame_view(AVFrame *view, const AVFrame *src)
{
    const GPUBuffer *buf = ff_gpu_buffer(src->buf[0]);
    const int is_view    = av_gpu_frame_on_device(src);

    if (view->buf[0])
        return AVERROR(EINVAL);
    if (!buf || !buf->allocation.data || !av_gpu_has_unified_memory(buf->ctx))
        return AVERROR(ENOSYS);
    if (!is_view && !ff_gpu_is_flat(src, buf))
        return AVERROR(ENOSYS);

    view->buf[0] = av_buffer_ref(src->buf[0]);
    if (!view->buf[0])
        return AVERROR(ENOMEM);
    view->buf[0]->data  = is_view ? buf->allocation.data : NULL;
    view->format        = src->format;
    view->width         = src->width;
    view->height        = src->height;
    view->extended_data = view->data;
    if (is_view)
        point_at_planes(view);
    return 0;
}

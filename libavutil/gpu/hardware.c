/* The calls that copy between device frames and FFmpeg's hardware frames, without leaving the
 * device. They check their arguments, and leave the rest to the frames' interop.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "context.h"
#include "interop/table.h"

/** @return NULL, or why the two cannot be copied */
static const char *check_pair(const AVGPUContext *ctx, const AVFrame *device,
                              const AVFrame *hardware)
{
    const AVHWFramesContext *frames;

    if (!ctx || !av_gpu_frame_on_device(device))
        return "it needs a device frame of an open context";
    if (!hardware->hw_frames_ctx)
        return "the other frame is not a hardware frame";
    frames = (const AVHWFramesContext *)hardware->hw_frames_ctx->data;
    if (!av_gpu_copies_frames_of(ctx, frames->device_ref))
        return "the context was not opened on the hardware frame's device";
    if (frames->sw_format != device->format)
        return "their formats differ";
    if (hardware->crop_left > (size_t)frames->width ||
        hardware->crop_top > (size_t)frames->height ||
        hardware->crop_left + device->width > (size_t)frames->width ||
        hardware->crop_top + device->height > (size_t)frames->height)
        return "the picture does not fit the hardware frame";
    return NULL;
}

static void describe_planes(GPUFrameCopy *copy)
{
    const AVFrame *device          = copy->device;
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(device->format);
    int linesize[4], row_sizes[4], steps[4], components[4];
    size_t offset[4];

    av_gpu_frame_layout(device->format, device->width, device->height, offset, linesize);
    av_image_fill_linesizes(row_sizes, device->format, device->width);
    av_image_fill_max_pixsteps(steps, components, desc);
    copy->nb_planes = av_pix_fmt_count_planes(device->format);
    for (int i = 0; i < copy->nb_planes; i++) {
        /* In packed 4:2:2, one step covers two pixels. */
        const int steps_by_chroma = components[i] == 1 || components[i] == 2;
        const int shift_x         = steps_by_chroma ? desc->log2_chroma_w : 0;
        const int shift_y         = i == 1 || i == 2 ? desc->log2_chroma_h : 0;

        copy->planes[i] = (GPUImagePlane){
            .x        = copy->hardware->crop_left >> shift_x,
            .y        = copy->hardware->crop_top >> shift_y,
            .width    = AV_CEIL_RSHIFT(device->width, shift_x),
            .height   = AV_CEIL_RSHIFT(device->height, shift_y),
            .step     = steps[i],
            .row_size = row_sizes[i],
            .stride   = linesize[i],
            .offset   = offset[i],
        };
    }
}

static int queue_copy(AVGPUContext *ctx, GPUFrameCopy *copy, uint64_t *fence)
{
    const char *fault  = check_pair(ctx, copy->device, copy->hardware);
    GPUCommand command = { 0 };
    int ret;

    if (fault) {
        av_log(ctx, AV_LOG_ERROR, "Cannot copy a hardware frame of %s: %s.\n",
               av_get_pix_fmt_name(copy->device->format), fault);
        return AVERROR(EINVAL);
    }
    ret = ff_gpu_context_use_copy_kernel(ctx, copy->exports ? GPU_KERNEL_EXPORT : GPU_KERNEL_IMPORT,
                                         &command);
    if (ret < 0)
        return ret;
    copy->program = command.program;
    describe_planes(copy);
    return ff_gpu_find_interop(ctx->device->hardware)->copy(ctx->device, ctx->queues, copy, fence);
}

static int start_copy(GPUFrameCopy copy, uint64_t *fence)
{
    AVGPUContext *ctx = ff_gpu_context_enter(copy.device->buf[0]);
    uint64_t queued   = 0;
    const int ret     = queue_copy(ctx, &copy, &queued);

    if (ctx)
        ff_gpu_context_leave(ctx);
    if (fence)
        *fence = queued;
    return ret;
}

int av_gpu_frame_import(AVFrame *dst, const AVFrame *src)
{
    return start_copy((GPUFrameCopy){ .exports = 0, .device = dst, .hardware = src }, NULL);
}

int av_gpu_frame_export(AVFrame *dst, const AVFrame *src, uint64_t *fence)
{
    return start_copy((GPUFrameCopy){ .exports = 1, .device = src, .hardware = dst }, fence);
}

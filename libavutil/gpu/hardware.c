/* Copying between device frames and FFmpeg's hardware frames, without leaving the device. Such a
 * copy shares its queue, and often its submission, with the kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/hwcontext.h"
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "internal.h"

/** @return NULL, or why the two cannot be copied */
static const char *check_pair(const GPUBuffer *buf, const AVFrame *device, const AVFrame *hardware)
{
    const AVHWFramesContext *frames =
        hardware->hw_frames_ctx ? (AVHWFramesContext *)hardware->hw_frames_ctx->data : NULL;

    if (!av_gpu_frame_on_device(device) || !buf->ctx->queues)
        return "it needs a device frame of an open context";
    if (!frames || !buf->ctx->device->host ||
        frames->device_ref->data != buf->ctx->device->host->data)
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

static const char *describe(GPUImageCopy *copy, const AVFrame *device)
{
    const AVFrame *hardware        = copy->frame;
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(device->format);
    int linesize[4], steps[4];
    size_t offset[4];

    av_gpu_frame_layout(device->format, device->width, device->height, offset, linesize);
    av_image_fill_max_pixsteps(steps, NULL, desc);
    copy->nb_planes = av_pix_fmt_count_planes(device->format);
    for (int i = 0; i < copy->nb_planes; i++) {
        const int chroma  = i == 1 || i == 2;
        const int shift_x = chroma ? desc->log2_chroma_w : 0,
                  shift_y = chroma ? desc->log2_chroma_h : 0;

        if (steps[i] & (steps[i] - 1) || (copy->nb_planes == 1 && desc->log2_chroma_w))
            return "packed 4:2:2 and pixels of 3, 6 or 12 bytes are not supported";
        copy->planes[i] = (GPUImagePlane){
            .x      = hardware->crop_left >> shift_x,
            .y      = hardware->crop_top >> shift_y,
            .width  = AV_CEIL_RSHIFT(device->width, shift_x),
            .height = AV_CEIL_RSHIFT(device->height, shift_y),
            .step   = steps[i],
            .stride = linesize[i],
            .offset = offset[i],
        };
    }
    return NULL;
}

static const char *ask_back_end(const GPUDevice *dev, const GPUImageCopy *copy)
{
    return dev->backend->check_image ? dev->backend->check_image(dev, copy) : NULL;
}

static int start_copy(enum GPUAction action, const AVFrame *device, const AVFrame *hardware,
                      uint64_t *fence)
{
    const GPUBuffer *buf = ff_gpu_buffer(device->buf[0]);
    const char *fault    = check_pair(buf, device, hardware);
    GPUImageCopy copy    = { .exports = action == GPU_EXPORT };
    GPUWork work         = {
                .queue      = GPU_COMPUTE,
                .command    = { .action = action, .name = copy.exports ? "export" : "import" },
                .image      = &copy,
                .inputs     = device->buf,
                .nb_inputs  = copy.exports,
                .outputs    = device->buf,
                .nb_outputs = !copy.exports,
                .fence      = fence,
    };
    int ret;

    if (!fault && !(copy.frame = av_frame_clone(hardware)))
        return AVERROR(ENOMEM);
    if (fault || (fault = describe(&copy, device)) ||
        (fault = ask_back_end(buf->ctx->device, &copy))) {
        av_frame_free(&copy.frame);
        av_log(buf ? buf->ctx : NULL, AV_LOG_ERROR, "Cannot copy a hardware frame of %s: %s.\n",
               av_get_pix_fmt_name(device->format), fault);
        return AVERROR(EINVAL);
    }
    work.command.bindings[0] = &buf->allocation;
    if ((ret = ff_gpu_use_mover(buf->ctx, copy.exports ? GPU_MOVER_EXPORT : GPU_MOVER_IMPORT,
                                &work.command)) >= 0)
        ret = ff_gpu_enqueue(buf->ctx, &work, NULL);
    av_frame_free(&copy.frame);
    return ret;
}

int av_gpu_frame_import(AVFrame *dst, const AVFrame *src)
{
    return start_copy(GPU_IMPORT, dst, src, NULL);
}

int av_gpu_frame_export(AVFrame *dst, const AVFrame *src, uint64_t *fence)
{
    return start_copy(GPU_EXPORT, src, dst, fence);
}

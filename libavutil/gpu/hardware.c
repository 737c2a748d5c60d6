/* Copying between device frames and FFmpeg's hardware frames, without leaving the device. Such a
 * copy shares its queue, and often its submission, with the kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/hwcontext.h"
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "context.h"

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
    if (!ctx->device->host || frames->device_ref->data != ctx->device->host->data)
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

/** @return NULL, or why the frame cannot be copied */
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
        const int is_chroma  = i == 1 || i == 2;
        const int shift_x    = is_chroma ? desc->log2_chroma_w : 0;
        const int shift_y    = is_chroma ? desc->log2_chroma_h : 0;
        const int odd_step   = av_popcount(steps[i]) != 1;
        const int packed_422 = copy->nb_planes == 1 && desc->log2_chroma_w;

        if (odd_step || packed_422)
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

static int refuse(AVGPUContext *ctx, const AVFrame *device, const char *fault)
{
    av_log(ctx, AV_LOG_ERROR, "Cannot copy a hardware frame of %s: %s.\n",
           av_get_pix_fmt_name(device->format), fault);
    return AVERROR(EINVAL);
}

static int queue_copy(AVGPUContext *ctx, GPUImageCopy *copy, const AVFrame *device, uint64_t *fence)
{
    const GPUBackend *backend = ctx->device->backend;
    const char *fault         = describe(copy, device);
    enum GPUCopyKernel kernel = GPU_KERNEL_IMPORT;
    GPUUse use                = { .buffer = ff_gpu_buffer(device->buf[0]), .ref = device->buf[0] };
    GPUWork work              = { .queue = GPU_COMPUTE, .uses = &use, .nb_uses = 1, .image = copy };
    int ret;

    if (!fault && backend->check_image)
        fault = backend->check_image(ctx->device, copy);
    if (fault)
        return refuse(ctx, device, fault);

    use.size = use.buffer->allocation.size;
    if (copy->exports) {
        work.command = (GPUCommand){ .action = GPU_EXPORT, .name = "export" };
        use.access   = AV_GPU_READ;
        kernel       = GPU_KERNEL_EXPORT;
    } else {
        work.command = (GPUCommand){ .action = GPU_IMPORT, .name = "import" };
        use.access   = AV_GPU_WRITE;
    }
    ret = ff_gpu_context_use_copy_kernel(ctx, kernel, &work.command);
    if (ret < 0)
        return ret;
    ret = ff_gpu_queues_add(ctx->queues, &work, NULL);
    if (fence)
        *fence = work.fence;
    return ret;
}

static int start_copy(int exports, const AVFrame *device, const AVFrame *hardware, uint64_t *fence)
{
    AVGPUContext *ctx = ff_gpu_context_enter(device->buf[0]);
    const char *fault = check_pair(ctx, device, hardware);
    GPUImageCopy copy = { .exports = exports };
    int ret           = AVERROR(ENOMEM);

    if (fault)
        ret = refuse(ctx, device, fault);
    else
        copy.frame = av_frame_clone(hardware);
    if (copy.frame)
        ret = queue_copy(ctx, &copy, device, fence);
    av_frame_free(&copy.frame);
    if (ctx)
        ff_gpu_context_leave(ctx);
    return ret;
}

int av_gpu_frame_import(AVFrame *dst, const AVFrame *src)
{
    return start_copy(0, dst, src, NULL);
}

int av_gpu_frame_export(AVFrame *dst, const AVFrame *src, uint64_t *fence)
{
    return start_copy(1, src, dst, fence);
}

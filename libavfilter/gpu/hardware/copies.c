/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu/twin.h"
#include "libavutil/hwcontext.h"
#include "libavutil/pixdesc.h"
#include "copies.h"

static const AVHWFramesContext *frames_of(const AVFrame *hardware)
{
    return (const AVHWFramesContext *)hardware->hw_frames_ctx->data;
}

static int can_copy_directly(const GPUTwin *twin, const AVFrame *hardware)
{
    return !twin->copies.need_host &&
           av_gpu_copies_frames_of(twin->gpu, frames_of(hardware)->device_ref);
}

/**
 * Note the result of a copy on the device, and return it. Only a bridge fails if its frames are
 * refused: any other twin stands in for a copy through the host that would have worked.
 */
static int note_result(GPUTwin *twin, int result)
{
    if (result == AVERROR(EINVAL) && !(twin->definition->flags & GPU_BRIDGE))
        result = AVERROR(ENOSYS);
    twin->copies.need_host = result == AVERROR(ENOSYS);
    return result;
}

static void use_host(GPUTwin *twin, const AVFrame *hardware)
{
    if (!twin->copies.have_used_host)
        av_log(twin->ctx, AV_LOG_WARNING,
               "%s cannot copy these %s frames of %s itself, so they go through the host.\n",
               av_gpu_device_name(twin->gpu), av_get_pix_fmt_name(hardware->format),
               av_get_pix_fmt_name(frames_of(hardware)->sw_format));
    twin->copies.have_used_host = 1;
}

static void copy_crop_fields(AVFrame *dst, const AVFrame *src)
{
    dst->crop_left   = src->crop_left;
    dst->crop_right  = src->crop_right;
    dst->crop_top    = src->crop_top;
    dst->crop_bottom = src->crop_bottom;
}

static void clear_crop_fields(AVFrame *frame)
{
    copy_crop_fields(frame, &(AVFrame){ 0 });
}

static int import_to_picture(GPUTwin *twin, AVFrame *handle, const AVFrame *hardware)
{
    GPUHardwareCopies *copies = &twin->copies;
    uint64_t *fence = &copies->fences[copies->nb_imports++ % FF_ARRAY_ELEMS(copies->fences)];
    AVFrame *device;
    int ret = av_gpu_wait(twin->gpu, *fence);

    if (ret >= 0)
        ret = ff_gpu_new_output(twin->ctx, handle, &device);
    if (ret < 0)
        return ret;
    ret = av_gpu_frame_import(device, hardware);
    if (ret >= 0)
        *fence = av_gpu_buffer_fence(device->buf[0]);
    return note_result(twin, ret);
}

int ff_gpu_import_directly(GPUTwin *twin, AVFrame *frame, int crops)
{
    AVFrame source = *frame; /* a view, which owns nothing */
    AVFrame *handle;
    int ret;

    if (!can_copy_directly(twin, frame))
        return AVERROR(ENOSYS);
    if (!crops)
        clear_crop_fields(&source);
    source.extended_data = source.data;

    handle = ff_gpu_blank_frame((GPUShape){
        .format = frames_of(frame)->sw_format,
        .w      = (int)(source.width - source.crop_left - source.crop_right),
        .h      = (int)(source.height - source.crop_top - source.crop_bottom),
    });
    if (!handle)
        return AVERROR(ENOMEM);
    ret = import_to_picture(twin, handle, &source);
    if (ret >= 0)
        ff_gpu_take_pixels(frame, &handle);
    if (ret >= 0 && crops)
        clear_crop_fields(frame);
    av_frame_free(&handle);
    return ret;
}

static int import_through_host(GPUTwin *twin, AVFrame *frame, int crops)
{
    AVFrame *host = av_frame_alloc();
    int ret;

    if (!host)
        return AVERROR(ENOMEM);
    host->format = frames_of(frame)->sw_format;

    ret = av_hwframe_transfer_data(host, frame, 0);
    if (ret < 0)
        av_log(twin->ctx, AV_LOG_ERROR,
               "FFmpeg cannot download a %s frame either (%s). Decode to software frames.\n",
               av_get_pix_fmt_name(frame->format), av_err2str(ret));
    else
        ff_gpu_take_pixels(frame, &host);
    av_frame_free(&host);

    if (ret >= 0 && crops)
        ret = av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED);
    if (ret < 0)
        return ret;
    return ff_gpu_wrap(&twin->graph->pictures, frame, 0);
}

int ff_gpu_import(GPUTwin *twin, AVFrame *frame, int crops)
{
    const int ret = ff_gpu_import_directly(twin, frame, crops);

    if (ret != AVERROR(ENOSYS))
        return ret;
    use_host(twin, frame);
    return import_through_host(twin, frame, crops);
}

static int export_directly(GPUTwin *twin, AVFrame *hardware, const AVFrame *handle, uint64_t *fence)
{
    AVFrame *device;
    int ret;

    if (!can_copy_directly(twin, hardware))
        return AVERROR(ENOSYS);
    ret = ff_gpu_on_device(handle, twin->gpu, &device);
    if (ret < 0)
        return ret;
    return note_result(twin, av_gpu_frame_export(hardware, device, fence));
}

static int export_through_host(GPUTwin *twin, AVFrame *hardware, AVFrame *handle)
{
    int ret = ff_gpu_unwrap(handle);

    if (ret < 0)
        return ret;
    ret = av_hwframe_transfer_data(hardware, handle, 0);
    if (ret < 0)
        av_log(twin->ctx, AV_LOG_ERROR,
               "FFmpeg cannot upload a %s frame either (%s). Ask for software frames.\n",
               av_get_pix_fmt_name(hardware->format), av_err2str(ret));
    return ret;
}

static int fill(GPUTwin *twin, AVFrame *hardware, AVFrame *handle, uint64_t *fence)
{
    AVBufferRef *pool = ff_filter_link(twin->ctx->outputs[0])->hw_frames_ctx;
    int ret           = av_hwframe_get_buffer(pool, hardware, 0);

    if (ret < 0)
        return ret;
    hardware->width  = handle->width;
    hardware->height = handle->height;

    ret = export_directly(twin, hardware, handle, fence);
    if (ret != AVERROR(ENOSYS))
        return ret;
    use_host(twin, hardware);
    return export_through_host(twin, hardware, handle);
}

int ff_gpu_export(GPUTwin *twin, AVFrame *frame)
{
    AVFrame *hardware = av_frame_alloc();
    uint64_t fence    = 0;
    const int ret     = hardware ? fill(twin, hardware, frame, &fence) : AVERROR(ENOMEM);

    if (ret < 0) {
        av_frame_free(&hardware);
        av_frame_free(&frame);
        return ret;
    }
    ff_gpu_take_pixels(frame, &hardware);
    return ff_gpu_defer(twin->ctx, frame, NULL, fence);
}

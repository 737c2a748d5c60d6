/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/layout.h"
#include "libavutil/hwcontext.h"
#include "libavutil/pixdesc.h"
#include "hardware.h"
#include "memory.h"
#include "residency.h"

static AVHWFramesContext *frames_of(AVFilterLink *link)
{
    const AVBufferRef *frames = ff_filter_link(link)->hw_frames_ctx;
    return frames ? (AVHWFramesContext *)frames->data : NULL;
}

static int adopt(AVFilterContext *ctx, const AVBufferRef *device)
{
    GPUTwin *twin = ctx->priv;
    AVGPUContext *gpu;
    int ret = av_gpu_open_adopted(&gpu, device, NULL, ctx);

    if (ret >= 0 && (twin->device || (twin->gpu && twin->gpu != gpu))) {
        av_log(ctx, AV_LOG_ERROR,
               "The hardware frames are on %s, so no other device can be chosen.\n",
               av_gpu_device_name(gpu));
        ret = AVERROR(EINVAL);
    }
    if (ret >= 0)
        ret = ff_gpu_use_context(twin, gpu);
    av_gpu_unref(&gpu);
    return ret;
}

int ff_gpu_config_input(AVFilterLink *inlink)
{
    const AVHWFramesContext *frames = frames_of(inlink);
    const GPUTwin *before           = ff_gpu_as_twin(inlink->src);
    const ptrdiff_t index           = FF_INLINK_IDX(inlink);
    GPUTwin *twin                   = inlink->dst->priv;
    enum AVPixelFormat format;

    twin->filter         = inlink->dst;
    twin->formats[index] = inlink->format;
    if (!ff_gpu_is_hardware(inlink->format))
        return 0;
    if (!frames) {
        av_log(inlink->dst, AV_LOG_ERROR,
               "The input has hardware frames, but no frames context.\n");
        return AVERROR(EINVAL);
    }

    format = before ? before->output_format : frames->sw_format;
    if (format >= AV_PIX_FMT_NB ||
        (!twin->takes[index][format] && !twin->takes[index][format = ff_gpu_planar(format)])) {
        av_log(inlink->dst, AV_LOG_ERROR,
               "Hardware frames of %s are not supported here; convert them first.\n",
               av_get_pix_fmt_name(frames->sw_format));
        return AVERROR(EINVAL);
    }
    twin->formats[index] = format;
    return adopt(inlink->dst, frames->device_ref);
}

static int make_frames_context(AVFilterLink *outlink, const AVHWFramesContext *model)
{
    AVBufferRef **ref = &ff_filter_link(outlink)->hw_frames_ctx;
    AVHWFramesContext *frames;

    av_buffer_unref(ref);
    if (!(*ref = av_hwframe_ctx_alloc(model->device_ref)))
        return AVERROR(ENOMEM);
    frames            = frames_of(outlink);
    frames->format    = model->format;
    frames->sw_format = model->sw_format;
    frames->width     = outlink->w;
    frames->height    = outlink->h;
    return av_hwframe_ctx_init(*ref);
}

int ff_gpu_hardware_configure(AVFilterContext *ctx)
{
    AVFilterLink *outlink = ctx->outputs[0];
    GPUTwin *twin         = ctx->priv;
    int ret               = 0;

    if (ff_gpu_is_hardware(outlink->format)) {
        ret = make_frames_context(outlink, frames_of(ctx->inputs[0]));
    } else if (ff_gpu_planar(outlink->format) != ff_gpu_planar(twin->output_format)) {
        av_log(ctx, AV_LOG_ERROR,
               "The hardware frames hold %s, not %s. Add format=%s after this filter.\n",
               av_get_pix_fmt_name(frames_of(ctx->inputs[0])->sw_format),
               av_get_pix_fmt_name(outlink->format),
               av_get_pix_fmt_name(ff_gpu_planar(twin->output_format)));
        ret = AVERROR(EINVAL);
    }
    for (unsigned i = 0; i < ctx->nb_inputs && ret >= 0; i++)
        if (ff_gpu_is_hardware(ctx->inputs[i]->format))
            ret = av_gpu_program_get(twin->gpu, "layout", 0, &twin->programs[GPU_LAYOUT_PROGRAM]);
    return ret;
}

/** From two planes to three, or from three to two. */
static int change_layout(const GPUTwin *twin, AVFrame *frame, enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *paired =
        av_pix_fmt_desc_get(av_pix_fmt_count_planes(format) == 2 ? format : frame->format);
    AVFrame *changed;
    int ret =
        ff_gpu_allocate(twin, AV_GPU_MEMORY_DEVICE, format, frame->width, frame->height, &changed);

    if (ret >= 0) {
        const LayoutParams params = { ff_gpu_planes(changed), ff_gpu_planes(frame),
                                      ff_gpu_log2_bytes(format), paired->comp[0].shift,
                                      paired->comp[2].offset < paired->comp[1].offset };

        ret = ff_gpu_run_planes(twin->programs[GPU_LAYOUT_PROGRAM], frame->buf, 1, changed->buf, 1,
                                &params.dst, sizeof(params), TILE_ROWS);
    }
    if (ret >= 0)
        ff_gpu_take_pixels(frame, &changed);
    av_frame_free(&changed);
    return ret;
}

static int lay_out(AVFilterContext *ctx, AVFrame *frame, enum AVPixelFormat format)
{
    const enum AVPixelFormat planar = ff_gpu_planar(format);
    int ret                         = 0;

    if (ff_gpu_planar(frame->format) != planar)
        return ff_gpu_format_changed(ctx, format, frame->format);
    if (frame->format != format && frame->format != planar)
        ret = change_layout(ctx->priv, frame, planar);
    return ret < 0 || frame->format == format ? ret : change_layout(ctx->priv, frame, format);
}

static int copy_in(GPUTwin *twin, AVFrame *frame)
{
    const AVHWFramesContext *frames = (const AVHWFramesContext *)frame->hw_frames_ctx->data;
    uint64_t *fence                 = &twin->imports[twin->nb_imported++ % GPU_MAX_IMPORTS];
    AVFrame *copy                   = NULL;
    int ret;

    if (frame->crop_left >= (size_t)frame->width ||
        frame->crop_right >= frame->width - frame->crop_left ||
        frame->crop_top >= (size_t)frame->height ||
        frame->crop_bottom >= frame->height - frame->crop_top)
        return AVERROR(ERANGE);
    if ((ret = av_gpu_wait(twin->gpu, *fence)) >= 0 &&
        (ret = ff_gpu_allocate(twin, AV_GPU_MEMORY_DEVICE, frames->sw_format,
                               frame->width - frame->crop_left - frame->crop_right,
                               frame->height - frame->crop_top - frame->crop_bottom, &copy)) >= 0 &&
        (ret = av_gpu_frame_import(copy, frame)) >= 0) {
        *fence = av_gpu_buffer_fence(copy->buf[0]);
        ff_gpu_take_pixels(frame, &copy);
        frame->crop_left = frame->crop_right = frame->crop_top = frame->crop_bottom = 0;
    }
    av_frame_free(&copy);
    return ret;
}

int ff_gpu_import(AVFilterLink *inlink, AVFrame *frame)
{
    GPUTwin *twin = inlink->dst->priv;
    const int ret = frame->hw_frames_ctx ? copy_in(twin, frame) : 0;

    if (ret < 0)
        return ret;
    if (!av_gpu_frame_on_device(frame))
        return ff_gpu_format_changed(inlink->dst, inlink->format, frame->format);
    return lay_out(inlink->dst, frame, twin->formats[FF_INLINK_IDX(inlink)]);
}

int ff_gpu_match_output(AVFilterContext *ctx, AVFrame *frame)
{
    AVFilterLink *outlink = ctx->outputs[0];

    if (!ff_gpu_is_hardware(outlink->format))
        return lay_out(ctx, frame, outlink->format);
    return ((const GPUTwin *)ctx->priv)->resident
               ? 0
               : lay_out(ctx, frame, frames_of(outlink)->sw_format);
}

int ff_gpu_export(AVFilterContext *ctx, AVFrame *frame, uint64_t *fence)
{
    AVFrame *copy = av_frame_alloc();
    int ret = copy ? av_hwframe_get_buffer(ff_filter_link(ctx->outputs[0])->hw_frames_ctx, copy, 0)
                   : AVERROR(ENOMEM);

    if (ret >= 0 && (ret = av_gpu_frame_export(copy, frame, fence)) >= 0) {
        copy->width  = frame->width;
        copy->height = frame->height;
        ff_gpu_take_pixels(frame, &copy);
    }
    av_frame_free(&copy);
    return ret;
}

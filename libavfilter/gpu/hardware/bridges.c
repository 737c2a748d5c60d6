/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/layout.h"
#include "libavfilter/formats.h"
#include "libavfilter/gpu/devices.h"
#include "libavfilter/gpu/residency.h"
#include "libavfilter/gpu/state.h"
#include "libavfilter/gpu/twin.h"
#include "libavfilter/gpu/walk.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "bridges.h"
#include "lists.h"

static AVHWFramesContext *frames_of(AVFilterLink *link)
{
    const AVBufferRef *frames = ff_filter_link(link)->hw_frames_ctx;

    return frames ? (AVHWFramesContext *)frames->data : NULL;
}

static int use_layout_kernel(AVFilterContext *ctx, GPUPasses *passes)
{
    ff_gpu_use_kernel(passes, "layout", 0);
    return 0;
}

/** Replace a handle by one in a format of the same samples: from two planes to three, or back. */
static int change_layout(AVFilterContext *ctx, AVFrame *frame, enum AVPixelFormat format)
{
    const GPUShape from = ff_gpu_shape_of(frame), to = { format, from.w, from.h };
    const AVPixFmtDescriptor *paired =
        av_pix_fmt_desc_get(av_pix_fmt_count_planes(format) == 2 ? format : from.format);
    const LayoutParams params = {
        .dst     = ff_gpu_planes(to),
        .src     = ff_gpu_planes(from),
        .wide    = ff_gpu_log2_bytes(format),
        .shift   = paired->comp[0].shift,
        .v_first = paired->comp[2].offset < paired->comp[1].offset,
    };
    AVFrame *changed = ff_gpu_blank_frame(to);
    int ret;

    if (!changed)
        return AVERROR(ENOMEM);
    ff_gpu_add_pass(ff_gpu_redeclare(ctx),
                    &(GPUPass){ "layout", 0, GPU_BUFFERS(GPU_INPUT(0), GPU_OUTPUT(0)),
                                GPU_PARAMS(params), ff_gpu_grid(params.dst, TILE_ROWS) });
    ret = ff_gpu_run(ctx, &(GPURun){ .in = &frame, .nb_in = 1, .out = &changed, .nb_out = 1 });
    if (ret >= 0)
        ff_gpu_take_pixels(frame, &changed);
    av_frame_free(&changed);
    return ret;
}

static int offer_only(int format, AVFilterFormats **list)
{
    return ff_formats_ref(ff_make_formats_list_singleton(format), list);
}

static enum GPUStep stop_at_refusal(AVFilterContext *ctx, void *opaque)
{
    const int *format = opaque;

    if (!ff_gpu_twin(ctx) && !ff_gpu_passes_frames(ctx))
        return GPU_TURN_BACK;
    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        const AVFilterLink *link = ctx->outputs[i];

        if (ff_gpu_twin(link->dst) && link->outcfg.formats &&
            !ff_gpu_list_has(link->outcfg.formats, *format))
            return GPU_STOP;
    }
    return GPU_GO_ON;
}

static int choose_import_format(AVFilterContext *ctx, int inside)
{
    const GPUBridge *bridge       = ff_gpu_priv(ctx);
    const AVFilterFormats *wanted = ctx->outputs[0]->outcfg.formats;
    const int planar              = ff_gpu_planar(inside);

    if (!ff_gpu_list_has(wanted, inside) && !ff_gpu_list_has(wanted, planar)) {
        av_log(ctx->outputs[0]->dst, AV_LOG_ERROR,
               "Hardware frames of %s are not supported here; convert them first.\n",
               av_get_pix_fmt_name(inside));
        return AVERROR(EINVAL);
    }
    if (!ff_gpu_list_has(wanted, planar))
        return inside;
    if (bridge->prefers_planar || ff_gpu_walk(ctx, GPU_DOWNSTREAM, stop_at_refusal, &inside))
        return planar;
    return inside;
}

/** As for a buffer source, an unknown range may be taken for the limited one. */
static int offer_labels(const AVFilterLink *link, int format, AVFilterFormatsConfig *cfg)
{
    const int unknown_range[]      = { AVCOL_RANGE_UNSPECIFIED, AVCOL_RANGE_MPEG, -1 };
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    int ret;

    /* FFmpeg derives the labels of RGB and gray from the format. */
    if (desc->flags & AV_PIX_FMT_FLAG_RGB || desc->nb_components < 3) {
        ret = ff_formats_ref(ff_all_color_spaces(), &cfg->color_spaces);
        return ret < 0 ? ret : ff_formats_ref(ff_all_color_ranges(), &cfg->color_ranges);
    }
    ret = offer_only(link->colorspace, &cfg->color_spaces);
    if (ret < 0)
        return ret;
    if (link->color_range == AVCOL_RANGE_UNSPECIFIED)
        return ff_formats_ref(ff_make_format_list(unknown_range), &cfg->color_ranges);
    return offer_only(link->color_range, &cfg->color_ranges);
}

/** The input has been configured in an earlier stage, so the format inside its frames is known. */
static int query_import(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                        AVFilterFormatsConfig **cfg_out)
{
    AVFilterLink *inlink            = ctx->inputs[0];
    const AVHWFramesContext *frames = frames_of(inlink);
    int format, ret;

    if (!frames) {
        av_log(ctx->outputs[0]->dst, AV_LOG_ERROR,
               "The input has hardware frames, but no frames context.\n");
        return AVERROR(EINVAL);
    }
    format = choose_import_format(inlink->dst, frames->sw_format);
    if (format < 0)
        return format;
    ret = offer_only(inlink->format, &cfg_in[0]->formats);
    if (ret >= 0)
        ret = offer_only(format, &cfg_out[0]->formats);
    if (ret >= 0)
        ret = offer_labels(inlink, format, cfg_out[0]);
    return ret;
}

static int config_import(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;

    return ff_gpu_adopt_device(ff_gpu_twin(ctx), frames_of(ctx->inputs[0])->device_ref);
}

static int check_hardware_frame(AVFilterContext *ctx, const AVFrame *frame)
{
    const enum AVPixelFormat configured = ctx->outputs[0]->format;
    enum AVPixelFormat inside           = frame->format;

    if (frame->hw_frames_ctx)
        inside = ((const AVHWFramesContext *)frame->hw_frames_ctx->data)->sw_format;
    if (!frame->hw_frames_ctx || (inside != configured && ff_gpu_planar(inside) != configured)) {
        av_log(ctx, AV_LOG_ERROR, "The format changed from %s to %s; that needs a new graph.\n",
               av_get_pix_fmt_name(frames_of(ctx->inputs[0])->sw_format),
               av_get_pix_fmt_name(inside));
        return AVERROR(EINVAL);
    }
    if (frame->crop_left >= (size_t)frame->width ||
        frame->crop_right >= frame->width - frame->crop_left ||
        frame->crop_top >= (size_t)frame->height ||
        frame->crop_bottom >= frame->height - frame->crop_top) {
        av_log(ctx, AV_LOG_ERROR, "The crop fields of a hardware frame leave no picture.\n");
        return AVERROR(ERANGE);
    }
    return 0;
}

/** @param handle without pixels so far, in the size of what the crop fields leave */
static int copy_in(AVFilterContext *ctx, AVFrame *handle, const AVFrame *hardware)
{
    GPUBridge *bridge = ff_gpu_priv(ctx);
    uint64_t *fence   = &bridge->fences[bridge->nb_copies++ % FF_ARRAY_ELEMS(bridge->fences)];
    AVFrame *device;
    int ret = av_gpu_wait(ff_gpu_device(ctx), *fence);

    handle->format = ((const AVHWFramesContext *)hardware->hw_frames_ctx->data)->sw_format;
    if (ret >= 0)
        ret = ff_gpu_new_output(ctx, handle, &device);
    if (ret >= 0)
        ret = av_gpu_frame_import(device, hardware);
    if (ret < 0)
        return ret;
    *fence              = av_gpu_buffer_fence(device->buf[0]);
    handle->crop_left   = 0;
    handle->crop_right  = 0;
    handle->crop_top    = 0;
    handle->crop_bottom = 0;
    return 0;
}

static int submit_import(AVFilterContext *ctx, AVFrame *const *in)
{
    const enum AVPixelFormat format = ctx->outputs[0]->format;
    const AVFrame *hardware         = in[0];
    AVFrame *out                    = NULL;
    int ret                         = check_hardware_frame(ctx, hardware);

    if (ret >= 0)
        ret = ff_gpu_new_frame(ctx, hardware,
                               hardware->width - hardware->crop_left - hardware->crop_right,
                               hardware->height - hardware->crop_top - hardware->crop_bottom, &out);
    if (ret >= 0)
        ret = copy_in(ctx, out, hardware);
    if (ret >= 0 && out->format != format)
        ret = change_layout(ctx, out, format);
    if (ret < 0) {
        av_frame_free(&out);
        return ret;
    }
    return ff_gpu_send(ctx, out);
}

GPU_FILTER(import, "Copy hardware frames for twins.",
           .flags = GPU_BRIDGE | GPU_HARDWARE_INPUT | GPU_ANY_SIZE, .priv_size = sizeof(GPUBridge),
           .query_formats = query_import, .config_output = config_import,
           .configure = use_layout_kernel, .submit = submit_import);

static const AVHWFramesContext *model_of(const AVFilterContext *ctx)
{
    const GPUBridge *bridge = ff_gpu_priv(ctx);

    return frames_of(bridge->import->inputs[0]);
}

static int query_export(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                        AVFilterFormatsConfig **cfg_out)
{
    const AVHWFramesContext *model = model_of(ctx);
    int layouts[]                  = { model->sw_format, ff_gpu_planar(model->sw_format), -1 };
    int ret;

    if (layouts[1] == layouts[0])
        layouts[1] = -1;
    ret = ff_formats_ref(ff_make_format_list(layouts), &cfg_in[0]->formats);
    if (ret < 0)
        return ret;
    return offer_only(model->format, &cfg_out[0]->formats);
}

static int keep_until_graph_ends(AVFilterContext *ctx, const AVBufferRef *frames)
{
    GPUGraph *graph  = ff_gpu_graph(ctx->graph);
    AVBufferRef *ref = av_buffer_ref(frames);
    int ret          = AVERROR(ENOMEM);

    if (ref)
        ret = av_dynarray_add_nofree(&graph->exported, &graph->nb_exported, ref);
    if (ret < 0)
        av_buffer_unref(&ref);
    return ret;
}

static int config_export(AVFilterLink *outlink)
{
    AVFilterContext *ctx           = outlink->src;
    const AVFilterLink *inlink     = ctx->inputs[0];
    const AVHWFramesContext *model = model_of(ctx);
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(model->sw_format);
    AVBufferRef **ref              = &ff_filter_link(outlink)->hw_frames_ctx;
    /* Vulkan allows no subsampled image of an odd size, and drivers cut its last chroma off. */
    const int w = FFALIGN(inlink->w, 1 << desc->log2_chroma_w);
    const int h = FFALIGN(inlink->h, 1 << desc->log2_chroma_h);
    AVHWFramesContext *frames;
    int ret;

    if (model->format == AV_PIX_FMT_OPENCL && (w != inlink->w || h != inlink->h)) {
        av_log(inlink->src, AV_LOG_ERROR,
               "FFmpeg's OpenCL frames of %s need an even size, not %dx%d.\n", desc->name,
               inlink->w, inlink->h);
        return AVERROR(EINVAL);
    }
    *ref = av_hwframe_ctx_alloc(model->device_ref);
    if (!*ref)
        return AVERROR(ENOMEM);
    frames            = frames_of(outlink);
    frames->format    = model->format;
    frames->sw_format = model->sw_format;
    frames->width     = w;
    frames->height    = h;
    ret               = av_hwframe_ctx_init(*ref);
    if (ret >= 0)
        ret = keep_until_graph_ends(ctx, *ref);
    if (ret < 0)
        return ret;

    outlink->colorspace  = inlink->colorspace;
    outlink->color_range = inlink->color_range;
    return ff_gpu_adopt_device(ff_gpu_twin(ctx), model->device_ref);
}

/** Start turning a handle into a hardware frame, which is ready at fence. */
static int copy_out(AVFilterContext *ctx, AVFrame *frame, uint64_t *fence)
{
    AVFrame *hardware = av_frame_alloc();
    AVFrame *device;
    int ret;

    if (!hardware)
        return AVERROR(ENOMEM);
    ret = av_hwframe_get_buffer(ff_filter_link(ctx->outputs[0])->hw_frames_ctx, hardware, 0);
    if (ret >= 0)
        ret = ff_gpu_on_device(frame, ff_gpu_device(ctx), &device);
    if (ret >= 0)
        ret = av_gpu_frame_export(hardware, device, fence);
    if (ret >= 0) {
        hardware->width  = frame->width;
        hardware->height = frame->height;
        ff_gpu_take_pixels(frame, &hardware);
    }
    av_frame_free(&hardware);
    return ret;
}

static int submit_export(AVFilterContext *ctx, AVFrame *const *in)
{
    const enum AVPixelFormat inside = frames_of(ctx->outputs[0])->sw_format;
    AVFrame *frame                  = av_frame_clone(in[0]);
    uint64_t fence;
    int ret = 0;

    if (!frame)
        return AVERROR(ENOMEM);
    if (frame->format != inside)
        ret = change_layout(ctx, frame, inside);
    if (ret >= 0)
        ret = copy_out(ctx, frame, &fence);
    if (ret < 0) {
        av_frame_free(&frame);
        return ret;
    }
    return ff_gpu_defer(ctx, frame, NULL, fence);
}

static int finish_export(AVFilterContext *ctx, GPUTask *task)
{
    AVFilterLink *outlink = ctx->outputs[0];
    AVFrame *frame        = task->frame;

    task->frame = NULL;
    outlink->w  = frame->width;
    outlink->h  = frame->height;
    return ff_filter_frame(outlink, frame);
}

GPU_FILTER(export, "Copy the pictures of twins to hardware frames.",
           .flags = GPU_BRIDGE | GPU_HARDWARE_OUTPUT | GPU_ANY_SIZE, .priv_size = sizeof(GPUBridge),
           .query_formats = query_export, .config_output = config_export,
           .configure = use_layout_kernel, .submit = submit_export, .finish = finish_export);

static int query_pair(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                      AVFilterFormatsConfig **cfg_out)
{
    const int planar               = ff_gpu_planar(model_of(ctx)->sw_format);
    const AVPixFmtDescriptor *desc = NULL;
    AVFilterFormats *layouts       = NULL;
    int ret                        = offer_only(planar, &cfg_in[0]->formats);

    while (ret >= 0 && (desc = av_pix_fmt_desc_next(desc)))
        if (ff_gpu_planar(av_pix_fmt_desc_get_id(desc)) == planar)
            ret = ff_add_format(&layouts, av_pix_fmt_desc_get_id(desc));
    if (ret < 0)
        return ret;
    return ff_formats_ref(layouts, &cfg_out[0]->formats);
}

static int submit_pair(AVFilterContext *ctx, AVFrame *const *in)
{
    const enum AVPixelFormat format = ctx->outputs[0]->format;
    int ret                         = 0;

    if (in[0]->format != format)
        ret = change_layout(ctx, in[0], format);
    if (ret < 0)
        return ret;
    return ff_gpu_forward(ctx, in[0]);
}

GPU_FILTER(pair, "Put the chroma of hardware frames into one plane again.",
           .flags = GPU_BRIDGE | GPU_ANY_SIZE, .priv_size = sizeof(GPUBridge),
           .query_formats = query_pair, .configure = use_layout_kernel, .submit = submit_pair);

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/layout.h"
#include "libavfilter/formats.h"
#include "libavfilter/gpu/residency.h"
#include "libavfilter/gpu/state.h"
#include "libavfilter/gpu/twin.h"
#include "libavfilter/gpu/walk.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "bridges.h"
#include "copies.h"
#include "links.h"
#include "lists.h"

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
    const AVHWFramesContext *frames = ff_gpu_frames_on(inlink);
    int format, ret;

    if (!frames) {
        av_log(ctx->outputs[0]->dst, AV_LOG_ERROR,
               "The input has hardware frames, but no frames context.\n");
        return AVERROR(EINVAL);
    }
    format = choose_import_format(inlink->dst, frames->sw_format);
    ret    = offer_only(inlink->format, &cfg_in[0]->formats);
    if (ret >= 0)
        ret = offer_only(format, &cfg_out[0]->formats);
    if (ret >= 0)
        ret = offer_labels(inlink, format, cfg_out[0]);
    return ret;
}

static int check_hardware_frame(AVFilterContext *ctx, const AVFrame *frame)
{
    const enum AVPixelFormat configured = ctx->outputs[0]->format;
    enum AVPixelFormat inside           = frame->format;

    if (frame->hw_frames_ctx)
        inside = ((const AVHWFramesContext *)frame->hw_frames_ctx->data)->sw_format;
    if (!frame->hw_frames_ctx || (inside != configured && ff_gpu_planar(inside) != configured)) {
        av_log(ctx, AV_LOG_ERROR, "The format changed from %s to %s; that needs a new graph.\n",
               av_get_pix_fmt_name(ff_gpu_frames_on(ctx->inputs[0])->sw_format),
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

static int submit_import(AVFilterContext *ctx, AVFrame *const *in)
{
    const enum AVPixelFormat format = ctx->outputs[0]->format;
    AVFrame *out;
    int ret = check_hardware_frame(ctx, in[0]);

    if (ret < 0)
        return ret;
    out = av_frame_clone(in[0]);
    if (!out)
        return AVERROR(ENOMEM);
    ret = ff_gpu_import(ff_gpu_twin(ctx), out, 1);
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
           .query_formats = query_import, .config_output = ff_gpu_config_like_input,
           .configure = use_layout_kernel, .submit = submit_import);

/** @return the frames context of the import before a bridge, or NULL */
static const AVHWFramesContext *model_of(const AVFilterContext *ctx)
{
    const GPUBridge *bridge = ff_gpu_priv(ctx);

    return bridge->import ? ff_gpu_frames_on(bridge->import->inputs[0]) : NULL;
}

static AVBufferRef *device_of(const AVFilterContext *ctx)
{
    const GPUBridge *bridge = ff_gpu_priv(ctx);

    return bridge->device ? bridge->device : model_of(ctx)->device_ref;
}

/** Add a format, and the planar one of the same samples. */
static int add_layouts(AVFilterFormats **list, enum AVPixelFormat format)
{
    const enum AVPixelFormat layouts[] = { format, ff_gpu_planar(format) };
    int ret                            = 0;

    for (size_t i = 0; i < FF_ARRAY_ELEMS(layouts) && ret >= 0; i++)
        if (!ff_gpu_list_has(*list, layouts[i]))
            ret = ff_add_format(list, layouts[i]);
    return ret;
}

static int add_formats_of_device(const AVFilterContext *ctx, AVFilterFormats **list)
{
    AVHWFramesConstraints *limits    = av_hwdevice_get_hwframe_constraints(device_of(ctx), NULL);
    const enum AVPixelFormat *format = limits ? limits->valid_sw_formats : NULL;
    int ret                          = format ? 0 : AVERROR(ENOMEM);

    for (; ret >= 0 && *format != AV_PIX_FMT_NONE; format++)
        if (!(av_pix_fmt_desc_get(*format)->flags & AV_PIX_FMT_FLAG_HWACCEL))
            ret = add_layouts(list, *format);
    av_hwframe_constraints_free(&limits);
    return ret;
}

static int query_export(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                        AVFilterFormatsConfig **cfg_out)
{
    const GPUBridge *bridge  = ff_gpu_priv(ctx);
    AVFilterFormats *layouts = NULL;
    int ret;

    if (bridge->inside != AV_PIX_FMT_NONE)
        ret = add_layouts(&layouts, bridge->inside);
    else if (bridge->negotiates_format)
        ret = add_formats_of_device(ctx, &layouts);
    else
        ret = add_layouts(&layouts, model_of(ctx)->sw_format);
    if (ret >= 0)
        ret = ff_formats_ref(layouts, &cfg_in[0]->formats);
    if (ret < 0)
        return ret;
    return offer_only(bridge->kind, &cfg_out[0]->formats);
}

/** Choose among the device's formats with the samples of the negotiated one. */
static int choose_layout(const AVFilterContext *ctx)
{
    const GPUBridge *bridge        = ff_gpu_priv(ctx);
    const AVHWFramesContext *model = model_of(ctx);
    const int negotiated           = ctx->inputs[0]->format;
    AVHWFramesConstraints *limits  = av_hwdevice_get_hwframe_constraints(device_of(ctx), NULL);
    int has_negotiated = 0, paired = AV_PIX_FMT_NONE;

    if (!limits)
        return AVERROR(ENOMEM);
    for (const enum AVPixelFormat *f = limits->valid_sw_formats; *f != AV_PIX_FMT_NONE; f++) {
        if (*f == negotiated)
            has_negotiated = 1;
        else if (paired == AV_PIX_FMT_NONE && ff_gpu_planar(*f) == negotiated)
            paired = *f;
    }
    av_hwframe_constraints_free(&limits);
    if (paired == AV_PIX_FMT_NONE)
        return negotiated;
    if (bridge->prefers_pairs || !has_negotiated || (model && model->sw_format == paired))
        return paired;
    return negotiated;
}

/** @return the format inside an export's frames, or an error */
static int choose_export_format(const AVFilterContext *ctx)
{
    const GPUBridge *bridge = ff_gpu_priv(ctx);

    if (bridge->inside != AV_PIX_FMT_NONE)
        return bridge->inside;
    if (bridge->negotiates_format)
        return choose_layout(ctx);
    return model_of(ctx)->sw_format;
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

static int create_frames(AVFilterContext *ctx, GPUShape shape)
{
    AVFilterLink *outlink = ctx->outputs[0];
    AVBufferRef **ref     = &ff_filter_link(outlink)->hw_frames_ctx;
    AVHWFramesContext *frames;
    int ret;

    *ref = av_hwframe_ctx_alloc(device_of(ctx));
    if (!*ref)
        return AVERROR(ENOMEM);
    frames            = ff_gpu_frames_on(outlink);
    frames->format    = outlink->format;
    frames->sw_format = shape.format;
    frames->width     = shape.w;
    frames->height    = shape.h;

    ret = av_hwframe_ctx_init(*ref);
    if (ret >= 0)
        return keep_until_graph_ends(ctx, *ref);
    av_log(ctx, AV_LOG_ERROR,
           "Cannot make %s frames of %dx%d %s. scale_gpu=format=NAME chooses another format.\n",
           av_get_pix_fmt_name(outlink->format), shape.w, shape.h,
           av_get_pix_fmt_name(shape.format));
    return ret;
}

static int config_export(AVFilterLink *outlink)
{
    AVFilterContext *ctx       = outlink->src;
    const AVFilterLink *inlink = ctx->inputs[0];
    const int inside           = choose_export_format(ctx);
    const AVPixFmtDescriptor *desc;
    int w, h;

    if (inside < 0)
        return inside;
    /* Vulkan allows no subsampled image of an odd size, and drivers cut its last chroma off. */
    desc = av_pix_fmt_desc_get(inside);
    w    = FFALIGN(inlink->w, 1 << desc->log2_chroma_w);
    h    = FFALIGN(inlink->h, 1 << desc->log2_chroma_h);
    if (outlink->format == AV_PIX_FMT_OPENCL && (w != inlink->w || h != inlink->h)) {
        av_log(inlink->src, AV_LOG_ERROR,
               "FFmpeg's OpenCL frames of %s need an even size, not %dx%d.\n", desc->name,
               inlink->w, inlink->h);
        return AVERROR(EINVAL);
    }
    outlink->colorspace  = inlink->colorspace;
    outlink->color_range = inlink->color_range;
    return create_frames(ctx, (GPUShape){ inside, w, h });
}

static int submit_export(AVFilterContext *ctx, AVFrame *const *in)
{
    const enum AVPixelFormat inside = ff_gpu_frames_on(ctx->outputs[0])->sw_format;
    AVFrame *frame                  = av_frame_clone(in[0]);
    int ret                         = 0;

    if (!frame)
        return AVERROR(ENOMEM);
    if (frame->format != inside)
        ret = change_layout(ctx, frame, inside);
    if (ret < 0) {
        av_frame_free(&frame);
        return ret;
    }
    return ff_gpu_export(ff_gpu_twin(ctx), frame);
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

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu/residency.h"
#include "libavfilter/gpu/traits.h"
#include "libavfilter/gpu/twin.h"
#include "libavfilter/gpu/walk.h"
#include "libavutil/hwcontext.h"
#include "exports.h"
#include "lists.h"
#include "paths.h"

/** A question about what follows a twin. */
typedef struct Demand {
    const GPUTwin *twin;
    int format; ///< of hardware frames
} Demand;

/** The kinds of hardware frames that FFmpeg can allocate, and so the twins can give. */
static const struct {
    enum AVPixelFormat kind;
    enum AVHWDeviceType type;
} output_kinds[] = {
    { AV_PIX_FMT_VULKAN, AV_HWDEVICE_TYPE_VULKAN }, { AV_PIX_FMT_OPENCL, AV_HWDEVICE_TYPE_OPENCL },
    { AV_PIX_FMT_CUDA, AV_HWDEVICE_TYPE_CUDA },     { AV_PIX_FMT_VAAPI, AV_HWDEVICE_TYPE_VAAPI },
    { AV_PIX_FMT_QSV, AV_HWDEVICE_TYPE_QSV },       { AV_PIX_FMT_VDPAU, AV_HWDEVICE_TYPE_VDPAU },
};

static int is_output_kind(enum AVPixelFormat kind)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(output_kinds); i++)
        if (output_kinds[i].kind == kind)
            return 1;
    return 0;
}

/** @return the last format that an option names in a run, up to a filter; or AV_PIX_FMT_NONE */
static enum AVPixelFormat format_named_by(AVFilterContext *ctx)
{
    enum AVPixelFormat format = AV_PIX_FMT_NONE;

    for (unsigned steps = ctx->graph->nb_filters; steps && !ff_gpu_is_import(ctx); steps--) {
        const GPUTwin *twin = ff_gpu_twin(ctx);

        if (twin && twin->definition->flags & (GPU_SCALER | GPU_NAMES_FORMAT))
            av_opt_get_pixel_fmt(ctx->priv, "format", 0, &format);
        if (format != AV_PIX_FMT_NONE || (!twin && !ff_gpu_passes_frames(ctx)))
            break;
        ctx = ctx->inputs[0]->src;
    }
    return format;
}

/** @return the import from which a filter's first input comes, through a run; or NULL */
static AVFilterContext *import_before(const AVFilterContext *ctx)
{
    for (unsigned steps = ctx->graph->nb_filters; steps; steps--) {
        AVFilterContext *before = ctx->inputs[0]->src;

        if (ff_gpu_is_import(before))
            return before;
        if (!ff_gpu_twin(before) && !ff_gpu_passes_frames(before) &&
            !ff_gpu_crops_by_fields(before))
            break;
        ctx = before;
    }
    return NULL;
}

/** Stop where frames leave a run, or where only hardware frames will do. */
static enum GPUStep stop_at_end_of_run(AVFilterContext *ctx, void *opaque)
{
    if (ff_gpu_twin(ctx))
        return GPU_TURN_BACK;
    if (!ff_gpu_passes_frames(ctx) || ff_gpu_list_is_all_hardware(ctx->inputs[0]->outcfg.formats))
        return GPU_STOP;
    return GPU_GO_ON;
}

static int accepts(const Demand *demand, const AVFilterLink *link)
{
    const AVFilterFormats *list = link->outcfg.formats;

    if (ff_gpu_twin(link->dst))
        return 1;
    if (demand->twin->prefers_software && !link->dst->nb_outputs &&
        !ff_gpu_list_is_all_hardware(list))
        return 0;
    return ff_gpu_list_has(list, demand->format);
}

/** A twin takes hardware frames, but passes the question on, as it would give them too. */
static enum GPUStep stop_at_refusal(AVFilterContext *ctx, void *opaque)
{
    if (!ff_gpu_twin(ctx) && !ff_gpu_keeps_format(ctx))
        return GPU_TURN_BACK;
    for (unsigned i = 0; i < ctx->nb_outputs; i++)
        if (ctx->outputs[i]->type == AVMEDIA_TYPE_VIDEO && !accepts(opaque, ctx->outputs[i]))
            return GPU_STOP;
    return GPU_GO_ON;
}

static enum GPUStep stop_at_need(AVFilterContext *ctx, void *opaque)
{
    if (ff_gpu_twin(ctx) || ctx->inputs[0]->type != AVMEDIA_TYPE_VIDEO)
        return GPU_TURN_BACK;
    for (unsigned i = 0; i < ctx->nb_inputs; i++)
        if (ctx->inputs[i]->type == AVMEDIA_TYPE_VIDEO &&
            ff_gpu_list_is_all_hardware(ctx->inputs[i]->outcfg.formats) &&
            ff_gpu_list_has(ctx->inputs[i]->outcfg.formats, ((const Demand *)opaque)->format))
            return GPU_STOP;
    return ff_gpu_keeps_format(ctx) ? GPU_GO_ON : GPU_TURN_BACK;
}

/** Tell whether a twin gives hardware frames: if some filter needs them, or all take them. */
static int wants_export(const GPUTwin *twin, int format)
{
    AVFilterContext *next = twin->ctx->outputs[0]->dst;
    Demand demand         = { twin, format };

    if (!is_output_kind(format) || !ff_gpu_walk(next, GPU_DOWNSTREAM, stop_at_end_of_run, NULL))
        return 0;
    if (ff_gpu_walk(next, GPU_DOWNSTREAM, stop_at_need, &demand))
        return 1;
    return !ff_gpu_walk(twin->ctx, GPU_DOWNSTREAM, stop_at_refusal, &demand);
}

static enum GPUStep stop_at_paired_chroma(AVFilterContext *ctx, void *opaque)
{
    const AVFilterFormats *given = opaque;
    int takes_paired             = 0;
    const AVFilterFormats *taken;

    if (ff_gpu_twin(ctx) || !ctx->inputs[0]->outcfg.formats ||
        ctx->inputs[0]->type != AVMEDIA_TYPE_VIDEO)
        return GPU_TURN_BACK;
    taken = ctx->inputs[0]->outcfg.formats;
    for (unsigned i = 0; i < taken->nb_formats; i++) {
        if (ff_gpu_list_has(given, taken->formats[i]))
            return ff_gpu_keeps_format(ctx) ? GPU_GO_ON : GPU_TURN_BACK;
        takes_paired |= ff_gpu_list_has(given, ff_gpu_planar(taken->formats[i]));
    }
    return takes_paired ? GPU_STOP : GPU_TURN_BACK;
}

/** Tell whether what follows a twin takes its formats only in their form with two planes. */
static int wants_pairs(const GPUTwin *twin)
{
    const AVFilterLink *outlink = twin->ctx->outputs[0];

    return ff_gpu_walk(outlink->dst, GPU_DOWNSTREAM, stop_at_paired_chroma,
                       outlink->incfg.formats) != NULL;
}

int ff_gpu_place_like_import(AVFilterLink *link)
{
    const GPUTwin *twin = ff_gpu_twin(link->src);
    GPUBridge bridge    = { 0 };

    if (!twin || ff_gpu_is_bridge(link->src))
        return 0;
    bridge.import = import_before(link->src);
    if (!bridge.import)
        return 0;
    bridge.kind   = ff_gpu_hardware_on(bridge.import->inputs[0]);
    bridge.inside = format_named_by(link->src);

    if (wants_export(twin, bridge.kind)) {
        ((GPUBridge *)ff_gpu_priv(bridge.import))->prefers_planar = 0;
        return ff_gpu_insert_bridge(link, &ff_vf_export_gpu, bridge);
    }
    if (bridge.inside == AV_PIX_FMT_NONE && wants_pairs(twin))
        return ff_gpu_insert_bridge(link, &ff_vf_pair_gpu, bridge);
    return 0;
}

/** Tell whether a link cannot get any of a list of hardware formats from the filters before it. */
static int lacks_source_of(const AVFilterLink *link, const AVFilterFormats *kinds)
{
    for (unsigned steps = link->src->graph->nb_filters; steps; steps--) {
        const GPUTwin *twin = ff_gpu_twin(link->src);

        if (twin)
            return !(twin->definition->flags & GPU_HARDWARE_OUTPUT);
        if (link->incfg.formats && !ff_gpu_lists_overlap(link->incfg.formats, kinds))
            return 1;
        if (!ff_gpu_keeps_format(link->src))
            break;
        link = link->src->inputs[0];
    }
    return 0;
}

static AVBufferRef *find_device(const AVFilterGraph *graph, enum AVHWDeviceType type)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        AVBufferRef *device = graph->filters[i]->hw_device_ctx;

        if (device && ((const AVHWDeviceContext *)device->data)->type == type)
            return device;
    }
    return NULL;
}

/** Choose an export's kind and device: the import's, or else those of any filter in the graph. */
static int choose_kind(const AVFilterLink *link, GPUBridge *bridge)
{
    const AVFilterFormats *needed = link->outcfg.formats;
    const char *missing           = NULL;

    bridge->kind = bridge->import ? ff_gpu_hardware_on(bridge->import->inputs[0]) : AV_PIX_FMT_NONE;
    if (is_output_kind(bridge->kind) && ff_gpu_list_has(needed, bridge->kind))
        return 0;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(output_kinds); i++) {
        if (!ff_gpu_list_has(needed, output_kinds[i].kind))
            continue;
        bridge->kind   = output_kinds[i].kind;
        bridge->device = find_device(link->src->graph, output_kinds[i].type);
        if (bridge->device)
            return 0;
        if (!missing)
            missing = av_get_pix_fmt_name(bridge->kind);
    }
    if (missing)
        av_log(link->dst, AV_LOG_ERROR,
               "This takes only hardware frames, but the graph has no %s device. In ffmpeg, add "
               "-init_hw_device %s=gpu -filter_hw_device gpu.\n",
               missing, missing);
    else
        av_log(link->dst, AV_LOG_ERROR,
               "This takes only %s frames, which FFmpeg cannot allocate. Map others with hwmap.\n",
               av_get_pix_fmt_name(needed->formats[0]));
    return AVERROR(EINVAL);
}

static enum GPUStep stop_at_sink(AVFilterContext *ctx, void *opaque)
{
    if (!ctx->nb_outputs)
        return GPU_STOP;
    return ff_gpu_passes_frames(ctx) ? GPU_GO_ON : GPU_TURN_BACK;
}

int ff_gpu_place_needed_export(AVFilterLink *link)
{
    const AVFilterFormats *needed = link->outcfg.formats;
    GPUBridge bridge              = { .negotiates_format = 1 };
    int ret;

    if (!ff_gpu_list_is_all_hardware(needed) || !lacks_source_of(link, needed))
        return 0;
    bridge.import        = import_before(link->dst);
    bridge.inside        = format_named_by(link->src);
    bridge.prefers_pairs = ff_gpu_walk(link->dst, GPU_DOWNSTREAM, stop_at_sink, NULL) != NULL;

    ret = choose_kind(link, &bridge);
    if (ret < 0)
        return ret;
    return ff_gpu_insert_bridge(link, &ff_vf_export_gpu, bridge);
}

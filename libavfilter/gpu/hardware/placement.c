/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>

#include "libavfilter/gpu/filter.h"
#include "libavfilter/gpu/residency.h"
#include "libavfilter/gpu/traits.h"
#include "libavfilter/gpu/twin.h"
#include "libavfilter/gpu/walk.h"
#include "libavfilter/gpu_source_frames.h"
#include "bridges.h"
#include "lists.h"
#include "placement.h"

/** A question about what follows a twin. */
typedef struct Demand {
    const GPUTwin *twin;
    int format; ///< of hardware frames
} Demand;

static int may_give_hardware(const AVFilterContext *ctx)
{
    if (ff_gpu_twin(ctx))
        return 0;
    if (ff_gpu_has_trait(ctx, GPU_IS_BUFFER_SOURCE))
        return ff_gpu_source_frames(ctx) != NULL;
    return fffilter(ctx->filter)->flags_internal & FF_FILTER_FLAG_HWFRAME_AWARE;
}

static int may_have_hardware(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (may_give_hardware(graph->filters[i]))
            return 1;
    return 0;
}

/** Tell whether a filter that is no twin gives its first input's format on all its outputs. */
static int keeps_format(const AVFilterContext *ctx)
{
    if (ff_gpu_twin(ctx) || !ctx->nb_inputs || !ctx->nb_outputs)
        return 0;
    return ctx->inputs[0]->type == AVMEDIA_TYPE_VIDEO && ctx->inputs[0]->outcfg.formats &&
           ctx->inputs[0]->outcfg.formats == ctx->outputs[0]->incfg.formats;
}

/** @return the kind of hardware frames that a link will carry, or AV_PIX_FMT_NONE */
static int hardware_on(const AVFilterLink *link)
{
    for (unsigned steps = link->src->graph->nb_filters; steps; steps--) {
        const AVFilterFormats *list = link->incfg.formats;
        const GPUTwin *twin         = ff_gpu_twin(link->src);

        if (twin && twin->definition->flags & GPU_HARDWARE_OUTPUT)
            link = ((const GPUBridge *)ff_gpu_priv(link->src))->import->inputs[0];
        else if (ff_gpu_list_is_all_hardware(list) && ff_gpu_is_hardware(list->formats[0]))
            return list->formats[0];
        else if (keeps_format(link->src))
            link = link->src->inputs[0];
        else
            break;
    }
    return AV_PIX_FMT_NONE;
}

/** @return the import from which a twin's first input comes, through a run; or NULL */
static AVFilterContext *import_before(const AVFilterContext *ctx)
{
    for (unsigned steps = ctx->graph->nb_filters; steps; steps--) {
        AVFilterContext *before = ctx->inputs[0]->src;

        if (ff_gpu_is_import(before))
            return before;
        if (!ff_gpu_twin(before) && !ff_gpu_passes_frames(before))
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
    if (!ff_gpu_twin(ctx) && !keeps_format(ctx))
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
    return keeps_format(ctx) ? GPU_GO_ON : GPU_TURN_BACK;
}

/** Tell whether a twin gives hardware frames: if some filter needs them, or all take them. */
static int wants_export(const GPUTwin *twin, int format)
{
    AVFilterContext *next = twin->ctx->outputs[0]->dst;
    Demand demand         = { twin, format };

    if (!ff_gpu_walk(next, GPU_DOWNSTREAM, stop_at_end_of_run, NULL))
        return 0;
    if (ff_gpu_walk(next, GPU_DOWNSTREAM, stop_at_need, &demand))
        return 1;
    return !ff_gpu_walk(twin->ctx, GPU_DOWNSTREAM, stop_at_refusal, &demand);
}

/** @param served the twin for whose sake the bridge is there */
static int insert_bridge(AVFilterLink *link, const FFFilter *stub, const GPUTwin *served,
                         GPUBridge **bridge)
{
    const AVFilter *filter = ff_gpu_public_filter(ff_gpu_complete_filter(stub, NULL));
    AVFilterGraph *graph   = link->src->graph;
    AVFilterContext *ctx;
    char name[64];
    int ret;

    snprintf(name, sizeof(name), "auto_%s_%u", filter->name, graph->nb_filters);
    ret = avfilter_graph_create_filter(&ctx, filter, name, NULL, NULL, graph);
    if (ret < 0)
        return ret;
    ff_gpu_twin(ctx)->may_hold = served->may_hold;
    *bridge                    = ff_gpu_priv(ctx);
    return avfilter_insert_filter(link, ctx, 0, 0);
}

/** @return whether a bridge was inserted, or an error */
static int place_import(GPUTwin *twin)
{
    const AVFilterContext *ctx = twin->ctx;

    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        GPUBridge *bridge;
        int ret;

        if (hardware_on(ctx->inputs[i]) == AV_PIX_FMT_NONE)
            continue;
        ret = insert_bridge(ctx->inputs[i], &ff_vf_import_gpu, twin, &bridge);
        if (ret < 0)
            return ret;
        bridge->prefers_planar = 1;
        return 1;
    }
    return 0;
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
            return keeps_format(ctx) ? GPU_GO_ON : GPU_TURN_BACK;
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

/** @return whether a bridge was inserted, or an error */
static int place_export(GPUTwin *twin)
{
    const AVFilterContext *import = import_before(twin->ctx);
    const FFFilter *stub;
    GPUBridge *bridge;
    int ret;

    if (!import)
        return 0;
    if (wants_export(twin, hardware_on(import->inputs[0])))
        stub = &ff_vf_export_gpu;
    else if (wants_pairs(twin))
        stub = &ff_vf_pair_gpu;
    else
        return 0;
    ret = insert_bridge(twin->ctx->outputs[0], stub, twin, &bridge);
    if (ret < 0)
        return ret;
    bridge->import = import;
    if (stub == &ff_vf_export_gpu)
        ((GPUBridge *)ff_gpu_priv(import))->prefers_planar = 0;
    return 1;
}

/** @return whether a bridge was inserted beside any twin, or an error */
static int place_next(AVFilterGraph *graph, int (*place)(GPUTwin *twin))
{
    int ret = 0;

    for (unsigned i = 0; i < graph->nb_filters && !ret; i++) {
        GPUTwin *twin = ff_gpu_twin(graph->filters[i]);

        if (twin && !(twin->definition->flags & GPU_BRIDGE))
            ret = place(twin);
    }
    return ret;
}

int ff_gpu_place_bridges(AVFilterGraph *graph, const GPUConfigSteps *steps)
{
    int ret = 0;

    if (!may_have_hardware(graph))
        return 0;
    for (unsigned i = 0; i < graph->nb_filters && ret >= 0; i++)
        ret = steps->query(graph->filters[i]);

    /* An import may call for an export further on, and that for another import. */
    while (ret >= 0) {
        ret = place_next(graph, place_import);
        if (!ret)
            ret = place_next(graph, place_export);
        if (!ret)
            break;
    }
    return ret;
}

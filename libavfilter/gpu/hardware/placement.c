/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu/residency.h"
#include "libavfilter/gpu/traits.h"
#include "libavfilter/gpu/twin.h"
#include "libavfilter/gpu/walk.h"
#include "libavfilter/gpu_source_frames.h"
#include "exports.h"
#include "lists.h"
#include "paths.h"
#include "placement.h"

static int may_give_hardware(const AVFilterContext *ctx)
{
    if (ff_gpu_twin(ctx))
        return 0;
    if (ff_gpu_has_trait(ctx, GPU_IS_BUFFER_SOURCE))
        return ff_gpu_source_frames(ctx) != NULL;
    return fffilter(ctx->filter)->flags_internal & FF_FILTER_FLAG_HWFRAME_AWARE;
}

/** @return whether any link may have hardware frames, or an error */
static int may_have_hardware(const AVFilterGraph *graph, const GPUConfigSteps *steps)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        AVFilterContext *ctx = graph->filters[i];
        int ret;

        if (may_give_hardware(ctx))
            return 1;
        /* A hardware encoder shows in the formats of a sink, or of a format before that. */
        if (ctx->nb_inputs != 1 || ctx->inputs[0]->type != AVMEDIA_TYPE_VIDEO)
            continue;
        if (ctx->nb_outputs && !ff_gpu_passes_frames(ctx))
            continue;
        ret = steps->query(ctx);
        if (ret < 0)
            return ret;
        if (ff_gpu_list_is_all_hardware(ctx->inputs[0]->outcfg.formats))
            return 1;
    }
    return 0;
}

/** Tell whether a link leads to a twin, or to another filter that cannot take a kind of frames. */
static int needs_import(const AVFilterLink *link, int kind)
{
    const AVFilterFormats *taken = link->outcfg.formats;

    if (ff_gpu_twin(link->dst))
        return !ff_gpu_is_bridge(link->dst);
    return taken && !ff_gpu_list_has(taken, kind);
}

static enum GPUStep stop_before_import(AVFilterContext *ctx, void *opaque)
{
    const int *kind = opaque;

    if (!ff_gpu_keeps_format(ctx) || ff_gpu_list_is_all_hardware(ctx->inputs[0]->outcfg.formats))
        return GPU_TURN_BACK;
    for (unsigned i = 0; i < ctx->nb_outputs; i++)
        if (ctx->outputs[i]->type == AVMEDIA_TYPE_VIDEO && needs_import(ctx->outputs[i], *kind))
            return GPU_STOP;
    return GPU_GO_ON;
}

/** The filters behind such a crop would be configured for the uncropped size. */
static int place_import_before_crop(AVFilterLink *link)
{
    int kind = ff_gpu_hardware_on(link);

    if (kind == AV_PIX_FMT_NONE || !ff_gpu_crops_by_fields(link->dst))
        return 0;
    if (!ff_gpu_walk(link->dst, GPU_DOWNSTREAM, stop_before_import, &kind))
        return 0;
    return ff_gpu_insert_bridge(link, &ff_vf_import_gpu, (GPUBridge){ .prefers_planar = 1 });
}

static int place_import(AVFilterLink *link)
{
    const int kind = ff_gpu_hardware_on(link);

    if (kind == AV_PIX_FMT_NONE || !needs_import(link, kind))
        return 0;
    return ff_gpu_insert_bridge(link, &ff_vf_import_gpu, (GPUBridge){ .prefers_planar = 1 });
}

/** @return whether a bridge was inserted on any link, or an error */
static int place_next(AVFilterGraph *graph, int (*place)(AVFilterLink *link))
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        const AVFilterContext *ctx = graph->filters[i];

        for (unsigned n = 0; n < ctx->nb_inputs; n++) {
            const int ret = ctx->inputs[n]->type == AVMEDIA_TYPE_VIDEO ? place(ctx->inputs[n]) : 0;

            if (ret)
                return ret;
        }
    }
    return 0;
}

int ff_gpu_place_bridges(AVFilterGraph *graph, const GPUConfigSteps *steps)
{
    int ret = may_have_hardware(graph, steps);

    if (ret <= 0)
        return ret;
    for (unsigned i = 0; i < graph->nb_filters && ret >= 0; i++)
        ret = steps->query(graph->filters[i]);

    /* An import may call for an export further on, and that for another import. */
    while (ret >= 0) {
        ret = place_next(graph, place_import_before_crop);
        if (!ret)
            ret = place_next(graph, place_import);
        if (!ret)
            ret = place_next(graph, ff_gpu_place_like_import);
        if (!ret)
            ret = place_next(graph, ff_gpu_place_needed_export);
        if (!ret)
            break;
    }
    return ret;
}

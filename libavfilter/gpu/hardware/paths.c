/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>

#include "libavfilter/gpu/filter.h"
#include "libavfilter/gpu/twin.h"
#include "lists.h"
#include "paths.h"

int ff_gpu_keeps_format(const AVFilterContext *ctx)
{
    if (ff_gpu_twin(ctx) || !ctx->nb_inputs || !ctx->nb_outputs)
        return 0;
    return ctx->inputs[0]->type == AVMEDIA_TYPE_VIDEO && ctx->inputs[0]->outcfg.formats &&
           ctx->inputs[0]->outcfg.formats == ctx->outputs[0]->incfg.formats;
}

int ff_gpu_hardware_on(const AVFilterLink *link)
{
    for (unsigned steps = link->src->graph->nb_filters; steps; steps--) {
        const AVFilterFormats *list = link->incfg.formats;
        const GPUTwin *twin         = ff_gpu_twin(link->src);

        if (twin && twin->definition->flags & GPU_HARDWARE_OUTPUT)
            return ((const GPUBridge *)ff_gpu_priv(link->src))->kind;
        if (ff_gpu_list_is_all_hardware(list))
            return list->formats[0];
        if (!ff_gpu_keeps_format(link->src) || !ff_gpu_list_has_hardware(list))
            break;
        link = link->src->inputs[0];
    }
    return AV_PIX_FMT_NONE;
}

int ff_gpu_insert_bridge(AVFilterLink *link, const FFFilter *stub, GPUBridge bridge)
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
    ff_gpu_twin(ctx)->may_hold     = fffiltergraph(graph)->gpu_may_hold;
    *(GPUBridge *)ff_gpu_priv(ctx) = bridge;

    ret = avfilter_insert_filter(link, ctx, 0, 0);
    return ret < 0 ? ret : 1;
}

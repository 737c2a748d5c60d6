/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/avfilter_internal.h"
#include "traits.h"
#include "walk.h"

typedef struct Walk {
    int directions;
    GPUVisitor visit;
    void *opaque;
} Walk;

static AVFilterContext *walk_from(const Walk *walk, AVFilterContext *ctx)
{
    AVFilterContext *stop = NULL;
    enum GPUStep step;

    if (ff_gpu_was_visited(ctx))
        return NULL;
    fffilterctx(ctx)->gpu_visited = 1;

    step = walk->visit(ctx, walk->opaque);
    if (step == GPU_STOP)
        return ctx;
    if (step == GPU_TURN_BACK)
        return NULL;

    if (walk->directions & GPU_UPSTREAM)
        for (unsigned i = 0; i < ctx->nb_inputs && !stop; i++)
            stop = walk_from(walk, ctx->inputs[i]->src);
    if (walk->directions & GPU_DOWNSTREAM)
        for (unsigned i = 0; i < ctx->nb_outputs && !stop; i++)
            stop = walk_from(walk, ctx->outputs[i]->dst);
    return stop;
}

AVFilterContext *ff_gpu_walk(AVFilterContext *start, int directions, GPUVisitor visit, void *opaque)
{
    const AVFilterGraph *graph = start->graph;
    const Walk walk            = { directions, visit, opaque };

    for (unsigned i = 0; i < graph->nb_filters; i++)
        fffilterctx(graph->filters[i])->gpu_visited = 0;
    return walk_from(&walk, start);
}

int ff_gpu_was_visited(AVFilterContext *ctx)
{
    return fffilterctx(ctx)->gpu_visited;
}

static enum GPUStep stop_at_trait(AVFilterContext *ctx, void *opaque)
{
    const int *traits = opaque;

    if (*traits && ff_gpu_has_trait(ctx, *traits))
        return GPU_STOP;
    return GPU_GO_ON;
}

AVFilterContext *ff_gpu_find_trait(AVFilterContext *start, int directions, int traits)
{
    return ff_gpu_walk(start, directions, stop_at_trait, &traits);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavfilter/formats.h"
#include "libavfilter/gpu/walk.h"
#include "libavutil/mem.h"
#include "bridges.h"
#include "stages.h"

/** Where an AVFilterFormatsConfig has its lists of one kind. */
static const size_t list_offsets[] = {
    offsetof(AVFilterFormatsConfig, formats),      offsetof(AVFilterFormatsConfig, samplerates),
    offsetof(AVFilterFormatsConfig, color_spaces), offsetof(AVFilterFormatsConfig, color_ranges),
#if GPU_HOST >= 8
    offsetof(AVFilterFormatsConfig, alpha_modes),
#endif
};

/**
 * A link from a stage to a later one. Choosing a format narrows its source's lists to that one, and
 * then drops the lists of both ends. The later stage needs them again.
 */
typedef struct Cut {
    AVFilterLink *link;
    AVFilterFormatsConfig in, out;
} Cut;

typedef struct Stages {
    AVFilterGraph *graph;
    const GPUConfigSteps *steps;
    void *log_ctx;
    unsigned nb_done; ///< the first filters of the graph, which have been negotiated
} Stages;

static AVFilterFormats **list_in(AVFilterFormatsConfig *cfg, size_t index)
{
    return (AVFilterFormats **)((uint8_t *)cfg + list_offsets[index]);
}

static int hold_lists(AVFilterFormatsConfig *holder, AVFilterFormatsConfig *cfg)
{
    int ret = 0;

    for (size_t i = 0; i < FF_ARRAY_ELEMS(list_offsets) && ret >= 0; i++)
        if (*list_in(cfg, i))
            ret = ff_formats_ref(*list_in(cfg, i), list_in(holder, i));
    if (ret >= 0 && cfg->channel_layouts)
        ret = ff_channel_layouts_ref(cfg->channel_layouts, &holder->channel_layouts);
    return ret;
}

static void give_lists_back(AVFilterFormatsConfig *cfg, AVFilterFormatsConfig *holder)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(list_offsets); i++) {
        if (!*list_in(holder, i))
            continue;
        ff_formats_unref(list_in(cfg, i));
        ff_formats_changeref(list_in(holder, i), list_in(cfg, i));
    }
    if (holder->channel_layouts) {
        ff_channel_layouts_unref(&cfg->channel_layouts);
        ff_channel_layouts_changeref(&holder->channel_layouts, &cfg->channel_layouts);
    }
}

/** Negotiate count filters after those that are done. FFmpeg's converters join them. */
static int negotiate_next(Stages *stages, unsigned count)
{
    AVFilterGraph *graph     = stages->graph;
    AVFilterContext **all    = graph->filters;
    const unsigned nb_all    = graph->nb_filters;
    const unsigned first     = stages->nb_done;
    AVFilterContext **staged = av_memdup(all + first, count * sizeof(*all));
    AVFilterContext **grown;
    unsigned nb_staged;
    int ret;

    if (!staged)
        return AVERROR(ENOMEM);
    graph->filters    = staged;
    graph->nb_filters = count;
    ret               = stages->steps->negotiate(graph, stages->log_ctx);
    staged            = graph->filters;
    nb_staged         = graph->nb_filters;

    grown = av_realloc_array(all, nb_all + nb_staged - count, sizeof(*all));
    if (grown) {
        all = grown;
        memmove(all + first + nb_staged, all + first + count,
                (nb_all - first - count) * sizeof(*all));
        memcpy(all + first, staged, nb_staged * sizeof(*all));
    } else {
        /* The converters have no place in the graph, so they cannot be left for it to free. */
        while (graph->nb_filters > count)
            avfilter_free(graph->filters[count]);
        nb_staged = count;
        ret       = AVERROR(ENOMEM);
    }
    av_free(staged);
    graph->filters    = all;
    graph->nb_filters = nb_all + nb_staged - count;
    stages->nb_done += nb_staged;
    return ret;
}

static enum GPUStep stop_at_waiting_import(AVFilterContext *ctx, void *opaque)
{
    if (ff_gpu_is_import(ctx) && ff_link_internal(ctx->inputs[0])->init_state != AVLINK_INIT)
        return GPU_STOP;
    return GPU_GO_ON;
}

/** @return an import whose input is not configured, with no such import before it; or NULL */
static AVFilterContext *next_import(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        AVFilterContext *ctx = graph->filters[i];

        if (stop_at_waiting_import(ctx, NULL) == GPU_STOP &&
            !ff_gpu_walk(ctx->inputs[0]->src, GPU_UPSTREAM, stop_at_waiting_import, NULL))
            return ctx;
    }
    return NULL;
}

/** Put the visited filters that are not done next in the graph, in their order. @return how many */
static unsigned gather_visited(Stages *stages)
{
    AVFilterContext **filters = stages->graph->filters + stages->nb_done;
    unsigned count            = 0;

    for (unsigned i = 0; i < stages->graph->nb_filters - stages->nb_done; i++) {
        AVFilterContext *ctx = filters[i];

        if (!ff_gpu_was_visited(ctx))
            continue;
        memmove(filters + count + 1, filters + count, (i - count) * sizeof(*filters));
        filters[count++] = ctx;
    }
    return count;
}

/** @param cuts with room for all outputs of the filters */
static int hold_cuts(const Stages *stages, unsigned count, Cut *cuts, int *nb_cuts)
{
    AVFilterContext *const *filters = stages->graph->filters + stages->nb_done;

    for (unsigned i = 0; i < count; i++) {
        int ret = stages->steps->query(filters[i]);

        for (unsigned n = 0; n < filters[i]->nb_outputs && ret >= 0; n++) {
            AVFilterLink *link = filters[i]->outputs[n];
            Cut *cut           = &cuts[*nb_cuts];

            if (ff_gpu_was_visited(link->dst))
                continue;
            ++*nb_cuts;
            cut->link = link;
            ret       = hold_lists(&cut->in, &link->incfg);
            if (ret >= 0)
                ret = hold_lists(&cut->out, &link->outcfg);
        }
        if (ret < 0)
            return ret;
    }
    return 0;
}

/** Negotiate the filters that the last walk has visited, as far as they are not done. */
static int negotiate_visited(Stages *stages)
{
    const unsigned count = gather_visited(stages);
    size_t nb_outputs    = 0;
    int nb_cuts          = 0;
    Cut *cuts;
    int ret;

    if (!count)
        return 0;
    for (unsigned i = 0; i < count; i++)
        nb_outputs += stages->graph->filters[stages->nb_done + i]->nb_outputs;
    cuts = av_calloc(nb_outputs, sizeof(*cuts));
    if (!cuts)
        return AVERROR(ENOMEM);

    ret = hold_cuts(stages, count, cuts, &nb_cuts);
    if (ret >= 0)
        ret = negotiate_next(stages, count);
    for (int i = 0; i < nb_cuts; i++) {
        give_lists_back(&cuts[i].link->incfg, &cuts[i].in);
        give_lists_back(&cuts[i].link->outcfg, &cuts[i].out);
    }
    av_free(cuts);
    return ret;
}

int ff_gpu_negotiate_in_stages(AVFilterGraph *graph, const GPUConfigSteps *steps, void *log_ctx)
{
    Stages stages = { graph, steps, log_ctx };
    AVFilterContext *import;

    while ((import = next_import(graph))) {
        int ret;

        /* next_import() has just visited all that lies before it. */
        ret = negotiate_visited(&stages);
        if (ret >= 0)
            ret = ff_filter_config_links(import);
        if (ret < 0)
            return ret;
    }
    if (!stages.nb_done)
        return steps->negotiate(graph, log_ctx);
    return negotiate_next(&stages, graph->nb_filters - stages.nb_done);
}

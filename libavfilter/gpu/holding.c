/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>
#include <string.h>

#include "libavutil/mem.h"
#include "holding.h"
#include "residency.h"
#include "traits.h"
#include "walk.h"

/** async_depth=auto: as many frames as fit in so many bytes, within limits. */
#define AUTO_BYTES     (128 << 20)
#define AUTO_MIN_DEPTH 3
#define AUTO_MAX_DEPTH 16
/** Finished frames that the filters and the encoder after a twin are expected to keep. */
#define DOWNSTREAM_FRAMES 2

static enum GPUStep stop_at_join(AVFilterContext *ctx, void *opaque)
{
    return ctx->nb_inputs > 1 ? GPU_STOP : GPU_GO_ON;
}

/** Only a filter that has its own activation gets to see the time of an end. */
static enum GPUStep stop_at_user_of_end_time(AVFilterContext *ctx, void *opaque)
{
    if (!ctx->nb_outputs || !fffilter(ctx->filter)->activate)
        return GPU_GO_ON;
    return ff_gpu_has_trait(ctx, GPU_IGNORES_END_TIME) ? GPU_GO_ON : GPU_STOP;
}

/** A join takes the time of its end from the input that it happens to see end last. */
static const AVFilterContext *find_user_of_end_time(AVFilterLink *link)
{
    const AVFilterGraph *graph = link->dst->graph;

    for (unsigned i = 0; i < graph->nb_filters; i++) {
        AVFilterContext *join = graph->filters[i];
        const AVFilterContext *user;

        if (join->nb_inputs < 2)
            continue;
        user = ff_gpu_walk(join, GPU_DOWNSTREAM, stop_at_user_of_end_time, NULL);
        if (!user)
            continue;
        ff_gpu_find_trait(link->dst, GPU_DOWNSTREAM, 0);
        if (ff_gpu_was_visited(join))
            return user;
    }
    return NULL;
}

/** Held frames are read ahead, so a filter before them would report on frames after the end. */
static const AVFilterContext *find_reporter(const GPUTasks *tasks)
{
    AVFilterContext *before = tasks->link->src;

    if (!ff_gpu_find_trait(tasks->link->dst, GPU_DOWNSTREAM, GPU_ENDS_EARLY))
        return NULL;
    /* A twin with tasks takes note of a frame only when it finishes that. */
    if (tasks->owner == ff_gpu_twin(before))
        before = before->inputs[0]->src;
    return ff_gpu_find_trait(before, GPU_UPSTREAM, GPU_REPORTS);
}

/** @return NULL, or the filter whose result holding would change */
static const AVFilterContext *find_obstacle(const GPUTasks *tasks)
{
    AVFilterLink *link         = tasks->link;
    const AVFilterGraph *graph = link->src->graph;
    const AVFilterContext *obstacle;

    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_gpu_has_trait(graph->filters[i], GPU_DEPENDS_ON_TIMING | GPU_REUSES_FRAMES))
            return graph->filters[i];
    obstacle = find_user_of_end_time(link);
    if (!obstacle)
        obstacle = find_reporter(tasks);
    return obstacle;
}

/** Held frames leave in a burst at the end, which would overrun such a limit. */
static int limits_queued_frames(const AVFilterGraph *graph)
{
#if GPU_HOST >= 8
    return graph->max_buffered_frames != 0;
#else
    return 0;
#endif
}

/** Tell whether a link is fed by a buffer source that does not feed another. */
static int has_other_source(AVFilterLink *link, AVFilterLink *other)
{
    const AVFilterGraph *graph = link->src->graph;

    for (unsigned i = 0; i < graph->nb_filters; i++) {
        AVFilterContext *source = graph->filters[i];

        if (!ff_gpu_has_trait(source, GPU_IS_BUFFER_SOURCE))
            continue;
        ff_gpu_find_trait(source, GPU_DOWNSTREAM, 0);
        if (ff_gpu_was_visited(link->src) && !ff_gpu_was_visited(other->src))
            return 1;
    }
    return 0;
}

static int find_partners(GPUTasks *tasks)
{
    const AVFilterContext *join = ff_gpu_walk(tasks->link->dst, GPU_DOWNSTREAM, stop_at_join, NULL);

    for (unsigned i = 0; join && i < join->nb_inputs; i++) {
        int ret;

        if (!has_other_source(join->inputs[i], tasks->link))
            continue;
        ret = av_dynarray_add_nofree(&tasks->partners, &tasks->nb_partners, join->inputs[i]);
        if (ret < 0)
            return ret;
    }
    return 0;
}

static enum GPUStep stop_at_depth(AVFilterContext *ctx, void *opaque)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    if (twin)
        return twin->settings->async_depth ? GPU_STOP : GPU_GO_ON;
    return ff_gpu_passes_frames(ctx) ? GPU_GO_ON : GPU_TURN_BACK;
}

/** @return the async_depth that a twin's run or the environment asks for, 0 for auto, or an error
 */
static int requested_depth(const GPUTwin *twin)
{
    const AVFilterContext *asker = ff_gpu_walk(twin->ctx, GPU_UPSTREAM, stop_at_depth, NULL);
    const char *text             = getenv("AVGPU_ASYNC_DEPTH");
    char *end;
    long depth;

    if (!asker)
        asker = ff_gpu_walk(twin->ctx, GPU_DOWNSTREAM, stop_at_depth, NULL);
    if (asker)
        return ff_gpu_twin(asker)->settings->async_depth;
    if (!text || !*text || !strcmp(text, "auto"))
        return 0;
    depth = strtol(text, &end, 10);
    if (!*end && depth >= 0 && depth <= GPU_MAX_ASYNC_DEPTH)
        return (int)depth;
    av_log(twin->ctx, AV_LOG_ERROR, "AVGPU_ASYNC_DEPTH must be auto or from 1 to %d, not '%s'.\n",
           GPU_MAX_ASYNC_DEPTH, text);
    return AVERROR(EINVAL);
}

static int64_t link_bytes(const AVFilterLink *link)
{
    const GPUShape shape = { link->format, link->w, link->h };

    return FFMAX(ff_gpu_picture_bytes(shape), 1);
}

/** Get the size of the larger of the frames that a twin takes and gives. */
static int64_t frame_bytes(const GPUTwin *twin)
{
    return FFMAX(ff_gpu_picture_bytes(twin->configured), link_bytes(twin->ctx->outputs[0]));
}

/** Count the frames that can be in flight through a twin's graph within the memory budgets. */
static int64_t depth_within_budget(const GPUTwin *twin)
{
    const AVFilterGraph *graph = twin->ctx->graph;
    const int64_t budget       = av_gpu_budget_size(twin->gpu);
    const int64_t downloaded   = link_bytes(twin->ctx->outputs[0]);
    int64_t uploaded = 0, made = 0;
    int64_t on_device, pinned;

    /* Until a frame is finished, it keeps its uploads, and at most one output of each twin. */
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        const AVFilterContext *ctx = graph->filters[i];
        const GPUTwin *other       = ff_gpu_twin(ctx);

        for (unsigned n = 0; n < ctx->nb_inputs; n++)
            if (ff_gpu_uploads_to(ctx->inputs[n]) == twin->gpu)
                uploaded += link_bytes(ctx->inputs[n]);
        if (other && other->gpu == twin->gpu)
            made += link_bytes(ctx->outputs[0]);
    }
    on_device = budget / FFMAX(uploaded + made, 1);
    pinned    = (budget - DOWNSTREAM_FRAMES * downloaded) / (uploaded + downloaded);
    return FFMIN(on_device, pinned);
}

/** @return the twin whose work a queue waits for, or NULL if its frames only pass by twins */
static const GPUTwin *twin_of(const GPUTasks *tasks)
{
    const GPUTwin *twin = ff_gpu_twin(tasks->link->src);

    return twin ? twin : ff_gpu_twin_before(tasks->link->src);
}

/** @param nb_queues of the graph, which share what one graph may take of the budget */
static int plan_queue(GPUTasks *tasks, const GPUTwin *twin, int nb_queues)
{
    const AVFilterContext *obstacle = find_obstacle(tasks);
    int depth                       = requested_depth(twin);

    if (depth < 0)
        return depth;
    if (obstacle)
        av_log(twin->ctx, AV_LOG_VERBOSE, "Holding frames could change the result of %s.\n",
               obstacle->name);
    if (obstacle || limits_queued_frames(twin->ctx->graph)) {
        twin->graph->keeps_order = 1;
        return 0;
    }
    if (!depth && twin->may_hold) {
        depth         = av_clip64(AUTO_BYTES / frame_bytes(twin), AUTO_MIN_DEPTH, AUTO_MAX_DEPTH);
        depth         = av_clip64(depth_within_budget(twin), 1, depth);
        tasks->charge = FFMAX(frame_bytes(twin) / nb_queues, 1);
    }
    if (depth < 2)
        return 0;
    tasks->hold = depth - 1;
    return find_partners(tasks);
}

static void log_twin(const GPUTwin *twin)
{
    const char *device = av_gpu_device_name(twin->gpu);
    int nb_exits       = 0;

    for (const GPUTasks *tasks = twin->graph->queues; tasks; tasks = tasks->next) {
        const char *action = "downloading";

        if (twin_of(tasks) != twin)
            continue;
        if (twin->definition->flags & GPU_HARDWARE_OUTPUT)
            action = "giving hardware frames";
        else if (tasks == &twin->tasks)
            action = "reading results back";
        av_log(twin->ctx, AV_LOG_VERBOSE, "On %s; %s with async_depth=%d.\n", device, action,
               tasks->hold + 1);
        nb_exits++;
    }
    if (!nb_exits)
        av_log(twin->ctx, AV_LOG_VERBOSE, "On %s; frames stay there.\n", device);
}

int ff_gpu_plan_holding(AVFilterGraph *graph)
{
    GPUTasks *queues = ff_gpu_graph(graph)->queues;
    int nb_queues    = 0;

    for (const GPUTasks *tasks = queues; tasks; tasks = tasks->next)
        nb_queues += twin_of(tasks) != NULL;
    for (GPUTasks *tasks = queues; tasks; tasks = tasks->next) {
        const GPUTwin *twin = twin_of(tasks);
        const int ret       = twin ? plan_queue(tasks, twin, FFMAX(nb_queues, 1)) : 0;

        if (ret < 0)
            return ret;
    }
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_gpu_twin(graph->filters[i]))
            log_twin(ff_gpu_twin(graph->filters[i]));
    return 0;
}

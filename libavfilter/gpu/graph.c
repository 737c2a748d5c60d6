/* The object that a graph with twins has, and the functions of libavfilter/gpu.h.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu.h"
#include "libavutil/mem.h"
#include "libavutil/time.h"
#include "activation.h"
#include "devices.h"
#include "filter.h"
#include "graph.h"
#include "hardware/placement.h"
#include "planning.h"
#include "residency.h"
#include "switch/mode.h"

static int has_twins(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_gpu_twin(graph->filters[i]))
            return 1;
    return 0;
}

int ff_gpu_graph_is_concerned(const AVFilterGraph *graph)
{
    return has_twins(graph) || ff_gpu_mode(graph) != GPU_MODE_OFF;
}

static int reclaim(void *owner)
{
    GPUGraph *graph = owner;
    int changed     = 0;

    for (GPUTasks *tasks = graph->queues; tasks; tasks = tasks->next)
        changed |= ff_gpu_tasks_shrink(tasks);
    changed |= ff_gpu_evict_all(&graph->pictures) > 0;
    return changed;
}

static int create_state(AVFilterGraph *graph)
{
    GPUGraph *state = av_mallocz(sizeof(*state));

    if (!state)
        return AVERROR(ENOMEM);
    state->memory             = (GPUMemory){ .reclaim = reclaim, .owner = state };
    state->pictures.memory    = &state->memory;
    state->scratch.memory     = &state->memory;
    fffiltergraph(graph)->gpu = state;
    return 0;
}

static void free_state(AVFilterGraph *graph)
{
    GPUGraph *state = ff_gpu_graph(graph);

    if (!state)
        return;
    ff_gpu_scratch_uninit(&state->scratch);
    for (int i = 0; i < state->nb_exported; i++)
        av_buffer_unref(&state->exported[i]);
    av_free(state->exported);
    av_freep(&fffiltergraph(graph)->gpu);
}

static void log_explanation(AVFilterGraph *graph)
{
    char *text = avfilter_graph_gpu_explain(graph);

    if (text && *text)
        av_log(graph, AV_LOG_VERBOSE, "%s", text);
    av_free(text);
}

static void use_original_names(AVFilterGraph *graph, int use)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        ff_gpu_use_original_name(graph->filters[i], use);
}

int ff_gpu_graph_config(AVFilterGraph *graph, const GPUConfigSteps *steps, void *log_ctx)
{
    int ret;

    if (ff_gpu_graph(graph)) {
        av_log(log_ctx, AV_LOG_ERROR, "A graph with GPU filters can be configured only once.\n");
        return AVERROR(EINVAL);
    }
    ret = ff_gpu_check_mode(graph);
    if (ret >= 0)
        ret = create_state(graph);
    if (ret < 0)
        return ret;

    use_original_names(graph, 1);
    ret = ff_gpu_place_bridges(graph, steps);
    if (ret >= 0)
        ret = ff_gpu_negotiate_in_stages(graph, steps, log_ctx);
    if (ret >= 0)
        ret = steps->configure_links(graph, log_ctx);
    if (ret >= 0)
        ret = ff_gpu_plan(graph);
    use_original_names(graph, 0);

    ff_gpu_graph_fail(ff_gpu_graph(graph), ret);
    if (ret >= 0)
        log_explanation(graph);
    if (!has_twins(graph))
        free_state(graph);
    return ret;
}

int ff_gpu_graph_error(const AVFilterGraph *graph)
{
    const GPUGraph *state = ff_gpu_graph(graph);

    return state ? state->error : 0;
}

/** Tell whether more waits on a link than the one frame that has just come. */
static int has_backlog(AVFilterLink *link)
{
    const size_t queued = ff_inlink_queued_frames(link);

    return queued > 1 || (queued && ff_outlink_get_status(link));
}

/**
 * FFmpeg lets a filter work through all the frames that wait for it before the next one starts.
 * For a twin they would pile up on the device, so all other work goes first, and later twins go
 * before earlier ones.
 */
static void postpone_backlogs(const AVFilterGraph *graph)
{
    unsigned priority = 0;

    for (unsigned i = 0; i < graph->nb_filters; i++) {
        AVFilterContext *ctx = graph->filters[i];

        if (!ff_gpu_twin(ctx))
            continue;
        priority = FFMIN(priority + 1, GPU_REQUEST_PRIORITY - 1);
        if (GPU_READY(ctx) >= GPU_FRAME_PRIORITY && has_backlog(ctx->inputs[0]) &&
            !ff_outlink_frame_wanted(ctx->outputs[0]))
            GPU_READY(ctx) = priority;
    }
}

int ff_gpu_graph_prepare_step(AVFilterGraph *graph)
{
    const GPUGraph *state = ff_gpu_graph(graph);

    if (!state)
        return 0;
    if (!state->error && !state->keeps_order)
        postpone_backlogs(graph);
    return state->error;
}

void ff_gpu_graph_free(AVFilterGraph *graph)
{
    free_state(graph);
    av_gpu_unref(&fffiltergraph(graph)->gpu_context);
}

const AVGPUKernel *const *avfilter_gpu_kernels(void)
{
    return ff_gpu_kernels;
}

int avfilter_graph_gpu_set_context(AVFilterGraph *graph, AVGPUContext *gpu)
{
    int ret = 0;

    if (ff_gpu_graph(graph)) {
        av_log(graph, AV_LOG_ERROR, "It is too late to choose a context.\n");
        return AVERROR(EINVAL);
    }
    av_gpu_ref(gpu);
    av_gpu_unref(&fffiltergraph(graph)->gpu_context);
    fffiltergraph(graph)->gpu_context = gpu;

    for (unsigned i = 0; i < graph->nb_filters && ret >= 0; i++) {
        GPUTwin *twin = ff_gpu_twin(graph->filters[i]);

        if (twin && !twin->settings->device)
            ret = ff_gpu_adopt(twin, gpu);
    }
    return ret;
}

AVGPUContext *avfilter_gpu_source_context(AVFilterContext *source)
{
    const GPUTwin *consumer;

    if (!ff_gpu_graph(source->graph) || source->nb_outputs != 1 || !source->outputs[0])
        return NULL;
    consumer = ff_gpu_first_consumer(source->outputs[0]);
    return consumer ? consumer->gpu : NULL;
}

void avfilter_gpu_expect_pinned_frames(AVFilterContext *source)
{
    fffilterctx(source)->gpu_expects_pinned = 1;
}

void avfilter_graph_gpu_expect_length(AVFilterGraph *graph, int64_t duration, int64_t nb_frames)
{
    fffiltergraph(graph)->gpu_duration  = FFMAX(duration, 0);
    fffiltergraph(graph)->gpu_nb_frames = FFMAX(nb_frames, 0);
}

void avfilter_graph_gpu_allow_holding(AVFilterGraph *graph)
{
    fffiltergraph(graph)->gpu_may_hold = 1;
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_gpu_twin(graph->filters[i]))
            ff_gpu_twin(graph->filters[i])->may_hold = 1;
}

void avfilter_graph_gpu_prefer_software(AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_gpu_twin(graph->filters[i]))
            ff_gpu_twin(graph->filters[i])->prefers_software = 1;
}

static GPUTasks *first_queue(const AVFilterGraph *graph)
{
    const GPUGraph *state = ff_gpu_graph(graph);

    return state ? state->queues : NULL;
}

int avfilter_graph_gpu_held(const AVFilterGraph *graph)
{
    int count = 0;

    for (GPUTasks *tasks = first_queue(graph); tasks; tasks = tasks->next)
        count += ff_gpu_tasks_count(tasks);
    return count;
}

/** @return the queue whose first task has waited longest, or NULL if all are empty */
static GPUTasks *oldest_queue(const AVFilterGraph *graph)
{
    GPUTasks *oldest = NULL;

    for (GPUTasks *tasks = first_queue(graph); tasks; tasks = tasks->next) {
        if (!ff_gpu_tasks_count(tasks))
            continue;
        if (!oldest || ff_gpu_tasks_oldest(tasks) < ff_gpu_tasks_oldest(oldest))
            oldest = tasks;
    }
    return oldest;
}

int64_t avfilter_graph_gpu_held_time(const AVFilterGraph *graph)
{
    const GPUTasks *oldest = oldest_queue(graph);

    if (!oldest)
        return 0;
    return av_gettime_relative() - ff_gpu_tasks_oldest(oldest);
}

int avfilter_graph_gpu_release(AVFilterGraph *graph)
{
    GPUTasks *oldest = oldest_queue(graph);
    int ret;

    if (!oldest)
        return 0;
    ret = ff_gpu_tasks_finish_one(oldest);
    while (ret >= 0 || ret == FFERROR_BUFFERSRC_EMPTY)
        ret = ff_filter_graph_run_once(graph);
    if (ret == AVERROR(EAGAIN))
        return 1;
    return ret;
}

int ff_gpu_graph_release_all(AVFilterGraph *graph)
{
    int ret;

    do {
        ret = avfilter_graph_gpu_release(graph);
    } while (ret > 0);
    if (ret < 0)
        ff_gpu_graph_fail(ff_gpu_graph(graph), ret);
    return ret;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "activation.h"
#include "devices.h"
#include "holding.h"
#include "planning.h"
#include "residency.h"
#include "switch/choice.h"

/** The pictures that stay on the device whatever the budget: so many, and more for each twin. */
#define WORKING_SET          8
#define WORKING_SET_PER_TWIN 3

/** Of each link and each kind of memory: what a twin needs to work on one frame at a time. */
#define FRAMES_TO_PROBE 3

static int for_each_twin(AVFilterGraph *graph, enum GPUOrigin origin, int (*step)(GPUTwin *twin))
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        GPUTwin *twin = ff_gpu_twin(graph->filters[i]);
        const int ret = twin && twin->origin == origin ? step(twin) : 0;

        if (ret < 0)
            return ret;
    }
    return 0;
}

static int check(GPUTwin *twin)
{
    return ff_gpu_twin_check(twin, ff_gpu_graph(twin->ctx->graph));
}

static int start_or_give_way(GPUTwin *twin)
{
    const int ret = ff_gpu_twin_start(twin);

    return ret < 0 ? ff_gpu_handle_refusal(twin, ret) : 0;
}

static int wait_for_programs(GPUTwin *twin)
{
    return ff_gpu_passes_wait(twin->passes);
}

/** Every twin asks for its programs before any waits, so that they are built side by side. */
static int start_required_twins(AVFilterGraph *graph)
{
    int ret = for_each_twin(graph, GPU_NAMED, ff_gpu_follow_own_frames);

    if (ret >= 0)
        ret = for_each_twin(graph, GPU_SWITCHED, ff_gpu_follow_own_frames);
    if (ret >= 0)
        ret = ff_gpu_open_devices(graph);
    if (ret >= 0)
        ret = for_each_twin(graph, GPU_SWITCHED, ff_gpu_open_substitute_device);
    if (ret >= 0)
        ret = for_each_twin(graph, GPU_NAMED, ff_gpu_twin_start);
    if (ret >= 0)
        ret = for_each_twin(graph, GPU_SWITCHED, start_or_give_way);
    if (ret >= 0)
        ret = for_each_twin(graph, GPU_NAMED, wait_for_programs);
    if (ret >= 0)
        ret = for_each_twin(graph, GPU_SWITCHED, wait_for_programs);
    return ret;
}

/** The buffers go back to the pool, where the first frames find them. */
static int probe_memory(GPUTwin *twin)
{
    const AVFilterLink *outlink = twin->ctx->outputs[0];
    const GPUShape shapes[2]    = { twin->configured, { outlink->format, outlink->w, outlink->h } };
    const enum AVGPUMemory kinds[2]          = { AV_GPU_MEMORY_DEVICE, AV_GPU_MEMORY_PINNED };
    AVFrame *frames[2 * 2 * FRAMES_TO_PROBE] = { NULL };
    int ret                                  = 0;

    /* The twin beside it has the same pictures. */
    if (twin->definition->flags & (GPU_HARDWARE_INPUT | GPU_HARDWARE_OUTPUT))
        return 0;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(frames) && ret >= 0; i++)
        ret = ff_gpu_alloc_frame(NULL, twin->gpu, kinds[i % 2], shapes[i / 2 % 2], &frames[i]);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(frames); i++)
        av_frame_free(&frames[i]);
    return ret;
}

/** Once frames flow it is too late to give way, so whatever can fail is tried now. */
static void start_optional_twins(AVFilterGraph *graph)
{
    int ret = for_each_twin(graph, GPU_OPTIONAL, ff_gpu_follow_own_frames);

    if (ret >= 0)
        ret = for_each_twin(graph, GPU_OPTIONAL, ff_gpu_open_substitute_device);
    if (ret == AVERROR(ENODEV)) {
        ff_gpu_withdraw_optional(graph, GPU_NO_DEVICE, ret);
        return;
    }
    if (ret >= 0)
        ret = for_each_twin(graph, GPU_OPTIONAL, ff_gpu_twin_start);
    if (ret >= 0)
        ret = for_each_twin(graph, GPU_OPTIONAL, wait_for_programs);
    if (ret >= 0)
        ret = for_each_twin(graph, GPU_OPTIONAL, probe_memory);
    if (ret < 0)
        ff_gpu_withdraw_optional(graph, GPU_DEVICE_FAILED, ret);
}

static void set_working_set(AVFilterGraph *graph)
{
    GPUPictures *pictures = &ff_gpu_graph(graph)->pictures;

    pictures->working_set = WORKING_SET;
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_gpu_twin(graph->filters[i]))
            pictures->working_set += WORKING_SET_PER_TWIN;
}

int ff_gpu_plan(AVFilterGraph *graph)
{
    int ret = for_each_twin(graph, GPU_NAMED, check);

    if (ret >= 0)
        ret = ff_gpu_choose_substitutes(graph);
    if (ret >= 0)
        ret = start_required_twins(graph);
    if (ret < 0)
        return ret;
    start_optional_twins(graph);

    set_working_set(graph);
    ret = ff_gpu_plan_residency(graph);
    if (ret < 0)
        return ret;
    return ff_gpu_plan_holding(graph);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "hardware/links.h"
#include "link.h"
#include "residency.h"
#include "traits.h"
#include "walk.h"

/** The twins that get the frames of one filter. */
typedef struct Consumers {
    GPUTwin *first;
    int nb_inputs; ///< of theirs that get those frames
} Consumers;

int ff_gpu_passes_frames(const AVFilterContext *ctx)
{
    return !ff_gpu_twin(ctx) && ff_gpu_has_trait(ctx, GPU_PASSES_FRAMES);
}

static int takes_handles(const AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    return twin && !(twin->definition->flags & GPU_HARDWARE_INPUT);
}

static int gives_handles(const AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    return twin && !(twin->definition->flags & GPU_HARDWARE_OUTPUT);
}

static enum GPUStep stop_at_twin(AVFilterContext *ctx, void *opaque)
{
    if (gives_handles(ctx))
        return GPU_STOP;
    return ff_gpu_passes_frames(ctx) ? GPU_GO_ON : GPU_TURN_BACK;
}

GPUTwin *ff_gpu_twin_before(AVFilterContext *ctx)
{
    const AVFilterContext *found = ff_gpu_walk(ctx, GPU_UPSTREAM, stop_at_twin, NULL);

    return found ? ff_gpu_twin(found) : NULL;
}

static enum GPUStep count_consumers(AVFilterContext *ctx, void *opaque)
{
    Consumers *consumers = opaque;

    if (!ff_gpu_passes_frames(ctx))
        return GPU_TURN_BACK;
    for (unsigned i = 0; i < ctx->nb_outputs; i++) {
        const AVFilterContext *next = ctx->outputs[i]->dst;

        if (takes_handles(next) && !consumers->nb_inputs++)
            consumers->first = ff_gpu_twin(next);
    }
    return GPU_GO_ON;
}

/**
 * Tell whether a filter such as split hands its frames to several twins. They become handles before
 * it then, so that the twins share one upload.
 *
 * @return one of those twins, or NULL
 */
static GPUTwin *shares_uploads(AVFilterContext *ctx)
{
    Consumers consumers = { 0 };

    if (ctx->nb_outputs < 2)
        return NULL;
    ff_gpu_walk(ctx, GPU_DOWNSTREAM, count_consumers, &consumers);
    return consumers.nb_inputs > 1 ? consumers.first : NULL;
}

GPUTwin *ff_gpu_first_consumer(AVFilterLink *link)
{
    Consumers consumers = { 0 };

    if (takes_handles(link->dst))
        return ff_gpu_twin(link->dst);
    ff_gpu_walk(link->dst, GPU_DOWNSTREAM, count_consumers, &consumers);
    return consumers.first;
}

GPUTwin *ff_gpu_decoder_consumer(AVFilterLink *link)
{
    const AVBufferRef *device = ff_gpu_decoder_device(link->src);
    GPUTwin *consumer         = device ? ff_gpu_first_consumer(link) : NULL;

    if (!consumer || !av_gpu_copies_frames_of(consumer->gpu, device))
        return NULL;
    return consumer;
}

static int is_reused(AVFilterLink *link)
{
    return ff_gpu_find_trait(link->src, GPU_UPSTREAM, GPU_REUSES_FRAMES) != NULL;
}

static enum GPUStep stop_at_shared_uploads(AVFilterContext *ctx, void *opaque)
{
    if (!ff_gpu_passes_frames(ctx))
        return GPU_TURN_BACK;
    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        AVGPUContext **gpu = opaque;

        *gpu = ff_gpu_link_wraps_for(ctx->inputs[i]);
        if (*gpu)
            return GPU_STOP;
    }
    return GPU_GO_ON;
}

/** @return the device from which a link's handles most likely come, or NULL if it carries none */
static AVGPUContext *source_of_handles(AVFilterLink *link)
{
    const GPUTwin *twin = ff_gpu_twin_before(link->src);
    AVGPUContext *gpu   = NULL;

    if (twin)
        return twin->gpu;
    ff_gpu_walk(link->src, GPU_UPSTREAM, stop_at_shared_uploads, &gpu);
    return gpu;
}

AVGPUContext *ff_gpu_uploads_to(AVFilterLink *link)
{
    AVGPUContext *gpu = ff_gpu_link_wraps_for(link);

    return gpu && source_of_handles(link) != gpu ? gpu : NULL;
}

static int plan_entry(AVFilterLink *link)
{
    const GPUTwin *consumer = ff_gpu_twin(link->dst);

    if (!consumer)
        consumer = ff_gpu_decoder_consumer(link);
    if (!consumer)
        consumer = shares_uploads(link->dst);
    if (!consumer || !takes_handles(consumer->ctx))
        return 0;
    return ff_gpu_link_wraps(link, consumer->gpu, is_reused(link));
}

static int plan_exit(AVFilterLink *link)
{
    GPUTwin *producer;
    AVGPUContext *gpu;

    if (gives_handles(link->src)) {
        const int ret = ff_gpu_link_leaves_twin(link);

        if (ret < 0)
            return ret;
    }
    if (takes_handles(link->dst) || ff_gpu_passes_frames(link->dst))
        return 0;
    gpu = source_of_handles(link);
    if (!gpu)
        return 0;
    producer = ff_gpu_twin_before(link->src);
    if (producer)
        producer->feeds_host = 1;
    return ff_gpu_link_unwraps(link, gpu);
}

static int for_each_video_link(AVFilterGraph *graph, int (*plan)(AVFilterLink *link))
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        const AVFilterContext *ctx = graph->filters[i];

        for (unsigned n = 0; n < ctx->nb_inputs; n++) {
            const int is_video = ctx->inputs[n]->type == AVMEDIA_TYPE_VIDEO;
            const int ret      = is_video ? plan(ctx->inputs[n]) : 0;

            if (ret < 0)
                return ret;
        }
    }
    return 0;
}

int ff_gpu_plan_residency(AVFilterGraph *graph)
{
    const int ret = for_each_video_link(graph, plan_entry);

    if (ret < 0)
        return ret;
    return for_each_video_link(graph, plan_exit);
}

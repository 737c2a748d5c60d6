/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/video.h"
#include "hardware.h"
#include "memory.h"
#include "residency.h"

/* Pinned memory cannot be swapped, and Vulkan drivers may allow only 4096 allocations, so there is
 * a limit to how much of it other filters and encoders get to keep. */
#define PINNED_BYTES (1 << 30)
#define PINNED_COUNT 256

/** What the queues of an encoder and a muxer keep at their fullest, within a limit of bytes. */
#define SPARE_FRAMES 16
#define SPARE_BYTES  (24 << 20)

int ff_gpu_make_room(const GPUTwin *twin, int result)
{
    const AVFilterGraph *graph = twin->filter->graph;
    int changed                = 0;

    if (result != AVERROR(ENOMEM))
        return 0;
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        GPUTwin *other = ff_gpu_as_twin(graph->filters[i]);

        if (!other || !other->filter || other->gpu != twin->gpu)
            continue;
        changed |= other->hold || !other->frugal;
        other->frugal = 1;
        if (other->hold)
            av_log(other->filter, AV_LOG_WARNING, "Going on with async_depth=%d.\n",
                   (other->hold /= 2) + 1);
        ff_gpu_withdraw_offers(other);
        if (ff_gpu_queued(other)) {
            ff_filter_set_ready(other->filter, GPU_LOW_PRIORITY);
            if (ff_gpu_limit_held(other->filter) < 0)
                return 0;
        }
    }
    if (!changed)
        av_log(twin->filter, AV_LOG_ERROR, "%s has no memory for even one frame at a time.\n",
               av_gpu_device_name(twin->gpu));
    return changed;
}

static int try_to_allocate(const GPUTwin *twin, enum AVGPUMemory memory, enum AVPixelFormat format,
                           int w, int h, AVFrame **frame)
{
    int ret;

    if (!(*frame = av_frame_alloc()))
        return AVERROR(ENOMEM);
    (*frame)->format = format;
    (*frame)->width  = w;
    (*frame)->height = h;
    if ((ret = av_gpu_frame_get_buffer(twin->gpu, memory, *frame)) < 0)
        av_frame_free(frame);
    return ret;
}

int ff_gpu_allocate(const GPUTwin *twin, enum AVGPUMemory memory, enum AVPixelFormat format, int w,
                    int h, AVFrame **frame)
{
    int ret;

    while (ff_gpu_make_room(twin, ret = try_to_allocate(twin, memory, format, w, h, frame)))
        continue;
    return ret;
}

static int is_pinned_scarce(const GPUTwin *twin)
{
    return twin->frugal || av_gpu_total(twin->gpu, AV_GPU_TOTAL_PINNED_BYTES) > PINNED_BYTES ||
           av_gpu_total(twin->gpu, AV_GPU_TOTAL_PINNED_COUNT) > PINNED_COUNT;
}

int ff_gpu_limit_pinned(AVFilterContext *ctx, AVFrame *frame)
{
    AVFrame *copy;
    int ret;

    if (!av_gpu_buffer_fence(frame->buf[0]) || !is_pinned_scarce(ctx->priv))
        return 0;
    if (!(copy = ff_default_get_video_buffer(ctx->outputs[0], frame->width, frame->height)))
        return AVERROR(ENOMEM);
    copy->width  = frame->width;
    copy->height = frame->height;
    if ((ret = av_frame_copy(copy, frame)) >= 0)
        ff_gpu_take_pixels(frame, &copy);
    av_frame_free(&copy);
    return ret;
}

AVFrame *ff_gpu_get_pinned_buffer(AVFilterLink *inlink, int w, int h)
{
    const GPUTwin *twin = inlink->dst->priv;
    AVFrame *frame;

    /* NULL makes the caller take ordinary memory. */
    if (!twin->gpu || ff_gpu_is_hardware(inlink->format) || is_pinned_scarce(twin) ||
        try_to_allocate(twin, AV_GPU_MEMORY_PINNED, inlink->format, w, h, &frame) < 0)
        return NULL;
    frame->sample_aspect_ratio = inlink->sample_aspect_ratio;
    frame->colorspace          = inlink->colorspace;
    frame->color_range         = inlink->color_range;
    GPU_SINCE_8(frame->alpha_mode = inlink->alpha_mode);
    return frame;
}

int ff_gpu_reserve_pinned(const GPUTwin *twin, const AVFrame *model)
{
    const int spare = FFMIN(SPARE_BYTES / model->buf[0]->size, SPARE_FRAMES);
    const int ret   = is_pinned_scarce(twin) ? 0 : av_gpu_buffer_reserve(model->buf[0], spare);

    return ret == AVERROR(ENOMEM) ? 0 : ret;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/imgutils.h"
#include "libavutil/mem.h"
#include "libavfilter/video.h"
#include "compat.h"
#include "frame_pool.h"
#include "instance.h"
#include "link.h"
#include "traits.h"

/** A stream that has filled the queue so often is long enough to reserve memory for. */
#define RESERVE_AT 16
/** What the queues of an encoder and a muxer keep at their fullest, within a limit of bytes. */
#define SPARE_FRAMES 16
#define SPARE_BYTES  (24 << 20)

/** How the frames on a link lie in memory. */
typedef struct Strides {
    GPUShape shape;
    int linesize[4];
    int was_downloaded;
} Strides;

typedef struct GPULink {
    AVFilterLink *link;
    GPUGraph *graph;
    int is_delivering; ///< whether ff_filter_frame() is being called from here
    /** That of the next filter, while the link gives blank frames or captures one. */
    AVFrame *(*get_buffer)(AVFilterLink *link, int w, int h);
    AVFrame **captured;

    int wraps, is_reused;
    GPUFramePool pool;

    int unwraps;
    int needs_margins; ///< whether the twin's original would draw into buffers from pad
    GPUTasks downloads;
    GPULinkSize delivered_size;
    Strides first; ///< of the first frame of the present size
    int nb_times_full;
    int drain_error;
} GPULink;

static GPULink *state_of(AVFilterLink *link)
{
    return ff_link_internal(link)->gpu;
}

static GPULink *get_or_create(AVFilterLink *link)
{
    GPULink *l = state_of(link);

    if (l)
        return l;
    l = av_mallocz(sizeof(*l));
    if (!l)
        return NULL;
    l->link                     = link;
    l->graph                    = ff_gpu_graph(link->src->graph);
    ff_link_internal(link)->gpu = l;
    return l;
}

void ff_gpu_link_free(AVFilterLink *link)
{
    GPULink *l = state_of(link);

    if (!l)
        return;
    ff_gpu_tasks_uninit(&l->downloads);
    ff_gpu_frame_pool_uninit(&l->pool);
    av_freep(&ff_link_internal(link)->gpu);
}

/** Give a new frame, which may be NULL, the labels that FFmpeg's own get from their link. */
static AVFrame *labelled(AVFrame *frame, const AVFilterLink *link)
{
    if (!frame)
        return NULL;
    frame->sample_aspect_ratio = link->sample_aspect_ratio;
    frame->colorspace          = link->colorspace;
    frame->color_range         = link->color_range;
    GPU_SINCE_8(frame->alpha_mode = link->alpha_mode);
    return frame;
}

static AVFrame *get_pinned_frame(AVFilterLink *link, int w, int h)
{
    const GPUShape shape = { link->format, w, h };

    return labelled(ff_gpu_frame_pool_get(&state_of(link)->pool, shape), link);
}

static AVFrame *get_blank_frame(AVFilterLink *link, int w, int h)
{
    return labelled(ff_gpu_blank_frame((GPUShape){ link->format, w, h }), link);
}

static AVFrame *get_ordinary_frame(AVFilterLink *link, int w, int h)
{
    return labelled(ff_gpu_ordinary_frame((GPUShape){ link->format, w, h }), link);
}

int ff_gpu_link_wraps(AVFilterLink *link, AVGPUContext *gpu, int is_reused)
{
    GPULink *l = get_or_create(link);

    if (!l)
        return AVERROR(ENOMEM);
    l->wraps                       = 1;
    l->is_reused                   = is_reused;
    l->pool                        = (GPUFramePool){ &l->graph->memory, gpu };
    link->dstpad->get_buffer.video = get_pinned_frame;
    return 0;
}

AVGPUContext *ff_gpu_link_wraps_for(AVFilterLink *link)
{
    const GPULink *l = state_of(link);

    return l ? l->pool.gpu : NULL;
}

void ff_gpu_link_give_blank_frames(AVFilterLink *link, int give)
{
    GPULink *l = state_of(link);

    if (give == (link->dstpad->get_buffer.video == get_blank_frame))
        return;
    if (give) {
        l->get_buffer                  = link->dstpad->get_buffer.video;
        link->dstpad->get_buffer.video = get_blank_frame;
    } else {
        link->dstpad->get_buffer.video = l->get_buffer;
    }
}

int ff_gpu_link_begin_capture(AVFilterLink *link, AVFrame **captured)
{
    GPULink *l = get_or_create(link);

    if (!l)
        return AVERROR(ENOMEM);
    l->captured                    = captured;
    l->get_buffer                  = link->dstpad->get_buffer.video;
    link->dstpad->get_buffer.video = get_ordinary_frame;
    return 0;
}

void ff_gpu_link_end_capture(AVFilterLink *link)
{
    GPULink *l = state_of(link);

    l->captured                    = NULL;
    link->dstpad->get_buffer.video = l->get_buffer;
}

int ff_gpu_link_leaves_twin(AVFilterLink *link)
{
    return get_or_create(link) ? 0 : AVERROR(ENOMEM);
}

static int deliver(GPULink *l, AVFrame *frame)
{
    int ret;

    l->is_delivering = 1;
    ret              = ff_filter_frame(l->link, frame);
    l->is_delivering = 0;
    return ret;
}

static int has_upward_plane(const Strides *strides)
{
    for (int i = 0; i < 4; i++)
        if (strides->linesize[i] < 0)
            return 1;
    return 0;
}

/**
 * Some filters use one frame's stride for another. Where a twin changes only some frames, as with
 * enable, its original may keep the strides of all, so here all get those of the first.
 */
static int keep_strides(GPULink *l, AVFrame *frame, int was_downloaded)
{
    Strides *first = &l->first;
    AVFrame *copy;
    int ret;

    if (!ff_gpu_same_shape(first->shape, ff_gpu_shape_of(frame))) {
        *first = (Strides){ ff_gpu_shape_of(frame), .was_downloaded = was_downloaded };
        memcpy(first->linesize, frame->linesize, sizeof(first->linesize));
    }
    if (was_downloaded == first->was_downloaded || has_upward_plane(first) ||
        !l->link->dst->nb_outputs)
        return 0;
    if (!memcmp(first->linesize, frame->linesize, sizeof(first->linesize)))
        return 0;

    copy = ff_gpu_blank_frame(first->shape);
    if (!copy)
        return AVERROR(ENOMEM);
    memcpy(copy->linesize, first->linesize, sizeof(first->linesize));
    ret = av_frame_get_buffer(copy, 0);
    if (ret >= 0)
        ret = av_frame_copy(copy, frame);
    if (ret >= 0)
        ff_gpu_take_pixels(frame, &copy);
    av_frame_free(&copy);
    return ret;
}

/** Tell whether a request for a buffer on a link can be passed on to a filter that adds margins. */
static int leads_to_margins(const AVFilterLink *link)
{
    while (link->dstpad->get_buffer.video && !fffilterctx(link->dst)->gpu_twin) {
        if (ff_gpu_has_trait(link->dst, GPU_GIVES_MARGINS))
            return 1;
        if (link->dst->nb_outputs != 1)
            break;
        link = link->dst->outputs[0];
    }
    return 0;
}

/** Move a frame's pixels to a buffer from the next filter, which spares that filter its own copy.
 */
static int move_to_given_buffer(AVFilterLink *link, AVFrame *frame)
{
    const int gives_blank_frames = link->dstpad->get_buffer.video == get_blank_frame;
    AVFrame *given;
    int ret;

    ff_gpu_link_give_blank_frames(link, 0);
    given = ff_get_video_buffer(link, frame->width, frame->height);
    ff_gpu_link_give_blank_frames(link, gives_blank_frames);
    if (!given)
        return AVERROR(ENOMEM);
    ret = av_frame_copy(given, frame);
    if (ret >= 0)
        ff_gpu_swap_pixels(frame, given);
    av_frame_free(&given);
    return ret;
}

/** Have the next filter take the frames that wait for it, as far as it can. */
static int run_consumer(AVFilterLink *link)
{
    const int gives_blank_frames = link->dstpad->get_buffer.video == get_blank_frame;
    size_t queued                = SIZE_MAX;
    int ret                      = 0;

    ff_gpu_link_give_blank_frames(link, 0);
    while (ret >= 0 && ff_inlink_queued_frames(link) && ff_inlink_queued_frames(link) < queued) {
        queued = ff_inlink_queued_frames(link);
        ret    = ff_filter_activate(link->dst);
    }
    ff_gpu_link_give_blank_frames(link, gives_blank_frames);
    return ret;
}

/** Let the next filter see each held frame with the link's size of that frame's time. */
static int follow_size(GPULink *l, GPULinkSize size)
{
    int ret = 0;

    if (memcmp(&size, &l->delivered_size, sizeof(size)) != 0) {
        ff_gpu_set_link_size(l->link, l->delivered_size);
        ret = run_consumer(l->link);
    }
    l->delivered_size = size;
    ff_gpu_set_link_size(l->link, size);
    return ret;
}

/** Set pinned frames aside for what lies downstream to keep, so that the pool stops growing. */
static int reserve_pinned(GPULink *l, const AVFrame *model)
{
    const int is_full = ff_gpu_tasks_count(&l->downloads) == l->downloads.hold;
    const int spare   = FFMIN(SPARE_BYTES / model->buf[0]->size, SPARE_FRAMES);

    if (!is_full || l->nb_times_full == RESERVE_AT)
        return 0;
    l->nb_times_full++;
    if (l->nb_times_full < RESERVE_AT ||
        ff_gpu_pinned_is_scarce(&l->graph->memory, l->downloads.gpu) ||
        !av_gpu_buffer_fence(model->buf[0]))
        return 0;
    return av_gpu_buffer_reserve(model->buf[0], spare);
}

static int finish_download(void *owner, GPUTask *task)
{
    GPULink *l     = owner;
    AVFrame *frame = task->frame;
    int ret        = 0;

    if (ff_gpu_is_handle(frame)) {
        const int was_downloaded = ff_gpu_was_rendered(frame);

        ret = ff_gpu_unwrap(frame);
        if (ret >= 0 && was_downloaded && l->downloads.hold) {
            /* The reserve only saves time, so a lack of memory for it is no failure. */
            ret = reserve_pinned(l, frame);
            if (ret == AVERROR(ENOMEM))
                ret = 0;
        }
        if (ret >= 0 && was_downloaded && l->needs_margins)
            ret = move_to_given_buffer(l->link, frame);
        else if (ret >= 0)
            ret = keep_strides(l, frame, was_downloaded);
    }
    if (ret >= 0 && (l->downloads.hold || ff_gpu_tasks_count(&l->downloads)))
        ret = follow_size(l, task->size);
    else
        ff_gpu_set_link_size(l->link, task->size);
    if (ret < 0)
        return ret;
    task->frame = NULL;
    return deliver(l, frame);
}

int ff_gpu_link_unwraps(AVFilterLink *link, AVGPUContext *gpu)
{
    GPULink *l = get_or_create(link);

    if (!l)
        return AVERROR(ENOMEM);
    l->unwraps        = 1;
    l->needs_margins  = ff_gpu_uses_given_buffers(link) && leads_to_margins(link);
    l->delivered_size = ff_gpu_link_size(link);
    ff_gpu_tasks_init(&l->downloads, &l->graph->queues, link, gpu, finish_download, l);
    return 0;
}

static int start_download(GPULink *l, AVFrame *frame)
{
    GPUTask task = { .frame = frame };
    int ret      = 0;

    if (ff_gpu_is_handle(frame))
        ret = ff_gpu_start_download(frame, &task.fence);
    if (ret < 0) {
        av_frame_free(&frame);
        return ret;
    }
    ret = ff_gpu_tasks_add(&l->downloads, task);
    if (ret < 0)
        return ret;
    return ff_gpu_tasks_advance(&l->downloads);
}

int ff_gpu_link_intercepts(AVFilterLink *link)
{
    const GPULink *l = state_of(link);

    return l && !l->is_delivering;
}

static int pass_on(GPULink *l, AVFrame *frame)
{
    const GPUTwin *consumer = ff_gpu_twin(l->link->dst);
    int ret                 = l->graph->error;

    if (ret >= 0 && l->wraps)
        ret = ff_gpu_wrap(&l->graph->pictures, frame, l->is_reused);
    /* This comes before the twin, which never sees the frames that enable skips. */
    if (ret >= 0 && l->wraps && consumer && consumer->copies_input)
        ret = ff_gpu_freeze(frame);
    if (ret < 0) {
        av_frame_free(&frame);
        return ret;
    }
    if (l->unwraps)
        return start_download(l, frame);
    return deliver(l, frame);
}

int ff_gpu_link_filter_frame(AVFilterLink *link, AVFrame *frame)
{
    GPULink *l = state_of(link);
    int ret;

    if (l->captured) {
        av_assert0(!*l->captured);
        *l->captured = frame;
        return 0;
    }
    ret = pass_on(l, frame);
    /* Without twins, sending a frame hardly ever fails, so some filters do not look. */
    ff_gpu_graph_fail(l->graph, ret);
    return ret;
}

int ff_gpu_link_takes_any_size(AVFilterLink *link)
{
    return fffilterctx(link->dst)->gpu_twin != NULL;
}

int ff_gpu_link_drain(AVFilterLink *link, int status)
{
    GPULink *l = state_of(link);

    if (!l)
        return status;
    /* FFmpeg insists that a link ends in one way only. */
    if (l->drain_error)
        return l->drain_error;
    while (ff_gpu_tasks_count(&l->downloads)) {
        const int ret = ff_gpu_tasks_finish_one(&l->downloads);

        if (ret < 0) {
            ff_gpu_graph_fail(l->graph, ret);
            l->drain_error = ret;
            return ret;
        }
    }
    return status;
}

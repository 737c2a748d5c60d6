/* Queues of submitted work, which is finished in order.
 *
 * Transfers and kernels overlap only if the host goes on to later frames before it waits for an
 * earlier one. So a queue may *hold* a few tasks, and finishes the oldest when another comes.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TASKS_H
#define AVFILTER_GPU_TASKS_H

#include "libavfilter/avfilter.h"
#include "libavutil/fifo.h"
#include "picture.h"

/** FFmpeg's priorities for a filter that has a frame to process, and for one that is asked for one.
 */
#define GPU_FRAME_PRIORITY   300
#define GPU_REQUEST_PRIORITY 100

/** What a link says of its frames. Some filters change it while frames flow. */
typedef struct GPULinkSize {
    int w, h;
    AVRational sample_aspect_ratio;
} GPULinkSize;

static inline GPULinkSize ff_gpu_link_size(const AVFilterLink *link)
{
    return (GPULinkSize){ link->w, link->h, link->sample_aspect_ratio };
}

static inline void ff_gpu_set_link_size(AVFilterLink *link, GPULinkSize size)
{
    link->w                   = size.w;
    link->h                   = size.h;
    link->sample_aspect_ratio = size.sample_aspect_ratio;
}

typedef struct GPUTask {
    GPUFence fence;
    AVFrame *frame;       ///< freed with the task, unless finish takes it
    AVBufferRef *results; ///< numbers that have been read back, or NULL

    /* Set by the queue. */
    GPULinkSize size; ///< of the queue's link when the task was added
    int64_t added_at; ///< av_gettime_relative()
} GPUTask;

typedef struct GPUTasks {
    AVFilterLink *link; ///< on which finished tasks send their frames
    int (*finish)(void *owner, GPUTask *task);
    void *owner;
    AVGPUContext *gpu;

    int hold;       ///< tasks that may stay in the queue
    int64_t charge; ///< of each task to the context's budget for held frames; 0 if it is exempt
    /** The other inputs of a join that the frames go to, as far as other sources feed them. */
    AVFilterLink **partners;
    int nb_partners;

    AVFifo *fifo;
    struct GPUTasks *next, **list; ///< all queues of the graph
} GPUTasks;

/** Add a zeroed queue to a graph's list. It takes a reference to gpu. */
void ff_gpu_tasks_init(GPUTasks *tasks, GPUTasks **list, AVFilterLink *link, AVGPUContext *gpu,
                       int (*finish)(void *owner, GPUTask *task), void *owner);

/** Also for a queue that has only been zeroed. */
void ff_gpu_tasks_uninit(GPUTasks *tasks);

/** Take a task over, whatever the result. */
int ff_gpu_tasks_add(GPUTasks *tasks, GPUTask task);

/** Count the tasks. If nobody wants their frames any more, they are dropped first. */
int ff_gpu_tasks_count(GPUTasks *tasks);

/** Get the time at which the oldest task was added. There must be one. */
int64_t ff_gpu_tasks_oldest(const GPUTasks *tasks);

/** Wait for the oldest task and finish it. There must be one. */
int ff_gpu_tasks_finish_one(GPUTasks *tasks);

/** If a request on a link is still open, have its filter see it anew. */
void ff_gpu_repeat_request(AVFilterLink *link);

/** Finish the tasks that may not be held, and ask for the input that will push the others out. */
int ff_gpu_tasks_advance(GPUTasks *tasks);

/** Hold half as many from now on, and in ordinary memory. @return whether any could be held */
int ff_gpu_tasks_shrink(GPUTasks *tasks);

#endif /* AVFILTER_GPU_TASKS_H */

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/avfilter_internal.h"
#include "libavutil/avassert.h"
#include "libavutil/mem.h"
#include "libavutil/time.h"
#include "tasks.h"

/** The budget for held frames never cuts a queue below this: an upload, a run and a download. */
#define LEAST_HOLD 2

void ff_gpu_tasks_init(GPUTasks *tasks, GPUTasks **list, AVFilterLink *link, AVGPUContext *gpu,
                       int (*finish)(void *owner, GPUTask *task), void *owner)
{
    tasks->link   = link;
    tasks->finish = finish;
    tasks->owner  = owner;
    tasks->gpu    = av_gpu_ref(gpu);
    tasks->list   = list;
    while (*list)
        list = &(*list)->next;
    *list = tasks;
}

static int count(const GPUTasks *tasks)
{
    if (!tasks->fifo)
        return 0;
    return (int)av_fifo_can_read(tasks->fifo);
}

static GPUTask peek(const GPUTasks *tasks, int index)
{
    GPUTask task;

    av_assert0(index < count(tasks));
    av_fifo_peek(tasks->fifo, &task, 1, index);
    return task;
}

static GPUTask take_oldest(GPUTasks *tasks)
{
    const GPUTask task = peek(tasks, 0);

    av_fifo_drain2(tasks->fifo, 1);
    av_gpu_budget_hold(tasks->gpu, -tasks->charge);
    return task;
}

static void free_task(GPUTask *task)
{
    av_frame_free(&task->frame);
    av_buffer_unref(&task->results);
}

static void drop_all(GPUTasks *tasks)
{
    while (count(tasks)) {
        GPUTask task = take_oldest(tasks);

        free_task(&task);
    }
}

void ff_gpu_tasks_uninit(GPUTasks *tasks)
{
    GPUTasks **place = tasks->list;

    if (!place)
        return;
    while (*place != tasks)
        place = &(*place)->next;
    *place = tasks->next;

    drop_all(tasks);
    av_fifo_freep2(&tasks->fifo);
    av_freep(&tasks->partners);
    av_gpu_unref(&tasks->gpu);
}

int ff_gpu_tasks_add(GPUTasks *tasks, GPUTask task)
{
    int ret = AVERROR(ENOMEM);

    task.size     = ff_gpu_link_size(tasks->link);
    task.added_at = av_gettime_relative();
    if (!tasks->fifo)
        tasks->fifo = av_fifo_alloc2(tasks->hold + 1, sizeof(task), AV_FIFO_FLAG_AUTO_GROW);
    if (tasks->fifo)
        ret = av_fifo_write(tasks->fifo, &task, 1);
    if (ret < 0) {
        free_task(&task);
        return ret;
    }
    av_gpu_budget_hold(tasks->gpu, tasks->charge);
    return 0;
}

int ff_gpu_tasks_count(GPUTasks *tasks)
{
    if (count(tasks) && ff_outlink_get_status(tasks->link))
        drop_all(tasks);
    return count(tasks);
}

int64_t ff_gpu_tasks_oldest(const GPUTasks *tasks)
{
    return peek(tasks, 0).added_at;
}

int ff_gpu_tasks_finish_one(GPUTasks *tasks)
{
    GPUTask task = take_oldest(tasks);
    int ret      = 0;

    if (task.fence.gpu)
        ret = av_gpu_wait(task.fence.gpu, task.fence.value);
    if (ret >= 0)
        ret = tasks->finish(tasks->owner, &task);
    free_task(&task);
    return ret;
}

/** Count the frames that wait on a link, or are held for it. */
static int count_waiting(const GPUTasks *list, AVFilterLink *link)
{
    int waiting = (int)ff_inlink_queued_frames(link);

    for (const GPUTasks *tasks = list; tasks; tasks = tasks->next)
        if (tasks->link == link)
            waiting += count(tasks);
    return waiting;
}

/**
 * Count the held frames for which a join has no partner yet. If the graph were freed, as ffmpeg
 * does when an input changes, those could not pass the join and would be lost.
 */
static int count_unmatched(const GPUTasks *tasks, AVFilterLink *partner)
{
    if (ff_outlink_get_status(partner))
        return 0;
    return count(tasks) - count_waiting(*tasks->list, partner);
}

static int is_overdue(const GPUTasks *tasks)
{
    if (!count(tasks))
        return 0;
    if (count(tasks) > tasks->hold || !peek(tasks, 0).fence.gpu)
        return 1;
    for (int i = 0; i < tasks->nb_partners; i++)
        if (count_unmatched(tasks, tasks->partners[i]) > 1)
            return 1;
    return tasks->charge && count(tasks) > LEAST_HOLD &&
           av_gpu_budget_left(tasks->gpu, AV_GPU_BUDGET_HELD) <= 0;
}

/** A join asks for no partner of a frame that it has not seen, so that is done here. */
static void request_partners(const GPUTasks *tasks)
{
    for (int i = 0; i < tasks->nb_partners; i++)
        if (count_unmatched(tasks, tasks->partners[i]) >= 0 &&
            !ff_outlink_get_status(tasks->partners[i]))
            ff_inlink_request_frame(tasks->partners[i]);
}

void ff_gpu_repeat_request(AVFilterLink *link)
{
    if (!ff_outlink_frame_wanted(link))
        return;
    ff_link_internal(link)->frame_blocked_in = 0;
    ff_filter_set_ready(link->src, GPU_REQUEST_PRIORITY);
}

int ff_gpu_tasks_advance(GPUTasks *tasks)
{
    while (is_overdue(tasks)) {
        const int ret = ff_gpu_tasks_finish_one(tasks);

        if (ret < 0)
            return ret;
    }
    if (!count(tasks))
        return 0;

    request_partners(tasks);
    ff_gpu_repeat_request(tasks->link);
    return 0;
}

int ff_gpu_tasks_shrink(GPUTasks *tasks)
{
    if (!tasks->hold)
        return 0;
    tasks->hold /= 2;
    av_log(tasks->link->src, AV_LOG_WARNING, "Going on with async_depth=%d.\n", tasks->hold + 1);

    for (int i = 0; i < count(tasks); i++) {
        const GPUTask task = peek(tasks, i);

        /* A task with results is not waiting for a download. A failure shows when it finishes. */
        if (task.fence.gpu && !task.results && ff_gpu_is_handle(task.frame))
            ff_gpu_finish_download(task.frame);
    }
    return 1;
}

/* Ordering jobs on the three queues. A job goes through
 *
 *     open -> pending -> submitting -> in flight -> spare
 *
 * Only the compute queue has an open job, which collects commands until something depends on it.
 * The first pending job of a queue is submitted once all that it waits for has been; so the device
 * may run several of our queues on one of its own. Whichever thread finds a job ready submits it:
 * often that is the thread which has just finished the host copy for an upload, while another still
 * submits the frame before. Where the driver would make them take turns anyway, a thread that is
 * submitting takes those jobs too, and the others go on.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avassert.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"
#include "libavutil/time.h"
#include "queue.h"
#include "queues.h"

struct GPUQueues {
    GPUDevice *dev;
    GPUTrace *trace;

    AVMutex lock;
    AVCond progress; ///< a job was submitted, or the device failed
    GPUQueueJobs queue[GPU_NB_QUEUES];
    GPUJob *open;
    GPUJobList with_frames; ///< complete jobs whose frames release_and_unlock() has yet to free
    int nb_submitters;      ///< threads in submit_ready()
    atomic_int error;
};

/** Unlock after jobs may have been retired. Their frames are freed outside the lock. */
static void release_and_unlock(GPUQueues *qs)
{
    while (qs->with_frames.head) {
        GPUJob *job = ff_gpu_list_pop(&qs->with_frames);

        ff_mutex_unlock(&qs->lock);
        ff_gpu_job_release_frames(job);
        ff_mutex_lock(&qs->lock);
        ff_gpu_queue_put_job(&qs->queue[job->batch.queue], job);
    }
    ff_mutex_unlock(&qs->lock);
}

static void note_result(GPUQueues *qs, int result)
{
    if (result >= 0 || qs->error)
        return;
    av_log(qs->dev->log, AV_LOG_ERROR, "%s has failed, and takes no more work: %s.\n",
           qs->dev->name, av_err2str(result));
    qs->error = result;
    ff_cond_broadcast(&qs->progress);
}

/** Retire a queue's oldest job if it is complete. @return whether it was */
static int retire_oldest(GPUQueues *qs, GPUQueueJobs *queue)
{
    GPUJob *job        = queue->in_flight.head;
    const int complete = qs->dev->backend->poll(qs->dev, &job->batch);

    note_result(qs, complete);
    if (complete <= 0)
        return 0;
    note_result(qs, ff_gpu_job_retire(job, qs->dev));
    if (qs->error)
        return 0;

    if (qs->trace)
        ff_gpu_trace_batch(qs->trace, &job->batch, job->submit_time);
    queue->complete = job->batch.serial;
    ff_gpu_list_pop(&queue->in_flight);
    ff_gpu_job_release_buffers(job);
    if (ff_gpu_job_has_frames(job))
        ff_gpu_list_push(&qs->with_frames, job);
    else
        ff_gpu_queue_put_job(queue, job);
    return 1;
}

/**
 * Retire a queue's complete jobs up to a serial. Those that they waited for come first, as a driver
 * may complete a job although one of them has failed.
 *
 * @return whether the serial is reached
 */
static int collect(GPUQueues *qs, enum GPUQueue index, uint64_t serial)
{
    GPUQueueJobs *queue = &qs->queue[index];

    while (!qs->error && queue->complete < serial && queue->in_flight.head) {
        const GPUJob *job = queue->in_flight.head;

        for (enum GPUQueue i = 0; i < GPU_NB_QUEUES; i++)
            if (i != index && !collect(qs, i, job->after[i]))
                return 0;
        if (!retire_oldest(qs, queue))
            return 0;
    }
    return queue->complete >= serial;
}

static int is_ready(const GPUQueues *qs, enum GPUQueue index)
{
    const GPUJob *job = qs->queue[index].pending.head;

    if (!job || job->deferred || qs->queue[index].submitting)
        return 0;
    for (enum GPUQueue i = 0; i < GPU_NB_QUEUES; i++)
        if (i != index && job->after[i] > qs->queue[i].submitted)
            return 0;
    return 1;
}

/** Transfers come first, to keep the bus busy. */
static GPUQueueJobs *find_ready(GPUQueues *qs)
{
    static const enum GPUQueue order[] = { GPU_UPLOAD, GPU_DOWNLOAD, GPU_COMPUTE };

    for (int i = 0; i < GPU_NB_QUEUES; i++)
        if (is_ready(qs, order[i]))
            return &qs->queue[order[i]];
    return NULL;
}

/** The lock is released meanwhile. */
static void submit_first(GPUQueues *qs, GPUQueueJobs *queue)
{
    GPUJob *job                  = ff_gpu_list_pop(&queue->pending);
    GPUJob *after[GPU_NB_QUEUES] = { NULL };
    int ret;

    for (enum GPUQueue i = 0; i < GPU_NB_QUEUES; i++) {
        if (i != job->batch.queue)
            after[i] = ff_gpu_queue_borrow(&qs->queue[i], job->after[i]);
        job->batch.after[i] = after[i] ? &after[i]->batch : NULL;
    }
    queue->submitting = job;
    ff_mutex_unlock(&qs->lock);

    if (qs->trace)
        job->submit_time = av_gettime_relative();
    ret = ff_gpu_job_submit(job, qs->dev);

    ff_mutex_lock(&qs->lock);
    for (int i = 0; i < GPU_NB_QUEUES; i++)
        if (after[i])
            after[i]->borrowers--;
    note_result(qs, ret);
    ff_gpu_list_push(&queue->in_flight, job);
    queue->submitting = NULL;
    queue->submitted  = job->batch.serial;
    ff_cond_broadcast(&qs->progress);
}

static void submit_ready(GPUQueues *qs)
{
    if (qs->nb_submitters && qs->dev->backend->submits_in_series)
        return;
    qs->nb_submitters++;
    while (!qs->error) {
        GPUQueueJobs *queue = find_ready(qs);

        if (!queue)
            break;
        submit_first(qs, queue);
    }
    qs->nb_submitters--;
}

static void close_open_job(GPUQueues *qs, uint64_t needed_serial)
{
    if (qs->open && needed_serial >= qs->open->batch.serial) {
        ff_gpu_list_push(&qs->queue[GPU_COMPUTE].pending, qs->open);
        qs->open = NULL;
    }
}

/** A serial counts only once its job has a command, because later work waits for it. */
static int add_to_new_job(GPUQueues *qs, GPUWork *work, GPUJob **deferred)
{
    GPUQueueJobs *queue = &qs->queue[work->queue];
    GPUJob *job         = ff_gpu_queue_get_job(queue, work->queue);
    int ret;

    if (!job)
        return AVERROR(ENOMEM);
    ret = ff_gpu_job_add(job, work, 1);
    if (ret < 0) {
        ff_gpu_queue_put_job(queue, job);
        return ret;
    }
    queue->created++;

    if (work->queue == GPU_COMPUTE) {
        qs->open = job;
        return 0;
    }
    close_open_job(qs, job->after[GPU_COMPUTE]);
    ff_gpu_list_push(&queue->pending, job);
    if (deferred) {
        job->deferred = 1;
        *deferred     = job;
    }
    return 0;
}

static int add_locked(GPUQueues *qs, GPUWork *work, GPUJob **deferred)
{
    int ret;

    if (qs->error)
        return qs->error;
    if (qs->open && !ff_gpu_job_accepts(qs->open, work))
        close_open_job(qs, UINT64_MAX);
    if (qs->open && work->queue == GPU_COMPUTE)
        ret = ff_gpu_job_add(qs->open, work, qs->trace != NULL);
    else
        ret = add_to_new_job(qs, work, deferred);
    if (ret < 0)
        return ret;

    if (qs->open && qs->open->batch.nb_commands == GPU_MAX_COMMANDS)
        close_open_job(qs, UINT64_MAX);
    if (!deferred)
        submit_ready(qs);
    return qs->error;
}

int ff_gpu_queues_add(GPUQueues *qs, GPUWork *work, GPUJob **deferred)
{
    int ret;

    av_assert0(!deferred || work->queue != GPU_COMPUTE);
    ff_mutex_lock(&qs->lock);
    ret = add_locked(qs, work, deferred);
    ff_mutex_unlock(&qs->lock);
    return ret;
}

void ff_gpu_queues_resume(GPUQueues *qs, GPUJob *job)
{
    ff_mutex_lock(&qs->lock);
    job->deferred = 0;
    ff_mutex_unlock(&qs->lock);
}

void ff_gpu_queues_submit(GPUQueues *qs)
{
    ff_mutex_lock(&qs->lock);
    submit_ready(qs);
    ff_mutex_unlock(&qs->lock);
}

/** Submit what a fence depends on, as far as that is ready. */
static int submit_for(GPUQueues *qs, uint64_t fence)
{
    const enum GPUQueue index = GPU_FENCE_QUEUE(fence);

    if (index >= GPU_NB_QUEUES || GPU_FENCE_SERIAL(fence) > qs->queue[index].created)
        return AVERROR(EINVAL);
    if (index == GPU_COMPUTE)
        close_open_job(qs, GPU_FENCE_SERIAL(fence));
    submit_ready(qs);
    return 0;
}

static int wait_locked(GPUQueues *qs, enum GPUQueue index, uint64_t serial)
{
    GPUQueueJobs *queue = &qs->queue[index];

    while (!qs->error && queue->submitted < serial)
        ff_cond_wait(&qs->progress, &qs->lock);

    while (!qs->error && queue->complete < serial) {
        GPUJob *job = ff_gpu_queue_borrow(queue, serial);
        int ret;

        av_assert0(job);
        ff_mutex_unlock(&qs->lock);
        ret = qs->dev->backend->wait(qs->dev, &job->batch);
        ff_mutex_lock(&qs->lock);
        job->borrowers--;
        note_result(qs, ret);
        collect(qs, index, serial);
    }
    return qs->error;
}

int ff_gpu_queues_wait(GPUQueues *qs, uint64_t fence)
{
    int ret;

    ff_mutex_lock(&qs->lock);
    ret = submit_for(qs, fence);
    if (ret >= 0)
        ret = wait_locked(qs, GPU_FENCE_QUEUE(fence), GPU_FENCE_SERIAL(fence));
    release_and_unlock(qs);
    return ret;
}

int ff_gpu_queues_poll(GPUQueues *qs, uint64_t fence)
{
    int reached = 0;
    int ret;

    ff_mutex_lock(&qs->lock);
    ret = submit_for(qs, fence);
    if (ret >= 0) {
        reached = collect(qs, GPU_FENCE_QUEUE(fence), GPU_FENCE_SERIAL(fence));
        ret     = qs->error;
    }
    release_and_unlock(qs);
    return ret < 0 ? ret : reached;
}

int ff_gpu_queues_wait_for_oldest(GPUQueues *qs)
{
    uint64_t fence = 0;
    int ret;

    ff_mutex_lock(&qs->lock);
    for (enum GPUQueue i = 0; i < GPU_NB_QUEUES && !fence; i++)
        if (qs->queue[i].complete < qs->queue[i].created)
            fence = GPU_FENCE(i, qs->queue[i].complete + 1);
    ff_mutex_unlock(&qs->lock);

    ret = ff_gpu_queues_wait(qs, fence);
    if (ret < 0)
        return ret;
    return fence != 0;
}

void ff_gpu_queues_collect(GPUQueues *qs)
{
    ff_mutex_lock(&qs->lock);
    for (enum GPUQueue i = 0; i < GPU_NB_QUEUES; i++)
        collect(qs, i, UINT64_MAX);
    release_and_unlock(qs);
}

int ff_gpu_queues_count(GPUQueues *qs, const GPUAllocation *like)
{
    int count = 0;

    ff_mutex_lock(&qs->lock);
    for (int i = 0; i < GPU_NB_QUEUES; i++)
        count += ff_gpu_queue_count(&qs->queue[i], like);
    ff_mutex_unlock(&qs->lock);
    return count;
}

void ff_gpu_queues_fail(GPUQueues *qs, int error)
{
    ff_mutex_lock(&qs->lock);
    note_result(qs, error);
    ff_mutex_unlock(&qs->lock);
}

int ff_gpu_queues_have_failed(GPUQueues *qs)
{
    return qs->error != 0;
}

GPUQueues *ff_gpu_queues_create(GPUDevice *dev, GPUTrace *trace)
{
    GPUQueues *qs = av_mallocz(sizeof(*qs));

    if (!qs)
        return NULL;
    qs->dev   = dev;
    qs->trace = trace;
    ff_mutex_init(&qs->lock, NULL);
    ff_cond_init(&qs->progress, NULL);
    return qs;
}

void ff_gpu_queues_free(GPUQueues **pqs)
{
    GPUQueues *qs = *pqs;

    if (!qs)
        return;
    qs->dev->backend->idle(qs->dev);
    ff_gpu_queues_collect(qs);

    close_open_job(qs, UINT64_MAX);
    for (int i = 0; i < GPU_NB_QUEUES; i++)
        ff_gpu_queue_free_jobs(&qs->queue[i], qs->dev);
    ff_cond_destroy(&qs->progress);
    ff_mutex_destroy(&qs->lock);
    av_freep(pqs);
}

/* Ordering work on the three queues.
 *
 * A job is a batch of commands with references to the buffers that they touch. It goes through
 *
 *     open -> lined up -> in flight -> spare
 *
 * Only the compute queue has an open job, which collects runs until something depends on it. Each
 * queue has a line, whose head leaves once all that it waits for has been submitted; so queues may
 * be shared. Whichever thread finds a head ready submits it: often that is the thread which has
 * just finished the host copy for an upload, while another still submits the frame before.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "libavutil/time.h"
#include "internal.h"

#define FENCE(queue, serial) ((serial) << 2 | (queue))
#define FENCE_QUEUE(fence)   ((fence)&3)
#define FENCE_SERIAL(fence)  ((fence) >> 2)

typedef struct GPUJob {
    GPUBatch batch;
    uint64_t after[GPU_NB_QUEUES]; ///< serials to wait for
    AVBufferRef **refs;
    int nb_refs;
    int gated;
    int borrowers; ///< threads that use the batch outside the lock; it is not reused before they
                   ///< end
    int64_t submit_time;
    struct GPUJob *next;
} GPUJob;

typedef struct JobList {
    GPUJob *head, *tail;
} JobList;

typedef struct Queue {
    JobList line, submitting, in_flight; ///< the second has at most one job
    GPUJob *spare;
    uint64_t created, submitted, complete; ///< the highest serial to have come so far
} Queue;

struct GPUQueues {
    AVMutex lock;
    AVCond progress; ///< a job was submitted, or the device failed
    Queue queue[GPU_NB_QUEUES];
    GPUJob *open;
    int error;
};

static void push(JobList *list, GPUJob *job)
{
    job->next = NULL;
    if (list->head)
        list->tail->next = job;
    else
        list->head = job;
    list->tail = job;
}

static GPUJob *pop(JobList *list)
{
    GPUJob *job = list->head;
    list->head  = job->next;
    return job;
}

static void note_result(AVGPUContext *ctx, int result)
{
    GPUQueues *qs = ctx->queues;

    if (result < 0 && !qs->error) {
        av_log(ctx, AV_LOG_ERROR, "%s has failed, and takes no more work: %s.\n", ctx->name,
               av_err2str(result));
        atomic_store(&ctx->failed, 1);
        qs->error = result;
        ff_cond_broadcast(&qs->progress);
    }
}

static GPUJob *borrow(Queue *queue, uint64_t serial)
{
    for (GPUJob *job = queue->in_flight.head; job && job->batch.serial <= serial; job = job->next) {
        if (job->batch.serial == serial) {
            job->borrowers++;
            return job;
        }
    }
    return NULL;
}

static GPUJob *new_job(GPUQueues *qs, enum GPUQueue index)
{
    const int capacity = index == GPU_COMPUTE ? GPU_MAX_COMMANDS : 1;
    Queue *queue       = &qs->queue[index];
    GPUJob **link      = &queue->spare, *job;

    while (*link && (*link)->borrowers)
        link = &(*link)->next;
    if ((job = *link)) {
        *link = job->next;
    } else {
        job = av_mallocz(sizeof(*job) +
                         capacity * (sizeof(GPUCommand) + GPU_NB_BINDINGS * sizeof(AVBufferRef *)));
        if (!job)
            return NULL;
        job->batch.commands = (GPUCommand *)(job + 1);
        job->refs           = (AVBufferRef **)(job->batch.commands + capacity);
        job->batch.queue    = index;
    }
    job->batch.serial      = ++queue->created;
    job->batch.nb_commands = 0;
    memset(job->after, 0, sizeof(job->after));
    return job;
}

static void make_spare(GPUQueues *qs, GPUJob *job)
{
    Queue *queue = &qs->queue[job->batch.queue];

    while (job->nb_refs)
        av_buffer_unref(&job->refs[--job->nb_refs]);
    while (job->batch.nb_images)
        av_frame_free(&job->batch.images[--job->batch.nb_images].frame);
    job->next    = queue->spare;
    queue->spare = job;
}

/**
 * Retire a queue's complete jobs up to a serial. Those that they waited for come first, as a driver
 * may complete a job although one of them has failed.
 *
 * @return whether the serial is reached
 */
static int collect(AVGPUContext *ctx, enum GPUQueue index, uint64_t serial)
{
    GPUQueues *qs  = ctx->queues;
    GPUDevice *dev = ctx->device;
    Queue *queue   = &qs->queue[index];
    GPUJob *job;

    while (!qs->error && queue->complete < serial && (job = queue->in_flight.head)) {
        int ret;

        for (enum GPUQueue i = 0; i < GPU_NB_QUEUES; i++)
            if (i != index && !collect(ctx, i, job->after[i]))
                return 0;
        if (!(ret = dev->backend->poll(dev, &job->batch)))
            return 0;
        note_result(ctx, ret < 0 ? ret : dev->backend->retire(dev, &job->batch));
        if (qs->error)
            return 0;
        if (ctx->trace)
            ff_gpu_trace_batch(ctx->trace, &job->batch, job->submit_time);
        queue->complete = job->batch.serial;
        make_spare(qs, pop(&queue->in_flight));
    }
    return queue->complete >= serial;
}

static int is_ready(const GPUQueues *qs, enum GPUQueue index)
{
    const GPUJob *job = qs->queue[index].line.head;

    if (!job || job->gated || qs->queue[index].submitting.head)
        return 0;
    for (enum GPUQueue i = 0; i < GPU_NB_QUEUES; i++)
        if (i != index && job->after[i] > qs->queue[i].submitted)
            return 0;
    return 1;
}

/** Transfers come first, to keep the bus busy. */
static Queue *find_ready(GPUQueues *qs)
{
    static const enum GPUQueue order[] = { GPU_UPLOAD, GPU_DOWNLOAD, GPU_COMPUTE };

    for (int i = 0; i < GPU_NB_QUEUES; i++)
        if (is_ready(qs, order[i]))
            return &qs->queue[order[i]];
    return NULL;
}

/** Submit what is ready. The lock is released meanwhile. */
static void advance_lines(AVGPUContext *ctx)
{
    GPUQueues *qs = ctx->queues;
    Queue *queue;

    while (!qs->error && (queue = find_ready(qs))) {
        GPUJob *job = pop(&queue->line), *after[GPU_NB_QUEUES];
        int ret;

        for (int i = 0; i < GPU_NB_QUEUES; i++) {
            after[i] = &qs->queue[i] == queue ? NULL : borrow(&qs->queue[i], job->after[i]);
            job->batch.after[i] = after[i] ? &after[i]->batch : NULL;
        }
        push(&queue->submitting, job);
        ff_mutex_unlock(&qs->lock);

        if (ctx->trace)
            job->submit_time = av_gettime_relative();
        ret = ctx->device->backend->submit(ctx->device, &job->batch);

        ff_mutex_lock(&qs->lock);
        for (int i = 0; i < GPU_NB_QUEUES; i++)
            if (after[i])
                after[i]->borrowers--;
        note_result(ctx, ret);
        push(&queue->in_flight, pop(&queue->submitting));
        queue->submitted = job->batch.serial;
        ff_cond_broadcast(&qs->progress);
    }
}

static void close_open_job(GPUQueues *qs, uint64_t needed_serial)
{
    if (qs->open && needed_serial >= qs->open->batch.serial) {
        push(&qs->queue[GPU_COMPUTE].line, qs->open);
        qs->open = NULL;
    }
}

/** Take a reference over, unless the job has one to that buffer. */
static void hold(GPUJob *job, AVBufferRef **ref)
{
    GPUBuffer *buf = ff_gpu_buffer(*ref);

    if (buf->used[job->batch.queue] != job->batch.serial) {
        buf->used[job->batch.queue] = job->batch.serial;
        FFSWAP(AVBufferRef *, job->refs[job->nb_refs], *ref);
        job->nb_refs++;
    }
}

/** Reads come after the last write, and writes after every use. @param refs inputs, then outputs */
static void record(GPUJob *job, const GPUWork *work, AVBufferRef **refs)
{
    GPUCommand *command = &job->batch.commands[job->batch.nb_commands++];

    for (int i = 0; i < work->nb_inputs; i++) {
        const uint64_t written = ff_gpu_buffer(*refs)->written;
        uint64_t *after        = &job->after[FENCE_QUEUE(written)];

        *after = FFMAX(*after, FENCE_SERIAL(written));
        hold(job, refs++);
    }
    for (int i = 0; i < work->nb_outputs; i++) {
        GPUBuffer *buf = ff_gpu_buffer(*refs);

        for (int q = 0; q < GPU_NB_QUEUES; q++)
            job->after[q] = FFMAX(job->after[q], buf->used[q]);
        buf->written = FENCE(work->queue, job->batch.serial);
        hold(job, refs++);
    }
    *command = work->command;
    if (work->image) {
        command->image = job->batch.nb_images++;
        FFSWAP(GPUImageCopy, job->batch.images[command->image], *work->image);
    }
    if (work->fence)
        *work->fence = FENCE(work->queue, job->batch.serial);
}

static int can_take(const GPUBatch *batch, const GPUImageCopy *image)
{
    for (int i = 0; i < batch->nb_images; i++)
        if (!image->exports || batch->images[i].frame->data[0] == image->frame->data[0])
            return 0;
    return batch->nb_images < GPU_MAX_IMAGES;
}

static int line_up(AVGPUContext *ctx, const GPUWork *work, AVBufferRef **refs, void **gate)
{
    GPUQueues *qs = ctx->queues;
    GPUJob *job;

    if (qs->error)
        return qs->error;
    if (work->image && qs->open && !can_take(&qs->open->batch, work->image))
        close_open_job(qs, UINT64_MAX);
    job = work->queue == GPU_COMPUTE && qs->open ? qs->open : new_job(qs, work->queue);
    if (!job)
        return AVERROR(ENOMEM);
    record(job, work, refs);

    if (work->queue == GPU_COMPUTE) {
        qs->open = job;
        if (job->batch.nb_commands == GPU_MAX_COMMANDS)
            close_open_job(qs, job->batch.serial);
    } else {
        close_open_job(qs, job->after[GPU_COMPUTE]);
        job->gated = gate != NULL;
        push(&qs->queue[work->queue].line, job);
        if (gate)
            *gate = job;
    }
    if (!gate)
        advance_lines(ctx);
    return qs->error;
}

int ff_gpu_enqueue(AVGPUContext *ctx, const GPUWork *work, void **gate)
{
    AVBufferRef *refs[GPU_NB_BINDINGS] = { NULL };
    const int count                    = work->nb_inputs + work->nb_outputs;
    int ret                            = 0;

    /* First, since later work waits for a job's serial: once that is given out, nothing may fail.
     */
    for (int i = 0; i < count && ret >= 0; i++)
        if (!(refs[i] = av_buffer_ref(i < work->nb_inputs ? work->inputs[i]
                                                          : work->outputs[i - work->nb_inputs])))
            ret = AVERROR(ENOMEM);
    if (ret >= 0) {
        ff_mutex_lock(&ctx->queues->lock);
        ret = line_up(ctx, work, refs, gate);
        ff_mutex_unlock(&ctx->queues->lock);
    }
    for (int i = 0; i < count; i++)
        av_buffer_unref(&refs[i]);
    return ret;
}

void ff_gpu_open_gate(AVGPUContext *ctx, void *gate)
{
    ff_mutex_lock(&ctx->queues->lock);
    ((GPUJob *)gate)->gated = 0;
    advance_lines(ctx);
    ff_mutex_unlock(&ctx->queues->lock);
}

void ff_gpu_collect(AVGPUContext *ctx)
{
    ff_mutex_lock(&ctx->queues->lock);
    for (enum GPUQueue i = 0; i < GPU_NB_QUEUES; i++)
        collect(ctx, i, UINT64_MAX);
    ff_mutex_unlock(&ctx->queues->lock);
}

static int count_in_list(const JobList *list, const GPUAllocation *like)
{
    int count = 0;

    for (const GPUJob *job = list->head; job; job = job->next) {
        for (int i = 0; i < job->nb_refs; i++) {
            const GPUAllocation *held = &ff_gpu_buffer(job->refs[i])->allocation;
            count += held->memory == like->memory && held->size == like->size;
        }
    }
    return count;
}

int ff_gpu_count_in_work(AVGPUContext *ctx, const GPUAllocation *like)
{
    GPUQueues *qs = ctx->queues;
    int count     = 0;

    ff_mutex_lock(&qs->lock);
    for (const Queue *queue = qs->queue; queue < qs->queue + GPU_NB_QUEUES; queue++)
        count += count_in_list(&queue->line, like) + count_in_list(&queue->submitting, like) +
                 count_in_list(&queue->in_flight, like);
    ff_mutex_unlock(&qs->lock);
    return count;
}

uint64_t av_gpu_buffer_fence(const AVBufferRef *ref)
{
    const GPUBuffer *buf = ff_gpu_buffer(ref);
    uint64_t fence;

    if (!buf || !buf->ctx->queues)
        return 0;
    ff_mutex_lock(&buf->ctx->queues->lock);
    fence = buf->written;
    ff_mutex_unlock(&buf->ctx->queues->lock);
    return fence;
}

int av_gpu_wait(AVGPUContext *ctx, uint64_t fence)
{
    const uint64_t serial = FENCE_SERIAL(fence);
    GPUQueues *qs         = ctx->queues;
    Queue *queue;
    int ret;

    if (FENCE_QUEUE(fence) >= GPU_NB_QUEUES)
        return AVERROR(EINVAL);
    queue = &qs->queue[FENCE_QUEUE(fence)];

    ff_mutex_lock(&qs->lock);
    if (serial > queue->created) {
        ff_mutex_unlock(&qs->lock);
        return AVERROR(EINVAL);
    }
    if (FENCE_QUEUE(fence) == GPU_COMPUTE)
        close_open_job(qs, serial);
    advance_lines(ctx);
    while (!qs->error && queue->submitted < serial)
        ff_cond_wait(&qs->progress, &qs->lock);

    while (!qs->error && queue->complete < serial) {
        GPUJob *job = borrow(queue, serial);

        ff_mutex_unlock(&qs->lock);
        ret = ctx->device->backend->wait(ctx->device, &job->batch);
        ff_mutex_lock(&qs->lock);
        job->borrowers--;
        note_result(ctx, ret);
        collect(ctx, FENCE_QUEUE(fence), serial);
    }
    ret = qs->error;
    ff_mutex_unlock(&qs->lock);
    return ret;
}

int ff_gpu_wait_for_oldest(AVGPUContext *ctx)
{
    GPUQueues *qs  = ctx->queues;
    uint64_t fence = 0;
    int ret;

    ff_mutex_lock(&qs->lock);
    for (int i = GPU_NB_QUEUES - 1; i >= 0; i--)
        if (qs->queue[i].complete < qs->queue[i].created)
            fence = FENCE(i, qs->queue[i].complete + 1);
    ff_mutex_unlock(&qs->lock);
    return (ret = av_gpu_wait(ctx, fence)) < 0 ? ret : fence != 0;
}

void ff_gpu_fail(AVGPUContext *ctx, int error)
{
    ff_mutex_lock(&ctx->queues->lock);
    note_result(ctx, error);
    ff_mutex_unlock(&ctx->queues->lock);
}

int ff_gpu_queues_init(AVGPUContext *ctx)
{
    if (!(ctx->queues = av_mallocz(sizeof(*ctx->queues))))
        return AVERROR(ENOMEM);
    ff_mutex_init(&ctx->queues->lock, NULL);
    ff_cond_init(&ctx->queues->progress, NULL);
    return 0;
}

void ff_gpu_queues_free(AVGPUContext *ctx)
{
    GPUQueues *qs  = ctx->queues;
    GPUDevice *dev = ctx->device;

    if (!qs)
        return;
    dev->backend->idle(dev);
    ff_gpu_collect(ctx);

    close_open_job(qs, UINT64_MAX);
    for (Queue *queue = qs->queue; queue < qs->queue + GPU_NB_QUEUES; queue++) {
        while (queue->line.head)
            make_spare(qs, pop(&queue->line));
        while (queue->in_flight.head)
            make_spare(qs, pop(&queue->in_flight));
        while (queue->spare) {
            GPUJob *job  = queue->spare;
            queue->spare = job->next;
            dev->backend->batch_free(dev, &job->batch);
            av_free(job);
        }
    }
    ff_cond_destroy(&qs->progress);
    ff_mutex_destroy(&qs->lock);
    av_freep(&ctx->queues);
}

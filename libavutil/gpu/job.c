/* Filling a job with commands, and deriving their order from the ranges that they use.
 *
 * Between queues, whole buffers count: reads come after the last write, and writes after every use.
 * Within a job, a command gets a barrier if its ranges conflict with those used since the last one.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/error.h"
#include "libavutil/macros.h"
#include "libavutil/mem.h"
#include "job.h"
#include "pool.h"

static int max_commands(enum GPUQueue queue)
{
    return queue == GPU_COMPUTE ? GPU_MAX_COMMANDS : 1;
}

GPUJob *ff_gpu_job_alloc(enum GPUQueue queue)
{
    GPUJob *job = av_mallocz(sizeof(*job) + max_commands(queue) * sizeof(GPUCommand));

    if (!job)
        return NULL;
    job->batch.commands = (GPUCommand *)(job + 1);
    job->batch.queue    = queue;
    return job;
}

void ff_gpu_job_free(GPUJob *job, GPUDevice *dev)
{
    /* The back end may have views of the frames. */
    dev->backend->batch_free(dev, &job->batch);
    ff_gpu_job_release_buffers(job);
    ff_gpu_job_release_frames(job);
    av_free(job->refs);
    av_free(job->batch.ranges);
    av_free(job->batch.spill);
    av_free(job);
}

void ff_gpu_job_begin(GPUJob *job, uint64_t serial)
{
    av_assert0(!job->nb_refs && !ff_gpu_job_has_frames(job));
    job->batch.serial      = serial;
    job->batch.nb_commands = 0;
    job->nb_ranges         = 0;
    job->spill_size        = 0;
    memset(job->after, 0, sizeof(job->after));
}

int ff_gpu_job_accepts(const GPUJob *job, const GPUWork *work)
{
    const GPUBatch *batch = &job->batch;

    if (!work->image || !batch->nb_images)
        return 1;
    if (!work->image->exports || batch->nb_images == GPU_MAX_IMAGES)
        return 0;
    for (int i = 0; i < batch->nb_images; i++)
        if (batch->images[i].frame->data[0] == work->image->frame->data[0])
            return 0;
    return 1;
}

static int reserve(GPUJob *job, const GPUWork *work)
{
    const size_t nb_refs   = job->nb_refs + work->nb_uses;
    const size_t nb_ranges = job->nb_ranges + work->nb_uses;
    AVBufferRef **refs;
    GPURange *ranges;
    uint8_t *spill;

    refs = av_fast_realloc(job->refs, &job->refs_capacity, nb_refs * sizeof(*refs));
    if (!refs)
        return AVERROR(ENOMEM);
    job->refs = refs;

    ranges = av_fast_realloc(job->batch.ranges, &job->ranges_capacity, nb_ranges * sizeof(*ranges));
    if (!ranges)
        return AVERROR(ENOMEM);
    job->batch.ranges = ranges;

    if (!work->spill)
        return 0;
    spill = av_fast_realloc(job->batch.spill, &job->spill_capacity,
                            job->spill_size + work->command.run.params_size);
    if (!spill)
        return AVERROR(ENOMEM);
    job->batch.spill = spill;
    return 0;
}

static void release_buffers_from(GPUJob *job, int first)
{
    while (job->nb_refs > first) {
        job->nb_refs--;
        av_buffer_unref(&job->refs[job->nb_refs]);
    }
}

static int needs_reference(const GPUJob *job, const GPUWork *work, int index)
{
    const GPUUse *use = &work->uses[index];

    if (!use->ref || use->buffer->used[job->batch.queue] == job->batch.serial)
        return 0;
    for (int i = 0; i < index; i++)
        if (work->uses[i].buffer == use->buffer)
            return 0;
    return 1;
}

static int take_references(GPUJob *job, const GPUWork *work)
{
    const int first = job->nb_refs;

    for (int i = 0; i < work->nb_uses; i++) {
        if (!needs_reference(job, work, i))
            continue;
        job->refs[job->nb_refs] = av_buffer_ref(work->uses[i].ref);
        if (!job->refs[job->nb_refs]) {
            release_buffers_from(job, first);
            return AVERROR(ENOMEM);
        }
        job->nb_refs++;
    }
    return 0;
}

static int overlaps(const GPUSpan *span, const GPUUse *use)
{
    return use->offset < span->end && span->start < use->offset + use->size;
}

static void extend(GPUSpan *span, const GPUUse *use)
{
    if (span->start == span->end || use->offset < span->start)
        span->start = use->offset;
    span->end = FFMAX(span->end, use->offset + use->size);
}

static int needs_barrier(const GPUJob *job, const GPUWork *work)
{
    if (!job->batch.nb_commands)
        return 1;
    for (int i = 0; i < work->nb_uses; i++) {
        const GPUUse *use    = &work->uses[i];
        const GPUBuffer *buf = use->buffer;

        if (buf->barrier != job->barrier)
            continue;
        if (overlaps(&buf->write_span, use))
            return 1;
        if (use->access & AV_GPU_WRITE && overlaps(&buf->read_span, use))
            return 1;
    }
    return 0;
}

static void note_span(const GPUJob *job, const GPUUse *use)
{
    GPUBuffer *buf = use->buffer;

    if (buf->barrier != job->barrier) {
        buf->barrier    = job->barrier;
        buf->read_span  = (GPUSpan){ 0 };
        buf->write_span = (GPUSpan){ 0 };
    }
    if (use->access & AV_GPU_WRITE)
        extend(&buf->write_span, use);
    else
        extend(&buf->read_span, use);
}

static void wait_for(GPUJob *job, enum GPUQueue queue, uint64_t serial)
{
    job->after[queue] = FFMAX(job->after[queue], serial);
}

static void order_between_queues(GPUJob *job, const GPUUse *use)
{
    const GPUBatch *batch = &job->batch;
    GPUBuffer *buf        = use->buffer;

    if (use->access & AV_GPU_WRITE) {
        for (enum GPUQueue queue = 0; queue < GPU_NB_QUEUES; queue++)
            wait_for(job, queue, buf->used[queue]);
        atomic_store(&buf->written, GPU_FENCE(batch->queue, batch->serial));
    } else {
        const uint64_t written = atomic_load(&buf->written);

        wait_for(job, GPU_FENCE_QUEUE(written), GPU_FENCE_SERIAL(written));
    }
    buf->used[batch->queue] = batch->serial;
}

/** Move what the work has besides its buffers into the job. */
static void take_attachments(GPUJob *job, GPUCommand *command, GPUWork *work)
{
    GPUBatch *batch = &job->batch;

    if (work->spill) {
        command->run.spill_offset = job->spill_size;
        memcpy(batch->spill + job->spill_size, work->spill, command->run.params_size);
        job->spill_size += command->run.params_size;
    }
    if (work->image) {
        av_assert0(batch->nb_images < GPU_MAX_IMAGES);
        command->image                = batch->nb_images++;
        batch->images[command->image] = *work->image;
        work->image->frame            = NULL;
    }
    if (work->host_frame) {
        av_assert0(!job->host_frame);
        job->host_frame  = work->host_frame;
        work->host_frame = NULL;
    }
    if (work->handover) {
        work->handover->next = job->handovers;
        job->handovers       = work->handover;
        work->handover       = NULL;
    }
}

int ff_gpu_job_add(GPUJob *job, GPUWork *work, int serialise)
{
    GPUBatch *batch = &job->batch;
    GPUCommand *command;
    int ret;

    av_assert0(work->queue == batch->queue && batch->nb_commands < max_commands(batch->queue));
    ret = reserve(job, work);
    if (ret < 0)
        return ret;
    ret = take_references(job, work);
    if (ret < 0)
        return ret;

    command              = &batch->commands[batch->nb_commands];
    *command             = work->command;
    command->first_range = job->nb_ranges;
    command->nb_ranges   = work->nb_uses;
    command->barrier     = serialise || needs_barrier(job, work);
    if (command->barrier)
        job->barrier = batch->serial * GPU_MAX_COMMANDS + batch->nb_commands;
    batch->nb_commands++;

    for (int i = 0; i < work->nb_uses; i++) {
        const GPUUse *use = &work->uses[i];

        batch->ranges[job->nb_ranges++] =
            (GPURange){ &use->buffer->allocation, use->offset, use->size };
        order_between_queues(job, use);
        if (batch->queue == GPU_COMPUTE)
            note_span(job, use);
    }
    take_attachments(job, command, work);
    work->fence = GPU_FENCE(batch->queue, batch->serial);
    return 0;
}

int ff_gpu_job_submit(GPUJob *job, GPUDevice *dev)
{
    for (GPUHandover *handover = job->handovers; handover; handover = handover->next) {
        const int ret = handover->before_submission(handover);

        if (ret < 0)
            return ret;
    }
    return dev->backend->submit(dev, &job->batch);
}

int ff_gpu_job_retire(GPUJob *job, GPUDevice *dev)
{
    int ret = dev->backend->retire(dev, &job->batch);

    for (GPUHandover *handover = job->handovers; handover && ret >= 0; handover = handover->next)
        if (handover->after_completion)
            ret = handover->after_completion(handover);
    return ret;
}

int ff_gpu_job_count(const GPUJob *job, const GPUAllocation *like)
{
    int count = 0;

    for (int i = 0; i < job->nb_refs; i++) {
        const GPUAllocation *held = &ff_gpu_buffer(job->refs[i])->allocation;

        count += held->memory == like->memory && held->size == like->size;
    }
    return count;
}

void ff_gpu_job_release_buffers(GPUJob *job)
{
    release_buffers_from(job, 0);
}

int ff_gpu_job_has_frames(const GPUJob *job)
{
    return job->host_frame || job->batch.nb_images || job->handovers;
}

void ff_gpu_job_release_frames(GPUJob *job)
{
    av_frame_free(&job->host_frame);
    for (int i = 0; i < job->batch.nb_images; i++)
        av_frame_free(&job->batch.images[i].frame);
    job->batch.nb_images = 0;
    while (job->handovers) {
        GPUHandover *handover = job->handovers;

        job->handovers = handover->next;
        handover->release(handover);
    }
}

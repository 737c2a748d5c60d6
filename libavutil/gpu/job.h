/* A job: a batch of commands, with references to what they touch, and what they must wait for.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_JOB_H
#define AVUTIL_GPU_JOB_H

#include "buffer.h"

/* A fence names a queue and the serial of a job on it. */
#define GPU_FENCE(queue, serial) ((serial) << 2 | (queue))
#define GPU_FENCE_QUEUE(fence)   ((fence)&3)
#define GPU_FENCE_SERIAL(fence)  ((fence) >> 2)

/** What a command does with a range of a buffer. */
typedef struct GPUUse {
    GPUBuffer *buffer;
    const AVBufferRef *ref; ///< NULL if the work's host_frame or handover keeps the buffer alive
    size_t offset, size;
    unsigned access; ///< a mask of enum AVGPUAccess
} GPUUse;

/** What the host does around a command whose buffer another API uses too. */
typedef struct GPUHandover {
    /** Wait until the other API is done with the buffer. No lock is held. */
    int (*before_submission)(struct GPUHandover *handover);
    /** May be NULL. Start the other API's work, before any wait for the job returns. */
    int (*after_completion)(struct GPUHandover *handover);
    /** Always the last call. No lock is held. */
    void (*release)(struct GPUHandover *handover);
    struct GPUHandover *next; ///< of the same job
} GPUHandover;

/** A command on its way into a job, which takes the frames and the handover and clears them here.
 */
typedef struct GPUWork {
    enum GPUQueue queue;
    GPUCommand command;
    const GPUUse *uses; ///< one for each of the command's ranges
    int nb_uses;
    const void *spill;     ///< NULL, or the parameters of a run that do not fit its command
    GPUImageCopy *image;   ///< of an import or export, else NULL
    AVFrame *host_frame;   ///< NULL, or the frame whose planes a transfer copies
    GPUHandover *handover; ///< may be NULL
    uint64_t fence;        ///< set once the work is queued
} GPUWork;

typedef struct GPUJob {
    GPUBatch batch;
    uint64_t after[GPU_NB_QUEUES]; ///< serials to wait for
    uint64_t barrier;              ///< identifies the last barrier among all of its queue

    AVBufferRef **refs; ///< to buffers of the pool, each once
    int nb_refs, nb_ranges;
    size_t spill_size;
    unsigned refs_capacity, ranges_capacity, spill_capacity; ///< in bytes
    AVFrame *host_frame;
    GPUHandover *handovers;

    /* For the queues. */
    int deferred;  ///< it is not submitted yet, because the host still writes its source
    int borrowers; ///< threads that use the batch outside the lock; it is not reused meanwhile
    int64_t submit_time;
    struct GPUJob *next;
} GPUJob;

GPUJob *ff_gpu_job_alloc(enum GPUQueue queue);
void ff_gpu_job_free(GPUJob *job, GPUDevice *dev);

/** Make a new or released job empty. */
void ff_gpu_job_begin(GPUJob *job, uint64_t serial);

/** Tell whether work may join the commands that a job has. */
int ff_gpu_job_accepts(const GPUJob *job, const GPUWork *work);

/**
 * Add work, and derive its barrier and the jobs that it must follow. A failure changes nothing.
 *
 * @param serialise forces a barrier, so that the command can be timed by itself
 */
int ff_gpu_job_add(GPUJob *job, GPUWork *work, int serialise);

/** Submit a job's batch to the back end. */
int ff_gpu_job_submit(GPUJob *job, GPUDevice *dev);

/** Make the results of a complete job visible, or find that it has failed. */
int ff_gpu_job_retire(GPUJob *job, GPUDevice *dev);

/** Count the buffers of a kind and size that a job holds. */
int ff_gpu_job_count(const GPUJob *job, const GPUAllocation *like);

void ff_gpu_job_release_buffers(GPUJob *job);

int ff_gpu_job_has_frames(const GPUJob *job);

/** This runs the application's free callbacks, which may call us, so hold no lock. */
void ff_gpu_job_release_frames(GPUJob *job);

#endif /* AVUTIL_GPU_JOB_H */

/* Ordering jobs on the three queues. All of this may be called from any thread.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_QUEUES_H
#define AVUTIL_GPU_QUEUES_H

#include "job.h"
#include "trace.h"

typedef struct GPUQueues GPUQueues;

/** @param trace may be NULL */
GPUQueues *ff_gpu_queues_create(GPUDevice *dev, GPUTrace *trace);

/** Wait for everything that has been submitted, and drop the rest. */
void ff_gpu_queues_free(GPUQueues **pqs);

/**
 * @param deferred if not NULL, receives the job of a transfer. Neither that nor any that must
 *                 follow it is submitted before it is passed to ff_gpu_queues_resume().
 */
int ff_gpu_queues_add(GPUQueues *qs, GPUWork *work, GPUJob **deferred);

/** Let a deferred job be submitted, by the next call that submits anything. */
void ff_gpu_queues_resume(GPUQueues *qs, GPUJob *job);

/** Submit the jobs that are ready. */
void ff_gpu_queues_submit(GPUQueues *qs);

/** @see av_gpu_wait() */
int ff_gpu_queues_wait(GPUQueues *qs, uint64_t fence);

/** @see av_gpu_poll() */
int ff_gpu_queues_poll(GPUQueues *qs, uint64_t fence);

/** Wait for one job. @return 1, 0 if all are complete, or an error */
int ff_gpu_queues_wait_for_oldest(GPUQueues *qs);

/** Release the buffers of all complete work. A wait releases only those of what it waited for. */
void ff_gpu_queues_collect(GPUQueues *qs);

/** Count the references that work holds to buffers of a kind and size. */
int ff_gpu_queues_count(GPUQueues *qs, const GPUAllocation *like);

/** Refuse all further work, and end all waits, with an error. */
void ff_gpu_queues_fail(GPUQueues *qs, int error);

/** Takes no lock. */
int ff_gpu_queues_have_failed(GPUQueues *qs);

#endif /* AVUTIL_GPU_QUEUES_H */

/* The jobs of one queue, by their state. Nothing here locks, or submits anything.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_QUEUE_H
#define AVUTIL_GPU_QUEUE_H

#include "job.h"

typedef struct GPUJobList {
    GPUJob *head, *tail;
} GPUJobList;

typedef struct GPUQueueJobs {
    GPUJobList pending, in_flight;
    GPUJob *submitting;
    GPUJob *spare;                         ///< most recently used first
    uint64_t created, submitted, complete; ///< the highest serial to have come so far
} GPUQueueJobs;

void ff_gpu_list_push(GPUJobList *list, GPUJob *job);

/** Take the oldest job off a list that is not empty. */
GPUJob *ff_gpu_list_pop(GPUJobList *list);

/** Get a spare or new job, empty and with the next serial. @return NULL if out of memory */
GPUJob *ff_gpu_queue_get_job(GPUQueueJobs *queue, enum GPUQueue index);

/** Keep a job that holds nothing for reuse. */
void ff_gpu_queue_put_job(GPUQueueJobs *queue, GPUJob *job);

/** Keep a job from being reused, by adding to its borrowers. @return NULL if it is not in flight */
GPUJob *ff_gpu_queue_borrow(GPUQueueJobs *queue, uint64_t serial);

/** Count the references that the jobs hold to buffers of a kind and size. */
int ff_gpu_queue_count(const GPUQueueJobs *queue, const GPUAllocation *like);

/** Free all jobs, once the device is idle. */
void ff_gpu_queue_free_jobs(GPUQueueJobs *queue, GPUDevice *dev);

#endif /* AVUTIL_GPU_QUEUE_H */

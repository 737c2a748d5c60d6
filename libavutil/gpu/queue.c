/* The jobs of one queue, by their state.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avassert.h"
#include "queue.h"

void ff_gpu_list_push(GPUJobList *list, GPUJob *job)
{
    job->next = NULL;
    if (list->head)
        list->tail->next = job;
    else
        list->head = job;
    list->tail = job;
}

GPUJob *ff_gpu_list_pop(GPUJobList *list)
{
    GPUJob *job = list->head;

    av_assert0(job);
    list->head = job->next;
    return job;
}

GPUJob *ff_gpu_queue_get_job(GPUQueueJobs *queue, enum GPUQueue index)
{
    GPUJob **link = &queue->spare;
    GPUJob *job;

    while (*link && (*link)->borrowers)
        link = &(*link)->next;
    job = *link;
    if (job)
        *link = job->next;
    else
        job = ff_gpu_job_alloc(index);
    if (job)
        ff_gpu_job_begin(job, queue->created + 1);
    return job;
}

void ff_gpu_queue_put_job(GPUQueueJobs *queue, GPUJob *job)
{
    job->next    = queue->spare;
    queue->spare = job;
}

GPUJob *ff_gpu_queue_borrow(GPUQueueJobs *queue, uint64_t serial)
{
    for (GPUJob *job = queue->in_flight.head; job && job->batch.serial <= serial; job = job->next) {
        if (job->batch.serial == serial) {
            job->borrowers++;
            return job;
        }
    }
    return NULL;
}

int ff_gpu_queue_count(const GPUQueueJobs *queue, const GPUAllocation *like)
{
    int count = 0;

    for (const GPUJob *job = queue->pending.head; job; job = job->next)
        count += ff_gpu_job_count(job, like);
    if (queue->submitting)
        count += ff_gpu_job_count(queue->submitting, like);
    for (const GPUJob *job = queue->in_flight.head; job; job = job->next)
        count += ff_gpu_job_count(job, like);
    return count;
}

static void free_list(GPUJob *job, GPUDevice *dev)
{
    while (job) {
        GPUJob *next = job->next;

        ff_gpu_job_free(job, dev);
        job = next;
    }
}

void ff_gpu_queue_free_jobs(GPUQueueJobs *queue, GPUDevice *dev)
{
    av_assert0(!queue->submitting);
    free_list(queue->pending.head, dev);
    free_list(queue->in_flight.head, dev);
    free_list(queue->spare, dev);
}

/* The events of a batch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_OPENCL_BATCH_H
#define AVUTIL_GPU_OPENCL_BATCH_H

#include "libavutil/avassert.h"
#include "opencl.h"

/** A run may first write its parameters, and a plane of an image may take two copies. */
#define MAX_EVENTS (2 * GPU_MAX_COMMANDS + 2 * 4 * GPU_MAX_IMAGES)

typedef struct OpenCLBatch {
    cl_event events[MAX_EVENTS]; ///< of all that is queued
    int nb_events;
    cl_event starts[GPU_MAX_COMMANDS], ends[GPU_MAX_COMMANDS]; ///< those that time each command
} OpenCLBatch;

/** The events that a command waits for. */
typedef struct OpenCLWaits {
    cl_uint count;
    const cl_event *events; ///< NULL if there are none
} OpenCLWaits;

/** Get the place for the event of the next call that queues something. */
static inline cl_event *ff_gpu_cl_next_event(const GPUBatch *batch)
{
    OpenCLBatch *b = batch->priv;

    av_assert0(b->nb_events < MAX_EVENTS);
    b->events[b->nb_events] = NULL;
    return &b->events[b->nb_events++];
}

#endif /* AVUTIL_GPU_OPENCL_BATCH_H */

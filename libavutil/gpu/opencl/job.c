/* Batches on in-order OpenCL queues, ordered among each other by the event of their last command.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "libavutil/time.h"
#include "opencl.h"

/** Between polls, where the driver's own wait would spin. */
#define NAP_MICROSECONDS 20

static cl_event last_event(const GPUBatch *batch)
{
    return ((const OpenCLBatch *)batch->priv)->ends[batch->nb_commands - 1];
}

static void release_events(const OpenCL *cl, OpenCLBatch *b)
{
    while (b->nb_events)
        if (b->events[--b->nb_events])
            cl->ReleaseEvent(b->events[b->nb_events]);
}

void ff_gpu_cl_batch_free(GPUDevice *dev, GPUBatch *batch)
{
    if (batch->priv)
        release_events(dev->priv, batch->priv);
    av_freep(&batch->priv);
}

static int set_arguments(GPUDevice *dev, const GPUCommand *command)
{
    const OpenCLProgram *p = command->program;
    int ret =
        CL_CALL(dev, SetKernelArg, p->kernel, GPU_NB_BINDINGS, command->size, command->params);

    for (int i = 0; i < GPU_NB_BINDINGS && ret >= 0; i++)
        ret = CL_CALL(dev, SetKernelArg, p->kernel, i, sizeof(cl_mem), &command->bindings[i]->priv);
    return ret;
}

static int enqueue(GPUDevice *dev, enum GPUQueue role, const GPUCommand *command, cl_uint nb_after,
                   const cl_event *after, cl_event *event)
{
    const GPUAllocation *from = command->bindings[0], *to = command->bindings[1];
    cl_command_queue queue = ((const OpenCL *)dev->priv)->queues[role];
    const OpenCLProgram *p = command->program;
    size_t invocations[2];
    int ret;

    if (role == GPU_UPLOAD)
        return CL_CALL(dev, EnqueueWriteBuffer, queue, to->priv, CL_FALSE, 0, command->size,
                       from->data, nb_after, after, event);
    if (role == GPU_DOWNLOAD)
        return CL_CALL(dev, EnqueueReadBuffer, queue, from->priv, CL_FALSE, 0, command->size,
                       to->data, nb_after, after, event);

    if ((ret = set_arguments(dev, command)) < 0)
        return ret;
    invocations[0] = command->groups[0] * p->workgroup[0];
    invocations[1] = command->groups[1] * p->workgroup[1];
    return CL_CALL(dev, EnqueueNDRangeKernel, queue, p->kernel, 2, NULL, invocations, p->workgroup,
                   nb_after, after, event);
}

int ff_gpu_cl_submit(GPUDevice *dev, GPUBatch *batch)
{
    const OpenCL *cl = dev->priv;
    cl_event after[GPU_NB_QUEUES];
    cl_uint nb_after = 0;
    OpenCLBatch *b;

    if (!batch->priv && !(batch->priv = av_mallocz(sizeof(*b))))
        return AVERROR(ENOMEM);
    b = batch->priv;
    release_events(cl, b);

    for (int i = 0; i < GPU_NB_QUEUES; i++)
        if (batch->after[i])
            after[nb_after++] = last_event(batch->after[i]);
    for (int i = 0; i < batch->nb_commands; i++, nb_after = 0) {
        const GPUCommand *command = &batch->commands[i];
        const int ret             = CONFIG_OPENCL && command->action >= GPU_IMPORT
                                        ? ff_gpu_cl_copy_image(dev, batch, command, nb_after, after)
                                        : enqueue(dev, batch->queue, command, nb_after, nb_after ? after : NULL,
                                                  ff_gpu_cl_next_event(batch));
        if (ret < 0)
            return ret;
        b->ends[i] = b->events[b->nb_events - 1];
    }
    /* Another queue may wait only for an event whose own queue has been flushed. */
    return CL_CALL(dev, Flush, cl->queues[batch->queue]);
}

int ff_gpu_cl_poll(GPUDevice *dev, const GPUBatch *batch)
{
    cl_int status;
    int ret = CL_CALL(dev, GetEventInfo, last_event(batch), CL_EVENT_COMMAND_EXECUTION_STATUS,
                      sizeof(status), &status, NULL);

    if (ret < 0 || (ret = ff_gpu_cl_check(dev, batch->commands[0].name, status)) < 0)
        return ret;
    return status == CL_COMPLETE;
}

int ff_gpu_cl_wait(GPUDevice *dev, const GPUBatch *batch)
{
    cl_event event = last_event(batch);
    int ret;

    if (!((const OpenCL *)dev->priv)->wait_spins)
        return CL_CALL(dev, WaitForEvents, 1, &event);
    while (!(ret = ff_gpu_cl_poll(dev, batch)))
        av_usleep(NAP_MICROSECONDS);
    return ret;
}

int ff_gpu_cl_retire(GPUDevice *dev, GPUBatch *batch)
{
    const OpenCLBatch *b = batch->priv;
    /* This returns at once. Polling makes no results visible, and a queue may go on after a command
     * that has failed. */
    int ret = CL_CALL(dev, WaitForEvents, b->nb_events, b->events);

    for (int i = 0; dev->timed && i < batch->nb_commands && ret >= 0; i++) {
        GPUCommand *command = &batch->commands[i];

        ret = CL_CALL(dev, GetEventProfilingInfo, b->ends[i], CL_PROFILING_COMMAND_START,
                      sizeof(command->start), &command->start, NULL);
        if (ret >= 0)
            ret = CL_CALL(dev, GetEventProfilingInfo, b->ends[i], CL_PROFILING_COMMAND_END,
                          sizeof(command->end), &command->end, NULL);
    }
    return ret;
}

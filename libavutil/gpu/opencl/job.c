/* Batches on in-order OpenCL queues, ordered among each other by the event of their last command.
 * Such queues need no barriers.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "libavutil/time.h"
#include "image.h"
#include "job.h"
#include "program.h"

/** Between polls, where the driver's own wait would spin. */
#define NAP_MICROSECONDS 20

static cl_event last_event(const GPUBatch *batch)
{
    return ((const OpenCLBatch *)batch->priv)->ends[batch->nb_commands - 1];
}

static void release_events(const OpenCL *cl, OpenCLBatch *b)
{
    for (int i = 0; i < b->nb_events; i++)
        if (b->events[i])
            cl->ReleaseEvent(b->events[i]);
    b->nb_events = 0;
}

void ff_gpu_cl_batch_free(GPUDevice *dev, GPUBatch *batch)
{
    if (batch->priv)
        release_events(dev->priv, batch->priv);
    av_freep(&batch->priv);
}

static cl_command_queue queue_of(const GPUDevice *dev, const GPUBatch *batch)
{
    return ((const OpenCL *)dev->priv)->queues[batch->queue];
}

static int set_arguments(GPUDevice *dev, const GPUCommand *command, const GPURange *ranges)
{
    const OpenCLProgram *p   = command->program;
    const size_t params_size = command->run.params_size;
    const int spills         = ff_gpu_spills(params_size);
    const int nb_bindings    = command->nb_ranges - spills;
    cl_uint index            = 0;

    for (int i = 0; i < nb_bindings; i++) {
        const cl_uint offset = ranges[i].offset / 4;
        int ret              = CL_CALL(dev, SetKernelArg, p->kernel, index++, sizeof(cl_mem),
                                       &ranges[i].allocation->priv);

        if (ret >= 0 && p->takes_offsets)
            ret = CL_CALL(dev, SetKernelArg, p->kernel, index++, sizeof(offset), &offset);
        if (ret < 0)
            return ret;
    }
    if (spills)
        return CL_CALL(dev, SetKernelArg, p->kernel, index, sizeof(cl_mem),
                       &ranges[nb_bindings].allocation->priv);
    if (!params_size)
        return 0;
    return CL_CALL(dev, SetKernelArg, p->kernel, index, params_size, command->run.params);
}

static int enqueue_run(GPUDevice *dev, const GPUBatch *batch, const GPUCommand *command,
                       OpenCLWaits waits)
{
    const GPURange *ranges      = ff_gpu_ranges(batch, command);
    const OpenCLProgram *p      = command->program;
    const size_t invocations[2] = { command->run.groups[0] * p->workgroup[0],
                                    command->run.groups[1] * p->workgroup[1] };
    cl_command_queue queue      = queue_of(dev, batch);
    int ret                     = set_arguments(dev, command, ranges);

    if (ret >= 0 && ff_gpu_spills(command->run.params_size))
        ret =
            CL_CALL(dev, EnqueueWriteBuffer, queue, ranges[command->nb_ranges - 1].allocation->priv,
                    CL_FALSE, 0, command->run.params_size, batch->spill + command->run.spill_offset,
                    0, NULL, ff_gpu_cl_next_event(batch));
    if (ret < 0)
        return ret;
    return CL_CALL(dev, EnqueueNDRangeKernel, queue, p->kernel, 2, NULL, invocations, p->workgroup,
                   waits.count, waits.events, ff_gpu_cl_next_event(batch));
}

static int enqueue_region(GPUDevice *dev, const GPUBatch *batch, cl_mem buffer, uint8_t *data,
                          const GPURegion *region, OpenCLWaits waits)
{
    const size_t start[3]  = { region->device_offset };
    const size_t zero[3]   = { 0 };
    const size_t rows[3]   = { region->row_size, region->nb_rows, 1 };
    const int uploads      = batch->queue == GPU_UPLOAD;
    cl_command_queue queue = queue_of(dev, batch);
    cl_event *event        = ff_gpu_cl_next_event(batch);

    if (!region->nb_rows)
        return CL_CALL(dev, EnqueueMarkerWithWaitList, queue, waits.count, waits.events, event);
    if (region->nb_rows == 1 && uploads)
        return CL_CALL(dev, EnqueueWriteBuffer, queue, buffer, CL_FALSE, region->device_offset,
                       region->row_size, data, waits.count, waits.events, event);
    if (region->nb_rows == 1)
        return CL_CALL(dev, EnqueueReadBuffer, queue, buffer, CL_FALSE, region->device_offset,
                       region->row_size, data, waits.count, waits.events, event);
    if (uploads)
        return CL_CALL(dev, EnqueueWriteBufferRect, queue, buffer, CL_FALSE, start, zero, rows,
                       region->device_stride, 0, region->host_stride, 0, data, waits.count,
                       waits.events, event);
    return CL_CALL(dev, EnqueueReadBufferRect, queue, buffer, CL_FALSE, start, zero, rows,
                   region->device_stride, 0, region->host_stride, 0, data, waits.count,
                   waits.events, event);
}

static int enqueue_transfer(GPUDevice *dev, const GPUBatch *batch, const GPUCommand *command,
                            OpenCLWaits waits)
{
    const GPURange *ranges = ff_gpu_ranges(batch, command);
    int ret                = 0;

    for (int i = 1; i < command->nb_ranges && ret >= 0; i++) {
        uint8_t *data = ranges[i].allocation->data + ranges[i].offset;

        ret = enqueue_region(dev, batch, ranges[0].allocation->priv, data, &command->regions[i - 1],
                             waits);
    }
    return ret;
}

static int enqueue_copy(GPUDevice *dev, const GPUBatch *batch, const GPURange *dst,
                        const GPURange *src, OpenCLWaits waits)
{
    cl_command_queue queue = queue_of(dev, batch);
    cl_mem imported        = NULL;
    int ret                = 0;

    if (dst->allocation->is_imported)
        imported = dst->allocation->priv;
    if (src->allocation->is_imported)
        imported = src->allocation->priv;

    if (imported)
        ret = CL_CALL(dev, EnqueueAcquireExternalMemObjectsKHR, queue, 1, &imported, 0, NULL, NULL);
    if (ret >= 0)
        ret = CL_CALL(dev, EnqueueCopyBuffer, queue, src->allocation->priv, dst->allocation->priv,
                      src->offset, dst->offset, src->size, waits.count, waits.events,
                      ff_gpu_cl_next_event(batch));
    if (ret >= 0 && imported)
        ret = CL_CALL(dev, EnqueueReleaseExternalMemObjectsKHR, queue, 1, &imported, 0, NULL,
                      ff_gpu_cl_next_event(batch));
    return ret;
}

static int enqueue(GPUDevice *dev, const GPUBatch *batch, const GPUCommand *command,
                   OpenCLWaits waits)
{
    const GPURange *ranges = ff_gpu_ranges(batch, command);
    cl_command_queue queue = queue_of(dev, batch);

    switch (command->action) {
    case GPU_RUN:
        return enqueue_run(dev, batch, command, waits);
    case GPU_FILL:
        return CL_CALL(dev, EnqueueFillBuffer, queue, ranges[0].allocation->priv,
                       &command->fill_value, sizeof(command->fill_value), ranges[0].offset,
                       ranges[0].size, waits.count, waits.events, ff_gpu_cl_next_event(batch));
    case GPU_COPY:
        return enqueue_copy(dev, batch, &ranges[0], &ranges[1], waits);
    case GPU_TRANSFER:
        return enqueue_transfer(dev, batch, command, waits);
    default:
        return CONFIG_OPENCL ? ff_gpu_cl_copy_image(dev, batch, command, waits) : AVERROR_BUG;
    }
}

int ff_gpu_cl_submit(GPUDevice *dev, GPUBatch *batch)
{
    const OpenCL *cl  = dev->priv;
    OpenCLWaits waits = { 0 };
    cl_event after[GPU_NB_QUEUES];
    OpenCLBatch *b;

    if (!batch->priv)
        batch->priv = av_mallocz(sizeof(*b));
    b = batch->priv;
    if (!b)
        return AVERROR(ENOMEM);
    release_events(cl, b);

    for (int i = 0; i < GPU_NB_QUEUES; i++) {
        if (batch->after[i]) {
            after[waits.count++] = last_event(batch->after[i]);
            waits.events         = after;
        }
    }
    for (int i = 0; i < batch->nb_commands; i++) {
        const int first = b->nb_events;
        const int ret   = enqueue(dev, batch, &batch->commands[i], waits);

        if (ret < 0)
            return ret;
        b->ends[i]   = b->events[b->nb_events - 1];
        b->starts[i] = batch->commands[i].action == GPU_TRANSFER ? b->events[first] : b->ends[i];
        waits        = (OpenCLWaits){ 0 }; /* the later commands follow this one */
    }
    /* Another queue may wait only for an event whose own queue has been flushed. */
    return CL_CALL(dev, Flush, cl->queues[batch->queue]);
}

int ff_gpu_cl_poll(GPUDevice *dev, const GPUBatch *batch)
{
    cl_int status;
    int ret = CL_CALL(dev, GetEventInfo, last_event(batch), CL_EVENT_COMMAND_EXECUTION_STATUS,
                      sizeof(status), &status, NULL);

    if (ret >= 0)
        ret = ff_gpu_cl_check(dev, batch->commands[0].name, status);
    if (ret < 0)
        return ret;
    return status == CL_COMPLETE;
}

int ff_gpu_cl_wait(GPUDevice *dev, const GPUBatch *batch)
{
    cl_event event = last_event(batch);

    if (!((const OpenCL *)dev->priv)->wait_spins)
        return CL_CALL(dev, WaitForEvents, 1, &event);
    for (;;) {
        const int ret = ff_gpu_cl_poll(dev, batch);

        if (ret)
            return ret;
        av_usleep(NAP_MICROSECONDS);
    }
}

int ff_gpu_cl_retire(GPUDevice *dev, GPUBatch *batch)
{
    const OpenCLBatch *b = batch->priv;
    /* This returns at once. Polling makes no results visible, and a queue may go on after a command
     * that has failed. */
    int ret = CL_CALL(dev, WaitForEvents, b->nb_events, b->events);

    for (int i = 0; dev->timed && i < batch->nb_commands && ret >= 0; i++) {
        GPUCommand *command = &batch->commands[i];

        ret = CL_CALL(dev, GetEventProfilingInfo, b->starts[i], CL_PROFILING_COMMAND_START,
                      sizeof(command->start), &command->start, NULL);
        if (ret >= 0)
            ret = CL_CALL(dev, GetEventProfilingInfo, b->ends[i], CL_PROFILING_COMMAND_END,
                          sizeof(command->end), &command->end, NULL);
    }
    return ret;
}

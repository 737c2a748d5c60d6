/* Copying between buffers and the images of FFmpeg's OpenCL frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"
#include "image.h"

#if CONFIG_OPENCL
#include "libavutil/hwcontext.h"
#include "libavutil/hwcontext_opencl.h"

static const AVOpenCLDeviceContext *host_of(const GPUDevice *dev)
{
    return ((const AVHWDeviceContext *)dev->host->data)->hwctx;
}

/** Wait for the application's own queue, which may have work on the frame. FFmpeg's has none. */
static int follow_owner(GPUDevice *dev, const GPUImageCopy *copy, cl_command_queue queue)
{
    const AVOpenCLFramesContext *frames =
        ((const AVHWFramesContext *)copy->frame->hw_frames_ctx->data)->hwctx;
    cl_command_queue owner =
        frames->command_queue ? frames->command_queue : host_of(dev)->command_queue;
    cl_event marker;
    int ret;

    if (!owner)
        return 0;
    ret = CL_CALL(dev, EnqueueMarkerWithWaitList, owner, 0, NULL, &marker);
    if (ret < 0)
        return ret;
    ret = CL_CALL(dev, Flush, owner);
    if (ret >= 0)
        ret = CL_CALL(dev, EnqueueBarrierWithWaitList, queue, 1, &marker, NULL);
    ((const OpenCL *)dev->priv)->ReleaseEvent(marker);
    return ret;
}

/** Only one queue's submissions use each of these buffers, and they run in order. */
static int fit_packed(GPUDevice *dev, enum GPUQueue queue, size_t size)
{
    OpenCL *cl = dev->priv;
    cl_int status;

    if (cl->packed_size[queue] >= size)
        return 0;
    if (cl->packed[queue])
        cl->ReleaseMemObject(cl->packed[queue]);
    cl->packed[queue]      = cl->CreateBuffer(cl->context, CL_MEM_READ_WRITE, size, NULL, &status);
    cl->packed_size[queue] = status == CL_SUCCESS ? size : 0;
    return ff_gpu_cl_check(dev, "clCreateBuffer", status);
}

/** Copy between a plane's image and rows without gaps, which is all that OpenCL can do. */
static int copy_packed(GPUDevice *dev, const GPUBatch *batch, const GPUImageCopy *copy, int plane,
                       cl_mem buffer, size_t offset, OpenCLWaits waits)
{
    const GPUImagePlane *p = &copy->planes[plane];
    const size_t corner[3] = { p->x, p->y };
    const size_t pixels[3] = { p->width, p->height, 1 };
    cl_command_queue queue = ((const OpenCL *)dev->priv)->queues[batch->queue];
    cl_mem image           = (cl_mem)copy->frame->data[plane];

    if (copy->exports)
        return CL_CALL(dev, EnqueueCopyBufferToImage, queue, buffer, image, offset, corner, pixels,
                       waits.count, waits.events, ff_gpu_cl_next_event(batch));
    return CL_CALL(dev, EnqueueCopyImageToBuffer, queue, image, buffer, corner, pixels, offset,
                   waits.count, waits.events, ff_gpu_cl_next_event(batch));
}

/** Rows with gaps go through the buffer OpenCL.packed. */
static int copy_plane(GPUDevice *dev, const GPUBatch *batch, const GPUCommand *command, int plane,
                      OpenCLWaits waits)
{
    const GPUImageCopy *copy = &batch->images[command->image];
    const GPUImagePlane *p   = &copy->planes[plane];
    const OpenCL *cl         = dev->priv;
    const size_t row_size    = p->row_size;
    const size_t start[3]    = { p->offset };
    const size_t zero[3]     = { 0 };
    const size_t rows[3]     = { row_size, p->height, 1 };
    cl_mem buffer            = ff_gpu_ranges(batch, command)->allocation->priv;
    cl_command_queue queue   = cl->queues[batch->queue];
    cl_mem packed;
    int ret;

    if (row_size == p->stride)
        return copy_packed(dev, batch, copy, plane, buffer, p->offset, waits);
    ret = fit_packed(dev, batch->queue, row_size * p->height);
    if (ret < 0)
        return ret;
    packed = cl->packed[batch->queue];

    if (copy->exports) {
        ret =
            CL_CALL(dev, EnqueueCopyBufferRect, queue, buffer, packed, start, zero, rows, p->stride,
                    0, row_size, 0, waits.count, waits.events, ff_gpu_cl_next_event(batch));
        if (ret < 0)
            return ret;
        return copy_packed(dev, batch, copy, plane, packed, 0, waits);
    }
    ret = copy_packed(dev, batch, copy, plane, packed, 0, waits);
    if (ret < 0)
        return ret;
    return CL_CALL(dev, EnqueueCopyBufferRect, queue, packed, buffer, zero, start, rows, row_size,
                   0, p->stride, 0, 0, NULL, ff_gpu_cl_next_event(batch));
}

int ff_gpu_cl_copy_image(GPUDevice *dev, const GPUBatch *batch, const GPUCommand *command,
                         OpenCLWaits waits)
{
    const GPUImageCopy *copy = &batch->images[command->image];
    cl_command_queue queue   = ((const OpenCL *)dev->priv)->queues[batch->queue];
    int ret                  = follow_owner(dev, copy, queue);

    /* The first plane is the largest, so it comes last: a timer sees only the last copy. */
    for (int i = copy->nb_planes - 1; i >= 0 && ret >= 0; i--) {
        ret   = copy_plane(dev, batch, command, i, waits);
        waits = (OpenCLWaits){ 0 }; /* the other planes follow this one */
    }
    return ret;
}

#endif

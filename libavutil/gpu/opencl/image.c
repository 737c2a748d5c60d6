/* Copying between buffers and the images of FFmpeg's OpenCL frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"
#include "opencl.h"

#if CONFIG_OPENCL
#include "libavutil/hwcontext.h"
#include "libavutil/hwcontext_opencl.h"

static const AVOpenCLDeviceContext *host_of(const GPUDevice *dev)
{
    return ((const AVHWDeviceContext *)dev->host->data)->hwctx;
}

/** An application may have left work on the frame in its own queue. FFmpeg's filters finish theirs.
 */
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
    if ((ret = CL_CALL(dev, EnqueueMarkerWithWaitList, owner, 0, NULL, &marker)) < 0)
        return ret;
    if ((ret = CL_CALL(dev, Flush, owner)) >= 0)
        ret = CL_CALL(dev, EnqueueBarrierWithWaitList, queue, 1, &marker, NULL);
    ((const OpenCL *)dev->priv)->ReleaseEvent(marker);
    return ret;
}

/** Only the compute queue's submissions use this buffer, and they run in order. */
static int fit_packed(GPUDevice *dev, size_t size)
{
    OpenCL *cl = dev->priv;
    cl_int status;

    if (cl->packed_size >= size)
        return 0;
    if (cl->packed)
        cl->ReleaseMemObject(cl->packed);
    cl->packed      = cl->CreateBuffer(cl->context, CL_MEM_READ_WRITE, size, NULL, &status);
    cl->packed_size = status == CL_SUCCESS ? size : 0;
    return ff_gpu_cl_check(dev, "clCreateBuffer", status);
}

/** OpenCL copies images to and from rows without gaps, so other rows take a detour. */
static int copy_plane(GPUDevice *dev, const GPUBatch *batch, const GPUCommand *command, int index)
{
    const GPUImageCopy *copy = &batch->images[command->image];
    cl_mem buffer            = command->bindings[0]->priv;
    const GPUImagePlane *p   = &copy->planes[index];
    const OpenCL *cl         = dev->priv;
    const size_t bytes       = (size_t)p->width * p->step;
    const size_t corner[3] = { p->x, p->y }, pixels[3] = { p->width, p->height, 1 };
    const size_t start[3] = { p->offset }, zero[3] = { 0 }, rows[3] = { bytes, p->height, 1 };
    cl_mem image           = (cl_mem)copy->frame->data[index], packed;
    cl_command_queue queue = cl->queues[batch->queue];
    const int imports      = !copy->exports;
    int ret;

    if (bytes == p->stride)
        return imports ? CL_CALL(dev, EnqueueCopyImageToBuffer, queue, image, buffer, corner,
                                 pixels, p->offset, 0, NULL, ff_gpu_cl_next_event(batch))
                       : CL_CALL(dev, EnqueueCopyBufferToImage, queue, buffer, image, p->offset,
                                 corner, pixels, 0, NULL, ff_gpu_cl_next_event(batch));
    if ((ret = fit_packed(dev, bytes * p->height)) < 0)
        return ret;
    packed = cl->packed;
    if (imports) {
        ret = CL_CALL(dev, EnqueueCopyImageToBuffer, queue, image, packed, corner, pixels, 0, 0,
                      NULL, ff_gpu_cl_next_event(batch));
        return ret < 0
                   ? ret
                   : CL_CALL(dev, EnqueueCopyBufferRect, queue, packed, buffer, zero, start, rows,
                             bytes, 0, p->stride, 0, 0, NULL, ff_gpu_cl_next_event(batch));
    }
    ret = CL_CALL(dev, EnqueueCopyBufferRect, queue, buffer, packed, start, zero, rows, p->stride,
                  0, bytes, 0, 0, NULL, ff_gpu_cl_next_event(batch));
    return ret < 0 ? ret
                   : CL_CALL(dev, EnqueueCopyBufferToImage, queue, packed, image, 0, corner, pixels,
                             0, NULL, ff_gpu_cl_next_event(batch));
}

int ff_gpu_cl_copy_image(GPUDevice *dev, const GPUBatch *batch, const GPUCommand *command,
                         cl_uint nb_after, const cl_event *after)
{
    const GPUImageCopy *copy = &batch->images[command->image];
    cl_command_queue queue   = ((const OpenCL *)dev->priv)->queues[batch->queue];
    int ret                  = follow_owner(dev, copy, queue);

    if (ret >= 0 && nb_after)
        ret = CL_CALL(dev, EnqueueBarrierWithWaitList, queue, nb_after, after, NULL);
    /* The first plane is the largest, so it comes last: a timer sees only the last copy. */
    for (int i = copy->nb_planes - 1; i >= 0 && ret >= 0; i--)
        ret = copy_plane(dev, batch, command, i);
    return ret;
}

#endif

/* OpenCL buffers. Pinned memory is a host-allocated buffer that stays mapped: no command names it,
 * but drivers recognise its address in reads and writes and transfer directly.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "opencl.h"

int ff_gpu_cl_alloc(GPUDevice *dev, GPUAllocation *allocation)
{
    const int pinned = allocation->memory == AV_GPU_MEMORY_PINNED;
    const OpenCL *cl = dev->priv;
    cl_int status;

    allocation->priv =
        cl->CreateBuffer(cl->context, CL_MEM_READ_WRITE | (pinned ? CL_MEM_ALLOC_HOST_PTR : 0),
                         allocation->size, NULL, &status);
    if (status != CL_SUCCESS || !pinned)
        return ff_gpu_cl_check(dev, "clCreateBuffer", status);
    allocation->data =
        cl->EnqueueMapBuffer(cl->mapping, allocation->priv, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                             allocation->size, 0, NULL, NULL, &status);
    return ff_gpu_cl_check(dev, "clEnqueueMapBuffer", status);
}

void ff_gpu_cl_free(GPUDevice *dev, GPUAllocation *allocation)
{
    const OpenCL *cl = dev->priv;

    if (allocation->data) {
        CL_CALL(dev, EnqueueUnmapMemObject, cl->mapping, allocation->priv, allocation->data, 0,
                NULL, NULL);
        CL_CALL(dev, Flush, cl->mapping);
    }
    if (allocation->priv)
        cl->ReleaseMemObject(allocation->priv);
}

/* OpenCL buffers. Pinned memory is a host-allocated buffer that stays mapped: no command names it,
 * but drivers recognise its address in reads and writes and transfer directly. With unified memory
 * it is shared virtual memory instead, under a buffer that commands may name.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "buffer.h"

#define HANDLE_OPAQUE_FD          0x2060    ///< of cl_khr_external_memory_opaque_fd
#define MEM_SVM_FINE_GRAIN_BUFFER (1 << 10) ///< of OpenCL 2.0

static int check(GPUDevice *dev, const char *function, cl_int status)
{
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
        status == CL_OUT_OF_RESOURCES)
        return AVERROR(ENOMEM);
    return ff_gpu_cl_check(dev, function, status);
}

/** Make the driver allocate now. It would wait for a buffer's first use, where a failure is fatal.
 */
static int claim(GPUDevice *dev, cl_mem buffer)
{
    const OpenCL *cl    = dev->priv;
    const cl_int status = cl->EnqueueMigrateMemObjects(
        cl->mapping, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);

    if (status != CL_SUCCESS)
        return check(dev, "clEnqueueMigrateMemObjects", status);
    return check(dev, "clFinish", cl->Finish(cl->mapping));
}

/** @param slack bytes beyond the size, by which data can move up to be aligned */
static int create(GPUDevice *dev, GPUAllocation *allocation, size_t slack)
{
    const int pinned = allocation->memory == AV_GPU_MEMORY_PINNED;
    const OpenCL *cl = dev->priv;
    cl_int status;

    allocation->priv =
        cl->CreateBuffer(cl->context, CL_MEM_READ_WRITE | (pinned ? CL_MEM_ALLOC_HOST_PTR : 0),
                         allocation->size + slack, NULL, &status);
    if (status != CL_SUCCESS)
        return check(dev, "clCreateBuffer", status);
    if (!pinned)
        return claim(dev, allocation->priv);
    allocation->mapped =
        cl->EnqueueMapBuffer(cl->mapping, allocation->priv, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                             allocation->size + slack, 0, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        allocation->data = allocation->mapped + (-(uintptr_t)allocation->mapped & slack);
    return check(dev, "clEnqueueMapBuffer", status);
}

static int is_shared(const GPUDevice *dev, const GPUAllocation *allocation)
{
    return dev->is_unified && allocation->memory == AV_GPU_MEMORY_PINNED;
}

static int create_shared(GPUDevice *dev, GPUAllocation *allocation)
{
    const OpenCL *cl = dev->priv;
    cl_int status;

    /* The default alignment, that of the largest vector type, is at least 64 bytes. */
    allocation->data = cl->SVMAlloc(cl->context, CL_MEM_READ_WRITE | MEM_SVM_FINE_GRAIN_BUFFER,
                                    allocation->size, 0);
    if (!allocation->data)
        return AVERROR(ENOMEM);
    allocation->priv = cl->CreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                        allocation->size, allocation->data, &status);
    return check(dev, "clCreateBuffer", status);
}

int ff_gpu_cl_alloc(GPUDevice *dev, GPUAllocation *allocation)
{
    int ret;

    if (is_shared(dev, allocation))
        return create_shared(dev, allocation);
    ret = create(dev, allocation, 0);
    /* OpenCL promises no alignment of a mapping, though most drivers give whole pages. */
    if (ret < 0 || (uintptr_t)allocation->data % GPU_PINNED_ALIGNMENT == 0)
        return ret;
    ff_gpu_cl_free(dev, allocation);
    allocation->data = NULL;
    return create(dev, allocation, GPU_PINNED_ALIGNMENT - 1);
}

int ff_gpu_cl_import_memory(GPUDevice *dev, GPUAllocation *allocation, int *fd)
{
    const cl_ulong properties[] = { HANDLE_OPAQUE_FD, *fd, 0 };
    const OpenCL *cl            = dev->priv;
    cl_int status;

    if (!cl->CreateBufferWithProperties || !cl->EnqueueAcquireExternalMemObjectsKHR ||
        !cl->EnqueueReleaseExternalMemObjectsKHR)
        return AVERROR(ENOSYS);
    allocation->priv = cl->CreateBufferWithProperties(cl->context, properties, CL_MEM_READ_WRITE,
                                                      allocation->size, NULL, &status);
    if (status == CL_SUCCESS)
        *fd = -1;
    return check(dev, "clCreateBufferWithProperties", status);
}

void ff_gpu_cl_free(GPUDevice *dev, GPUAllocation *allocation)
{
    const OpenCL *cl = dev->priv;

    if (allocation->data && !is_shared(dev, allocation)) {
        CL_CALL(dev, EnqueueUnmapMemObject, cl->mapping, allocation->priv, allocation->mapped, 0,
                NULL, NULL);
        CL_CALL(dev, Flush, cl->mapping);
    }
    if (allocation->priv)
        cl->ReleaseMemObject(allocation->priv);
    if (allocation->data && is_shared(dev, allocation))
        cl->SVMFree(cl->context, allocation->data);
}

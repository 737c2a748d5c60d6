/* Opening an OpenCL device with a queue for each role.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <limits.h>
#include <stdio.h>

#include "libavutil/avstring.h"
#include "libavutil/macros.h"
#include "opencl.h"

#define VENDOR_NVIDIA 0x10DE

static void read_properties(GPUDevice *dev)
{
    char version[200] = { 0 }, driver[200] = { 0 };
    OpenCL *cl = dev->priv;
    cl_ulong max_size;
    cl_uint vendor;

    ff_gpu_cl_device_info(cl, cl->device, CL_DEVICE_VERSION, version, sizeof(version) - 1);
    ff_gpu_cl_device_info(cl, cl->device, CL_DRIVER_VERSION, driver, sizeof(driver) - 1);
    ff_gpu_cl_device_info(cl, cl->device, CL_DEVICE_VENDOR_ID, &vendor, sizeof(vendor));
    ff_gpu_cl_device_info(cl, cl->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &max_size,
                          sizeof(max_size));

    cl->wait_spins       = vendor == VENDOR_NVIDIA;
    dev->max_buffer_size = FFMIN(max_size, UINT32_MAX);
    dev->upload          = GPU_UPLOAD_COPY;
    dev->max_groups[0]   = INT_MAX;
    dev->max_groups[1]   = INT_MAX;
    snprintf(dev->identity, sizeof(dev->identity), "%s|%s|%s|" OPENCL_BUILD_OPTIONS,
             dev->found[dev->index].name, version, driver);
    av_strlcpy(dev->queues, "upload, compute and download on three queues", sizeof(dev->queues));
}

static int create_queue(GPUDevice *dev, cl_command_queue *queue)
{
    const OpenCL *cl = dev->priv;
    cl_int status;

    *queue = cl->CreateCommandQueue(cl->context, cl->device,
                                    dev->timed ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    return ff_gpu_cl_check(dev, "clCreateCommandQueue", status);
}

static int opencl_open(GPUDevice *dev)
{
    cl_context_properties properties[3] = { CL_CONTEXT_PLATFORM };
    OpenCL *cl                          = dev->priv;
    cl_int status                       = CL_SUCCESS;
    int ret;

    cl->device = cl->devices[dev->index];
    read_properties(dev);
    ff_gpu_cl_device_info(cl, cl->device, CL_DEVICE_PLATFORM, &properties[1], sizeof(*properties));
    if (!dev->host)
        cl->context = cl->CreateContext(properties, 1, &cl->device, NULL, NULL, &status);
    ret = ff_gpu_cl_check(dev, "clCreateContext", status);
    for (int role = 0; role < GPU_NB_QUEUES && ret >= 0; role++)
        ret = create_queue(dev, &cl->queues[role]);
    return ret < 0 ? ret : create_queue(dev, &cl->mapping);
}

static void opencl_idle(GPUDevice *dev)
{
    for (int role = 0; role < GPU_NB_QUEUES; role++)
        CL_CALL(dev, Finish, ((OpenCL *)dev->priv)->queues[role]);
}

static void opencl_close(GPUDevice *dev)
{
    const OpenCL *cl = dev->priv;

    if (cl->packed)
        cl->ReleaseMemObject(cl->packed);
    for (int role = 0; role < GPU_NB_QUEUES; role++)
        if (cl->queues[role])
            cl->ReleaseCommandQueue(cl->queues[role]);
    if (cl->mapping) {
        cl->Finish(cl->mapping);
        cl->ReleaseCommandQueue(cl->mapping);
    }
    if (cl->context && !dev->host)
        cl->ReleaseContext(cl->context);
}

const GPUBackend ff_gpu_opencl = {
    .name      = "opencl",
    .advice    = "the loader (ocl-icd-libopencl1) and your GPU's OpenCL driver; pocl-opencl-icd "
                 "covers machines without a GPU",
    .priv_size = sizeof(OpenCL),
    .probe     = ff_gpu_cl_probe,
#if CONFIG_OPENCL
    .adopt = ff_gpu_cl_adopt,
#endif
    .open          = opencl_open,
    .idle          = opencl_idle,
    .close         = opencl_close,
    .alloc         = ff_gpu_cl_alloc,
    .free          = ff_gpu_cl_free,
    .program_build = ff_gpu_cl_program_build,
    .program_free  = ff_gpu_cl_program_free,
    .submit        = ff_gpu_cl_submit,
    .poll          = ff_gpu_cl_poll,
    .wait          = ff_gpu_cl_wait,
    .retire        = ff_gpu_cl_retire,
    .batch_free    = ff_gpu_cl_batch_free,
};

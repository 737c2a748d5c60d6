/* Opening an OpenCL device with a queue for each role.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <limits.h>
#include <stdio.h>

#include "libavutil/avstring.h"
#include "libavutil/macros.h"
#include "device.h"

#define VENDOR_NVIDIA 0x10DE

/* Of OpenCL 2.0. */
#define DEVICE_SVM_CAPABILITIES      0x1053
#define DEVICE_SVM_FINE_GRAIN_BUFFER (1 << 1)

/** The bytes of a kernel's arguments that a binding takes: a pointer, an offset and padding. */
#define BINDING_BYTES 16
/** All devices of OpenCL's embedded profile take so many bytes of arguments. */
#define MIN_ARGUMENT_BYTES 256

/**
 * A mapped buffer must not be used by kernels, so this takes shared virtual memory that is
 * fine-grained. An adopted context may have other devices, which lack that.
 */
static int has_unified_memory(const GPUDevice *dev)
{
    const OpenCL *cl = dev->priv;
    cl_bitfield svm;
    cl_bool is_unified;

    ff_gpu_cl_device_info(cl, cl->device, CL_DEVICE_HOST_UNIFIED_MEMORY, &is_unified,
                          sizeof(is_unified));
    ff_gpu_cl_device_info(cl, cl->device, DEVICE_SVM_CAPABILITIES, &svm, sizeof(svm));
    return is_unified && svm & DEVICE_SVM_FINE_GRAIN_BUFFER && cl->SVMAlloc && !dev->host;
}

static void read_properties(GPUDevice *dev)
{
    char version[200] = { 0 }, driver[200] = { 0 };
    OpenCL *cl = dev->priv;
    cl_ulong max_size;
    size_t max_arguments;

    ff_gpu_cl_device_info(cl, cl->device, CL_DEVICE_VERSION, version, sizeof(version) - 1);
    ff_gpu_cl_device_info(cl, cl->device, CL_DRIVER_VERSION, driver, sizeof(driver) - 1);
    ff_gpu_cl_device_info(cl, cl->device, CL_DEVICE_MAX_PARAMETER_SIZE, &max_arguments,
                          sizeof(max_arguments));
    ff_gpu_cl_device_info(cl, cl->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &max_size,
                          sizeof(max_size));

    cl->wait_spins       = dev->found[dev->index].vendor == VENDOR_NVIDIA;
    dev->max_buffer_size = FFMIN(max_size, UINT32_MAX);
    dev->upload          = GPU_UPLOAD_COPY;
    dev->max_groups[0]   = INT_MAX;
    dev->max_groups[1]   = INT_MAX;
    max_arguments        = FFMIN(FFMAX(max_arguments, MIN_ARGUMENT_BYTES), INT_MAX);
    dev->max_bindings    = (int)(max_arguments - AV_GPU_MAX_PARAMS) / BINDING_BYTES;
    dev->is_unified &= has_unified_memory(dev);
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

static void load_handovers(OpenCL *cl)
{
    cl_platform_id platform;

    ff_gpu_cl_device_info(cl, cl->device, CL_DEVICE_PLATFORM, &platform, sizeof(cl_platform_id));
    cl->EnqueueAcquireExternalMemObjectsKHR = cl->GetExtensionFunctionAddressForPlatform(
        platform, "clEnqueueAcquireExternalMemObjectsKHR");
    cl->EnqueueReleaseExternalMemObjectsKHR = cl->GetExtensionFunctionAddressForPlatform(
        platform, "clEnqueueReleaseExternalMemObjectsKHR");
}

int ff_gpu_cl_open(GPUDevice *dev)
{
    cl_context_properties properties[3] = { CL_CONTEXT_PLATFORM };
    OpenCL *cl                          = dev->priv;
    cl_int status                       = CL_SUCCESS;
    int ret;

    cl->device = cl->devices[dev->index];
    read_properties(dev);
    load_handovers(cl);
    ff_gpu_cl_device_info(cl, cl->device, CL_DEVICE_PLATFORM, &properties[1], sizeof(*properties));
    if (!dev->host)
        cl->context = cl->CreateContext(properties, 1, &cl->device, NULL, NULL, &status);
    ret = ff_gpu_cl_check(dev, "clCreateContext", status);
    for (int role = 0; role < GPU_NB_QUEUES && ret >= 0; role++)
        ret = create_queue(dev, &cl->queues[role]);
    if (ret < 0)
        return ret;
    return create_queue(dev, &cl->mapping);
}

void ff_gpu_cl_idle(GPUDevice *dev)
{
    for (int role = 0; role < GPU_NB_QUEUES; role++)
        CL_CALL(dev, Finish, ((OpenCL *)dev->priv)->queues[role]);
}

void ff_gpu_cl_close(GPUDevice *dev)
{
    const OpenCL *cl = dev->priv;

    for (int role = 0; role < GPU_NB_QUEUES; role++) {
        if (cl->packed[role])
            cl->ReleaseMemObject(cl->packed[role]);
        if (cl->queues[role])
            cl->ReleaseCommandQueue(cl->queues[role]);
    }
    if (cl->mapping) {
        cl->Finish(cl->mapping);
        cl->ReleaseCommandQueue(cl->mapping);
    }
    if (cl->context && !dev->host)
        cl->ReleaseContext(cl->context);
}

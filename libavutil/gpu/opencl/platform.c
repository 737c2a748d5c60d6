/* Loading OpenCL and listing the devices of all its platforms.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <dlfcn.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/log.h"
#include "libavutil/macros.h"
#include "opencl.h"

#define LOADER        "libOpenCL.so.1"
#define MAX_PLATFORMS 16

int ff_gpu_cl_check(GPUDevice *dev, const char *function, cl_int status)
{
    const int memory =
        status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;

    if (status >= CL_SUCCESS)
        return 0;
    av_log(dev->log, AV_LOG_ERROR, "%s failed: %s (%d).\n", function,
           memory ? "out of memory" : "the driver reported an error", status);
    return memory ? AVERROR(ENOMEM) : AVERROR_EXTERNAL;
}

void ff_gpu_cl_device_info(const OpenCL *cl, cl_device_id device, cl_device_info name, void *value,
                           size_t size)
{
    char whole[4096] = { 0 };

    if (cl->GetDeviceInfo(device, name, sizeof(whole), whole, NULL) != CL_SUCCESS)
        memset(whole, 0, sizeof(whole));
    memcpy(value, whole, FFMIN(size, sizeof(whole)));
}

static void describe(const OpenCL *cl, cl_device_id device, GPUDeviceInfo *info)
{
    cl_bool available, compiler, little_endian, unified;
    char version[32] = { 0 };
    cl_device_type type;

    ff_gpu_cl_device_info(cl, device, CL_DEVICE_NAME, info->name, sizeof(info->name) - 1);
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_VERSION, version, sizeof(version) - 1);
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_TYPE, &type, sizeof(type));
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_AVAILABLE, &available, sizeof(cl_bool));
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_COMPILER_AVAILABLE, &compiler, sizeof(cl_bool));
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_ENDIAN_LITTLE, &little_endian, sizeof(cl_bool));
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_HOST_UNIFIED_MEMORY, &unified, sizeof(cl_bool));

    if (strcmp(version, "OpenCL 1.2") < 0)
        info->lack = "OpenCL 1.2";
    else if (!available || !compiler)
        info->lack = "a working driver with a compiler";
    else if (!little_endian)
        info->lack = "little-endian memory";
    else if (type & CL_DEVICE_TYPE_CPU)
        info->kind = GPU_SOFTWARE;
    else
        info->kind = unified ? GPU_INTEGRATED : GPU_DISCRETE;
}

static int fail(GPUDevice *dev, const char *reason)
{
    av_strlcpy(dev->failure, reason, sizeof(dev->failure));
    return AVERROR(ENODEV);
}

static int load(GPUDevice *dev)
{
    /* Never closed: drivers leave threads and exit handlers behind. */
    void *loader = dlopen(LOADER, RTLD_NOW | RTLD_LOCAL);
    OpenCL *cl   = dev->priv;
    int loaded   = loader != NULL;

#define LOAD(name) loaded = loaded && (cl->name = dlsym(loader, "cl" #name));
    OPENCL_FUNCTIONS(LOAD)
    return loaded ? 0 : fail(dev, "cannot load " LOADER);
}

int ff_gpu_cl_use_device(GPUDevice *dev, cl_device_id device)
{
    OpenCL *cl    = dev->priv;
    const int ret = load(dev);

    if (ret >= 0)
        describe(cl, cl->devices[0] = device, &dev->found[dev->nb_found++]);
    return ret;
}

int ff_gpu_cl_probe(GPUDevice *dev)
{
    OpenCL *cl = dev->priv;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint nb_platforms;
    const int ret = load(dev);

    if (ret < 0)
        return ret;
    if (cl->GetPlatformIDs(MAX_PLATFORMS, platforms, &nb_platforms) != CL_SUCCESS)
        return fail(dev, "the loader found no driver");
    for (cl_uint i = 0; i < FFMIN(nb_platforms, MAX_PLATFORMS); i++) {
        const cl_uint room = GPU_MAX_DEVICES - dev->nb_found;
        cl_uint count;

        if (room && cl->GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room,
                                     cl->devices + dev->nb_found, &count) == CL_SUCCESS)
            dev->nb_found += FFMIN(count, room);
    }
    for (int i = 0; i < dev->nb_found; i++)
        describe(cl, cl->devices[i], &dev->found[i]);
    return 0;
}

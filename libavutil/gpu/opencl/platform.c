/* Loading OpenCL and listing the devices of all its platforms.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <dlfcn.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/macros.h"
#include "platform.h"

#define LOADER        "libOpenCL.so.1"
#define MAX_PLATFORMS 16
#define DEVICE_UUID   0x106A ///< of cl_khr_device_uuid

static int has_extension(const OpenCL *cl, cl_device_id device, const char *name)
{
    char extensions[4096] = { 0 };

    ff_gpu_cl_device_info(cl, device, CL_DEVICE_EXTENSIONS, extensions, sizeof(extensions) - 1);
    return strstr(extensions, name) != NULL;
}

static void describe(const OpenCL *cl, cl_device_id device, GPUDeviceInfo *info)
{
    cl_bool available, compiler, little_endian, unified;
    char version[32] = { 0 };
    cl_device_fp_config floats;
    cl_device_type type;

    ff_gpu_cl_device_info(cl, device, CL_DEVICE_NAME, info->name, sizeof(info->name) - 1);
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_VERSION, version, sizeof(version) - 1);
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_TYPE, &type, sizeof(type));
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_AVAILABLE, &available, sizeof(cl_bool));
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_COMPILER_AVAILABLE, &compiler, sizeof(cl_bool));
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_ENDIAN_LITTLE, &little_endian, sizeof(cl_bool));
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_HOST_UNIFIED_MEMORY, &unified, sizeof(cl_bool));
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_SINGLE_FP_CONFIG, &floats, sizeof(floats));
    ff_gpu_cl_device_info(cl, device, CL_DEVICE_VENDOR_ID, &info->vendor, sizeof(info->vendor));
    if (has_extension(cl, device, "cl_khr_device_uuid"))
        ff_gpu_cl_device_info(cl, device, DEVICE_UUID, info->uuid, sizeof(info->uuid));

    if (strcmp(version, "OpenCL 1.2") < 0)
        info->lack = "OpenCL 1.2";
    else if (!available || !compiler)
        info->lack = "a working driver with a compiler";
    else if (!little_endian)
        info->lack = "little-endian memory";
    else if (!(floats & CL_FP_ROUND_TO_NEAREST))
        info->lack = "rounding to nearest (CL_FP_ROUND_TO_NEAREST)";
    else if (type & CL_DEVICE_TYPE_CPU || !(type & CL_DEVICE_TYPE_GPU))
        info->kind = GPU_SOFTWARE; /* accelerators too, which are often emulators */
    else if (unified)
        info->kind = GPU_INTEGRATED;
    else
        info->kind = GPU_DISCRETE;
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
    int complete = 1;

    if (!loader)
        return fail(dev, "cannot load " LOADER);
#define LOAD(name)                                                                                 \
    cl->name = dlsym(loader, "cl" #name);                                                          \
    complete &= cl->name != NULL;
    OPENCL_FUNCTIONS(LOAD)
    cl->CreateBufferWithProperties = dlsym(loader, "clCreateBufferWithProperties");
    cl->SVMAlloc                   = dlsym(loader, "clSVMAlloc");
    cl->SVMFree                    = dlsym(loader, "clSVMFree");
    if (!complete)
        return fail(dev, LOADER " is older than OpenCL 1.2");
    return 0;
}

int ff_gpu_cl_use_device(GPUDevice *dev, cl_device_id device)
{
    OpenCL *cl    = dev->priv;
    const int ret = load(dev);

    if (ret < 0)
        return ret;
    cl->devices[0] = device;
    dev->nb_found  = 1;
    describe(cl, device, &dev->found[0]);
    return 0;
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

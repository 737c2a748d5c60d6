/* The state of an OpenCL device, and calling its driver.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_OPENCL_OPENCL_H
#define AVUTIL_GPU_OPENCL_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include "config.h"
#include "libavutil/gpu/backend.h"

/** Without -w, some drivers count their warnings aloud on the standard error. */
#define OPENCL_BUILD_OPTIONS "-cl-std=CL1.2 -w"

/* clang-format off */
#define OPENCL_FUNCTIONS(F)                                                                        \
    F(GetPlatformIDs) F(GetDeviceIDs) F(GetDeviceInfo) F(CreateContext) F(ReleaseContext)          \
    F(CreateCommandQueue) F(ReleaseCommandQueue) F(Flush) F(Finish)                                \
    F(CreateBuffer) F(ReleaseMemObject) F(EnqueueMapBuffer) F(EnqueueUnmapMemObject)               \
    F(EnqueueMigrateMemObjects) F(EnqueueReadBuffer) F(EnqueueWriteBuffer)                         \
    F(EnqueueReadBufferRect) F(EnqueueWriteBufferRect) F(EnqueueCopyBufferRect)                    \
    F(EnqueueFillBuffer) F(EnqueueCopyBuffer)                                                      \
    F(EnqueueCopyImageToBuffer) F(EnqueueCopyBufferToImage)                                        \
    F(EnqueueMarkerWithWaitList) F(EnqueueBarrierWithWaitList)                                     \
    F(CreateProgramWithSource) F(CreateProgramWithBinary) F(BuildProgram) F(GetProgramInfo)        \
    F(GetProgramBuildInfo) F(ReleaseProgram) F(CreateKernel) F(ReleaseKernel)                      \
    F(GetKernelWorkGroupInfo) F(SetKernelArg) F(EnqueueNDRangeKernel)                              \
    F(GetEventInfo) F(GetEventProfilingInfo) F(WaitForEvents) F(ReleaseEvent)                      \
    F(GetExtensionFunctionAddressForPlatform)
/* clang-format on */

/** Takes imported memory from its other API, or gives it back. */
typedef cl_int (*OpenCLHandover)(cl_command_queue queue, cl_uint nb_buffers, const cl_mem *buffers,
                                 cl_uint nb_waits, const cl_event *waits, cl_event *event);

typedef struct OpenCL {
#define DECLARE(name) __typeof__(cl##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    OPENCL_FUNCTIONS(DECLARE)
#undef DECLARE

    /* For imported memory, which needs OpenCL 3.0 and cl_khr_external_memory. They may be NULL. */
    cl_mem (*CreateBufferWithProperties)(cl_context context, const cl_ulong *properties,
                                         cl_mem_flags flags, size_t size, void *host,
                                         cl_int *status);
    OpenCLHandover EnqueueAcquireExternalMemObjectsKHR, EnqueueReleaseExternalMemObjectsKHR;

    /* For unified memory, which needs OpenCL 2.0. They may be NULL. */
    void *(*SVMAlloc)(cl_context context, cl_bitfield flags, size_t size, cl_uint alignment);
    void (*SVMFree)(cl_context context, void *data);

    cl_device_id devices[GPU_MAX_DEVICES];

    cl_device_id device;
    cl_context context;
    cl_command_queue queues[GPU_NB_QUEUES];
    cl_command_queue mapping;     ///< so that mapping a new buffer waits for no work
    int wait_spins;               ///< whether clWaitForEvents() keeps a core busy
    cl_mem packed[GPU_NB_QUEUES]; ///< for the rows of images
    size_t packed_size[GPU_NB_QUEUES];
} OpenCL;

/** Call a function of dev's that returns a status. Logs a failure, and gives 0 or an AVERROR. */
#define CL_CALL(dev, function, ...)                                                                \
    ff_gpu_cl_check(dev, "cl" #function, ((OpenCL *)(dev)->priv)->function(__VA_ARGS__))

int ff_gpu_cl_check(GPUDevice *dev, const char *function, cl_int status);

/** Read a property of a device, cut to size. Gives zeros if the driver does not know it. */
void ff_gpu_cl_device_info(const OpenCL *cl, cl_device_id device, cl_device_info name, void *value,
                           size_t size);

#endif /* AVUTIL_GPU_OPENCL_OPENCL_H */

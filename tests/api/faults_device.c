/* Back ends that wrap the real ones, and stand between those and their drivers.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "avgpu_config.h"
#include "libavutil/error.h"
#include "libavutil/gpu/backend.h"
#include "faults.h"

#if AVGPU_VULKAN
#include "libavutil/gpu/vulkan/vulkan.h"
#endif
#if AVGPU_OPENCL
#include "libavutil/gpu/opencl/opencl.h"
#endif

Faults faults;

/* Every function of a driver takes integers and pointers, which 64-bit platforms pass alike. So one
 * signature, with more arguments than any has, serves for all. */
typedef uintptr_t Word;
#define PARAMETERS                                                                                 \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k,        \
        Word l, Word m, Word n

/** Arguments count from 1. */
typedef struct Call {
    const char *name;
    int makes;   ///< the argument that receives a new object, or RESULT
    int frees;   ///< the argument that is destroyed
    int status;  ///< the argument that receives the status, if that is not the result
    int settles; ///< whether it must take effect even so, as the real device is not lost
    Word (*real)(PARAMETERS);
} Call;

#define RESULT (-1)

static void *pointer(Word word)
{
    return (void *)word; /* NOLINT(performance-no-int-to-ptr) */
}

static Word call_real(const Call *call, const Word *a)
{
    return call->real(a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12],
                      a[13], a[14]);
}

static Word pass(const Call *call, const Word *args, Word (*fail)(const Call *, const Word *))
{
    Word result;

    if (call->frees) {
        faults.objects -= args[call->frees] != 0;
        return call_real(call, args);
    }
    if (strikes(FAULT_CALL, call->name) || strikes(FAULT_LOSS, call->name)) {
        if (call->settles)
            call_real(call, args);
        return fail(call, args);
    }
    result = call_real(call, args);
    faults.objects += call->makes == RESULT ? result != 0 : args[call->makes] && !(int32_t)result;
    return result;
}

#define THUNK(api, function, ...)                                                                  \
    static Call api##_##function = { #function, __VA_ARGS__ };                                     \
    static Word api##_thunk_##function(PARAMETERS)                                                 \
    {                                                                                              \
        const Word args[] = { 0, a, b, c, d, e, f, g, h, i, j, k, l, m, n };                       \
        return pass(&api##_##function, args, api##_fail);                                          \
    }

#define DIVERT(api, function, ...)                                                                 \
    api##_##function.real = (void *)table->function;                                               \
    table->function       = (void *)api##_thunk_##function;

#if AVGPU_VULKAN
static Word vulkan_fail(const Call *call, const Word *args)
{
    const int lost = faults.kind == FAULT_LOSS;

    /* The specification allows each of these. */
    if (lost && !strcmp(call->name, "GetSemaphoreCounterValue"))
        return *(uint64_t *)pointer(args[3]) = UINT64_MAX, VK_SUCCESS;
    if (lost && !strcmp(call->name, "WaitSemaphores"))
        return VK_SUCCESS;
    if (call->makes && strcmp(call->name, "CreateComputePipelines") != 0)
        memset(pointer(args[call->makes]), 0xAB, sizeof(uint64_t));
    return lost ? VK_ERROR_DEVICE_LOST : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

/* clang-format off */
#define VULKAN_OBJECT(F, kind) F(vulkan, Create##kind, .makes = 4) F(vulkan, Destroy##kind, .frees = 2)
#define VULKAN_CALLS(F)                                                                            \
    VULKAN_OBJECT(F, Semaphore) VULKAN_OBJECT(F, Buffer) VULKAN_OBJECT(F, ImageView)               \
    VULKAN_OBJECT(F, DescriptorSetLayout) VULKAN_OBJECT(F, DescriptorPool)                         \
    VULKAN_OBJECT(F, PipelineLayout) VULKAN_OBJECT(F, PipelineCache)                               \
    VULKAN_OBJECT(F, ShaderModule) VULKAN_OBJECT(F, CommandPool) VULKAN_OBJECT(F, QueryPool)       \
    F(vulkan, CreateDevice, .makes = 4) F(vulkan, DestroyDevice, .frees = 1)                       \
    F(vulkan, AllocateMemory, .makes = 4) F(vulkan, FreeMemory, .frees = 2)                        \
    F(vulkan, CreateComputePipelines, .makes = 6) F(vulkan, DestroyPipeline, .frees = 2)           \
    F(vulkan, BindBufferMemory, 0) F(vulkan, MapMemory, 0) F(vulkan, GetPipelineCacheData, 0)      \
    F(vulkan, AllocateDescriptorSets, 0) F(vulkan, AllocateCommandBuffers, 0)                      \
    F(vulkan, ResetCommandPool, 0) F(vulkan, BeginCommandBuffer, 0) F(vulkan, EndCommandBuffer, 0) \
    F(vulkan, QueueSubmit, 0) F(vulkan, QueueWaitIdle, .settles = 1) F(vulkan, WaitSemaphores, 0)  \
    F(vulkan, GetSemaphoreCounterValue, 0) F(vulkan, GetQueryPoolResults, 0)
/* clang-format on */

VULKAN_CALLS(THUNK)

static void vulkan_divert(Vulkan *table)
{
    VULKAN_CALLS(DIVERT)
}
#endif

#if AVGPU_OPENCL
static Word opencl_fail(const Call *call, const Word *args)
{
    const cl_int status = faults.kind == FAULT_LOSS ? CL_INVALID_CONTEXT : CL_OUT_OF_RESOURCES;

    /* A command that has failed shows as its event's status. */
    if (faults.kind == FAULT_LOSS && !strcmp(call->name, "GetEventInfo"))
        return *(cl_int *)pointer(args[4]) = status, CL_SUCCESS;
    if (!call->status)
        return status;
    *(cl_int *)pointer(args[call->status]) = status;
    return 0;
}

/* clang-format off */
#define OPENCL_CALLS(F)                                                                            \
    F(opencl, CreateContext, RESULT, .status = 6) F(opencl, ReleaseContext, .frees = 1)            \
    F(opencl, CreateCommandQueue, RESULT, .status = 4) F(opencl, ReleaseCommandQueue, .frees = 1)  \
    F(opencl, CreateBuffer, RESULT, .status = 5) F(opencl, ReleaseMemObject, .frees = 1)           \
    F(opencl, CreateProgramWithSource, RESULT, .status = 5) F(opencl, ReleaseProgram, .frees = 1)  \
    F(opencl, CreateProgramWithBinary, RESULT, .status = 7) F(opencl, BuildProgram, 0)             \
    F(opencl, CreateKernel, RESULT, .status = 3) F(opencl, ReleaseKernel, .frees = 1)              \
    F(opencl, GetProgramInfo, 0) F(opencl, GetKernelWorkGroupInfo, 0)                              \
    F(opencl, EnqueueMapBuffer, .status = 10) F(opencl, EnqueueUnmapMemObject, .settles = 1)       \
    F(opencl, EnqueueMigrateMemObjects, 0) F(opencl, EnqueueNDRangeKernel, .makes = 9)             \
    F(opencl, EnqueueReadBuffer, .makes = 9) F(opencl, EnqueueWriteBuffer, .makes = 9)             \
    F(opencl, EnqueueCopyImageToBuffer, .makes = 9) F(opencl, EnqueueCopyBufferToImage, .makes = 9)\
    F(opencl, EnqueueCopyBufferRect, .makes = 13) F(opencl, EnqueueWriteBufferRect, .makes = 14)   \
    F(opencl, EnqueueReadBufferRect, .makes = 14) F(opencl, EnqueueFillBuffer, .makes = 9)         \
    F(opencl, EnqueueCopyBuffer, .makes = 9)                                                       \
    F(opencl, EnqueueMarkerWithWaitList, .makes = 4) F(opencl, EnqueueBarrierWithWaitList, 0)      \
    F(opencl, ReleaseEvent, .frees = 1) F(opencl, GetEventInfo, 0) F(opencl, WaitForEvents, 0)     \
    F(opencl, GetEventProfilingInfo, 0) F(opencl, Flush, 0) F(opencl, Finish, .settles = 1)
/* clang-format on */

OPENCL_CALLS(THUNK)

static void opencl_divert(OpenCL *table)
{
    OPENCL_CALLS(DIVERT)
}
#endif

/** A back end's table, first so that a device leads here. */
typedef struct Wrapper {
    GPUBackend backend;
    const GPUBackend *real;
    void (*divert)(void *table);
} Wrapper;

static const Wrapper *wrapper_of(const GPUDevice *dev)
{
    return (const Wrapper *)dev->backend;
}

static int probe(GPUDevice *dev)
{
    const int ret = wrapper_of(dev)->real->probe(dev);

    for (int i = 0; faults.posed_kind && i < dev->nb_found; i++)
        if (dev->found[i].kind != GPU_UNUSABLE)
            dev->found[i].kind = faults.posed_kind;
    if (ret >= 0 && faults.broken_twin)
        dev->found[dev->nb_found++] = (GPUDeviceInfo){ "broken", GPU_DISCRETE };
    for (int i = 0; faults.broken_twin && i < dev->nb_found - 1; i++)
        if (dev->found[i].kind == GPU_DISCRETE)
            dev->found[i].kind = GPU_INTEGRATED;
    return ret;
}

static int open_diverted(GPUDevice *dev)
{
    if (!strcmp(dev->found[dev->index].name, "broken"))
        return AVERROR_EXTERNAL;
    wrapper_of(dev)->divert(dev->priv);
    return wrapper_of(dev)->real->open(dev);
}

static int alloc_within_room(GPUDevice *dev, GPUAllocation *allocation)
{
    const long long room = faults.room[allocation->memory];
    const long long size = (long long)allocation->size;

    if (atomic_fetch_add(&faults.bytes[allocation->memory], size) + size > room && room)
        return AVERROR(ENOMEM);
    return wrapper_of(dev)->real->alloc(dev, allocation);
}

static void free_room(GPUDevice *dev, GPUAllocation *allocation)
{
    faults.bytes[allocation->memory] -= allocation->size;
    wrapper_of(dev)->real->free(dev, allocation);
}

static void wrap(Wrapper *wrapper, const GPUBackend *real, void *divert)
{
    *wrapper               = (Wrapper){ *real, real, divert };
    wrapper->backend.probe = probe;
    wrapper->backend.open  = open_diverted;
    wrapper->backend.alloc = alloc_within_room;
    wrapper->backend.free  = free_room;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */

extern const GPUBackend __real_ff_gpu_vulkan, __real_ff_gpu_opencl;
Wrapper __wrap_ff_gpu_vulkan, __wrap_ff_gpu_opencl;

void wrap_back_ends(void)
{
#if AVGPU_VULKAN
    wrap(&__wrap_ff_gpu_vulkan, &__real_ff_gpu_vulkan, vulkan_divert);
#endif
#if AVGPU_OPENCL
    wrap(&__wrap_ff_gpu_opencl, &__real_ff_gpu_opencl, opencl_divert);
#endif
}

/* NOLINTEND(bugprone-reserved-identifier) */

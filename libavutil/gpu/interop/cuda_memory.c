/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <dlfcn.h>
#include <unistd.h>

#include "libavutil/error.h"
#include "libavutil/macros.h"
#include "cuda_memory.h"

/* The part of CUDA's virtual memory management that the ffnvcodec headers lack. */

#define ERROR_OUT_OF_MEMORY    2
#define ALLOCATION_PINNED      1
#define HANDLE_FILE_DESCRIPTOR 1
#define LOCATION_DEVICE        1
#define ACCESS_READ_WRITE      3

typedef unsigned long long Handle;
typedef unsigned long long Flags;

typedef struct Location {
    int type, device;
} Location;

typedef struct Properties {
    int type, handle_types;
    Location location;
    void *for_windows;
    uint8_t flags[8];
} Properties;

typedef struct Access {
    Location location;
    int flags;
} Access;

typedef struct Functions {
    CUresult (*GetAllocationGranularity)(size_t *size, const Properties *properties, int option);
    CUresult (*Create)(Handle *handle, size_t size, const Properties *properties, Flags flags);
    CUresult (*Release)(Handle handle);
    CUresult (*AddressReserve)(CUdeviceptr *address, size_t size, size_t alignment,
                               CUdeviceptr wish, Flags flags);
    CUresult (*AddressFree)(CUdeviceptr address, size_t size);
    CUresult (*Map)(CUdeviceptr address, size_t size, size_t offset, Handle handle, Flags flags);
    CUresult (*Unmap)(CUdeviceptr address, size_t size);
    CUresult (*SetAccess)(CUdeviceptr address, size_t size, const Access *access, size_t count);
    CUresult (*ExportToShareableHandle)(void *shared, Handle handle, int type, Flags flags);
} Functions;

/** @return whether the driver has them all */
static int load(const GPUDevice *dev, Functions *mem)
{
    void *driver = ff_gpu_cuda(dev->hardware)->internal->cuda_dl->lib;
    int complete = 1;

#define LOAD(name)                                                                                 \
    mem->name = dlsym(driver, "cuMem" #name);                                                      \
    complete &= mem->name != NULL
    LOAD(GetAllocationGranularity);
    LOAD(Create);
    LOAD(Release);
    LOAD(AddressReserve);
    LOAD(AddressFree);
    LOAD(Map);
    LOAD(Unmap);
    LOAD(SetAccess);
    LOAD(ExportToShareableHandle);
    return complete;
}

static int check(GPUDevice *dev, const char *function, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return 0;
    av_log(dev->log, AV_LOG_VERBOSE, "%s failed with CUDA's error %d.\n", function, (int)result);
    return (int)result == ERROR_OUT_OF_MEMORY ? AVERROR(ENOMEM) : AVERROR(ENOSYS);
}

#define MEM_CALL(dev, mem, function, ...)                                                          \
    check(dev, "cuMem" #function, (mem)->function(__VA_ARGS__))

static int map_for_cuda(GPUDevice *dev, const Functions *mem, CudaMemory *memory, Handle handle,
                        Location location)
{
    const Access access = { location, ACCESS_READ_WRITE };
    const size_t size   = memory->buffer.allocation.size;
    CUdeviceptr address;
    int ret = MEM_CALL(dev, mem, AddressReserve, &address, size, 0, 0, 0);

    if (ret < 0)
        return ret;
    memory->address = address;

    ret = MEM_CALL(dev, mem, Map, address, size, 0, handle, 0);
    if (ret < 0)
        return ret;
    memory->is_mapped = 1;
    return MEM_CALL(dev, mem, SetAccess, address, size, &access, 1);
}

static int give_to_backend(GPUDevice *dev, const Functions *mem, CudaMemory *memory, Handle handle)
{
    int fd;
    int ret = MEM_CALL(dev, mem, ExportToShareableHandle, &fd, handle, HANDLE_FILE_DESCRIPTOR, 0);

    if (ret < 0)
        return ret;
    ret = dev->backend->import_memory(dev, &memory->buffer.allocation, &fd);
    if (fd >= 0)
        close(fd);
    if (ret < 0 && ret != AVERROR(ENOMEM))
        return AVERROR(ENOSYS);
    return ret;
}

int ff_gpu_cuda_alloc(GPUDevice *dev, CudaMemory *memory, size_t size)
{
    Properties properties     = { ALLOCATION_PINNED, HANDLE_FILE_DESCRIPTOR, { LOCATION_DEVICE } };
    GPUAllocation *allocation = &memory->buffer.allocation;
    size_t granularity;
    Functions mem;
    Handle handle;
    int ret;

    if (!load(dev, &mem))
        return AVERROR(ENOSYS);
    ret = CUDA_CALL(dev->hardware, cuCtxGetDevice, &properties.location.device);
    if (ret >= 0)
        ret = MEM_CALL(dev, &mem, GetAllocationGranularity, &granularity, &properties, 0);
    if (ret < 0)
        return ret;
    *allocation = (GPUAllocation){ AV_GPU_MEMORY_DEVICE, FFALIGN(size, granularity) };

    allocation->is_imported = 1;

    ret = MEM_CALL(dev, &mem, Create, &handle, allocation->size, &properties, 0);
    if (ret < 0)
        return ret;
    ret = map_for_cuda(dev, &mem, memory, handle, properties.location);
    if (ret >= 0)
        ret = give_to_backend(dev, &mem, memory, handle);
    /* The mapping keeps the memory. */
    mem.Release(handle);
    return ret;
}

void ff_gpu_cuda_free(GPUDevice *dev, CudaMemory *memory)
{
    const size_t size = memory->buffer.allocation.size;
    Functions mem;

    dev->backend->free(dev, &memory->buffer.allocation);
    if (!memory->address || !load(dev, &mem))
        return;
    if (memory->is_mapped)
        mem.Unmap(memory->address, size);
    mem.AddressFree(memory->address, size);
}

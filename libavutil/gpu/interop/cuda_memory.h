/* Device memory that both CUDA and a back end can use. CUDA allocates it, because OpenCL can only
 * import.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_INTEROP_CUDA_MEMORY_H
#define AVUTIL_GPU_INTEROP_CUDA_MEMORY_H

#include "libavutil/cuda_check.h"
#include "libavutil/gpu/buffer.h"
#include "libavutil/hwcontext.h"
#include "libavutil/hwcontext_cuda_internal.h"

typedef struct CudaMemory {
    GPUBuffer buffer; ///< as the back end sees it; it belongs to no pool
    CUdeviceptr address;
    int is_mapped;
} CudaMemory;

/** @param hardware an AVHWDeviceContext of CUDA */
static inline const AVCUDADeviceContext *ff_gpu_cuda(const AVBufferRef *hardware)
{
    return ((const AVHWDeviceContext *)hardware->data)->hwctx;
}

/** Call a function of CUDA's driver. Logs a failure, and gives 0 or an AVERROR. */
#define CUDA_CALL(hardware, function, ...)                                                         \
    FF_CUDA_CHECK_DL((hardware)->data, ff_gpu_cuda(hardware)->internal->cuda_dl,                   \
                     ff_gpu_cuda(hardware)->internal->cuda_dl->function(__VA_ARGS__))

/* These two need the CUDA context of dev->hardware to be current. */

/**
 * @param memory zeroed, and to be freed even if this fails
 * @return AVERROR(ENOSYS) if the drivers cannot share memory
 */
int ff_gpu_cuda_alloc(GPUDevice *dev, CudaMemory *memory, size_t size);

void ff_gpu_cuda_free(GPUDevice *dev, CudaMemory *memory);

#endif /* AVUTIL_GPU_INTEROP_CUDA_MEMORY_H */

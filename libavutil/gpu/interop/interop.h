/* How the frames of one kind of hardware reach a device, and leave it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_INTEROP_INTEROP_H
#define AVUTIL_GPU_INTEROP_INTEROP_H

#include "libavutil/gpu/queues.h"
#include "libavutil/hwcontext.h"

/** A copy between a device frame and a hardware frame, whose arguments have been checked. */
typedef struct GPUFrameCopy {
    int exports; ///< whether the hardware frame is written
    const AVFrame *device, *hardware;
    GPUImagePlane planes[4];
    int nb_planes;
    void *program; ///< the back end's copy kernel, or NULL
} GPUFrameCopy;

/** Both functions give AVERROR(ENOSYS) where the frames have to go through the host instead. */
typedef struct GPUInterop {
    /**
     * Find the device that can copy the frames of an AVHWDeviceContext. It is probed, but not open.
     *
     * @param spelling narrows the choice of the back end, if there is any
     */
    int (*find_device)(GPUDevice **pdev, AVBufferRef *hardware, const char *spelling, void *log);

    /** Queue a copy. This may be called from several threads at once. */
    int (*copy)(GPUDevice *dev, GPUQueues *queues, const GPUFrameCopy *copy, uint64_t *fence);
} GPUInterop;

/** Frames of the back ends' own APIs. */
extern const GPUInterop ff_gpu_native_interop;
/** Frames that FFmpeg can map to Vulkan frames. */
extern const GPUInterop ff_gpu_mapped_interop;
extern const GPUInterop ff_gpu_cuda_interop;

#endif /* AVUTIL_GPU_INTEROP_INTEROP_H */

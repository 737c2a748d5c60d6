/* Finding the device that a spelling means.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_DEVICE_H
#define AVUTIL_GPU_DEVICE_H

#include "backend.h"

/** A list of devices that could not be opened. */
typedef struct GPUBroken {
    const GPUBackend *backend;
    int index;
    const struct GPUBroken *next;
} GPUBroken;

/** Get the back ends of this build, in order of preference. @return NULL past the last */
const GPUBackend *ff_gpu_backend(int index);

/** List a back end's devices, of which there may be none. @return NULL if out of memory */
GPUDevice *ff_gpu_device_probe(const GPUBackend *backend, void *log);

/**
 * Rank the devices of dev no higher than a GPU of their vendor that an earlier back end has found.
 * They are probably the same chip, and OpenCL drivers may describe an integrated one as discrete.
 */
void ff_gpu_device_rank_after(GPUDevice *dev, const GPUDeviceInfo *earlier);

/**
 * Find the device that a spelling means. The result is probed, but not open.
 *
 * @param broken NULL, or those to pass over
 */
int ff_gpu_device_choose(GPUDevice **pdev, const char *spelling, const GPUBroken *broken,
                         void *log);

/** The same for an AVHWDeviceContext. @return AVERROR(ENOSYS), silently, for one of another API */
int ff_gpu_device_adopt(GPUDevice **pdev, const AVBufferRef *host, void *log);

/**
 * The same for a GPU that another API has named. Of the spelling, only the back end counts.
 *
 * @return AVERROR(ENOSYS), silently, if no back end offers it
 */
int ff_gpu_device_find(GPUDevice **pdev, const AVUUID uuid, const char *spelling, void *log);

void ff_gpu_device_free(GPUDevice **pdev);

/** Tell whether a spelling has an index or a name, and so leaves no choice. */
int ff_gpu_spells_one_device(const char *spelling);

#endif /* AVUTIL_GPU_DEVICE_H */

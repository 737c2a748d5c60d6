/* Checking, copying and comparing the descriptions of kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_KERNEL_H
#define AVUTIL_GPU_KERNEL_H

#include "libavutil/gpu.h"

/**
 * Check a caller's description, which may be that of an older and shorter AVGPUKernel.
 *
 * @param full receives it at the present size, with 0 in the fields that it lacks
 */
int ff_gpu_kernel_read(AVGPUKernel *full, const AVGPUKernel *given, void *log);

/** Copy a full description into one block with all that it points to. Free it with av_free(). */
AVGPUKernel *ff_gpu_kernel_copy(const AVGPUKernel *kernel);

/** Compare two copies by their contents. */
int ff_gpu_kernel_equal(const AVGPUKernel *a, const AVGPUKernel *b);

#endif /* AVUTIL_GPU_KERNEL_H */

/* The program cache's entries.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_CACHE_H
#define AVUTIL_GPU_CACHE_H

#include "cache_folder.h"

/** @return NULL for a miss, whatever its cause */
AVBufferRef *ff_gpu_cache_read(GPUCache *cache, const AVGPUKernel *kernel, int variant);

/** Store a binary. A failure is only logged, as the program works without its entry. */
void ff_gpu_cache_write(GPUCache *cache, const AVGPUKernel *kernel, int variant,
                        const AVBufferRef *binary);

#endif /* AVUTIL_GPU_CACHE_H */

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

/* The same for a table, which serves every device. Its key names all that it depends on. */
AVBufferRef *ff_gpu_cache_read_table(GPUCache *cache, const char *key);
void ff_gpu_cache_write_table(GPUCache *cache, const char *key, const AVBufferRef *table);

#endif /* AVUTIL_GPU_CACHE_H */

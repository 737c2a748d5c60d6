/* For libavfilter: keeping tables that take long to compute in a context's cache on disk.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_CACHE_TABLES_H
#define AVUTIL_GPU_CACHE_TABLES_H

#include "libavutil/gpu.h"

/**
 * @param key names all that the table depends on
 * @return NULL for a miss, whatever its cause
 */
AVBufferRef *avpriv_gpu_read_table(AVGPUContext *ctx, const char *key);

/** A failure is only logged. */
void avpriv_gpu_write_table(AVGPUContext *ctx, const char *key, const AVBufferRef *table);

#endif /* AVUTIL_GPU_CACHE_TABLES_H */

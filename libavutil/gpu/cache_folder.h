/* The program cache's folder.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_CACHE_FOLDER_H
#define AVUTIL_GPU_CACHE_FOLDER_H

#include <sys/stat.h>

#include "backend.h"

/* An entry is named KEY.avgpu, and its draft KEY.avgpu.RANDOM; both numbers in hexadecimal. */
#define CACHE_KEY_DIGITS   64
#define CACHE_SUFFIX       ".avgpu"
#define CACHE_DRAFT_DIGITS 8

typedef struct GPUCache {
    const GPUDevice *device;
    char *dir;         ///< NULL for none; to be freed with av_free()
    int64_t limit;     ///< in bytes
    atomic_int warned; ///< that the folder cannot be trusted
} GPUCache;

/** @param dir NULL for the default, or empty for no cache */
int ff_gpu_cache_init(GPUCache *cache, const GPUDevice *dev, const char *dir, void *log);

/** @return why a file or folder must not be a source of code, or NULL if it may */
const char *ff_gpu_cache_distrust(const struct stat *file);

/**
 * Open the folder if it can be trusted. Files are opened relative to the result, so that nobody can
 * swap the folder after the check.
 *
 * @return a descriptor, or an error
 */
int ff_gpu_cache_open_folder(GPUCache *cache, int create);

/**
 * Delete abandoned drafts, and the entries used longest ago until the rest fit the limit.
 *
 * @param spared the name of an entry that stays whatever its time
 */
void ff_gpu_cache_trim(const GPUCache *cache, int folder, const char *spared);

#endif /* AVUTIL_GPU_CACHE_FOLDER_H */

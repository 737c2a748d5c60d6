/* What the program cache's entries need of its folder.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_CACHE_H
#define AVUTIL_GPU_CACHE_H

#include <sys/stat.h>

#include "internal.h"

/* An entry is named KEY.avgpu, and its draft KEY.avgpu.RANDOM; both numbers in hexadecimal. */
#define CACHE_KEY_DIGITS   64
#define CACHE_SUFFIX       ".avgpu"
#define CACHE_DRAFT_DIGITS 8

/** @return why a file or folder must not be a source of code, or NULL if it may */
const char *ff_gpu_cache_distrust(const struct stat *file);

/**
 * Open the context's folder if it can be trusted. Files are opened relative to the result, so that
 * nobody can swap the folder after the check.
 *
 * @return a descriptor, or an error
 */
int ff_gpu_cache_open_folder(AVGPUContext *ctx, int create);

/**
 * Delete abandoned drafts, and the entries used longest ago until the rest fit the context's limit.
 *
 * @param spared the name of an entry that stays whatever its time
 */
void ff_gpu_cache_trim(AVGPUContext *ctx, int folder, const char *spared);

#endif /* AVUTIL_GPU_CACHE_H */

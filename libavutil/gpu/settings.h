/* A context's options, and the variables that they fall back on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_SETTINGS_H
#define AVUTIL_GPU_SETTINGS_H

#include "backend.h"

/** The strings belong to the options or the environment. */
typedef struct GPUContextSettings {
    const char *device;
    const char *cache_dir; ///< NULL for the default
    const char *trace;     ///< NULL for none
    int precompile, unified;
    enum GPUUpload upload;
    int64_t budget; ///< bytes of each kind of memory
} GPUContextSettings;

int ff_gpu_read_settings(GPUContextSettings *settings, const AVDictionary *options, void *log);

/**
 * Read a number of bytes with an optional K, M or G.
 *
 * @param name of the setting, for the log
 * @param text NULL or empty for the fallback
 * @return the size, or AVERROR(EINVAL)
 */
int64_t ff_gpu_parse_size(const char *name, const char *text, int64_t fallback, void *log);

#endif /* AVUTIL_GPU_SETTINGS_H */

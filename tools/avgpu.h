/* What the commands of the avgpu program share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TOOLS_GPU_AVGPU_H
#define TOOLS_GPU_AVGPU_H

#include "libavutil/attributes.h"
#include "libavutil/gpu.h"

#define MAX_DEVICES 8

enum Status {
    STATUS_OK,
    STATUS_FAILED,
    STATUS_USAGE,
    STATUS_NO_DEVICE,
};

typedef struct Options {
    const char *devices[MAX_DEVICES];
    int nb_devices;
    const char *cache_dir; ///< NULL for none
    int json;
    int clear;
    char **ffmpeg_words; ///< the command that is to be explained, up to a NULL
} Options;

/** Print a message on standard error. @return status */
enum Status complain(enum Status status, const char *format, ...) av_printf_format(2, 3);

/** @param spelling NULL for the device that the filters would take */
enum Status open_device(AVGPUContext **gpu, const char *spelling, const Options *options);

/** @return an entry's value, or NULL */
const char *value_of(const AVDictionary *entry, const char *key);

enum Status command_cache(const Options *options);
enum Status command_check(const Options *options);
enum Status command_devices(const Options *options);
enum Status command_explain(const Options *options);
enum Status command_filters(const Options *options);
enum Status command_precompile(const Options *options);

#endif /* TOOLS_GPU_AVGPU_H */

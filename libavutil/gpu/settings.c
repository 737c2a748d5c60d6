/* A context's options, and the variables that they fall back on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "internal.h"

/** @return NULL if it is absent or empty */
static const char *lookup(const AVDictionary *options, const char *key, const char *variable)
{
    const AVDictionaryEntry *entry = av_dict_get(options, key, NULL, 0);
    const char *value              = entry ? entry->value : getenv(variable);

    return value && *value ? value : NULL;
}

static int parse_upload(const char *text, enum GPUUpload *upload, void *log)
{
    static const char *const names[GPU_NB_UPLOADS] = {
        [GPU_UPLOAD_AUTO]     = "auto",
        [GPU_UPLOAD_SHADER]   = "shader",
        [GPU_UPLOAD_COPY]     = "copy",
        [GPU_UPLOAD_TRANSFER] = "transfer",
    };

    for (*upload = GPU_UPLOAD_AUTO; *upload < GPU_NB_UPLOADS; ++*upload)
        if (!text || !strcmp(text, names[*upload]))
            return 0;
    av_log(log, AV_LOG_ERROR,
           "upload (AVGPU_UPLOAD) must be auto, shader, copy or transfer, not '%s'.\n", text);
    return AVERROR(EINVAL);
}

int ff_gpu_read_settings(GPUSettings *settings, const AVDictionary *options, void *log)
{
    const AVDictionaryEntry *cache_dir = av_dict_get(options, "cache_dir", NULL, 0), *entry = NULL;
    const char *precompile = lookup(options, "precompile", "AVGPU_PRECOMPILE");
    const char *device     = lookup(options, "device", "AVGPU_DEVICE");

    while ((entry = av_dict_iterate(options, entry))) {
        if (!av_match_name(entry->key, "device,precompile,cache_dir,trace,upload")) {
            av_log(log, AV_LOG_ERROR, "A GPU context has no option '%s'.\n", entry->key);
            return AVERROR_OPTION_NOT_FOUND;
        }
    }
    if (precompile && !av_match_name(precompile, "0,1")) {
        av_log(log, AV_LOG_ERROR, "precompile (AVGPU_PRECOMPILE) must be 0 or 1, not '%s'.\n",
               precompile);
        return AVERROR(EINVAL);
    }
    *settings = (GPUSettings){
        .device     = device ? device : "auto",
        .cache_dir  = cache_dir ? cache_dir->value : NULL,
        .trace      = lookup(options, "trace", "AVGPU_TRACE"),
        .precompile = precompile && *precompile == '1',
    };
    return parse_upload(lookup(options, "upload", "AVGPU_UPLOAD"), &settings->upload, log);
}

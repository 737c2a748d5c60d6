/* A context's options, and the variables that they fall back on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "settings.h"

#define DEFAULT_BUDGET (1 << 30)

/** @return NULL if it is absent or empty */
static const char *lookup(const AVDictionary *options, const char *key, const char *variable)
{
    const AVDictionaryEntry *entry = av_dict_get(options, key, NULL, 0);
    const char *value              = entry ? entry->value : getenv(variable);

    if (!value || !*value)
        return NULL;
    return value;
}

/* This is not av_strtod(), to which 1MB is eight million. */
int64_t ff_gpu_parse_size(const char *name, const char *text, int64_t fallback, void *log)
{
    static const char units[] = "KMG";
    const char *unit;
    int64_t count;
    int shift = 0;
    char *end;

    if (!text || !*text)
        return fallback;
    count = strtoll(text, &end, 10);
    unit  = strchr(units, av_toupper(*end));
    if (*end && unit) {
        shift = 10 * (int)(unit - units + 1);
        end++;
    }
    if (!av_isdigit(*text) || *end || count >= INT64_MAX >> shift) {
        av_log(log, AV_LOG_ERROR,
               "%s must be a number of bytes, perhaps followed by K, M or G, not '%s'.\n", name,
               text);
        return AVERROR(EINVAL);
    }
    return count << shift;
}

static int parse_upload(const char *text, enum GPUUpload *upload, void *log)
{
    static const char *const names[GPU_NB_UPLOADS] = {
        [GPU_UPLOAD_AUTO]     = "auto",
        [GPU_UPLOAD_SHADER]   = "shader",
        [GPU_UPLOAD_COPY]     = "copy",
        [GPU_UPLOAD_TRANSFER] = "transfer",
    };

    if (!text)
        text = names[GPU_UPLOAD_AUTO];
    for (enum GPUUpload i = 0; i < GPU_NB_UPLOADS; i++) {
        if (!strcmp(text, names[i])) {
            *upload = i;
            return 0;
        }
    }
    av_log(log, AV_LOG_ERROR,
           "upload (AVGPU_UPLOAD) must be auto, shader, copy or transfer, not '%s'.\n", text);
    return AVERROR(EINVAL);
}

/** @return 0 or 1, or an error */
static int parse_flag(const char *name, const char *text, int fallback, void *log)
{
    if (!text)
        return fallback;
    if (av_match_name(text, "0,1"))
        return *text == '1';
    av_log(log, AV_LOG_ERROR, "%s must be 0 or 1, not '%s'.\n", name, text);
    return AVERROR(EINVAL);
}

static int check_keys(const AVDictionary *options, void *log)
{
    const AVDictionaryEntry *entry = NULL;

    while ((entry = av_dict_iterate(options, entry))) {
        if (!av_match_name(entry->key, "device,precompile,cache_dir,trace,upload,unified,budget")) {
            av_log(log, AV_LOG_ERROR, "A GPU context has no option '%s'.\n", entry->key);
            return AVERROR_OPTION_NOT_FOUND;
        }
    }
    return 0;
}

int ff_gpu_read_settings(GPUContextSettings *settings, const AVDictionary *options, void *log)
{
    const AVDictionaryEntry *cache_dir = av_dict_get(options, "cache_dir", NULL, 0);
    const char *precompile             = lookup(options, "precompile", "AVGPU_PRECOMPILE");
    const char *unified                = lookup(options, "unified", "AVGPU_UNIFIED");
    const char *device                 = lookup(options, "device", "AVGPU_DEVICE");
    const char *budget                 = lookup(options, "budget", "AVGPU_BUDGET");
    const int ret                      = check_keys(options, log);

    if (ret < 0)
        return ret;
    *settings = (GPUContextSettings){
        .device     = device ? device : "auto",
        .cache_dir  = cache_dir ? cache_dir->value : NULL,
        .trace      = lookup(options, "trace", "AVGPU_TRACE"),
        .precompile = parse_flag("precompile (AVGPU_PRECOMPILE)", precompile, 0, log),
        .unified    = parse_flag("unified (AVGPU_UNIFIED)", unified, 1, log),
        .budget     = ff_gpu_parse_size("budget (AVGPU_BUDGET)", budget, DEFAULT_BUDGET, log),
    };
    if (settings->precompile < 0 || settings->unified < 0 || settings->budget < 0)
        return AVERROR(EINVAL);
    return parse_upload(lookup(options, "upload", "AVGPU_UPLOAD"), &settings->upload, log);
}

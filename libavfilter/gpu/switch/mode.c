/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdatomic.h>
#include <stdlib.h>

#include "libavfilter/avfilter_internal.h"
#include "libavfilter/gpu.h"
#include "libavfilter/gpu/compat.h"
#include "libavutil/avstring.h"
#include "mode.h"

static const char *const names[GPU_NB_MODES] = {
    [GPU_MODE_OFF]  = "off",
    [GPU_MODE_AUTO] = "auto",
    [GPU_MODE_ALL]  = "all",
};

/** Below 0 until avfilter_gpu_set_default_mode() is called. */
static atomic_int default_mode = -1;

const char *ff_gpu_mode_name(enum GPUMode mode)
{
    return names[mode];
}

static int parse(const char *text)
{
    for (int mode = 0; mode < GPU_NB_MODES; mode++)
        if (!av_strcasecmp(text, names[mode]))
            return mode;
    return AVERROR(EINVAL);
}

/**
 * @param graph  NULL for the default of all graphs
 * @param source receives the name of the place where the mode is spelled
 */
static const char *find_spelling(const AVFilterGraph *graph, const char **source)
{
    const char *option   = graph ? ((const FFFilterGraph *)graph)->gpu_filters : NULL;
    const char *variable = getenv("AVGPU_FILTERS");
    const int mode       = atomic_load(&default_mode);

    *source = "gpu_filters";
    if (option && *option)
        return option;
    if (mode >= 0)
        return names[mode];
    *source = "AVGPU_FILTERS";
    if (variable && *variable)
        return variable;
    return names[GPU_MODE_OFF];
}

int ff_gpu_mode(const AVFilterGraph *graph)
{
    const char *source;

    return parse(find_spelling(graph, &source));
}

/** Before 9.0, some originals give other bytes than their twins, so none is substituted. */
static int check(const char *text, const char *source, void *log_ctx)
{
    const int mode = parse(text);

    if (mode < 0) {
        av_log(log_ctx, AV_LOG_ERROR, "%s must be off, auto or all, not '%s'.\n", source, text);
        return mode;
    }
    if (mode == GPU_MODE_ALL && GPU_HOST < 9) {
        av_log(log_ctx, AV_LOG_ERROR,
               "%s=all needs FFmpeg 9.0. Here, append _gpu to the names of filters.\n", source);
        return AVERROR(ENOSYS);
    }
    return 0;
}

int ff_gpu_check_mode(AVFilterGraph *graph)
{
    const char *source;
    const char *text = find_spelling(graph, &source);

    return check(text, source, graph);
}

int avfilter_gpu_set_default_mode(const char *mode, void *log_ctx)
{
    const int ret = mode ? check(mode, "gpu_filters", log_ctx) : 0;

    if (ret >= 0)
        atomic_store(&default_mode, mode ? parse(mode) : -1);
    return ret;
}

const char *avfilter_gpu_get_default_mode(void)
{
    const int mode = ff_gpu_mode(NULL);

    return mode < 0 ? "" : names[mode];
}

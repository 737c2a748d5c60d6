/* Opening the default device on a thread of its own, if the command line shows that a graph will
 * need it. This only saves time: graphs open their devices as ever, and find this one among the
 * shared contexts. Included in FFmpeg's fftools/ffmpeg_opt.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu.h"
#include "libavutil/thread.h"
#include "gpu_early.h"

/** What a command line says about the device, as flags. */
enum GPUHint {
    GPU_HAS_TWIN         = 1,
    GPU_HAS_OTHER_DEVICE = 2, ///< which the twins may follow instead
};

static struct {
    AVMutex lock;
    pthread_t thread;
    int has_thread;
    AVGPUContext *gpu;
} gpu_early = { .lock = AV_MUTEX_INITIALIZER };

static int gpu_hints_of_filter(const char *name, const AVDictionary *settings)
{
    const AVFilter *filter = avfilter_get_by_name(name);
    char twin_name[64];

    if (!filter)
        return 0;
    if (strstr(name, "_gpu"))
        return av_dict_get(settings, "device", NULL, 0) ? GPU_HAS_OTHER_DEVICE : GPU_HAS_TWIN;
    if (filter->flags & AVFILTER_FLAG_HWDEVICE || av_strstart(name, "hw", NULL))
        return GPU_HAS_OTHER_DEVICE;

    /* Whether auto wants a device is known only once the graph is configured. */
    snprintf(twin_name, sizeof(twin_name), "%s_gpu", name);
    if (avfilter_get_by_name(twin_name) && !strcmp(avfilter_gpu_get_default_mode(), "all"))
        return GPU_HAS_TWIN;
    return 0;
}

static int gpu_hints_of_graph(const char *description)
{
    const int log_level           = av_log_get_level();
    AVFilterGraph *graph          = avfilter_graph_alloc();
    AVFilterGraphSegment *segment = NULL;
    int hints                     = 0;

    /* A mistake in the description is reported when the graph is built. */
    av_log_set_level(AV_LOG_QUIET);
    if (graph)
        avfilter_graph_segment_parse(graph, description, 0, &segment);
    av_log_set_level(log_level);

    for (size_t i = 0; segment && i < segment->nb_chains; i++) {
        const AVFilterChain *chain = segment->chains[i];

        for (size_t n = 0; n < chain->nb_filters; n++)
            hints |= gpu_hints_of_filter(chain->filters[n]->filter_name, chain->filters[n]->opts);
    }
    avfilter_graph_segment_free(&segment);
    avfilter_graph_free(&graph);
    return hints;
}

/** CUDA's frames join the default device, unless CUDA has been told to use another GPU. */
static int gpu_hints_of_hwaccel(const char *name)
{
    if (av_match_name(name, "cuda,nvdec,cuvid") && !getenv("CUDA_VISIBLE_DEVICES"))
        return 0;
    return strcmp(name, "none") ? GPU_HAS_OTHER_DEVICE : 0;
}

static int gpu_hints_of_options(const OptionGroup *group)
{
    int hints = 0;

    for (int i = 0; i < group->nb_opts; i++) {
        const char *name = group->opts[i].opt->name;

        if (av_match_name(name, "hwaccel_device,init_hw_device,vaapi_device,qsv_device"))
            hints |= GPU_HAS_OTHER_DEVICE;
        else if (!strcmp(name, "hwaccel"))
            hints |= gpu_hints_of_hwaccel(group->opts[i].val);
        else if (av_match_name(name, "vf,filter"))
            hints |= gpu_hints_of_graph(group->opts[i].val);
    }
    return hints;
}

/** A context for logging that makes errors debug messages. */
typedef struct GPUQuietLog {
    const AVClass *class;
    int level_offset;
} GPUQuietLog;

/** After a failure, the graph that needs the device tries again, and reports why it cannot. */
static void *gpu_open_early(void *opaque)
{
    static const AVClass quiet_class = {
        .class_name              = "avgpu",
        .item_name               = av_default_item_name,
        .version                 = LIBAVUTIL_VERSION_INT,
        .log_level_offset_offset = offsetof(GPUQuietLog, level_offset),
    };
    GPUQuietLog quiet = { &quiet_class, AV_LOG_DEBUG - AV_LOG_ERROR };

    av_gpu_open_shared(&gpu_early.gpu, NULL, &quiet);
    return NULL;
}

static void gpu_start_early_device(const OptionParseContext *octx, const GlobalOptionsContext *go)
{
    int hints = gpu_hints_of_options(&octx->global_opts);

    for (int i = 0; i < go->nb_filtergraphs; i++)
        hints |= gpu_hints_of_graph(go->filtergraphs[i]);
    for (int kind = 0; kind < octx->nb_groups; kind++)
        for (int i = 0; i < octx->groups[kind].nb_groups; i++)
            hints |= gpu_hints_of_options(&octx->groups[kind].groups[i]);

    if (hints == GPU_HAS_TWIN)
        gpu_early.has_thread = !pthread_create(&gpu_early.thread, NULL, gpu_open_early, NULL);
}

AVGPUContext *gpu_early_device(void)
{
    ff_mutex_lock(&gpu_early.lock);
    if (gpu_early.has_thread)
        pthread_join(gpu_early.thread, NULL);
    gpu_early.has_thread = 0;
    ff_mutex_unlock(&gpu_early.lock);
    return gpu_early.gpu;
}

void gpu_release_early_device(void)
{
    if (gpu_early_device())
        av_gpu_unref(&gpu_early.gpu);
}

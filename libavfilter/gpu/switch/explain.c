/* The text that says where each filter of a configured graph runs, and why.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu.h"
#include "libavfilter/gpu/residency.h"
#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "choice.h"
#include "mode.h"

static const char *const reasons[] = {
    [GPU_UNDECIDED]       = "the switch is off; -gpu_filters all would move it",
    [GPU_NO_TWIN]         = "it has no twin",
    [GPU_HARDWARE_FRAMES] = "it gets hardware frames, which only a twin that is named can take",
    [GPU_REFUSED]         = "its twin refuses these options or this size",
    [GPU_HOST_WORK]       = "no device can do this conversion exactly",
    [GPU_TOO_CHEAP]       = "it costs less than the transfers would",
    [GPU_TOO_SHORT]       = "the job is too short to earn back opening a device",
    [GPU_NO_DEVICE]       = "there is no real GPU",
    [GPU_DEVICE_FAILED]   = "the GPU cannot be used",
};

typedef struct Explanation {
    AVBPrint text;
    uint8_t *is_listed; ///< for each filter of the graph
} Explanation;

static const char *name_of(const AVFilterContext *ctx)
{
    return ctx->name ? ctx->name : ctx->filter->name;
}

static const char *host_reason(const GPUTwin *twin)
{
    if (!twin->definition->host_reason)
        return NULL;
    return twin->definition->host_reason(twin->ctx);
}

/** @return the twin that a filter is, if it does its work on a device; or NULL */
static const GPUTwin *on_device(const AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    return twin && !host_reason(twin) ? twin : NULL;
}

/** @return whether a link's frames were last worked on by a device */
static int comes_from_device(AVFilterLink *link)
{
    const GPUTwin *twin = ff_gpu_twin_before(link->src);

    return twin && on_device(twin->ctx);
}

static void describe_crossing(AVBPrint *text, AVFilterLink *link)
{
    const int is_hardware = av_pix_fmt_desc_get(link->format)->flags & AV_PIX_FMT_FLAG_HWACCEL;
    const int is_upload   = on_device(link->dst) != NULL;

    if (is_hardware || ff_gpu_passes_frames(link->dst) || comes_from_device(link) == is_upload)
        return;
    av_bprintf(text, "  %-8s  %dx%d %s, for %s\n", is_upload ? "upload" : "download", link->w,
               link->h, av_get_pix_fmt_name(link->format), name_of(link->dst));
}

static const char *reason_for(const AVFilterContext *ctx)
{
    enum GPUVerdict verdict = ff_gpu_verdict(ctx);

    if (verdict == GPU_UNDECIDED)
        verdict = ff_gpu_find_obstacle(ctx);
    if (verdict == GPU_UNDECIDED && GPU_HOST < 9)
        return "the switch needs FFmpeg 9.0; append _gpu to its name";
    return reasons[verdict];
}

static void describe_filter(AVBPrint *text, AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);
    const char *name    = name_of(ctx);

    if (on_device(ctx))
        av_bprintf(text, "  device    %s: %s on %s\n", name,
                   ff_gpu_public_filter(&twin->filter->named)->name, av_gpu_device_name(twin->gpu));
    else if (twin)
        av_bprintf(text, "  CPU       %s: libswscale does it, because of %s\n", name,
                   host_reason(twin));
    else if (!ff_gpu_passes_frames(ctx))
        av_bprintf(text, "  CPU       %s: %s\n", name, reason_for(ctx));
    else if (ff_gpu_twin_before(ctx))
        av_bprintf(text, "  device    %s: it touches no pixels\n", name);
    else
        av_bprintf(text, "  CPU       %s: it touches no pixels\n", name);
}

static unsigned index_of(const AVFilterContext *ctx)
{
    unsigned index = 0;

    while (ctx->graph->filters[index] != ctx)
        index++;
    return index;
}

/** List the filters before one, and then that. Sources, sinks and audio are left out. */
static void list_up_to(Explanation *explanation, AVFilterContext *ctx)
{
    uint8_t *is_listed = &explanation->is_listed[index_of(ctx)];
    int takes_video    = 0;

    if (*is_listed)
        return;
    *is_listed = 1;
    for (unsigned i = 0; i < ctx->nb_inputs; i++)
        list_up_to(explanation, ctx->inputs[i]->src);
    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        if (ctx->inputs[i]->type != AVMEDIA_TYPE_VIDEO)
            continue;
        describe_crossing(&explanation->text, ctx->inputs[i]);
        takes_video = 1;
    }
    if (takes_video && ctx->nb_outputs)
        describe_filter(&explanation->text, ctx);
}

char *avfilter_graph_gpu_explain(AVFilterGraph *graph)
{
    const int mode          = ff_gpu_mode(graph);
    Explanation explanation = { .is_listed = av_mallocz(graph->nb_filters + 1) };
    AVBPrint *text          = &explanation.text;
    char *result            = NULL;

    if (mode < 0 || !explanation.is_listed) {
        av_free(explanation.is_listed);
        return NULL;
    }
    av_bprint_init(text, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (!graph->filters[i]->nb_outputs)
            list_up_to(&explanation, graph->filters[i]);

    if (av_bprint_is_complete(text) && text->len)
        result = av_asprintf("With gpu_filters=%s:\n%s", ff_gpu_mode_name(mode), text->str);
    else if (av_bprint_is_complete(text))
        result = av_strdup("");
    av_bprint_finalize(text, NULL);
    av_free(explanation.is_listed);
    return result;
}

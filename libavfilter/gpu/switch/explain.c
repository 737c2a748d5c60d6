/* The text that says where each filter of a configured graph runs, and why.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu.h"
#include "libavfilter/gpu/hardware/links.h"
#include "libavfilter/gpu/residency.h"
#include "libavfilter/gpu/traits.h"
#include "libavfilter/gpu/walk.h"
#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "choice.h"
#include "mode.h"

static const char *const reasons[] = {
    [GPU_UNDECIDED]       = "the switch is off; -gpu_filters all would move it",
    [GPU_NO_TWIN]         = "it has no twin",
    [GPU_HARDWARE_FRAMES] = "it takes hardware frames as they are",
    [GPU_REFUSED]         = "its twin refuses these options or this size",
    [GPU_HOST_WORK]       = "no device can do this conversion exactly",
    [GPU_TOO_CHEAP]       = "it costs less than the transfers would",
    [GPU_TOO_SHORT]       = "the job is too short to earn back opening a device",
    [GPU_NO_DEVICE]       = "there is no real GPU",
    [GPU_DEVICE_FAILED]   = "the GPU cannot be used",
};

/** A transfer of each frame. All filters that get those frames on the same side share it. */
typedef struct Crossing {
    const AVFilterLink *origin; ///< where the frames leave the last filter to work on their pixels
    const AVGPUContext *target; ///< NULL for a download
} Crossing;

typedef struct Explanation {
    AVBPrint text;
    uint8_t *is_listed; ///< for each filter of the graph
    Crossing *crossings;
    int nb_crossings;
    int has_failed;
    const AVFilterContext *consumer; ///< whose inputs are being traced back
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

/** @return the device on which a filter works on pixels, or NULL */
static const AVGPUContext *device_of(const AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    if (ff_gpu_decoder_device(ctx))
        twin = ff_gpu_decoder_consumer(ctx->outputs[0]);
    return twin && !host_reason(twin) ? twin->gpu : NULL;
}

static int carries_hardware_frames(const AVFilterLink *link)
{
    if (link->type != AVMEDIA_TYPE_VIDEO)
        return 0;
    return (av_pix_fmt_desc_get(link->format)->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0;
}

static void list_crossing(Explanation *explanation, Crossing crossing)
{
    const AVFilterLink *link = crossing.origin;

    for (int i = 0; i < explanation->nb_crossings; i++) {
        const Crossing listed = explanation->crossings[i];

        if (listed.origin == link && listed.target == crossing.target)
            return;
    }
    if (!av_dynarray2_add((void **)&explanation->crossings, &explanation->nb_crossings,
                          sizeof(crossing), (const uint8_t *)&crossing))
        explanation->has_failed = 1;
    av_bprintf(&explanation->text, "  %-8s  %dx%d %s, for %s\n",
               crossing.target ? "upload" : "download", link->w, link->h,
               av_get_pix_fmt_name(link->format), name_of(explanation->consumer));
}

/** Frames go from one device to another through the host. */
static void list_crossings_from(Explanation *explanation, const AVFilterLink *origin)
{
    const AVGPUContext *from = device_of(origin->src);
    const AVGPUContext *to   = device_of(explanation->consumer);

    if (carries_hardware_frames(origin) || from == to)
        return;
    if (from)
        list_crossing(explanation, (Crossing){ origin, NULL });
    if (to)
        list_crossing(explanation, (Crossing){ origin, to });
}

/** Visits the consumer, and the filters before it that touch no pixels. */
static enum GPUStep trace_inputs(AVFilterContext *ctx, void *opaque)
{
    Explanation *explanation = opaque;

    if (ctx != explanation->consumer && !ff_gpu_passes_frames(ctx))
        return GPU_TURN_BACK;
    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        const AVFilterLink *link = ctx->inputs[i];

        if (link->type == AVMEDIA_TYPE_VIDEO && !ff_gpu_passes_frames(link->src))
            list_crossings_from(explanation, link);
    }
    return GPU_GO_ON;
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

/** Such as hwupload or scale_cuda, which neither run on the CPU nor have a twin. */
static int is_hardware_filter(const AVFilterContext *ctx)
{
    if (ff_gpu_find_obstacle(ctx) != GPU_NO_TWIN)
        return 0;
    return carries_hardware_frames(ctx->inputs[0]) || carries_hardware_frames(ctx->outputs[0]);
}

static int follows_device(AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin_before(ctx);

    return twin && device_of(twin->ctx);
}

static void describe_filter(AVBPrint *text, AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);
    const char *name    = name_of(ctx);

    if (device_of(ctx))
        av_bprintf(text, "  device    %s: %s on %s\n", name,
                   ff_gpu_public_filter(&twin->filter->named)->name, av_gpu_device_name(twin->gpu));
    else if (twin)
        av_bprintf(text, "  CPU       %s: libswscale does it, because of %s\n", name,
                   host_reason(twin));
    else if (ff_gpu_passes_frames(ctx))
        av_bprintf(text, "  %-8s  %s: it touches no pixels\n",
                   follows_device(ctx) ? "device" : "CPU", name);
    else if (is_hardware_filter(ctx))
        av_bprintf(text, "  hardware  %s: it is one of FFmpeg's filters for hardware frames\n",
                   name);
    else
        av_bprintf(text, "  CPU       %s: %s\n", name, reason_for(ctx));

    if (ff_gpu_is_tone_mapping_chain(ctx) && avfilter_get_by_name("tonemap_gpu"))
        av_bprintf(text, "  hint      tonemap_gpu can replace it and the zscale filters around it, "
                         "with a similar picture\n");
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
    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        list_up_to(explanation, ctx->inputs[i]->src);
        takes_video |= ctx->inputs[i]->type == AVMEDIA_TYPE_VIDEO;
    }
    if (!takes_video)
        return;
    if (!ff_gpu_passes_frames(ctx)) {
        explanation->consumer = ctx;
        ff_gpu_walk(ctx, GPU_UPSTREAM, trace_inputs, explanation);
    }
    if (ctx->nb_outputs)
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

    explanation.has_failed |= !av_bprint_is_complete(text);
    if (!explanation.has_failed && text->len)
        result = av_asprintf("With gpu_filters=%s:\n%s", ff_gpu_mode_name(mode), text->str);
    else if (!explanation.has_failed)
        result = av_strdup("");
    av_bprint_finalize(text, NULL);
    av_free(explanation.is_listed);
    av_free(explanation.crossings);
    return result;
}

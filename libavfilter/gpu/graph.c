/* A twin's place in its graph: which device and programs it uses, and whether it may hold frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>
#include <string.h>

#include "libavfilter/avfilter_internal.h"
#include "libavfilter/gpu.h"
#include "libavutil/avstring.h"
#include "hardware.h"
#include "residency.h"

/** async_depth=auto: as many frames as fit in so many bytes, within limits. */
#define AUTO_BYTES     (128 << 20)
#define AUTO_MIN_DEPTH 3
#define AUTO_MAX_DEPTH 16

/** Filters whose effect depends on when a frame passes them. */
#define TIMED_FILTERS "sendcmd,asendcmd,zmq,azmq,realtime,cue"

/** Made by ffbuild/embed from all files in kernels/. */
extern const AVGPUKernel *const ff_gpu_kernels[];

int ff_gpu_use_context(GPUTwin *twin, AVGPUContext *gpu)
{
    av_gpu_ref(gpu);
    av_gpu_unref(&twin->gpu);
    twin->gpu     = gpu;
    twin->adopted = 1;
    return av_gpu_register(gpu, ff_gpu_kernels);
}

int ff_gpu_open_device(AVFilterContext *ctx, const GPUTwin *neighbour)
{
    AVDictionary *options = NULL;
    GPUTwin *twin         = ctx->priv;
    int ret               = AVERROR(ENOSYS);

    if (twin->gpu)
        return 0;
    if (!twin->device && neighbour && neighbour->adopted)
        return ff_gpu_use_context(twin, neighbour->gpu);
    /* ffmpeg hands out whatever device it has, which may be of another API. */
    if (!twin->device && ctx->hw_device_ctx)
        twin->adopted = (ret = av_gpu_open_adopted(&twin->gpu, ctx->hw_device_ctx, NULL, ctx)) >= 0;
    if (ret == AVERROR(ENOSYS) && (ret = av_dict_set(&options, "device", twin->device, 0)) >= 0)
        ret = av_gpu_open_shared(&twin->gpu, options, ctx);
    av_dict_free(&options);
    return ret < 0 ? ret : av_gpu_register(twin->gpu, ff_gpu_kernels);
}

enum AVPixelFormat ff_gpu_output_format(const AVFilterContext *ctx)
{
    const int converts = ((const GPUTwin *)ctx->priv)->converts;
    return converts && !ff_gpu_is_hardware(ctx->outputs[0]->format) ? ctx->outputs[0]->format
                                                                    : ff_gpu_format(ctx);
}

/** Every loop in a graph has a join, so this ends. */
static int feeds_join(const AVFilterContext *ctx)
{
    for (unsigned i = 0; i < ctx->nb_outputs; i++)
        if (ctx->outputs[i]->dst->nb_inputs > 1 || feeds_join(ctx->outputs[i]->dst))
            return 1;
    return 0;
}

static int has_timed_filter(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (av_match_name(graph->filters[i]->filter->name, TIMED_FILTERS))
            return 1;
    return 0;
}

/** @return AVGPU_ASYNC_DEPTH, 0 for auto, or an error */
static int depth_from_environment(AVFilterContext *ctx)
{
    const char *text = getenv("AVGPU_ASYNC_DEPTH");
    char *end;
    long depth;

    if (!text || !*text || !strcmp(text, "auto"))
        return 0;
    depth = strtol(text, &end, 10);
    if (!*end && depth >= 0 && depth <= GPU_MAX_ASYNC_DEPTH)
        return (int)depth;
    av_log(ctx, AV_LOG_ERROR, "AVGPU_ASYNC_DEPTH must be auto or from 1 to %d, not '%s'.\n",
           GPU_MAX_ASYNC_DEPTH, text);
    return AVERROR(EINVAL);
}

static int64_t frame_bytes(const AVFilterLink *link, enum AVPixelFormat format)
{
    size_t offset[4];
    int linesize[4];

    return FFMAX(av_gpu_frame_layout(format, link->w, link->h, offset, linesize), 1);
}

static int choose_hold(AVFilterContext *ctx)
{
    const GPUTwin *before = ff_gpu_as_twin(ff_gpu_origin(ctx->inputs[0])->src);
    GPUTwin *twin         = ctx->priv;
    int depth;

    /* Only the last twin of a run holds frames, so the option counts wherever in the run it is. */
    twin->depth =
        !twin->async_depth && before && before->resident ? before->depth : twin->async_depth;
    if ((depth = twin->depth ? twin->depth : depth_from_environment(ctx)) < 0)
        return depth;
    if (!depth && twin->holding_allowed)
        depth = av_clip64(AUTO_BYTES / FFMAX(frame_bytes(ctx->inputs[0], twin->formats[0]),
                                             frame_bytes(ctx->outputs[0], twin->output_format)),
                          AUTO_MIN_DEPTH, AUTO_MAX_DEPTH);

    /* A join would drop a released frame whose partner has not come, or wait for a held one. */
    if (depth > 1 && !twin->resident && !feeds_join(ctx) && !has_timed_filter(ctx->graph))
        twin->hold = depth - 1;
    return 0;
}

static int wait_for_programs(const AVFilterGraph *graph)
{
    for (int wait = 0; wait < 2; wait++) {
        for (unsigned i = 0; i < graph->nb_filters; i++) {
            const GPUTwin *twin = ff_gpu_as_twin(graph->filters[i]);

            if (twin && !twin->configured)
                return 0;
            for (int p = 0; twin && wait && p <= GPU_LAYOUT_PROGRAM; p++) {
                int ret = twin->programs[p] ? av_gpu_program_wait(twin->programs[p]) : 0;
                if (ret < 0)
                    return ret;
            }
        }
    }
    return 0;
}

static int check_sizes(AVFilterContext *ctx)
{
    const GPUTwin *twin = ctx->priv;
    int ret             = 0;

    for (unsigned i = 0; i <= ctx->nb_inputs && ret >= 0; i++) {
        const int is_input       = i < ctx->nb_inputs;
        const AVFilterLink *link = is_input ? ctx->inputs[i] : ctx->outputs[0];

        ret = av_gpu_frame_check_size(twin->gpu, is_input ? twin->formats[i] : twin->output_format,
                                      link->w, link->h, ctx);
    }
    return ret < 0 ? ret : ff_gpu_fit_scratch(ctx->priv, ctx->inputs[0]->w, ctx->inputs[0]->h);
}

int ff_gpu_configure(AVFilterContext *ctx, const char *kernels, int variant)
{
    GPUTwin *twin = ctx->priv;
    char names[128], *rest = names, *name;
    int ret;

    if (!ctx->outputs[0]->w) {
        ctx->outputs[0]->w = ctx->inputs[0]->w;
        ctx->outputs[0]->h = ctx->inputs[0]->h;
    }
    twin->output_format = ff_gpu_output_format(ctx);
    if ((ret = ff_gpu_open_device(ctx, NULL)) < 0)
        return ret;
    av_strlcpy(names, kernels, sizeof(names));
    for (int i = 0; i < GPU_LAYOUT_PROGRAM && (name = av_strtok(rest, ",", &rest)); i++)
        if ((ret = av_gpu_program_get(twin->gpu, name, variant, &twin->programs[i])) < 0)
            return ret;

    if ((twin->apply_options && (ret = twin->apply_options(ctx)) < 0) ||
        (ret = check_sizes(ctx)) < 0 || (ret = ff_gpu_hardware_configure(ctx)) < 0 ||
        (ret = ff_gpu_survey(ctx)) < 0 || (ret = choose_hold(ctx)) < 0)
        return ret;
    if (twin->resident)
        av_log(ctx, AV_LOG_VERBOSE, "On %s; frames stay there.\n", av_gpu_device_name(twin->gpu));
    else
        av_log(
            ctx, AV_LOG_VERBOSE, "On %s; %s with async_depth=%d.\n", av_gpu_device_name(twin->gpu),
            ff_gpu_is_hardware(ctx->outputs[0]->format) ? "giving hardware frames" : "downloading",
            twin->hold + 1);

    twin->configured = 1;
    return wait_for_programs(ctx->graph);
}

const AVGPUKernel *const *avfilter_gpu_kernels(void)
{
    return ff_gpu_kernels;
}

int avfilter_graph_gpu_set_context(AVFilterGraph *graph, AVGPUContext *gpu)
{
    int ret = 0;

    for (unsigned i = 0; i < graph->nb_filters && ret >= 0; i++) {
        GPUTwin *twin = ff_gpu_as_twin(graph->filters[i]);

        if (twin && twin->configured) {
            av_log(graph->filters[i], AV_LOG_ERROR, "It is too late to choose a context.\n");
            return AVERROR(EINVAL);
        }
        if (twin && !twin->device)
            ret = ff_gpu_use_context(twin, gpu);
    }
    return ret;
}

void avfilter_graph_gpu_allow_holding(AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_gpu_as_twin(graph->filters[i]))
            ff_gpu_as_twin(graph->filters[i])->holding_allowed = 1;
}

void avfilter_graph_gpu_prefer_software(AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_gpu_as_twin(graph->filters[i]))
            ff_gpu_as_twin(graph->filters[i])->prefers_software = 1;
}

static int held_by(const AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_as_twin(ctx);
    return twin && twin->hold && !ff_outlink_get_status(ctx->outputs[0]) ? ff_gpu_queued(twin) : 0;
}

int avfilter_graph_gpu_held(const AVFilterGraph *graph)
{
    int count = 0;

    for (unsigned i = 0; i < graph->nb_filters; i++)
        count += held_by(graph->filters[i]);
    return count;
}

int avfilter_graph_gpu_release(AVFilterGraph *graph)
{
    AVFilterContext *fullest = NULL;
    int ret;

    /* Taking from the fullest keeps the branches of a graph abreast. */
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (held_by(graph->filters[i]) > (fullest ? held_by(fullest) : 0))
            fullest = graph->filters[i];
    if (!fullest)
        return 0;

    ret = ff_gpu_deliver(fullest);
    while (ret >= 0 || ret == FFERROR_BUFFERSRC_EMPTY)
        ret = ff_filter_graph_run_once(graph);
    return ret == AVERROR(EAGAIN) ? 1 : ret;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu/activation.h"
#include "libavfilter/gpu/hardware/transfers.h"
#include "libavfilter/gpu/residency.h"
#include "libavfilter/gpu/traits.h"
#include "libavfilter/gpu/walk.h"
#include "libavutil/pixdesc.h"
#include "choice.h"
#include "costs.h"
#include "mode.h"
#include "substitute.h"

static int carries_hardware_frames(const AVFilterLink *link)
{
    return (av_pix_fmt_desc_get(link->format)->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0;
}

enum GPUVerdict ff_gpu_find_obstacle(const AVFilterContext *ctx)
{
    if (!ff_gpu_find_twin(ctx))
        return GPU_NO_TWIN;
    for (unsigned i = 0; i < ctx->nb_inputs; i++)
        if (carries_hardware_frames(ctx->inputs[i]))
            return GPU_HARDWARE_FRAMES;
    if (carries_hardware_frames(ctx->outputs[0]))
        return GPU_HARDWARE_FRAMES;
    return GPU_UNDECIDED;
}

static int is_fatal(enum GPUOrigin origin, int error)
{
    return origin == GPU_NAMED || (origin == GPU_SWITCHED && error == AVERROR(ENOMEM));
}

static void note_refusal(AVFilterContext *ctx)
{
    av_log(ctx, AV_LOG_WARNING, "So %s stays on the CPU.\n", ctx->filter->name);
    ff_gpu_set_verdict(ctx, GPU_REFUSED);
}

int ff_gpu_handle_refusal(GPUTwin *twin, int error)
{
    AVFilterContext *ctx = twin->ctx;

    if (is_fatal(twin->origin, error))
        return error;
    ff_gpu_withdraw(twin);
    note_refusal(ctx);
    return 0;
}

/** The verdict tells afterwards whether the filter has become a twin. */
static int try_twin(AVFilterContext *ctx, enum GPUOrigin origin)
{
    int ret = ff_gpu_substitute(ctx, ff_gpu_find_twin(ctx), origin);

    if (ret < 0 && is_fatal(origin, ret))
        return ret;
    if (ret < 0) {
        note_refusal(ctx);
        return 0;
    }
    ff_gpu_set_verdict(ctx, GPU_CHOSEN);
    ret = ff_gpu_twin_check(ff_gpu_twin(ctx), ff_gpu_graph(ctx->graph));
    if (ret < 0)
        return ff_gpu_handle_refusal(ff_gpu_twin(ctx), ret);
    return 0;
}

static int choose_all(AVFilterGraph *graph)
{
    int ret = 0;

    for (unsigned i = 0; i < graph->nb_filters && ret >= 0; i++) {
        AVFilterContext *ctx = graph->filters[i];

        if (!ff_gpu_twin(ctx) && ff_gpu_verdict(ctx) == GPU_UNDECIDED)
            ret = try_twin(ctx, GPU_SWITCHED);
    }
    return ret;
}

/** @return whether the filter has become a twin that does its work on the device */
static int try_optional_twin(AVFilterContext *ctx)
{
    GPUTwin *twin;

    try_twin(ctx, GPU_OPTIONAL);
    twin = ff_gpu_twin(ctx);
    if (twin && twin->definition->host_reason && twin->definition->host_reason(ctx)) {
        ff_gpu_withdraw(twin);
        ff_gpu_set_verdict(ctx, GPU_HOST_WORK);
    }
    return ff_gpu_twin(ctx) != NULL;
}

/** Make all filters candidates again, but for those that cannot run on the device. */
static void reconsider(AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        AVFilterContext *ctx          = graph->filters[i];
        const enum GPUVerdict verdict = ff_gpu_verdict(ctx);
        GPUTwin *twin                 = ff_gpu_twin(ctx);

        if (twin && twin->origin == GPU_OPTIONAL)
            ff_gpu_withdraw(twin);
        else if (!twin && (verdict == GPU_UNDECIDED || verdict == GPU_TOO_CHEAP))
            ff_gpu_set_verdict(ctx, GPU_CHOSEN);
    }
}

/** A filter that drops out cuts its run in two, so the costs are then weighed anew. */
static void choose_by_costs(AVFilterGraph *graph)
{
    int is_settled;

    do {
        reconsider(graph);
        ff_gpu_weigh_costs(graph);
        is_settled = 1;
        for (unsigned i = 0; i < graph->nb_filters; i++)
            if (ff_gpu_verdict(graph->filters[i]) == GPU_CHOSEN && !ff_gpu_twin(graph->filters[i]))
                is_settled &= try_optional_twin(graph->filters[i]);
    } while (!is_settled);
}

static enum GPUStep stop_at_twin(AVFilterContext *ctx, void *opaque)
{
    if (ff_gpu_twin(ctx))
        return GPU_STOP;
    return ff_gpu_passes_frames(ctx) ? GPU_GO_ON : GPU_TURN_BACK;
}

static int is_beside_twin(const AVFilterContext *ctx)
{
    return ff_gpu_walk(ctx->inputs[0]->src, GPU_UPSTREAM, stop_at_twin, NULL) ||
           ff_gpu_walk(ctx->outputs[0]->dst, GPU_DOWNSTREAM, stop_at_twin, NULL);
}

/** Such a crop would have worked on the hardware frames, if the import did not come first. */
static int crops_imported_frames(const AVFilterContext *ctx)
{
    const GPUTwin *before = ff_gpu_crops_by_fields(ctx) ? ff_gpu_twin(ctx->inputs[0]->src) : NULL;

    return before && before->definition->flags & GPU_HARDWARE_INPUT;
}

/** @return a conversion of FFmpeg's own, or such a crop, that is still on the CPU although a twin
 * is beside it */
static AVFilterContext *next_conversion(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        AVFilterContext *ctx          = graph->filters[i];
        const enum GPUVerdict verdict = ff_gpu_verdict(ctx);

        if (verdict != GPU_UNDECIDED && verdict != GPU_TOO_CHEAP && verdict != GPU_HOST_WORK)
            continue;
        if (crops_imported_frames(ctx))
            return ctx;
        if (!ff_gpu_twin(ctx) && ff_gpu_is_inserted_conversion(ctx) && is_beside_twin(ctx))
            return ctx;
    }
    return NULL;
}

static int choose_conversions(AVFilterGraph *graph, enum GPUOrigin origin)
{
    AVFilterContext *ctx;
    int ret = 0;

    while (ret >= 0 && (ctx = next_conversion(graph)))
        ret = try_twin(ctx, origin);
    return ret;
}

/** @return the twin that makes an upload's frames, or takes a download's; or NULL */
static const GPUTwin *twin_beside_transfer(const AVFilterContext *ctx, const GPUFilter *transfer)
{
    const AVFilterContext *found;

    if (transfer->definition->flags & GPU_HARDWARE_OUTPUT)
        found = ff_gpu_walk(ctx->inputs[0]->src, GPU_UPSTREAM, stop_at_twin, NULL);
    else
        found = ff_gpu_walk(ctx->outputs[0]->dst, GPU_DOWNSTREAM, stop_at_twin, NULL);
    return found ? ff_gpu_twin(found) : NULL;
}

/** Whatever the mode, hwupload and hwdownload keep the frames of a twin beside them on the device.
 */
static int choose_transfer(AVFilterContext *ctx)
{
    const GPUFilter *transfer = ff_gpu_twin(ctx) ? NULL : ff_gpu_find_transfer_twin(ctx);
    const GPUTwin *beside     = transfer ? twin_beside_transfer(ctx, transfer) : NULL;
    int ret;

    /* Frames for a device of the user's choice go through the host anyway. */
    if (!beside || beside->settings->device || fffiltergraph(ctx->graph)->gpu_context)
        return 0;
    ret = ff_gpu_substitute(ctx, transfer,
                            beside->origin == GPU_OPTIONAL ? GPU_OPTIONAL : GPU_SWITCHED);
    if (ret < 0)
        return ret;
    return ff_gpu_twin_check(ff_gpu_twin(ctx), ff_gpu_graph(ctx->graph));
}

static int choose_by_mode(AVFilterGraph *graph)
{
    const enum GPUMode mode = ff_gpu_mode(graph);
    int ret;

    if (mode == GPU_MODE_ALL)
        return choose_all(graph);

    /* The conversions beside named twins come first, since they do not depend on the mode. */
    ret = choose_conversions(graph, GPU_SWITCHED);
    if (ret < 0 || mode == GPU_MODE_OFF)
        return ret;
    choose_by_costs(graph);
    return choose_conversions(graph, GPU_OPTIONAL);
}

int ff_gpu_choose_substitutes(AVFilterGraph *graph)
{
    int ret;

    if (GPU_HOST < 9)
        return 0;
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (!ff_gpu_twin(graph->filters[i]))
            ff_gpu_set_verdict(graph->filters[i], ff_gpu_find_obstacle(graph->filters[i]));
    ret = choose_by_mode(graph);
    for (unsigned i = 0; i < graph->nb_filters && ret >= 0; i++)
        ret = choose_transfer(graph->filters[i]);
    return ret;
}

void ff_gpu_withdraw_optional(AVFilterGraph *graph, enum GPUVerdict verdict, int error)
{
    static atomic_int was_said;
    const int level = atomic_exchange(&was_said, 1) ? AV_LOG_VERBOSE : AV_LOG_INFO;

    if (verdict == GPU_NO_DEVICE)
        av_log(graph, level, "gpu_filters=auto finds no GPU, so the filters stay on the CPU.\n");
    else
        av_log(graph, level,
               "gpu_filters=auto cannot use the GPU (%s), so the filters stay on the CPU.\n",
               av_err2str(error));
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        GPUTwin *twin = ff_gpu_twin(graph->filters[i]);

        if (!twin || twin->origin != GPU_OPTIONAL)
            continue;
        ff_gpu_withdraw(twin);
        ff_gpu_set_verdict(graph->filters[i], verdict);
    }
}

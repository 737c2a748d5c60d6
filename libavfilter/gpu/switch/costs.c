/* The model counts nanoseconds of CPU time for each second of video. doc/switch.md gives the source
 * of its constants.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavfilter/gpu/hardware/links.h"
#include "libavfilter/gpu/residency.h"
#include "libavfilter/gpu/walk.h"
#include "libavutil/cpu.h"
#include "libavutil/pixdesc.h"
#include "costs.h"
#include "substitute.h"
#include "verdict.h"

#define HOST_COPY_COST 0.3     ///< for each byte that is not yet in pinned memory
#define BUS_COST       0.03    ///< for each byte, of waiting
#define TRANSFER_COST  50000.0 ///< for each frame, whatever its size

#define OPENING_TIME 0.5e9 ///< on the clock, until a device gives its first frame
#define MAX_CORES    8     ///< that the originals keep busy, however many there are
#define USUAL_RATE   25    ///< frames a second, on a link that does not say

/** Which way the frames of one link cross the bus, and how many of them in a second. */
typedef struct Crossing {
    int is_upload;
    double rate;
} Crossing;

static int is_candidate(const AVFilterContext *ctx)
{
    return !ff_gpu_twin(ctx) && ff_gpu_verdict(ctx) == GPU_CHOSEN;
}

static int is_on_device(const AVFilterContext *ctx)
{
    return ff_gpu_twin(ctx) || is_candidate(ctx) || ff_gpu_decoder_device(ctx);
}

static double rate_of(AVFilterLink *link)
{
    const AVRational rate = ff_filter_link(link)->frame_rate;

    if (rate.num <= 0 || rate.den <= 0)
        return USUAL_RATE;
    return av_q2d(rate);
}

static double samples_of(const AVFilterLink *link)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(link->format);
    const double for_each_pixel    = (double)av_get_bits_per_pixel(desc) / desc->comp[0].depth;

    return for_each_pixel * link->w * link->h;
}

static double original_cost(const AVFilterContext *ctx)
{
    const GPUDefinition *definition = ff_gpu_find_twin(ctx)->definition;
    const double for_each_frame     = definition->cost * samples_of(ctx->outputs[0]) +
                                  definition->input_cost * samples_of(ctx->inputs[0]);

    return for_each_frame * rate_of(ctx->outputs[0]);
}

static void note_consumer(Crossing *crossing, AVFilterLink *link)
{
    if (link->type != AVMEDIA_TYPE_VIDEO || ff_gpu_passes_frames(link->dst))
        return;
    if (is_on_device(link->dst) == crossing->is_upload)
        crossing->rate += rate_of(link);
}

static enum GPUStep note_consumers(AVFilterContext *ctx, void *opaque)
{
    if (!ff_gpu_passes_frames(ctx))
        return GPU_TURN_BACK;
    for (unsigned i = 0; i < ctx->nb_outputs; i++)
        note_consumer(opaque, ctx->outputs[i]);
    return GPU_GO_ON;
}

/** A frame that a filter makes crosses the bus at most once, however many others get it. */
static double transfer_cost(AVFilterLink *link)
{
    const int64_t bytes  = ff_gpu_picture_bytes((GPUShape){ link->format, link->w, link->h });
    Crossing crossing    = { .is_upload = !is_on_device(link->src) };
    double for_each_byte = BUS_COST;

    if (bytes < 0) /* hardware frames */
        return 0;
    note_consumer(&crossing, link);
    ff_gpu_walk(link->dst, GPU_DOWNSTREAM, note_consumers, &crossing);
    if (crossing.is_upload && !fffilterctx(link->src)->gpu_expects_pinned)
        for_each_byte += HOST_COPY_COST;
    return (TRANSFER_COST + for_each_byte * (double)bytes) * fmin(crossing.rate, rate_of(link));
}

/** Get the cost of all transfers, less that of the originals that are chosen. Lower is better. */
static double balance(const AVFilterGraph *graph)
{
    double sum = 0;

    for (unsigned i = 0; i < graph->nb_filters; i++) {
        const AVFilterContext *ctx = graph->filters[i];

        if (is_candidate(ctx))
            sum -= original_cost(ctx);
        if (ff_gpu_passes_frames(ctx))
            continue;
        for (unsigned n = 0; n < ctx->nb_outputs; n++)
            if (ctx->outputs[n]->type == AVMEDIA_TYPE_VIDEO)
                sum += transfer_cost(ctx->outputs[n]);
    }
    return sum;
}

static void change_verdicts(AVFilterGraph *graph, enum GPUVerdict from, enum GPUVerdict to)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_gpu_verdict(graph->filters[i]) == from)
            ff_gpu_set_verdict(graph->filters[i], to);
}

/** Leave the filters that are GPU_ON_TRIAL on the CPU, unless that makes the balance worse. */
static void judge_trial(AVFilterGraph *graph, double *best)
{
    const double without = balance(graph);

    change_verdicts(graph, GPU_ON_TRIAL, without <= *best ? GPU_TOO_CHEAP : GPU_CHOSEN);
    *best = fmin(*best, without);
}

static enum GPUStep put_run_on_trial(AVFilterContext *ctx, void *opaque)
{
    if (is_candidate(ctx)) {
        ff_gpu_set_verdict(ctx, GPU_ON_TRIAL);
        return GPU_GO_ON;
    }
    return ff_gpu_passes_frames(ctx) ? GPU_GO_ON : GPU_TURN_BACK;
}

/** Try the graph without each filter, and then without each whole run. @return the balance */
static double drop_cheap_filters(AVFilterGraph *graph)
{
    double best = balance(graph);
    double previous;

    do {
        previous = best;
        for (unsigned i = 0; i < graph->nb_filters; i++) {
            if (!is_candidate(graph->filters[i]))
                continue;
            ff_gpu_set_verdict(graph->filters[i], GPU_ON_TRIAL);
            judge_trial(graph, &best);
        }
    } while (best < previous);

    for (unsigned i = 0; i < graph->nb_filters; i++) {
        if (!is_candidate(graph->filters[i]))
            continue;
        ff_gpu_walk(graph->filters[i], GPU_UPSTREAM | GPU_DOWNSTREAM, put_run_on_trial, NULL);
        judge_trial(graph, &best);
    }
    return best;
}

/** @return the seconds of video that the application expects, which are infinite if it cannot say
 */
static double expected_seconds(AVFilterGraph *graph)
{
    const FFFilterGraph *told = fffiltergraph(graph);
    double by_frames          = 0;

    for (unsigned i = 0; i < graph->nb_filters; i++) {
        const AVFilterContext *sink = graph->filters[i];

        if (!sink->nb_outputs && sink->nb_inputs && sink->inputs[0]->type == AVMEDIA_TYPE_VIDEO)
            by_frames = fmax(by_frames, (double)told->gpu_nb_frames / rate_of(sink->inputs[0]));
    }
    if (by_frames == 0)
        by_frames = INFINITY;
    if (!told->gpu_duration)
        return by_frames;
    return fmin(by_frames, (double)told->gpu_duration / AV_TIME_BASE);
}

static int has_device_anyway(AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_gpu_twin(graph->filters[i]))
            return 1;
    return fffiltergraph(graph)->gpu_context != NULL;
}

void ff_gpu_weigh_costs(AVFilterGraph *graph)
{
    const double saving = -drop_cheap_filters(graph);
    const int cores     = FFMIN(av_cpu_count(), MAX_CORES);

    if (!has_device_anyway(graph) && saving * expected_seconds(graph) < OPENING_TIME * cores)
        change_verdicts(graph, GPU_CHOSEN, GPU_TOO_SHORT);
}

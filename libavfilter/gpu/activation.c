/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/framesync.h"
#include "libavutil/avassert.h"
#include "libavutil/mathematics.h"
#include "libavutil/mem.h"
#include "activation.h"
#include "link.h"
#include "traits.h"
#include "twin.h"
#include "walk.h"

static int window_size(const GPUDefinition *definition)
{
    return definition->past + 1 + definition->future;
}

static int ask_supports(GPUTwin *twin)
{
    if (!twin->definition->supports)
        return 0;
    return twin->definition->supports(twin->ctx);
}

int ff_gpu_twin_configure(GPUTwin *twin)
{
    GPUPasses *passes = twin->spare_passes;
    int ret           = ask_supports(twin);

    if (ret >= 0 && twin->definition->configure)
        ret = twin->definition->configure(twin->ctx, passes);
    if (ret >= 0)
        ret = ff_gpu_passes_ready(passes);
    if (ret >= 0)
        FFSWAP(GPUPasses *, twin->passes, twin->spare_passes);
    ff_gpu_passes_clear(twin->spare_passes);
    return ret;
}

/** Give a frame the size at which it is filtered, and declare the passes for that. */
static int fit(GPUTwin *twin, AVFrame *frame)
{
    const GPUShape shape    = ff_gpu_working_size(twin->ctx, frame, twin->configured);
    const GPUShape previous = twin->input;
    int ret                 = 0;

    if (!ff_gpu_same_shape(shape, ff_gpu_shape_of(frame)))
        ret = ff_gpu_resize(frame, shape.w, shape.h);
    if (ret < 0 || ff_gpu_same_shape(shape, previous))
        return ret;

    twin->input = shape;
    ret         = ff_gpu_twin_configure(twin);
    if (ret < 0)
        twin->input = previous;
    return ret;
}

static int admit(GPUTwin *twin, AVFrame *frame)
{
    const int flags = twin->definition->flags;
    int ret         = 0;

    if (!(flags & GPU_ANY_FORMAT))
        ret = ff_gpu_check_format(twin->ctx, frame);
    if (ret >= 0 && !(flags & GPU_ANY_SIZE))
        ret = fit(twin, frame);
    return ret;
}

static int submit(GPUTwin *twin, AVFrame *const *in)
{
    int ret;

    if (!twin->definition->submit)
        return ff_gpu_render(twin->ctx, in, 1, in[0]->width, in[0]->height);
    ret = twin->definition->submit(twin->ctx, in);
    if (ret < 0)
        return ret;
    return ff_gpu_tasks_advance(&twin->tasks);
}

/** Move the window on to a frame, which it takes over, or to NULL after the last. */
static int slide_window(GPUTwin *twin, AVFrame *frame)
{
    const int last   = window_size(twin->definition) - 1;
    AVFrame **window = twin->window;
    int ret          = 0;

    window[last] = frame;
    if (window[twin->definition->past])
        ret = submit(twin, window);

    av_frame_free(&window[0]);
    for (int i = 0; i < last; i++)
        FFSWAP(AVFrame *, window[i], window[i + 1]);
    return ret;
}

static int has_frames_to_come(const GPUTwin *twin)
{
    for (int i = twin->definition->past; i < window_size(twin->definition); i++)
        if (twin->window[i])
            return 1;
    return 0;
}

static int check_started(const GPUTwin *twin)
{
    if (twin->passes)
        return 0;
    av_log(twin->ctx, AV_LOG_ERROR, "This filter needs avfilter_graph_config().\n");
    return AVERROR(EINVAL);
}

static int filter_frame(AVFilterLink *inlink, AVFrame *frame)
{
    GPUTwin *twin = ff_gpu_twin(inlink->dst);
    int ret       = check_started(twin);

    if (ret >= 0)
        ret = admit(twin, frame);
    if (ret < 0) {
        av_frame_free(&frame);
        return ret;
    }
    return slide_window(twin, frame);
}

/** After the input's end, each request gets one more step, so that none is taken in vain. */
static int request_frame(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    GPUTwin *twin        = ff_gpu_twin(ctx);
    const int status     = ff_request_frame(ctx->inputs[0]);
    const int has_ended  = status == AVERROR_EOF;
    int ret;

    if (status >= 0)
        return status;
    if (has_ended && has_frames_to_come(twin))
        ret = slide_window(twin, NULL);
    else if (ff_gpu_tasks_count(&twin->tasks))
        ret = ff_gpu_tasks_finish_one(&twin->tasks);
    else if (has_ended && twin->definition->flush)
        ret = twin->definition->flush(ctx);
    else
        return status;

    if (ret >= 0)
        ff_gpu_repeat_request(outlink);
    else if (ret != AVERROR_EOF)
        ff_gpu_fail(ctx, ret);
    return ret;
}

static int original_filter_frame(AVFilterLink *inlink, AVFrame *frame)
{
    AVFilterContext *ctx = inlink->dst;
    int ret;

    ff_gpu_link_give_blank_frames(ctx->outputs[0], 1);
    ret = ff_gpu_original_filter_frame(ctx, frame);
    ff_gpu_link_give_blank_frames(ctx->outputs[0], 0);
    return ret;
}

static int original_request_frame(AVFilterLink *outlink)
{
    int ret;

    ff_gpu_link_give_blank_frames(outlink, 1);
    ret = ff_gpu_original_request_frame(outlink->src);
    ff_gpu_link_give_blank_frames(outlink, 0);
    return ret;
}

int ff_gpu_activate_original(AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);
    int ret             = check_started(twin);

    if (ret < 0)
        return ret;
    ff_gpu_link_give_blank_frames(ctx->outputs[0], 1);
    ret = twin->filter->original->activate(ctx);
    ff_gpu_link_give_blank_frames(ctx->outputs[0], 0);
    return ret;
}

/** The first frame becomes the caller's. The others stay framesync's. */
static int get_synchronised_frames(FFFrameSync *sync, AVFrame **frames)
{
    const AVFilterLink *outlink = sync->parent->outputs[0];
    int ret                     = 0;

    if (sync->nb_in == 2)
        return ff_framesync_dualinput_get(sync, &frames[0], &frames[1]);
    for (unsigned i = 0; i < sync->nb_in && ret >= 0; i++)
        ret = ff_framesync_get_frame(sync, i, &frames[i], i == 0);
    if (ret >= 0)
        frames[0]->pts = av_rescale_q_rnd(sync->pts, sync->time_base, outlink->time_base,
                                          AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
    return ret;
}

static int on_framesync_event(FFFrameSync *sync)
{
    GPUTwin *twin = ff_gpu_twin(sync->parent);
    int ret       = get_synchronised_frames(sync, twin->frames);

    if (ret >= 0)
        ret = admit(twin, twin->frames[0]);
    if (ret >= 0)
        ret = submit(twin, twin->frames);
    av_frame_free(&twin->frames[0]);
    return ret;
}

void ff_gpu_take_over_pads(GPUTwin *twin)
{
    const GPUDefinition *definition = twin->definition;
    AVFilterContext *ctx            = twin->ctx;

    av_assert0(ctx->nb_outputs == 1 && window_size(definition) <= GPU_MAX_WINDOW);
    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        AVFilterPad *pad = &ctx->input_pads[i];

        twin->copies_input |= pad->flags & AVFILTERPAD_FLAG_NEEDS_WRITABLE;
        pad->flags &= ~AVFILTERPAD_FLAG_NEEDS_WRITABLE;
        pad->get_buffer.video = NULL;
        if (definition->config_output)
            pad->config_props = NULL;
    }
    if (definition->config_output)
        ctx->output_pads[0].config_props = definition->config_output;
    if (definition->flags & GPU_KEEPS_ACTIVATION || fffilter(ctx->filter)->activate)
        return;
    av_assert0(ctx->nb_inputs == 1);
    ctx->input_pads[0].filter_frame   = filter_frame;
    ctx->output_pads[0].request_frame = request_frame;
}

static int take_over_framesync(GPUTwin *twin)
{
    AVFilterContext *ctx = twin->ctx;
    FFFrameSync *sync    = ff_gpu_option_child(ctx, &ff_framesync_class);

    av_assert0(sync && sync->nb_in == ctx->nb_inputs && !twin->definition->finish);
    twin->frames = av_calloc(ctx->nb_inputs, sizeof(*twin->frames));
    if (!twin->frames)
        return AVERROR(ENOMEM);
    twin->original_event = sync->on_event;
    sync->on_event       = on_framesync_event;
    return 0;
}

int ff_gpu_twin_check(GPUTwin *twin, GPUGraph *graph)
{
    const AVFilterLink *inlink = twin->ctx->inputs[0];

    twin->graph      = graph;
    twin->configured = (GPUShape){ inlink->format, inlink->w, inlink->h };
    twin->input      = twin->configured;
    if (ff_gpu_find_trait(inlink->src, GPU_UPSTREAM, GPU_RESIZES_LINK))
        twin->is_resized_upstream = 1;
    return ask_supports(twin);
}

static int check_size(const GPUTwin *twin, const AVFilterLink *link)
{
    return av_gpu_frame_check_size(twin->gpu, link->format, link->w, link->h, twin->ctx);
}

static int check_sizes(const GPUTwin *twin)
{
    const AVFilterContext *ctx = twin->ctx;
    const int flags            = twin->definition->flags;
    int ret                    = 0;

    if (!(flags & GPU_HARDWARE_INPUT))
        for (unsigned i = 0; i < ctx->nb_inputs && ret >= 0; i++)
            ret = check_size(twin, ctx->inputs[i]);
    if (ret >= 0 && !(flags & GPU_HARDWARE_OUTPUT))
        ret = check_size(twin, ctx->outputs[0]);
    return ret;
}

static int finish_task(void *owner, GPUTask *task)
{
    const GPUTwin *twin = owner;
    int ret             = 0;

    if (task->results)
        ret = ff_gpu_wait_for_results(twin->ctx, task->results);
    if (ret < 0)
        return ret;
    return twin->definition->finish(twin->ctx, task);
}

int ff_gpu_twin_start(GPUTwin *twin)
{
    AVFilterContext *ctx       = twin->ctx;
    const int keeps_activation = twin->definition->flags & GPU_KEEPS_ACTIVATION;
    const int has_activate     = fffilter(ctx->filter)->activate != NULL;
    int ret                    = check_sizes(twin);

    if (ret >= 0 && has_activate && !keeps_activation)
        ret = take_over_framesync(twin);
    if (ret < 0)
        return ret;
    if (keeps_activation && !has_activate) {
        ctx->input_pads[0].filter_frame   = original_filter_frame;
        ctx->output_pads[0].request_frame = original_request_frame;
    }
    if (twin->definition->finish)
        ff_gpu_tasks_init(&twin->tasks, &twin->graph->queues, ctx->outputs[0], twin->gpu,
                          finish_task, twin);

    twin->results      = (GPUResults){ &twin->graph->memory, twin->gpu };
    twin->passes       = ff_gpu_new_passes(ctx);
    twin->spare_passes = ff_gpu_new_passes(ctx);
    if (!twin->passes || !twin->spare_passes)
        return AVERROR(ENOMEM);
    return ff_gpu_twin_configure(twin);
}

void ff_gpu_twin_stop(GPUTwin *twin)
{
    if (twin->original_event) {
        FFFrameSync *sync = ff_gpu_option_child(twin->ctx, &ff_framesync_class);

        sync->on_event = twin->original_event;
    }
    for (int i = 0; i < GPU_MAX_WINDOW; i++)
        av_frame_free(&twin->window[i]);
    ff_gpu_tasks_uninit(&twin->tasks);
    ff_gpu_results_uninit(&twin->results);
    ff_gpu_passes_free(&twin->passes);
    ff_gpu_passes_free(&twin->spare_passes);
    av_freep(&twin->frames);
    av_freep(&twin->inputs);
}

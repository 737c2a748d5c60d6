/* A twin's activation, and the queue of its output.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/mathematics.h"
#include "libavutil/mem.h"
#include "hardware.h"
#include "memory.h"
#include "residency.h"

/** A stream that has filled the queue so often is long enough to reserve memory for. */
#define RESERVE_AT 16

typedef struct Output {
    AVFrame *frame;
    uint64_t fence; ///< of its download, or 0
    GPULinkShape shape;
    AVBufferRef *device; ///< what was downloaded, if twins downstream could use it
} Output;

static void free_output(Output *output)
{
    av_frame_free(&output->frame);
    av_buffer_unref(&output->device);
}

static void apply_shape(AVFilterLink *link, const GPULinkShape *shape)
{
    link->w                   = shape->w;
    link->h                   = shape->h;
    link->sample_aspect_ratio = shape->sample_aspect_ratio;
}

void ff_gpu_reshape(AVFilterContext *ctx, GPULinkShape shape)
{
    GPUTwin *twin = ctx->priv;

    twin->shape = shape;
    if (!ff_gpu_queued(twin))
        apply_shape(ctx->outputs[0], &shape);
}

int ff_gpu_send(AVFilterContext *ctx, AVFrame *frame)
{
    GPUTwin *twin = ctx->priv;
    Output output = { frame, 0, twin->shape };
    int ret       = 0;

    /* Sizes change in mid-stream, and with the crop fields of hardware frames. */
    if (!output.shape.w)
        output.shape =
            (GPULinkShape){ frame->width, frame->height, ctx->outputs[0]->sample_aspect_ratio };
    if (ff_gpu_is_hardware(ctx->inputs[0]->format) && (ret = ff_gpu_match_output(ctx, frame)) < 0)
        return ff_gpu_send_unless(ret, ctx, frame);

    if (twin->resident) {
        uint64_t *fence = &twin->fences[twin->nb_sent++ % GPU_MAX_LEAD];

        ret    = av_gpu_wait(twin->gpu, *fence);
        *fence = av_gpu_frame_on_device(frame) ? av_gpu_buffer_fence(frame->buf[0]) : 0;
    } else if (ff_gpu_is_hardware(ctx->outputs[0]->format)) {
        ret = ff_gpu_export(ctx, frame, &output.fence);
    } else if (av_gpu_frame_on_device(frame)) {
        output.device =
            twin->followers.count && !twin->frugal ? av_buffer_ref(frame->buf[0]) : NULL;
        ret          = ff_gpu_download(ctx, frame);
        output.fence = av_gpu_buffer_fence(frame->buf[0]);
        if (ret >= 0 && twin->hold && ff_gpu_queued(twin) == twin->hold &&
            ++twin->nb_times_full == RESERVE_AT)
            ret = ff_gpu_reserve_pinned(twin, frame);
    }

    if (ret >= 0 && !twin->outputs &&
        !(twin->outputs = av_fifo_alloc2(twin->hold + 2, sizeof(output), AV_FIFO_FLAG_AUTO_GROW)))
        ret = AVERROR(ENOMEM);
    if (ret < 0 || (ret = av_fifo_write(twin->outputs, &output, 1)) < 0)
        free_output(&output);
    return ret;
}

int ff_gpu_send_unless(int error, AVFilterContext *ctx, AVFrame *frame)
{
    if (error >= 0)
        return ff_gpu_send(ctx, frame);
    av_frame_free(&frame);
    return error;
}

int ff_gpu_queued(const GPUTwin *twin)
{
    return twin->outputs ? (int)av_fifo_can_read(twin->outputs) : 0;
}

static int complete(AVFilterContext *ctx, const Output *output)
{
    const int ret = av_gpu_wait(((const GPUTwin *)ctx->priv)->gpu, output->fence);
    return ret < 0 ? ret : ff_gpu_limit_pinned(ctx, output->frame);
}

int ff_gpu_limit_held(AVFilterContext *ctx)
{
    const GPUTwin *twin = ctx->priv;
    Output output;
    int ret = 0;

    for (size_t i = 0; ret >= 0 && av_fifo_peek(twin->outputs, &output, 1, i) >= 0; i++)
        ret = output.fence ? complete(ctx, &output) : 0;
    return ret;
}

int ff_gpu_deliver(AVFilterContext *ctx)
{
    AVFilterLink *outlink = ctx->outputs[0];
    GPUTwin *twin         = ctx->priv;
    Output output;
    int ret;

    if ((ret = av_fifo_read(twin->outputs, &output, 1)) < 0)
        return ret;
    if (output.fence && (ret = complete(ctx, &output)) < 0) {
        free_output(&output);
        return ret;
    }
    if (output.device)
        ff_gpu_offer(&twin->followers, output.frame, output.device);
    av_buffer_unref(&output.device);
    apply_shape(outlink, &output.shape);
    return ff_filter_frame(outlink, output.frame);
}

static void discard_outputs(GPUTwin *twin)
{
    Output output;

    while (twin->outputs && av_fifo_read(twin->outputs, &output, 1) >= 0)
        free_output(&output);
}

static int is_overdue(const GPUTwin *twin)
{
    return ff_gpu_queued(twin) > (twin->status ? 0 : twin->hold);
}

/** Take a frame or the end of the stream. @return 0 if there is neither */
static int consume(AVFilterContext *ctx)
{
    AVFilterLink *inlink = ctx->inputs[0];
    GPUTwin *twin        = ctx->priv;
    AVFrame *frame;
    int64_t pts;
    int ret;

    if ((ret = ff_inlink_consume_frame(inlink, &frame)) > 0) {
        if ((ret = ff_gpu_admit(inlink, frame)) < 0)
            av_frame_free(&frame);
        else
            ret = ctx->input_pads[0].filter_frame(inlink, frame);
    } else if (!ret && ff_inlink_acknowledge_status(inlink, &twin->status, &pts)) {
        twin->status_pts = av_rescale_q_rnd(pts, inlink->time_base, ctx->outputs[0]->time_base,
                                            AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
        if (twin->flush && twin->status == AVERROR_EOF)
            ret = twin->flush(ctx);
    } else {
        return ret;
    }
    return ret < 0 ? ret : 1;
}

/** framesync ends the output by itself, but frames that follow in the same activation still count.
 */
static int activate_join(AVFilterContext *ctx)
{
    const GPUTwin *twin = ctx->priv;
    const int before    = ff_gpu_queued(twin);
    int ret             = twin->join(ctx);

    if (ff_gpu_queued(twin) > before && !is_overdue(twin))
        ff_filter_set_ready(ctx, GPU_LOW_PRIORITY); /* the request for output still stands */
    while (ret >= 0 &&
           ff_gpu_queued(twin) > (ff_outlink_get_status(ctx->outputs[0]) ? 0 : twin->hold))
        ret = ff_gpu_deliver(ctx);
    return ret;
}

/** In FFmpeg 7.1, feedback answers each request by asking its loop again, which would never end. */
static int is_asking_in_vain(AVFilterLink *inlink)
{
    return GPU_HOST < 8 && ff_outlink_frame_wanted(inlink) &&
           !strcmp(inlink->src->filter->name, "feedback");
}

int ff_gpu_activate(AVFilterContext *ctx)
{
    AVFilterLink *inlink = ctx->inputs[0], *outlink = ctx->outputs[0];
    GPUTwin *twin = ctx->priv;
    int ret;

    if (ff_outlink_get_status(outlink))
        discard_outputs(twin);
    if (twin->join)
        return activate_join(ctx);
    FF_FILTER_FORWARD_STATUS_BACK(outlink, inlink);

    if (!is_overdue(twin)) {
        if (twin->status) {
            ff_outlink_set_status(outlink, twin->status, twin->status_pts);
            return 0;
        }
        if ((ret = consume(ctx)) < 0)
            return ret;
        if (!ret) {
            if (!is_asking_in_vain(inlink))
                FF_FILTER_FORWARD_WANTED(outlink, inlink);
            return FFERROR_NOT_READY;
        }
    }
    ff_filter_set_ready(ctx, GPU_LOW_PRIORITY);
    return is_overdue(twin) ? ff_gpu_deliver(ctx) : 0;
}

static int render_frame(AVFilterLink *inlink, AVFrame *in)
{
    AVFilterContext *ctx = inlink->dst;
    GPUTwin *twin        = ctx->priv;
    AVFrame *out         = NULL;
    int ret;

    if (ctx->is_disabled)
        return ff_gpu_send(ctx, in);
    if ((ret = ff_gpu_upload(inlink, in)) >= 0 &&
        (ret = ff_gpu_new_frame(ctx, in, in->width, in->height, &out)) >= 0)
        ret = twin->render(ctx, out, in);
    av_frame_free(&in);
    return ff_gpu_send_unless(ret, ctx, out);
}

const AVFilterPad ff_gpu_default_input[1] = { GPU_INPUT_PAD(render_frame) };

int ff_gpu_process_command(AVFilterContext *ctx, const char *command, const char *value,
                           char *reply, int reply_size, int flags)
{
    const GPUTwin *twin = ctx->priv;
    uint8_t *previous;
    int ret;

    if (!av_opt_find(ctx->priv, command, NULL, GPU_RUNTIME_FLAGS, 0))
        return AVERROR(ENOSYS);
    if ((ret = av_opt_get(ctx->priv, command, 0, &previous)) < 0)
        return ret;
    if ((ret = av_opt_set(ctx->priv, command, value, 0)) >= 0 && twin->apply_options &&
        (ret = twin->apply_options(ctx)) < 0)
        av_opt_set(ctx->priv, command, (const char *)previous, 0);
    av_free(previous);
    return ret;
}

void ff_gpu_uninit(AVFilterContext *ctx)
{
    GPUTwin *twin = ctx->priv;

    discard_outputs(twin);
    av_fifo_freep2(&twin->outputs);
    ff_gpu_residency_uninit(twin);
    av_buffer_unref(&twin->table);
    av_buffer_unref(&twin->scratch[0]);
    av_buffer_unref(&twin->scratch[1]);
    av_gpu_unref(&twin->gpu);
}

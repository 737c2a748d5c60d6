/* A twin's activation, and the queue of its output.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mathematics.h"
#include "libavutil/mem.h"
#include "twin.h"

/** Lower than that of a filter with a frame to process, so that each frame goes all the way
 * downstream before the next follows, as it does from the originals. */
#define LOW_PRIORITY 100

typedef struct Output {
    AVFrame *frame;
    uint64_t fence; ///< of its download, or 0
    GPULinkShape shape;
} Output;

int ff_gpu_send(AVFilterContext *ctx, AVFrame *frame)
{
    GPUTwin *twin = ctx->priv;
    Output output = { frame, 0, twin->shape };
    int ret       = 0;

    if (twin->resident) {
        uint64_t *fence = &twin->fences[twin->nb_sent++ % GPU_MAX_LEAD];

        ret    = av_gpu_wait(twin->gpu, *fence);
        *fence = av_gpu_frame_on_device(frame) ? av_gpu_buffer_fence(frame->buf[0]) : 0;
    } else if (av_gpu_frame_on_device(frame)) {
        ret          = ff_gpu_download(ctx, frame);
        output.fence = av_gpu_buffer_fence(frame->buf[0]);
    }

    if (ret >= 0 && !twin->outputs &&
        !(twin->outputs = av_fifo_alloc2(twin->hold + 2, sizeof(output), AV_FIFO_FLAG_AUTO_GROW)))
        ret = AVERROR(ENOMEM);
    if (ret < 0 || (ret = av_fifo_write(twin->outputs, &output, 1)) < 0)
        av_frame_free(&frame);
    return ret;
}

int ff_gpu_queued(const GPUTwin *twin)
{
    return twin->outputs ? (int)av_fifo_can_read(twin->outputs) : 0;
}

int ff_gpu_deliver(AVFilterContext *ctx)
{
    AVFilterLink *outlink = ctx->outputs[0];
    GPUTwin *twin         = ctx->priv;
    Output output;
    int ret;

    if ((ret = av_fifo_read(twin->outputs, &output, 1)) < 0)
        return ret;
    if (output.fence && ((ret = av_gpu_wait(twin->gpu, output.fence)) < 0 ||
                         (ret = ff_gpu_limit_pinned(ctx, output.frame)) < 0)) {
        av_frame_free(&output.frame);
        return ret;
    }
    if (output.shape.w)
        ff_gpu_apply_shape(outlink, &output.shape);
    return ff_filter_frame(outlink, output.frame);
}

static void discard_outputs(GPUTwin *twin)
{
    Output output;

    while (twin->outputs && av_fifo_read(twin->outputs, &output, 1) >= 0)
        av_frame_free(&output.frame);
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

int ff_gpu_activate(AVFilterContext *ctx)
{
    AVFilterLink *inlink = ctx->inputs[0], *outlink = ctx->outputs[0];
    GPUTwin *twin = ctx->priv;
    int ret;

    if (ff_outlink_get_status(outlink))
        discard_outputs(twin);
    FF_FILTER_FORWARD_STATUS_BACK(outlink, inlink);

    if (!is_overdue(twin)) {
        if (twin->status) {
            ff_outlink_set_status(outlink, twin->status, twin->status_pts);
            return 0;
        }
        if ((ret = consume(ctx)) < 0)
            return ret;
        if (!ret) {
            FF_FILTER_FORWARD_WANTED(outlink, inlink);
            return FFERROR_NOT_READY;
        }
    }
    ff_filter_set_ready(ctx, LOW_PRIORITY);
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
    if ((ret = ff_gpu_upload(ctx, in)) >= 0 &&
        (ret = ff_gpu_new_frame(ctx, in, in->width, in->height, &out)) >= 0)
        ret = twin->render(ctx, out, in);
    av_frame_free(&in);
    if (ret >= 0)
        return ff_gpu_send(ctx, out);
    av_frame_free(&out);
    return ret;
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
    av_gpu_unref(&twin->gpu);
}

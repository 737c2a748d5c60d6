/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/fields.h"
#include "libavutil/pixdesc.h"
#include "fields.h"

static int is_interlaced(const AVFrame *frame)
{
    return (frame->flags & AV_FRAME_FLAG_INTERLACED) != 0;
}

static int is_soft_telecine(const AVFrame *frame)
{
    return frame && !is_interlaced(frame) && frame->repeat_pict;
}

static int is_left_alone(const AVFilterContext *ctx)
{
    const GPUFields *s = ctx->priv;

    if (ctx->is_disabled || (s->deint && !is_interlaced(s->cur)))
        return 1;
    return s->deint && s->kind->like_yadif &&
           (is_soft_telecine(s->prev) || is_soft_telecine(s->next));
}

/** Timestamps come from the input, so they may be anything: let them wrap. */
static int64_t add(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static int64_t to_output_ticks(const GPUFields *s, int64_t time)
{
    return time == AV_NOPTS_VALUE || s->ticks == 1 ? time : add(time, time);
}

/** After the last frame, the stream is taken to go on at the same pace. */
static int64_t next_pts(const GPUFields *s)
{
    const uint64_t now = s->cur->pts, before = (s->prev ? s->prev : s->cur)->pts;
    return s->next ? s->next->pts : (int64_t)(2 * now - before);
}

/** @param field 0 or 1, or -1 if frame lasts as long as the current input frame */
static int send(AVFilterContext *ctx, AVFrame *frame, int field)
{
    GPUFields *s      = ctx->priv;
    const int64_t now = s->cur->pts, then = next_pts(s);
    const int coarse = s->ticks == 1;
    int ret          = 0;

    if (field < 1)
        frame->pts = to_output_ticks(s, now);
    else if (now == AV_NOPTS_VALUE || then == AV_NOPTS_VALUE)
        frame->pts = AV_NOPTS_VALUE;
    else
        frame->pts = add(now, then) >> coarse;

    if (s->kind->like_yadif) {
        if (field < 0)
            frame->duration = to_output_ticks(s, frame->duration);
        else if (!field || frame->pts != AV_NOPTS_VALUE)
            frame->duration >>= coarse;
        ret = ff_ccfifo_inject(&s->captions, frame);
    }
    return ff_gpu_send_unless(ret, ctx, frame);
}

static int check_size(AVFilterContext *ctx, int w, int h)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(ff_gpu_format(ctx));
    const GPUFieldsKind *kind      = ((const GPUFields *)ctx->priv)->kind;

    if (AV_CEIL_RSHIFT(w, kind->min_in_chroma ? desc->log2_chroma_w : 0) >= kind->min_width &&
        AV_CEIL_RSHIFT(h, kind->min_in_chroma ? desc->log2_chroma_h : 0) >= kind->min_height)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "%dx%d %s is too small: %s must be at least %dx%d.\n", w, h,
           desc->name, kind->min_in_chroma ? "every plane" : "the picture", kind->min_width,
           kind->min_height);
    return AVERROR(EINVAL);
}

/** At the ends of the stream and across a change of size, the current frame is its own neighbour.
 */
static AVFrame *neighbour(const GPUFields *s, AVFrame *frame)
{
    return frame && frame->width == s->cur->width && frame->height == s->cur->height ? frame
                                                                                     : s->cur;
}

static int run_kernel(AVFilterContext *ctx, AVFrame *const *out, int nb_out)
{
    GPUFields *s             = ctx->priv;
    AVFrame *const window[3] = { neighbour(s, s->prev), s->cur, neighbour(s, s->next) };
    const int flagged_bff =
        is_interlaced(s->cur) && !(s->cur->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST);
    FieldParams params = {
        .planes     = ff_gpu_planes(s->cur),
        .first_rows = s->parity < 0 ? flagged_bff : s->parity,
        .nb_outputs = nb_out,
        .alone      = s->next ? !s->started : 2,
        .peak       = ff_gpu_peak(s->cur->format),
        .thorough   = s->kind->like_yadif ? !(s->mode & GPU_NO_SPATIAL) : s->filter,
    };
    AVBufferRef *inputs[3], *outputs[2] = { out[0]->buf[0], out[nb_out - 1]->buf[0] };

    for (int i = 0; i < 3; i++) {
        int ret = ff_gpu_upload(ctx->inputs[0], window[i]);
        if (ret < 0)
            return ret;
        inputs[i] = window[i]->buf[0];
    }
    s->started = 1;
    return ff_gpu_run_planes(s->twin.programs[0], inputs, 3, outputs, nb_out, &params.planes,
                             sizeof(params), GROUP_ROWS);
}

static int deinterlace(AVFilterContext *ctx)
{
    const GPUFields *s = ctx->priv;
    const int nb_out   = s->mode & GPU_FIELD_RATE ? 2 : 1;
    AVFrame *out[2]    = { NULL };
    int ret            = check_size(ctx, s->cur->width, s->cur->height);

    for (int i = 0; i < nb_out && ret >= 0; i++)
        ret = ff_gpu_new_frame(ctx, s->cur, s->cur->width, s->cur->height, &out[i]);
    if (ret >= 0)
        ret = run_kernel(ctx, out, nb_out);
    for (int i = 0; i < nb_out; i++) {
        if (ret < 0) {
            av_frame_free(&out[i]);
        } else {
            out[i]->flags &= ~AV_FRAME_FLAG_INTERLACED;
            ret = send(ctx, out[i], nb_out > 1 ? i : -1);
        }
    }
    return ret;
}

/** Move the window on to frame, or to NULL at the end, and send what its middle gives. */
static int advance(AVFilterContext *ctx, AVFrame *frame)
{
    GPUFields *s = ctx->priv;
    AVFrame *untouched;

    av_frame_free(&s->prev);
    s->prev = s->cur;
    s->cur  = s->next;
    s->next = frame;
    if (!s->cur)
        return 0;
    if (!is_left_alone(ctx))
        return deinterlace(ctx);
    return (untouched = av_frame_clone(s->cur)) ? send(ctx, untouched, -1) : AVERROR(ENOMEM);
}

static int filter_frame(AVFilterLink *inlink, AVFrame *frame)
{
    GPUFields *s = inlink->dst->priv;
    int ret      = s->kind->like_yadif ? ff_ccfifo_extract(&s->captions, frame) : 0;

    if (ret >= 0)
        return advance(inlink->dst, frame);
    av_frame_free(&frame);
    return ret;
}

static int flush(AVFilterContext *ctx)
{
    return advance(ctx, NULL);
}

const AVFilterPad ff_gpu_fields_input[1] = { GPU_INPUT_PAD(filter_frame) };

int ff_gpu_fields_configure(AVFilterLink *outlink, const GPUFieldsKind *kind)
{
    AVFilterContext *ctx = outlink->src;
    AVFilterLink *inlink = ctx->inputs[0];
    AVRational *rate     = &ff_filter_link(outlink)->frame_rate;
    GPUFields *s         = ctx->priv;
    AVRational half;
    const int exact = av_reduce(&half.num, &half.den, inlink->time_base.num,
                                2LL * inlink->time_base.den, INT_MAX);
    int ret;

    s->kind       = kind;
    s->twin.flush = flush;
    s->ticks      = exact ? 2 : 1;
    if (s->ticks == 1)
        av_log(ctx, AV_LOG_WARNING, "The time base cannot be halved, so timestamps are rounded.\n");

    outlink->time_base = s->ticks == 2 ? half : inlink->time_base;
    *rate              = ff_filter_link(inlink)->frame_rate;
    if (s->mode & GPU_FIELD_RATE)
        *rate = av_mul_q(*rate, (AVRational){ 2, 1 });

    if ((ret = check_size(ctx, inlink->w, inlink->h)) < 0 ||
        (kind->like_yadif && (ret = ff_ccfifo_init(&s->captions, *rate, ctx)) < 0))
        return ret;
    return ff_gpu_configure(ctx, kind->kernel, ff_gpu_log2_bytes(ff_gpu_format(ctx)));
}

void ff_gpu_fields_uninit(AVFilterContext *ctx)
{
    GPUFields *s = ctx->priv;

    av_frame_free(&s->prev);
    av_frame_free(&s->cur);
    av_frame_free(&s->next);
    ff_ccfifo_uninit(&s->captions);
    ff_gpu_uninit(ctx);
}

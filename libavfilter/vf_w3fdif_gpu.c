/* The twin of w3fdif.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avassert.h"
#include "gpu/fields.h"

enum {
    PREVIOUS,
    CURRENT,
    NEXT
};

typedef struct W3fdifGPU {
    int is_complex;
    int nb_fields;       ///< to send of each frame
    int parity;          ///< 0 for top field first, 1 for bottom field first, -1 to ask each frame
    int interlaced_only; ///< whether progressive frames are left alone
    int is_halved;       ///< whether the output's time base is half the input's
} W3fdifGPU;

static const GPUDeinterlacer w3fdif = { "w3fdif", .min_width = 1, .min_height = 3 };

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    AVFilterLink *inlink = ctx->inputs[0];
    AVRational *rate     = &ff_filter_link(outlink)->frame_rate;
    W3fdifGPU *s         = ff_gpu_priv(ctx);

    s->is_halved = av_reduce(&outlink->time_base.num, &outlink->time_base.den,
                             inlink->time_base.num, 2LL * inlink->time_base.den, INT_MAX);
    if (!s->is_halved) {
        av_log(ctx, AV_LOG_WARNING, "The time base cannot be halved, so timestamps are rounded.\n");
        outlink->time_base = inlink->time_base;
    }
    if (ff_gpu_option_int(ctx, "mode"))
        *rate = av_mul_q(ff_filter_link(inlink)->frame_rate, av_make_q(2, 1));
    return 0;
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    W3fdifGPU *s = ff_gpu_priv(ctx);

    s->is_complex      = ff_gpu_option_int(ctx, "filter");
    s->nb_fields       = 1 + ff_gpu_option_int(ctx, "mode");
    s->parity          = ff_gpu_option_int(ctx, "parity");
    s->interlaced_only = ff_gpu_option_int(ctx, "deint");
    return ff_gpu_fields_configure(ctx, passes, &w3fdif);
}

/** Get the middle of two times in the output's time base. They may be anything, so sums wrap. */
static int64_t midpoint(const W3fdifGPU *s, int64_t a, int64_t b)
{
    const int64_t sum = (int64_t)((uint64_t)a + (uint64_t)b);

    if (a == AV_NOPTS_VALUE || b == AV_NOPTS_VALUE)
        return AV_NOPTS_VALUE;
    if (s->is_halved)
        return sum;
    return a == b ? a : sum >> 1;
}

/** After the last frame, the stream is taken to go on at the same pace. */
static int64_t next_pts(AVFrame *const *window)
{
    const uint64_t now = window[CURRENT]->pts;

    if (window[NEXT])
        return window[NEXT]->pts;
    if (!window[PREVIOUS])
        return (int64_t)now;
    return (int64_t)(2 * now - window[PREVIOUS]->pts);
}

static int is_bottom_field_first(const W3fdifGPU *s, const AVFrame *frame)
{
    if (s->parity >= 0)
        return s->parity;
    return frame->flags & AV_FRAME_FLAG_INTERLACED &&
           !(frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST);
}

static int deinterlace(AVFilterContext *ctx, AVFrame *const *window, AVFrame **out)
{
    const W3fdifGPU *s       = ff_gpu_priv(ctx);
    const GPUShape assumed   = ff_gpu_configured_input(ctx);
    const AVFrame *current   = window[CURRENT];
    const int64_t times[2]   = { current->pts, next_pts(window) };
    const FieldParams params = {
        .first_rows = is_bottom_field_first(s, current),
        .nb_outputs = s->nb_fields,
        .thorough   = s->is_complex,
    };

    av_assert0(s->nb_fields <= 2);
    for (int i = 0; i < s->nb_fields; i++) {
        const int ret = ff_gpu_new_frame(ctx, current, assumed.w, assumed.h, &out[i]);

        if (ret < 0)
            return ret;
        out[i]->flags &= ~AV_FRAME_FLAG_INTERLACED;
        out[i]->pts = midpoint(s, current->pts, times[i]);
    }
    return ff_gpu_fields_run(ctx, &w3fdif, window, params, out);
}

static int submit(AVFilterContext *ctx, AVFrame *const *window)
{
    const W3fdifGPU *s      = ff_gpu_priv(ctx);
    const AVFrame *current  = window[CURRENT];
    const int is_interlaced = current->flags & AV_FRAME_FLAG_INTERLACED;
    AVFrame *out[2]         = { NULL };
    int ret                 = 0;

    if (ctx->is_disabled || (s->interlaced_only && !is_interlaced)) {
        out[0] = av_frame_clone(current);
        if (!out[0])
            return AVERROR(ENOMEM);
        out[0]->pts = midpoint(s, current->pts, current->pts);
    } else {
        ret = deinterlace(ctx, window, out);
    }
    for (int i = 0; i < 2 && out[i]; i++) {
        if (ret >= 0)
            ret = ff_gpu_send(ctx, out[i]);
        else
            av_frame_free(&out[i]);
    }
    return ret;
}

GPU_TWIN(w3fdif, "Deinterlace", .flags = GPU_ANY_SIZE, .priv_size = sizeof(W3fdifGPU), .past = 1,
         .future = 1, .config_output = config_output, .configure = configure, .submit = submit,
         .cost = 0.9f);

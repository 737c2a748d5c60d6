/* Included in FFmpeg's libavfilter/vf_fieldmatch.c. With ppsrc, the original aborts if it sees an
 * input end while that input's last frame still waits for the other's. The twin goes on waiting.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/instance.h"

static int gpu_has_ended_unpaired(AVFilterContext *ctx)
{
    const FieldMatchContext *fm = ctx->priv;

    if (!fm->ppsrc || !ff_gpu_twin(ctx))
        return 0;
    for (int i = INPUT_MAIN; i <= INPUT_CLEANSRC; i++) {
        AVFilterLink *link = ctx->inputs[i];

        if (fm->got_frame[i] && ff_outlink_get_status(link) && !ff_inlink_queued_frames(link))
            return 1;
    }
    return 0;
}

static int gpu_await_partner(AVFilterContext *ctx)
{
    const FieldMatchContext *fm = ctx->priv;
    AVFilterLink *partner = ctx->inputs[fm->got_frame[INPUT_MAIN] ? INPUT_CLEANSRC : INPUT_MAIN];
    int status, ret = 0;
    int64_t pts;

    if (ff_inlink_queued_frames(partner)) {
        ff_filter_set_ready(ctx, GPU_REQUEST_PRIORITY);
    } else if (ff_inlink_acknowledge_status(partner, &status, &pts)) {
        if (status == AVERROR_EOF)
            ret = filter_frame(partner, NULL);
        ff_outlink_set_status(ctx->outputs[0], status, pts);
    } else if (ff_outlink_frame_wanted(ctx->outputs[0])) {
        ff_inlink_request_frame(partner);
    }
    return ret;
}

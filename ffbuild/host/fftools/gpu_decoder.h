/* Postponing the download of decoded frames. Included in FFmpeg's fftools/ffmpeg_dec.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu_postponed.h"

static void gpu_free_postponed(void *opaque, uint8_t *data)
{
    GPUPostponed *postponed = (GPUPostponed *)data;

    av_buffer_unref(&postponed->frames);
    av_free(postponed);
}

static int gpu_can_postpone(DecoderPriv *dp, const AVFrame *frame)
{
    if (frame->format != dp->hwaccel_pix_fmt || dp->hwaccel_output_format != AV_PIX_FMT_NONE)
        return 0;
    /* These two have pools that grow, and are downloaded in their sw_format. */
    if (frame->format != AV_PIX_FMT_CUDA && frame->format != AV_PIX_FMT_VULKAN)
        return 0;
    /* ffmpeg applies these by moving the pointers. */
    if (frame->crop_left || frame->crop_top)
        return 0;
    return !atomic_load(&dp->gpu_must_download);
}

/** A frame that this leaves alone, even for lack of memory, is downloaded as ever. */
static void gpu_postpone_download(DecoderPriv *dp, AVFrame *frame)
{
    GPUPostponed *postponed = gpu_can_postpone(dp, frame) ? av_malloc(sizeof(*postponed)) : NULL;

    if (!postponed)
        return;
    frame->buf[GPU_POSTPONED_SLOT] =
        av_buffer_create((uint8_t *)postponed, sizeof(*postponed), gpu_free_postponed, NULL, 0);
    if (!frame->buf[GPU_POSTPONED_SLOT]) {
        av_free(postponed);
        return;
    }
    *postponed           = (GPUPostponed){ frame->hw_frames_ctx, &dp->gpu_must_download };
    frame->format        = ((const AVHWFramesContext *)postponed->frames->data)->sw_format;
    frame->hw_frames_ctx = NULL;
}

/* Choosing the memory that a software decoder writes to. Included in FFmpeg's fftools/ffmpeg_dec.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavcodec/gpu.h"
#include "gpu_early.h"

/** A graph is configured only once it has a frame, so the first frames go by the command line. */
static int gpu_get_video_buffer(Decoder *dec, AVCodecContext *codec, AVFrame *frame, int flags)
{
    const int is_unplanned = atomic_load(&dec->gpu_nb_unplanned) > 0;
    AVGPUContext *gpu      = atomic_load(&dec->gpu_consumer);

    atomic_store(&dec->gpu_can_pin,
                 !codec->hw_frames_ctx && codec->codec->capabilities & AV_CODEC_CAP_DR1);
    if (!gpu && is_unplanned && !codec->hw_frames_ctx)
        gpu = gpu_early_device();
    return avcodec_gpu_get_buffer(codec, frame, flags, gpu);
}

static void gpu_forget_consumer(Decoder *dec)
{
    AVGPUContext *gpu = atomic_load(&dec->gpu_consumer);

    av_gpu_unref(&gpu);
}

void gpu_bind_decoder(Decoder *dec, InputFilterOptions *opts)
{
    opts->gpu_decoder = dec;
    atomic_fetch_add(&dec->gpu_nb_unplanned, 1);
}

/* Telling decoders which device gets their frames. Included in FFmpeg's fftools/ffmpeg_filter.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu.h"

static void gpu_offer_consumer(Decoder *dec, AVGPUContext *gpu)
{
    AVGPUContext *none = NULL;

    av_gpu_ref(gpu);
    if (!atomic_compare_exchange_strong(&dec->gpu_consumer, &none, gpu))
        av_gpu_unref(&gpu);
}

/** Call this whenever the graph has been configured. */
static void gpu_tell_decoders(const FilterGraph *fg)
{
    for (int i = 0; i < fg->nb_inputs; i++) {
        InputFilterPriv *ifp = ifp_from_ifilter(fg->inputs[i]);
        Decoder *dec         = ifp->opts.gpu_decoder;
        AVGPUContext *gpu    = avfilter_gpu_source_context(fg->inputs[i]->filter);

        if (!dec)
            continue;
        if (gpu)
            gpu_offer_consumer(dec, gpu);
        if (!ifp->gpu_is_planned)
            atomic_fetch_sub(&dec->gpu_nb_unplanned, 1);
        ifp->gpu_is_planned = 1;
    }
}

/* What the ffmpeg program tells the twins of a graph. Included in FFmpeg's fftools/ffmpeg_filter.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu.h"
#include "gpu_job_length.h"

/** rawvideo names no formats, as if it took hardware frames too. */
static void gpu_note_encoder(OutputFilterPriv *ofp, const AVCodec *encoder)
{
    ofp->gpu_wants_software = encoder && encoder->id == AV_CODEC_ID_RAWVIDEO;
}

/** Call this before the graph is configured. */
static int gpu_prepare_graph(const FilterGraph *fg, AVFilterGraph *graph, AVBufferRef *hw_device)
{
    avfilter_graph_gpu_allow_holding(graph);
    gpu_tell_length(fg, graph);
    for (int i = 0; i < fg->nb_outputs; i++)
        if (ofp_from_ofilter(fg->outputs[i])->gpu_wants_software)
            avfilter_graph_gpu_prefer_software(graph);

    /* Substitutes look for the device on any filter, and a sink has no use for it itself. */
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (!graph->filters[i]->nb_outputs)
            return av_buffer_replace(&graph->filters[i]->hw_device_ctx, hw_device);
    return 0;
}

/* A filter graph's part of -gpu_explain. Included in FFmpeg's fftools/ffmpeg_filter.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu.h"
#include "gpu_explain.h"

static int gpu_feeds_graph(const FilterGraph *fg)
{
    for (int i = 0; i < nb_filtergraphs; i++) {
        for (int n = 0; n < filtergraphs[i]->nb_inputs; n++) {
            const OutputFilter *source = ifp_from_ifilter(filtergraphs[i]->inputs[n])->ofilter_src;

            if (source && source->graph == fg)
                return 1;
        }
    }
    return 0;
}

/** Tell whether a configured graph is to get no frames. One that feeds another graph must run until
 * that has had the first, from which it is configured. */
static int gpu_skips_frames(const FilterGraph *fg)
{
    return avpriv_gpu_is_dry_run() && !gpu_feeds_graph(fg);
}

/**
 * Describe a graph that has just been configured, and end its outputs if it is to get no frames.
 *
 * @return whether they have ended
 */
static int gpu_explain_graph(FilterGraph *fg, FilterGraphThread *fgt)
{
    if (avpriv_gpu_is_dry_run() && !fg->gpu_explanation)
        fg->gpu_explanation = avfilter_graph_gpu_explain(fgt->graph);
    if (!gpu_skips_frames(fg))
        return 0;
    for (int i = 0; i < fg->nb_outputs; i++)
        fgt->eof_out[i] = 1;
    fgp_from_fg(fg)->nb_outputs_done = fg->nb_outputs;
    return 1;
}

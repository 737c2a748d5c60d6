/* How the ffmpeg program gets held frames back. Included in FFmpeg's fftools/ffmpeg_filter.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu_wait.h"

/**
 * How long input may stay away before it counts as paused, in microseconds. Releasing at once would
 * drain the pipeline whenever a busy decoder is a moment late.
 */
#define GPU_PATIENCE 1000

/** Before a graph is freed without an end of stream. @param frame blank, for use meanwhile */
static int gpu_release_all(FilterGraph *fg, FilterGraphThread *fgt, AVFrame *frame)
{
    int ret = 0;

    while (fgt->graph && (ret = avfilter_graph_gpu_release(fgt->graph)) > 0)
        if ((ret = read_frames(fg, fgt, frame)) < 0)
            break;
    return ret;
}

/** Before waiting for input. @return 1 if a frame was released instead, 0 if not, or an error */
static int gpu_release_when_idle(FilterGraph *fg, FilterGraphThread *fgt)
{
    static _Thread_local int paused; /* each graph has a thread of its own */
    const FilterGraphPriv *fgp = fgp_from_fg(fg);

    if (!fgt->graph || fgt->next_in >= (unsigned)fg->nb_inputs)
        return 0;
    paused = avfilter_graph_gpu_held(fgt->graph) &&
             !gpu_filter_wait(fgp->sch, fgp->sch_idx, fgt->next_in, paused ? 0 : GPU_PATIENCE);
    return paused ? avfilter_graph_gpu_release(fgt->graph) : 0;
}

/* How the ffmpeg program lets twins hold frames, and gets them back in time. Included in FFmpeg's
 * fftools/ffmpeg_filter.c, after the functions that it calls.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu_wait.h"

/**
 * How long input may stay away before it counts as paused, in microseconds. Releasing at once would
 * drain the pipeline whenever a busy decoder is a moment late.
 */
#define GPU_PATIENCE 1000

/** How long a frame may be held while other work keeps its graph busy, in microseconds. */
#define GPU_MAX_HELD_TIME 100000

/** Of releasing and reading, for each filter: it holds up to 32 frames, and may double them. */
#define GPU_MAX_STEPS 64

/** Release a frame, if one is held, and pass on what has reached the outputs. */
static int gpu_release_one(FilterGraph *fg, FilterGraphThread *fgt)
{
    AVFrame *frame = av_frame_alloc();
    int released, ret;

    if (!frame)
        return AVERROR(ENOMEM);
    released = avfilter_graph_gpu_release(fgt->graph);
    ret      = read_frames(fg, fgt, frame);
    /* A failure further up ends the stream, which sends all held frames at once. */
    if (ret < 0 && ret != AVERROR_EOF)
        read_frames(fg, fgt, frame);
    av_frame_free(&frame);
    return released < 0 ? released : ret;
}

/** Bring the outputs to where they would be without holding, before a graph is freed. */
static int gpu_release_all(FilterGraph *fg, FilterGraphThread *fgt)
{
    int ret = 0;

    if (!fgt->graph || !avfilter_graph_gpu_held(fgt->graph))
        return 0;
    /* The steps are counted, since a source within the graph would refill the queues for ever. */
    for (unsigned left = GPU_MAX_STEPS * fgt->graph->nb_filters; left && ret >= 0; left--) {
        int wants_input;

        ret         = gpu_release_one(fg, fgt);
        wants_input = fgt->next_in < (unsigned)fg->nb_inputs;
        if (wants_input && !avfilter_graph_gpu_held(fgt->graph))
            break;
    }
    return ret == AVERROR_EOF ? 0 : ret;
}

static int gpu_input_is_paused(FilterGraph *fg, FilterGraphThread *fgt)
{
    static _Thread_local int paused; /* each graph has a thread of its own */
    const FilterGraphPriv *fgp = fgp_from_fg(fg);
    const int patience         = paused ? 0 : GPU_PATIENCE;

    paused = 0;
    if (fgt->next_in < (unsigned)fg->nb_inputs && avfilter_graph_gpu_held(fgt->graph))
        paused = !gpu_filter_wait(fgp->sch, fgp->sch_idx, fgt->next_in, patience);
    return paused;
}

/**
 * After a frame that needed no input, such as a second field, ffmpeg stops its demuxers until the
 * graph asks for input again. At the rates of a GPU that starves the graph, so let it ask at once.
 */
static int gpu_read_again(FilterGraph *fg, FilterGraphThread *fgt)
{
    AVFrame *frame;
    int ret;

    if (!fg->nb_inputs || fgt->next_in < (unsigned)fg->nb_inputs ||
        !avfilter_graph_gpu_held(fgt->graph))
        return 0;
    frame = av_frame_alloc();
    if (!frame)
        return AVERROR(ENOMEM);
    ret = read_frames(fg, fgt, frame);
    av_frame_free(&frame);
    return ret == AVERROR_EOF ? 0 : ret;
}

/** Before waiting for input, release frames for as long as it has paused or they are late. */
static int gpu_release_due(FilterGraph *fg, FilterGraphThread *fgt)
{
    int ret;

    if (!fgt->graph)
        return 0;
    ret = gpu_read_again(fg, fgt);
    if (ret < 0)
        return ret;
    while (avfilter_graph_gpu_held_time(fgt->graph) > GPU_MAX_HELD_TIME ||
           gpu_input_is_paused(fg, fgt)) {
        ret = gpu_release_one(fg, fgt);

        /* A graph that needs no input is left to the main loop, which also sees to its end. */
        if (ret < 0 || fgt->next_in == (unsigned)fg->nb_inputs)
            return ret;
    }
    return 0;
}

/**
 * Before the outputs are read, release all frames until one has gone out. So the first picture
 * comes as early as it can, and in the same order: ffmpeg fails on an empty output only after
 * another has had a frame.
 */
static int gpu_release_at_start(FilterGraphThread *fgt)
{
    int ret = fgt->graph && !fgt->got_frame;

    while (ret > 0)
        ret = avfilter_graph_gpu_release(fgt->graph);
    return ret;
}

/* How long a graph will run, for -gpu_filters auto. Included in FFmpeg's fftools/ffmpeg_filter.c.
 * All durations are in AV_TIME_BASE units, and INT64_MAX means that no limit is known.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu.h"
#include "ffmpeg_mux.h"

/** Get the duration of the longest video that a graph gets, also through other graphs. */
static int64_t gpu_longest_input(const FilterGraph *fg)
{
    int64_t longest = 0;

    if (!fg->nb_inputs)
        return INT64_MAX;
    for (int i = 0; i < fg->nb_inputs; i++) {
        const InputFilterPriv *ifp = ifp_from_ifilter(fg->inputs[i]);
        int64_t duration           = ifp->opts.gpu_duration;

#if LIBAVFILTER_VERSION_MAJOR >= 12
        if (ifp->ofilter_src)
            duration = gpu_longest_input(ifp->ofilter_src->graph);
#endif
        longest = FFMAX(longest, duration);
    }
    return longest;
}

/** Get the -frames of the stream that an output of a graph feeds. */
static int64_t gpu_frame_limit(const OutputFilter *ofilter)
{
    for (OutputStream *ost = ost_iter(NULL); ost; ost = ost_iter(ost))
        if (ost->filter == ofilter)
            return ms_from_ost(ost)->max_frames;
    return INT64_MAX;
}

static void gpu_tell_length(const FilterGraph *fg, AVFilterGraph *graph)
{
    int64_t duration  = 0;
    int64_t nb_frames = 0;

    for (int i = 0; i < fg->nb_outputs; i++) {
        const OutputFilterPriv *ofp = ofp_from_ofilter(fg->outputs[i]);
        /* What an output's -ss skips is filtered all the same, and -frames does not count it. */
        const int64_t skipped = FFMAX(ofp->trim_start_us, 0);
        const int64_t kept    = ofp->trim_duration_us > 0 ? ofp->trim_duration_us : INT64_MAX;

        if (fg->outputs[i]->type != AVMEDIA_TYPE_VIDEO)
            continue;
        duration  = FFMAX(duration, av_sat_add64(skipped, kept));
        nb_frames = FFMAX(nb_frames, skipped ? INT64_MAX : gpu_frame_limit(fg->outputs[i]));
    }
    duration = FFMIN(duration, gpu_longest_input(fg));
    /* To libavfilter, 0 means that the length is unknown. */
    avfilter_graph_gpu_expect_length(graph, FFMAX(duration, 1), FFMAX(nb_frames, 1));
}

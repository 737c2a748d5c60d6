/* What the hooks in FFmpeg's vf_fieldmatch.c ask of the twin.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_VF_FIELDMATCH_GPU_H
#define AVFILTER_VF_FIELDMATCH_GPU_H

#include "filters.h"
#include "gpu/telecine/matches.h"

/** Measure a frame, and wait for the numbers that the functions below return. The job's frames must
 * last until the frame has been judged. */
int ff_gpu_fieldmatch_measure(AVFilterContext *ctx, const GPUMatchJob *job);

/** Get a stand-in for the output link, whose frame_count_in is the number of that frame. */
FilterLink *ff_gpu_fieldmatch_counter(AVFilterContext *ctx);

/** Get the difference between the luma of that frame and of the next; 0 before the first. */
int64_t ff_gpu_fieldmatch_change(const AVFilterContext *ctx);

/** Get one of the MATCH_SUMS of a match, in its comparison with another. */
int64_t ff_gpu_fieldmatch_sum(const AVFilterContext *ctx, int match, int other, int index);

/** Get the number of combed samples in the worst block of a match. A failure ends the graph's run.
 */
int ff_gpu_fieldmatch_combing(AVFilterContext *ctx, int match);

/**
 * Make a frame like current, but with a field of its neighbour.
 *
 * @param link   the input that both came from
 * @param parity of the rows that are the neighbour's
 * @return a handle, or NULL after a failure, which ends the graph's run
 */
AVFrame *ff_gpu_fieldmatch_weave(AVFilterContext *ctx, const AVFilterLink *link,
                                 const AVFrame *current, const AVFrame *neighbour, int parity);

#endif /* AVFILTER_VF_FIELDMATCH_GPU_H */

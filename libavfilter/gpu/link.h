/* The links that lead to twins and away from them.
 *
 * Frames become handles on one link, and get their pixels back on another. That happens inside
 * ff_filter_frame(), not in filters of its own, so that FFmpeg activates a graph with twins in the
 * same order as one with their originals. Some results depend on that order.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_LINK_H
#define AVFILTER_GPU_LINK_H

#include "state.h"

/**
 * Make a link turn its frames into handles.
 *
 * @param gpu       whose pinned memory the filter before it draws on
 * @param is_reused as for ff_gpu_wrap()
 */
int ff_gpu_link_wraps(AVFilterLink *link, AVGPUContext *gpu, int is_reused);

/** @return the context that ff_gpu_link_wraps() has given a link, or NULL */
AVGPUContext *ff_gpu_link_wraps_for(AVFilterLink *link);

/** Make a link turn handles into frames with pixels, through a queue of downloads from gpu. */
int ff_gpu_link_unwraps(AVFilterLink *link, AVGPUContext *gpu);

/** Note that a link is a twin's output. */
int ff_gpu_link_leaves_twin(AVFilterLink *link);

/**
 * Begin or end a time in which the code of a twin's original asks its output link for frames, with
 * ff_get_video_buffer(). It gets ones without pixels.
 */
void ff_gpu_link_give_blank_frames(AVFilterLink *link, int give);

/** Begin or end a time in which the frames that a twin's original sends on a link are freed. */
void ff_gpu_link_discard_frames(AVFilterLink *link, int discard);

/* The hooks in FFmpeg's avfilter.c. */

/** Tell whether ff_gpu_link_filter_frame() takes the place of ff_filter_frame(). */
int ff_gpu_link_intercepts(AVFilterLink *link);
int ff_gpu_link_filter_frame(AVFilterLink *link, AVFrame *frame);

/** Tell whether a link leads to a twin, which takes frames of another size than the link's. */
int ff_gpu_link_takes_any_size(AVFilterLink *link);

/** Send the frames that are held on a link whose stream ends. @return status, or an error */
int ff_gpu_link_drain(AVFilterLink *link, int status);

void ff_gpu_link_free(AVFilterLink *link);

#endif /* AVFILTER_GPU_LINK_H */

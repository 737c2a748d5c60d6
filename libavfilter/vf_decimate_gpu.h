/* The hooks in FFmpeg's vf_decimate.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_VF_DECIMATE_GPU_H
#define AVFILTER_VF_DECIMATE_GPU_H

#include "config_components.h"
#include "avfilter.h"

/**
 * Start measuring the difference between two frames, if the filter is the twin.
 *
 * @param peak, total that of the worst block and that of the frame, set by the next collection
 * @return 0 for the original, which has to measure it itself
 */
int ff_gpu_decimate_compare(AVFilterContext *ctx, const AVFrame *previous, const AVFrame *current,
                            int64_t *peak, int64_t *total);

/** If the filter is the twin, wait for all measurements that have been started. */
void ff_gpu_decimate_collect(AVFilterContext *ctx);

/** Free a place in the queue. When one input ends, the other's waiting frame is overwritten, and a
 * handle that is lost would keep its device open. */
static inline void ff_gpu_decimate_vacate(AVFrame **place)
{
    av_frame_free(place);
}

#if !CONFIG_DECIMATE_GPU_FILTER
#define ff_gpu_decimate_compare(...) 0
#define ff_gpu_decimate_collect(ctx) (void)0
#endif

#endif /* AVFILTER_VF_DECIMATE_GPU_H */

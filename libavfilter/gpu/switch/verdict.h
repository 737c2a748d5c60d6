/* What the switch has decided about each filter.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SWITCH_VERDICT_H
#define AVFILTER_GPU_SWITCH_VERDICT_H

#include "libavfilter/avfilter_internal.h"

enum GPUVerdict {
    GPU_UNDECIDED, ///< also in a graph in which the switch has had nothing to do
    GPU_CHOSEN,    ///< it is a substitute, or about to become one
    GPU_ON_TRIAL,  ///< while the costs are weighed without it

    /* Why a filter stays on the CPU. */
    GPU_NO_TWIN,
    GPU_HARDWARE_FRAMES,
    GPU_REFUSED,   ///< by its twin, with a message
    GPU_HOST_WORK, ///< its twin would leave the work to the host
    GPU_TOO_CHEAP, ///< to be worth the transfers
    GPU_TOO_SHORT, ///< a job to be worth opening a device
    GPU_NO_DEVICE, ///< that is a real GPU
    GPU_DEVICE_FAILED,
};

static inline enum GPUVerdict ff_gpu_verdict(const AVFilterContext *ctx)
{
    return ((const FFFilterContext *)ctx)->gpu_verdict;
}

static inline void ff_gpu_set_verdict(AVFilterContext *ctx, enum GPUVerdict verdict)
{
    fffilterctx(ctx)->gpu_verdict = verdict;
}

#endif /* AVFILTER_GPU_SWITCH_VERDICT_H */

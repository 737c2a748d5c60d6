/* Links of hardware frames, and buffer sources whose frames come from a hardware decoder.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HARDWARE_LINKS_H
#define AVFILTER_GPU_HARDWARE_LINKS_H

#include "libavfilter/avfilter_internal.h"
#include "libavfilter/filters.h"
#include "libavutil/hwcontext.h"

/** @return the frames context of a configured link, or NULL */
static inline AVHWFramesContext *ff_gpu_frames_on(AVFilterLink *link)
{
    const AVBufferRef *frames = ff_filter_link(link)->hw_frames_ctx;

    return frames ? (AVHWFramesContext *)frames->data : NULL;
}

/** @return the device that avfilter_gpu_expect_hardware_frames() has given a filter, or NULL */
static inline const AVBufferRef *ff_gpu_decoder_device(const AVFilterContext *ctx)
{
    return ((const FFFilterContext *)ctx)->gpu_expects_hardware ? ctx->hw_device_ctx : NULL;
}

#endif /* AVFILTER_GPU_HARDWARE_LINKS_H */

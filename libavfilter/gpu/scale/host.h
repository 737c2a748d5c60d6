/* Converting frames with libswscale, where the device cannot.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_HOST_H
#define AVFILTER_GPU_SCALE_HOST_H

#include "libavfilter/gpu/twin.h"

/** Starts as zeros. */
typedef struct ScaleHost {
    SwsContext *sws;
} ScaleHost;

/**
 * Convert a frame and count it. The first time, warn. In FFmpeg 7.1, refuse.
 *
 * @param reason one of those of route.h
 * @param dst    a frame without pixels, which gets some in ordinary memory
 * @param src    a handle, whose picture is downloaded only if the host lacks it
 */
int ff_gpu_scale_on_host(AVFilterContext *ctx, ScaleHost *host, const SwsContext *options,
                         const char *reason, AVFrame *dst, const AVFrame *src);

void ff_gpu_scale_host_uninit(ScaleHost *host);

#endif /* AVFILTER_GPU_SCALE_HOST_H */

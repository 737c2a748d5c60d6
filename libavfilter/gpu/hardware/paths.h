/* The paths of hardware frames through a graph that is not negotiated yet, and bridges on them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HARDWARE_PATHS_H
#define AVFILTER_GPU_HARDWARE_PATHS_H

#include "bridges.h"

/** Tell whether a filter that is no twin gives its first input's format on all its outputs. */
int ff_gpu_keeps_format(const AVFilterContext *ctx);

/** @return the kind of hardware frames that a link will carry, or AV_PIX_FMT_NONE */
int ff_gpu_hardware_on(const AVFilterLink *link);

/** @param bridge its private context @return 1, or an error */
int ff_gpu_insert_bridge(AVFilterLink *link, const FFFilter *stub, GPUBridge bridge);

#endif /* AVFILTER_GPU_HARDWARE_PATHS_H */

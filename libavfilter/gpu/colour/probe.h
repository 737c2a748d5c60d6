/* Asking a twin's original what it would do to a frame. It gets a *probe*: a small made-up picture
 * with that frame's properties.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_COLOUR_PROBE_H
#define AVFILTER_GPU_COLOUR_PROBE_H

#include "libavfilter/gpu/twin.h"

typedef struct GPUProbe {
    const AVFrame *picture;
    const AVFrame *model; ///< has the properties; may be NULL
    /** Whether the original keeps its link's size from when it was configured. */
    int needs_configuration;
} GPUProbe;

/** @param result receives the frame that the original sends on */
int ff_gpu_probe(AVFilterContext *ctx, const GPUProbe *probe, AVFrame **result);

#endif /* AVFILTER_GPU_COLOUR_PROBE_H */

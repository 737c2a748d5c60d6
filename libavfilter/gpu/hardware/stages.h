/* Negotiating a graph with hardware frames in stages.
 *
 * FFmpeg does not negotiate the format inside hardware frames: that is known only once their link
 * is configured. So all that lies before an import is negotiated and configured first, and the
 * rest then sees a source of software frames. A graph without imports has a single stage.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HARDWARE_STAGES_H
#define AVFILTER_GPU_HARDWARE_STAGES_H

#include "libavfilter/avfilter.h"

/** The parts of avfilter_graph_config(), which are private to its file. */
typedef struct GPUConfigSteps {
    /** Have a filter list its formats on its links, unless it has done so. */
    int (*query)(AVFilterContext *ctx);
    /** Choose the formats of the links of graph->filters. */
    int (*negotiate)(AVFilterGraph *graph, void *log_ctx);
    /** Do all that follows. */
    int (*configure_links)(AVFilterGraph *graph, void *log_ctx);
} GPUConfigSteps;

int ff_gpu_negotiate_in_stages(AVFilterGraph *graph, const GPUConfigSteps *steps, void *log_ctx);

#endif /* AVFILTER_GPU_HARDWARE_STAGES_H */

/* What the twins and links of one graph share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_STATE_H
#define AVFILTER_GPU_STATE_H

#include "libavfilter/avfilter_internal.h"
#include "picture.h"
#include "scratch.h"
#include "tasks.h"

typedef struct GPUGraph {
    GPUMemory memory;
    GPUPictures pictures;
    GPUScratch scratch;
    GPUTasks *queues;
    /** The frames contexts of exports. FFmpeg's Vulkan filters use them until they are freed. */
    AVBufferRef **exported;
    int nb_exported;
    /** Whether some result depends on the order in which the filters are activated. */
    int keeps_order;
    /** A failure in a place from which FFmpeg passes none on. It ends the graph's run. */
    int error;
} GPUGraph;

/** @return NULL unless the graph has twins, and avfilter_graph_config() has been called */
static inline GPUGraph *ff_gpu_graph(const AVFilterGraph *graph)
{
    return ((const FFFilterGraph *)graph)->gpu;
}

static inline void ff_gpu_graph_fail(GPUGraph *graph, int error)
{
    if (!graph->error && error < 0)
        graph->error = error;
}

#endif /* AVFILTER_GPU_STATE_H */

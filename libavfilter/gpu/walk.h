/* Visiting the filters that lie before or after a place in a graph.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_WALK_H
#define AVFILTER_GPU_WALK_H

#include "libavfilter/avfilter.h"

enum GPUDirection {
    GPU_UPSTREAM   = 1,
    GPU_DOWNSTREAM = 2,
};

/** What a walk does after a visit. */
enum GPUStep {
    GPU_GO_ON,     ///< past the filter
    GPU_TURN_BACK, ///< not past this filter, but on elsewhere
    GPU_STOP,
};

typedef enum GPUStep (*GPUVisitor)(AVFilterContext *ctx, void *opaque);

/**
 * Visit a filter, and then once each of those that can be reached from it. A visitor must not start
 * another walk.
 *
 * @param directions a mask of enum GPUDirection
 * @return the filter at which the walk was stopped, or NULL
 */
AVFilterContext *ff_gpu_walk(AVFilterContext *start, int directions, GPUVisitor visit,
                             void *opaque);

/** Tell whether the last walk in a filter's graph has visited it. */
int ff_gpu_was_visited(AVFilterContext *ctx);

/** Find a filter with any of a set of traits, from start on. With no traits, visit all. */
AVFilterContext *ff_gpu_find_trait(AVFilterContext *start, int directions, int traits);

#endif /* AVFILTER_GPU_WALK_H */

/* The state of one GPU filter in a graph. Only the shared layer sees it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_INSTANCE_H
#define AVFILTER_GPU_INSTANCE_H

#include <stdalign.h>

#include "libavfilter/framesync.h"
#include "definition.h"
#include "results.h"
#include "state.h"

#define GPU_MAX_ASYNC_DEPTH 32
/** How many runs a twin may be ahead of the device when no download holds it back. */
#define GPU_MAX_LEAD 16

/** What follows the original's private context: the options of every twin, and its own context. */
typedef struct GPUSettings {
    char *device;
    int async_depth; ///< 0 for auto
    alignas(16) uint8_t priv[];
} GPUSettings;

/** Why a filter is a twin. All but the first were configured as their originals: *substitutes*. */
enum GPUOrigin {
    GPU_NAMED,    ///< by the user or the application
    GPU_SWITCHED, ///< by the mode all, or as a conversion beside a twin
    GPU_OPTIONAL, ///< by the mode auto, and so only on a real GPU and if nothing goes wrong
};

/** The state of a twin's copies from or to hardware frames. */
typedef struct GPUHardwareCopies {
    int need_host;      ///< whether the device has refused one
    int have_used_host; ///< which has been said
    uint64_t fences[3]; ///< of the last imports; a decoder has few frames to spare
    unsigned nb_imports;
} GPUHardwareCopies;

typedef struct GPUTwin {
    AVFilterContext *ctx;
    const GPUFilter *filter;
    const GPUDefinition *definition;
    GPUSettings *settings;
    int owns_settings; ///< as a substitute does; otherwise they lie in AVFilterContext.priv

    enum GPUOrigin origin;
    /* What a substitute has taken over, and gives back if it is withdrawn. */
    AVFilterPad *original_inputs, original_output;
    int (*original_event)(FFFrameSync *sync);

    /** Whether FFmpeg copies a shared frame for the original, even one that it leaves untouched. */
    int copies_input;

    /* What the application has said. */
    int may_hold, prefers_software;

    AVGPUContext *gpu;
    int is_adopted; ///< whether gpu came from FFmpeg or the application

    /* Set when the graph is planned. */
    GPUGraph *graph;
    GPUShape configured;     ///< of the first input at that time
    int is_resized_upstream; ///< whether a filter before it may change the size of frames
    int feeds_host;          ///< whether its frames are downloaded
    GPUPasses *passes, *spare_passes;
    GPUTasks tasks;
    GPUResults results;

    GPUShape input;   ///< for which the passes are declared
    GPULinkSize size; ///< of the output, if the twin chooses it while frames flow
    AVFrame *window[GPU_MAX_WINDOW];
    AVFrame **frames;     ///< one for each input, during an event of framesync
    AVBufferRef **inputs; ///< the buffers of one run
    unsigned inputs_size;
    uint64_t fences[GPU_MAX_LEAD];
    uint64_t nb_runs;
    GPUHardwareCopies copies;
} GPUTwin;

/** @return NULL for any other filter */
static inline GPUTwin *ff_gpu_twin(const AVFilterContext *ctx)
{
    return ((const FFFilterContext *)ctx)->gpu_twin;
}

static inline const AVFilter *ff_gpu_public_filter(const FFFilter *filter)
{
    return (const AVFilter *)filter;
}

#endif /* AVFILTER_GPU_INSTANCE_H */

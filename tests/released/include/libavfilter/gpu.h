/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Letting the _gpu filters of a graph work on several frames at once.
 *
 * By default a _gpu filter gives its output as soon as its original would, so the device idles
 * between frames. Overlap needs the last filter of a run to hold a few frames back, and an
 * application that asks for them whenever it would otherwise lose them or keep someone waiting.
 * Like all calls on a graph, these must not run at the same time as another on the same graph.
 */

#ifndef AVFILTER_GPU_H
#define AVFILTER_GPU_H

#include "libavutil/gpu.h"
#include "avfilter.h"

/** Get the NULL-terminated list of the kernels of all built-in filters, for av_gpu_register(). */
const AVGPUKernel *const *avfilter_gpu_kernels(void);

/**
 * Make the _gpu filters that are in the graph now, and that have no option device, use a context.
 * Each takes a reference. Call it after adding the filters and before avfilter_graph_config().
 */
int avfilter_graph_gpu_set_context(AVFilterGraph *graph, AVGPUContext *gpu);

/**
 * Make the _gpu filters that are in the graph now turn hardware frames into software frames for a
 * sink that takes either. By default such a sink gets hardware frames. Call it after adding the
 * filters and before avfilter_graph_config().
 */
void avfilter_graph_gpu_prefer_software(AVFilterGraph *graph);

/**
 * Allow the _gpu filters that are in the graph now, and whose async_depth is auto, to hold frames.
 * Call it after adding the filters and before avfilter_graph_config().
 *
 * Held frames come out by themselves as more input arrives, and at the end of the stream. Use
 * avfilter_graph_gpu_release() before freeing the graph without an end, and when input pauses.
 * avfilter_graph_send_command() releases them all first; avfilter_process_command() does not.
 */
void avfilter_graph_gpu_allow_holding(AVFilterGraph *graph);

/** Count the frames that avfilter_graph_gpu_release() could release now. */
int avfilter_graph_gpu_held(const AVFilterGraph *graph);

/**
 * Wait for one held frame and pass it on through the graph. Take what arrives at the sinks before
 * calling again. A deinterlacer keeps its look-ahead, just as its original does.
 *
 * @return 1 if a frame was released, 0 if none is held, or a negative error code
 */
int avfilter_graph_gpu_release(AVFilterGraph *graph);

#endif /* AVFILTER_GPU_H */

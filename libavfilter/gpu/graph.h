/* Configuring a graph that has twins, or may get some. These are the hooks in the file
 * avfiltergraph.c of FFmpeg. SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_GRAPH_H
#define AVFILTER_GPU_GRAPH_H

#include "libavfilter/avfilter.h"
#include "hardware/stages.h"

/** Tell whether ff_gpu_graph_config() takes the place of the rest of avfilter_graph_config(). */
int ff_gpu_graph_is_concerned(const AVFilterGraph *graph);

/** Negotiate and configure as FFmpeg does, plan where the frames live, and build the programs. */
int ff_gpu_graph_config(AVFilterGraph *graph, const GPUConfigSteps *steps, void *log_ctx);

/** @return 0, or the error that has ended the graph's run */
int ff_gpu_graph_error(const AVFilterGraph *graph);

/** Call this before choosing the next filter to activate. @return ff_gpu_graph_error() */
int ff_gpu_graph_prepare_step(AVFilterGraph *graph);

/** Send all held frames through the graph, so that a command does not overtake them. A failure ends
 * the graph's run. */
int ff_gpu_graph_release_all(AVFilterGraph *graph);

/** Call this once the graph's filters have been freed. */
void ff_gpu_graph_free(AVFilterGraph *graph);

#endif /* AVFILTER_GPU_GRAPH_H */

/* What the parts of ffmpeg -gpu_explain share. Under that option the inputs are decoded until each
 * filter graph is configured, and the graphs are described. No encoder or muxer is started.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef FFTOOLS_GPU_EXPLAIN_H
#define FFTOOLS_GPU_EXPLAIN_H

#include "libavutil/gpu/dry_run.h"

struct Scheduler;

/** Before sch_start(): keep all encoders and muxers from starting, and refuse what they are sent.
 */
void gpu_close_outputs(struct Scheduler *sch);

/** Tell whether the thread of any filter graph has yet to end. */
int gpu_graphs_are_running(struct Scheduler *sch);

#endif /* FFTOOLS_GPU_EXPLAIN_H */

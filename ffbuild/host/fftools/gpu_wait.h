/* Waiting for a filter graph's input for a limited time. The two functions need private structures
 * of the ffmpeg program, so each is included at the end of the file that has them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef FFTOOLS_GPU_WAIT_H
#define FFTOOLS_GPU_WAIT_H

struct Scheduler;
struct ThreadQueue;

/** @return whether tq_receive() has something to return within so many microseconds */
int gpu_queue_wait(struct ThreadQueue *tq, int microseconds);

/** Ask for an input as sch_filter_receive() does, and wait as gpu_queue_wait() does. */
int gpu_filter_wait(struct Scheduler *sch, unsigned graph, unsigned input, int microseconds);

#endif /* FFTOOLS_GPU_WAIT_H */

/* Driving a definition: its passes, its window and its tasks.
 *
 * FFmpeg activates a twin just as it would the original. Only the callbacks that get the frames are
 * replaced: those of the pads, or the event of its framesync.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_ACTIVATION_H
#define AVFILTER_GPU_ACTIVATION_H

#include "instance.h"

/** Replace the callbacks of an initialised twin's pads. */
void ff_gpu_take_over_pads(GPUTwin *twin);

/** The activate of a twin with GPU_KEEPS_ACTIVATION whose original has one. */
int ff_gpu_activate_original(AVFilterContext *ctx);

/** Note the state of a twin's configured links, and ask whether it supports that. */
int ff_gpu_twin_check(GPUTwin *twin, GPUGraph *graph);

/** Make a checked twin with a device ready for frames. Its programs may still be building. */
int ff_gpu_twin_start(GPUTwin *twin);

/** Declare the passes again. If that fails, the old ones stay. */
int ff_gpu_twin_configure(GPUTwin *twin);

/** Free what the functions above have allocated. */
void ff_gpu_twin_stop(GPUTwin *twin);

#endif /* AVFILTER_GPU_ACTIVATION_H */

/* Choosing the device of each of a graph's twins.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_DEVICES_H
#define AVFILTER_GPU_DEVICES_H

#include "instance.h"

/** Made by ffbuild/embed from all files in kernels/. */
extern const AVGPUKernel *const ff_gpu_kernels[];

/** Make a twin use a context from FFmpeg or the application, and pass it on to its neighbours. */
int ff_gpu_adopt(GPUTwin *twin, AVGPUContext *gpu);

/** Give a twin whose links have hardware frames the context for those, if there is one. */
int ff_gpu_follow_own_frames(GPUTwin *twin);

/** Then give every named twin of a graph with configured links its device. */
int ff_gpu_open_devices(AVFilterGraph *graph);

/** Then give a substitute its own. @return AVERROR(ENODEV) also if an optional one finds no GPU */
int ff_gpu_open_substitute_device(GPUTwin *twin);

#endif /* AVFILTER_GPU_DEVICES_H */

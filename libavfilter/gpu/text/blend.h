/* Blending a drawing onto a picture, on the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TEXT_BLEND_H
#define AVFILTER_GPU_TEXT_BLEND_H

#include "libavfilter/gpu/passes.h"
#include "canvas.h"

/** Start building the program for a format. */
void ff_gpu_use_blending(GPUPasses *passes, enum AVPixelFormat format);

/** Upload a drawing that is not empty, and declare the passes from the input to the output. */
void ff_gpu_add_blending(GPUPasses *passes, const GPUDrawing *drawing, GPUShape shape);

#endif /* AVFILTER_GPU_TEXT_BLEND_H */

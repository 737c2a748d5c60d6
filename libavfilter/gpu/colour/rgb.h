/* Describing RGB pictures to the kernels that take whole pixels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_COLOUR_RGB_H
#define AVFILTER_GPU_COLOUR_RGB_H

#include "kernels/params/rgb.h"
#include "libavfilter/gpu/planes.h"

RgbLayout ff_gpu_rgb_layout(GPUShape shape);

/** Get the grid in which each invocation has four pixels of a row. */
GPUGrid ff_gpu_rgb_grid(int w, int h);

#endif /* AVFILTER_GPU_COLOUR_RGB_H */

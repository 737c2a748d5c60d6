/* What the hooks in the originals' files tell about the last frame that those have filtered.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_COLOUR_ORIGINALS_H
#define AVFILTER_GPU_COLOUR_ORIGINALS_H

#include "kernels/params/colorspace.h"
#include "kernels/params/lookup.h"
#include "libavfilter/avfilter.h"

Rotation ff_gpu_hue_rotation(const AVFilterContext *ctx);

typedef struct GPUColorspaceRecipe {
    int is_copy;
    ColorspaceSteps steps;
    /** For steps.linearises: the curve to linear light, and then the one back. Else NULL. */
    const int16_t *curves;
} GPUColorspaceRecipe;

GPUColorspaceRecipe ff_gpu_colorspace_recipe(const AVFilterContext *ctx);

#endif /* AVFILTER_GPU_COLOUR_ORIGINALS_H */

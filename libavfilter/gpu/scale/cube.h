/* libswscale's table for a change of primaries or transfer. It takes seconds to build, so it is
 * kept in memory and in the cache on disk. SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_CUBE_H
#define AVFILTER_GPU_SCALE_CUBE_H

#include "steps.h"

/** The table that was used last. Starts as zeros. */
typedef struct ScaleCube {
    SwsGPUColourMap map;
    AVBufferRef *table;
} ScaleCube;

/** Give the steps the table for a map. @return its place among their words, or an error */
int ff_gpu_scale_add_cube(AVFilterContext *ctx, ScaleSteps *steps, ScaleCube *cube,
                          const SwsGPUColourMap *map);

void ff_gpu_scale_cube_uninit(ScaleCube *cube);

#endif /* AVFILTER_GPU_SCALE_CUBE_H */

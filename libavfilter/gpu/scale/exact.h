/* Following the passes of libswscale's recipe to the bit.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_EXACT_H
#define AVFILTER_GPU_SCALE_EXACT_H

#include "conversion.h"

/** Tell whether libswscale fills all 16 bits of the destination's words, whatever its depth. */
int ff_gpu_scale_overfills(const SwsGPURecipe *recipe);

int ff_gpu_scale_add_exact(const Conversion *conversion, const SwsGPURecipe *recipe);

#endif /* AVFILTER_GPU_SCALE_EXACT_H */

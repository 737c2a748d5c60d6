/* The weights of deinterlace_gpu's networks. kernels/params/deinterlace.h gives their order.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_DEINTERLACE_WEIGHTS_H
#define AVFILTER_GPU_DEINTERLACE_WEIGHTS_H

#include <stdint.h>

#include "kernels/params/deinterlace.h"

extern const int16_t ff_gpu_fast_weights[FAST_WEIGHT_ROWS][CHANNELS];
extern const int16_t ff_gpu_best_weights[BEST_WEIGHT_ROWS][CHANNELS];

#endif /* AVFILTER_GPU_DEINTERLACE_WEIGHTS_H */

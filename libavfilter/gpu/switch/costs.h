/* Which filters the mode auto leaves on the CPU because a GPU would save no time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SWITCH_COSTS_H
#define AVFILTER_GPU_SWITCH_COSTS_H

#include "libavfilter/avfilter.h"

/** Change the verdict GPU_CHOSEN to GPU_TOO_CHEAP or GPU_TOO_SHORT wherever a twin does not pay. */
void ff_gpu_weigh_costs(AVFilterGraph *graph);

#endif /* AVFILTER_GPU_SWITCH_COSTS_H */

/* Getting the twins of a graph ready, once its links are configured.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_PLANNING_H
#define AVFILTER_GPU_PLANNING_H

#include "libavfilter/avfilter.h"

/** Make the substitutes, open the devices, build the programs and plan where the frames live. */
int ff_gpu_plan(AVFilterGraph *graph);

#endif /* AVFILTER_GPU_PLANNING_H */

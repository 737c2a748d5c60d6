/* Inserting imports where hardware frames reach a filter that needs pixels, and exports where
 * hardware frames are wanted.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HARDWARE_PLACEMENT_H
#define AVFILTER_GPU_HARDWARE_PLACEMENT_H

#include "stages.h"

/** Call this before negotiation. */
int ff_gpu_place_bridges(AVFilterGraph *graph, const GPUConfigSteps *steps);

#endif /* AVFILTER_GPU_HARDWARE_PLACEMENT_H */

/* Where a graph gets hardware frames from its twins, and of which kind, device and format. Each
 * function returns whether it has inserted a bridge on its link, or an error.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HARDWARE_EXPORTS_H
#define AVFILTER_GPU_HARDWARE_EXPORTS_H

#include "libavfilter/avfilter.h"

/** End a run that began with hardware frames in their kind, or in their two planes, if wanted. */
int ff_gpu_place_like_import(AVFilterLink *link);

/** Export for a filter or sink that takes only hardware frames, and would get none. */
int ff_gpu_place_needed_export(AVFilterLink *link);

#endif /* AVFILTER_GPU_HARDWARE_EXPORTS_H */

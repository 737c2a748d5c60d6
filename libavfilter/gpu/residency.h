/* Deciding on which links frames become handles, and on which they get their pixels back.
 *
 * Frames stay handles from twin to twin, and across the filters that only pass them on. Such a
 * chain is a *run*.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_RESIDENCY_H
#define AVFILTER_GPU_RESIDENCY_H

#include "instance.h"

/** Tell whether a filter is no twin, and passes frames on without touching their pixels. */
int ff_gpu_passes_frames(const AVFilterContext *ctx);

/** Find the nearest twin whose frames a filter sends: itself, or one before it. @return it, or NULL
 */
GPUTwin *ff_gpu_twin_before(AVFilterContext *ctx);

/** Find the first twin that gets a link's frames as they are. @return it, or NULL */
GPUTwin *ff_gpu_first_consumer(AVFilterLink *link);

/**
 * Find the twin that imports a hardware decoder's frames, for the link from their buffer source.
 * The twins must have their devices.
 *
 * @return NULL if the link has no such frames, or if they have to be downloaded
 */
GPUTwin *ff_gpu_decoder_consumer(AVFilterLink *link);

/** Set up the links of a graph whose twins have their devices. */
int ff_gpu_plan_residency(AVFilterGraph *graph);

/** Get the device to which a planned link's frames are uploaded, or NULL if there is none. */
AVGPUContext *ff_gpu_uploads_to(AVFilterLink *link);

#endif /* AVFILTER_GPU_RESIDENCY_H */

/* Who else gets a twin's frames, and sharing their copies on the device. Private to the shared
 * layer.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_RESIDENCY_H
#define AVFILTER_GPU_RESIDENCY_H

#include "twin.h"

/** @return NULL for any other filter */
GPUTwin *ff_gpu_as_twin(const AVFilterContext *ctx);

/** Tell whether a filter is one of those that leave pixels alone. */
int ff_gpu_is_harmless(const AVFilterContext *ctx);

/** Go upstream from a link, past the filters that leave pixels alone. */
const AVFilterLink *ff_gpu_origin(const AVFilterLink *link);

/** Set a twin's resident, siblings and followers. */
int ff_gpu_survey(AVFilterContext *ctx);

/** Tell twins that device holds the pixels of a host frame that is on its way to them. */
void ff_gpu_offer(const GPUTwins *takers, const AVFrame *host, const AVBufferRef *device);

/** Take the device buffer that was offered for a host frame. @return NULL if there is none */
AVBufferRef *ff_gpu_take_offer(GPUTwin *twin, const AVFrame *host);

void ff_gpu_withdraw_offers(GPUTwin *twin);
void ff_gpu_residency_uninit(GPUTwin *twin);

#endif /* AVFILTER_GPU_RESIDENCY_H */

/* Turning a configured filter into its twin, and back.
 *
 * The AVFilterContext stays the same, and so do its private context, its links and both its names.
 * So pointers that the application holds stay valid, and commands reach it as before.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SWITCH_SUBSTITUTE_H
#define AVFILTER_GPU_SWITCH_SUBSTITUTE_H

#include "libavfilter/gpu/instance.h"

/** @return the twin that a filter is, or that could take its place; or NULL */
const GPUFilter *ff_gpu_find_twin(const AVFilterContext *ctx);

/** Make a filter the twin of its original. It is left as it was if this fails. */
int ff_gpu_substitute(AVFilterContext *ctx, const GPUFilter *filter, enum GPUOrigin origin);

/** Make a substitute its original again. That is possible until residency is planned. */
void ff_gpu_withdraw(GPUTwin *twin);

#endif /* AVFILTER_GPU_SWITCH_SUBSTITUTE_H */

/* Substitutes for FFmpeg's filters that upload and download hardware frames. Beside a twin, they
 * copy between its pictures and those frames on the device. They cannot be named.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HARDWARE_TRANSFERS_H
#define AVFILTER_GPU_HARDWARE_TRANSFERS_H

#include "libavfilter/gpu/definition.h"

/** @return the substitute for a configured filter, or NULL if it has none that suits its links */
const GPUFilter *ff_gpu_find_transfer_twin(const AVFilterContext *ctx);

#endif /* AVFILTER_GPU_HARDWARE_TRANSFERS_H */

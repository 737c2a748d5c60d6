/* The formats that twins offer.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_FORMATS_H
#define AVFILTER_GPU_FORMATS_H

#include "libavfilter/formats.h"
#include "instance.h"

/** Give a filter that is being completed the formats of its definition or its original. */
void ff_gpu_choose_query(const GPUFilter *filter, FFFilter *completed);

#endif /* AVFILTER_GPU_FORMATS_H */

/* The counters behind av_gpu_total(), which the parts of a context share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_TOTALS_H
#define AVUTIL_GPU_TOTALS_H

#include <stdatomic.h>

#include "libavutil/gpu.h"

#define GPU_NB_TOTALS (AV_GPU_TOTAL_HOST + 1)

typedef struct GPUTotals {
    atomic_int_least64_t values[GPU_NB_TOTALS];
} GPUTotals;

static inline void ff_gpu_add_total(GPUTotals *totals, enum AVGPUTotal total, int64_t change)
{
    atomic_fetch_add(&totals->values[total], change);
}

#endif /* AVUTIL_GPU_TOTALS_H */

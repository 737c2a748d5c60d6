/* The hook in FFmpeg's vf_idet.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_VF_IDET_GPU_H
#define AVFILTER_VF_IDET_GPU_H

#include "config_components.h"
#include "avfilter.h"

/**
 * Get the sums by which idet judges a frame, if the filter is the twin.
 *
 * @return 0 for the original, which has to add them up itself
 */
int ff_gpu_idet_sums(AVFilterContext *ctx, AVFrame *previous, AVFrame *current, AVFrame *next,
                     int64_t alpha[2], int64_t *delta, int64_t gamma[2]);

#if !CONFIG_IDET_GPU_FILTER
#define ff_gpu_idet_sums(...) 0
#endif

#endif /* AVFILTER_VF_IDET_GPU_H */

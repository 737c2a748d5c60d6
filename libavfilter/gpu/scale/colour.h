/* Conversions to and from RGB, and between matrices.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_COLOUR_H
#define AVFILTER_GPU_SCALE_COLOUR_H

#include "conversion.h"

int ff_gpu_scale_changes_colour(const AVFrame *dst, const AVFrame *src);

int ff_gpu_scale_add_colour(const Conversion *conversion);

#endif /* AVFILTER_GPU_SCALE_COLOUR_H */

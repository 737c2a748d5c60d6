/* The formats, matrices and ranges that tonemap_gpu negotiates.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TONEMAP_FORMATS_H
#define AVFILTER_GPU_TONEMAP_FORMATS_H

#include "libavfilter/avfilter.h"
#include "options.h"

/** Tell whether a format is one of tonemap's. */
static inline int ff_gpu_is_float_rgb(enum AVPixelFormat format)
{
    return format == AV_PIX_FMT_GBRPF32 || format == AV_PIX_FMT_GBRAPF32;
}

int ff_gpu_tonemap_supports(enum AVPixelFormat format);

int ff_gpu_tonemap_query(const AVFilterContext *ctx, const ToneOptions *options,
                         AVFilterFormatsConfig *in, AVFilterFormatsConfig *out);

#endif /* AVFILTER_GPU_TONEMAP_FORMATS_H */

/* Deciding which conversions the device cannot do exactly, and leaves to libswscale on the host.
 * Each reason completes the sentence "The device cannot do ...".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_ROUTE_H
#define AVFILTER_GPU_SCALE_ROUTE_H

#include "libavfilter/gpu/compat.h"
#include "libswscale/gpu_recipe.h"

/** Tell whether the device reads and writes a format in every series of FFmpeg. */
int ff_gpu_scale_supports(enum AVPixelFormat format);

/** libswscale cannot choose a palette, so pal8 is written as bgr8, with the palette of that. */
static inline enum AVPixelFormat ff_gpu_scale_written_format(enum AVPixelFormat format)
{
    return format == AV_PIX_FMT_PAL8 ? AV_PIX_FMT_BGR8 : format;
}

/** @return the reason that the options and the frames' properties give, or NULL */
const char *ff_gpu_scale_reason_in_request(const SwsContext *sws, const AVFrame *dst,
                                           const AVFrame *src);

/** Tell whether a recipe could give a reason at all. That is much quicker than getting it. */
int ff_gpu_scale_recipe_matters(const AVFrame *dst, const AVFrame *src);

/** @return the reason that libswscale's way of doing the conversion gives, or NULL */
const char *ff_gpu_scale_reason_in_recipe(const SwsContext *sws, const SwsGPURecipe *recipe);

#endif /* AVFILTER_GPU_SCALE_ROUTE_H */

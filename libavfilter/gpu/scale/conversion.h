/* The conversion of one frame or field, while its steps are added.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_CONVERSION_H
#define AVFILTER_GPU_SCALE_CONVERSION_H

#include "steps.h"

#define ALPHA 3

/** A frame or a field: Y, U, V or R, G, B, and then alpha. */
typedef struct Picture {
    Component c[4];
} Picture;

typedef struct Conversion {
    ScaleSteps *steps;
    SwsContext *sws; ///< for sws_gpu_recipe()
    const AVFrame *src_frame, *dst_frame;
    int field;
    Picture src;
    Picture dst; ///< plain planes: the destination's own, or else ones that are interleaved into it
} Conversion;

/** Get one of libswscale's options, or 0 if this version lacks it. */
static inline int64_t ff_gpu_sws_option(const SwsContext *sws, const char *name)
{
    int64_t value = 0;

    av_opt_get_int((void *)sws, name, 0, &value);
    return value;
}

#endif /* AVFILTER_GPU_SCALE_CONVERSION_H */

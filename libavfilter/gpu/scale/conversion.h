/* The conversion of one frame or field, while its steps are added.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_CONVERSION_H
#define AVFILTER_GPU_SCALE_CONVERSION_H

#include "cube.h"
#include "steps.h"

#define ALPHA 3

#define WHOLE_WEIGHT 4096 ///< the sum of the weights down

/** A frame or a field: Y, U, V or R, G, B, and then alpha. All but the first may be absent. */
typedef struct Picture {
    Component c[4];
} Picture;

typedef struct Conversion {
    AVFilterContext *ctx;
    ScaleSteps *steps;
    SwsContext *sws; ///< for sws_gpu_recipe()
    const AVFrame *src_frame, *dst_frame;
    const char *host_reason; ///< set instead of adding steps
    ScaleCube *last_cube;
    int cube; ///< the place of the table of colours, once the steps have it
    Picture src;
    Picture dst; ///< plain planes: the destination's own, or else ones that are interleaved into it
} Conversion;

static inline int is_chroma(int component)
{
    return component == 1 || component == 2;
}

static inline int has_alpha(enum AVPixelFormat format)
{
    return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
}

static inline int is_float(enum AVPixelFormat format)
{
    return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_FLOAT) != 0;
}

static inline int is_mono(enum AVPixelFormat format)
{
    return format == AV_PIX_FMT_MONOBLACK || format == AV_PIX_FMT_MONOWHITE;
}

/** Tell whether several components share a format's only plane. */
static inline int is_packed(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);

    if (desc->flags & AV_PIX_FMT_FLAG_PAL)
        return 1;
    return desc->nb_components > 1 && !(desc->flags & AV_PIX_FMT_FLAG_PLANAR);
}

/** Tell whether output row y lies between two source rows, and takes nothing from others. */
static inline int is_blend_of_two(const SwsGPUAxis *down, ptrdiff_t y)
{
    const int16_t *w = down->weights + y * down->taps;

    return down->taps == 2 && w[0] >= 0 && w[1] >= 0 && w[0] + w[1] == WHOLE_WEIGHT;
}

/** Get one of libswscale's options, or 0 if this version lacks it. */
static inline int64_t ff_gpu_sws_option(const SwsContext *sws, const char *name)
{
    int64_t value = 0;

    av_opt_get_int((void *)sws, name, 0, &value);
    return value;
}

#endif /* AVFILTER_GPU_SCALE_CONVERSION_H */

/* Turning a conversion between two kinds of frame into steps.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_PLAN_H
#define AVFILTER_GPU_SCALE_PLAN_H

#include "steps.h"

#define ALPHA 3

/** The properties of a frame that its conversion depends on. */
typedef struct FrameKind {
    int width, height, format, interlaced;
    int range, matrix, chroma_location, primaries, transfer;
} FrameKind;

typedef struct ScalePlan {
    FrameKind src, dst;
    ScaleSteps steps;
} ScalePlan;

/** A frame or a field: Y, U, V or R, G, B, and then alpha. */
typedef struct Picture {
    Component c[4];
} Picture;

/** The conversion of one frame or field, while its steps are added. */
typedef struct Conversion {
    ScaleSteps *steps;
    SwsContext *sws; ///< for sws_gpu_recipe()
    const AVFrame *src_frame, *dst_frame;
    int field;
    Picture src;
    Picture dst; ///< plain planes: the destination's own, or else ones that are interleaved into it
} Conversion;

/** Get one of libswscale's options, or 0 if this version lacks it. */
int64_t ff_gpu_sws_option(const SwsContext *sws, const char *name);

/** Tell whether scale_gpu reads and writes a format. */
int ff_gpu_scale_supports(enum AVPixelFormat format);

/** Make plan fit two frames, of which only the properties are read. Quick if it does already. */
int ff_gpu_scale_plan(AVFilterContext *ctx, ScalePlan *plan, const SwsContext *options,
                      const AVFrame *dst, const AVFrame *src);

/* exact.c: between YUV or gray formats with one matrix, as libswscale does it. */

/** Tell whether libswscale fills all 16 bits of the destination's words, whatever its depth. */
int ff_gpu_scale_overfills(const SwsGPURecipe *recipe);
int ff_gpu_scale_add_exact(const Conversion *conversion, const SwsGPURecipe *recipe);

/* colour.c: to and from RGB, and between matrices. */

int ff_gpu_scale_changes_colour(const AVFrame *dst, const AVFrame *src);
int ff_gpu_scale_add_colour(const Conversion *conversion);

#endif /* AVFILTER_GPU_SCALE_PLAN_H */

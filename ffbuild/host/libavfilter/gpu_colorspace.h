/* Included at the end of FFmpeg's vf_colorspace.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu/colour/originals.h"

/** The original repeats each coefficient for its vector code. */
typedef int16_t GPUCoefficients[3][8];

/** @param offset is added to the rounded result */
static Weights gpu_weights(const GPUCoefficients row, int shift, int offset)
{
    return (Weights){ row[0][0], row[1][0], row[2][0], (offset << shift) + (1 << (shift - 1)) };
}

static Transform gpu_transform(const GPUCoefficients rows[3], int shift, int luma_offset,
                               int chroma_offset)
{
    return (Transform){
        .x     = gpu_weights(rows[0], shift, luma_offset),
        .y     = gpu_weights(rows[1], shift, chroma_offset),
        .z     = gpu_weights(rows[2], shift, chroma_offset),
        .shift = shift,
    };
}

/** The original's functions assume the zeros and repeats that most matrices have. YCgCo lacks them.
 */
static void gpu_assume_usual_matrices(ColorspaceSteps *steps)
{
    if (!steps->goes_through_rgb) {
        steps->to_output.y.a = 0;
        steps->to_output.z.a = 0;
        return;
    }
    steps->to_rgb.x.b    = 0;
    steps->to_rgb.z.c    = 0;
    steps->to_rgb.y.a    = steps->to_rgb.x.a;
    steps->to_rgb.z.a    = steps->to_rgb.x.a;
    steps->to_output.z.a = steps->to_output.y.c;
}

GPUColorspaceRecipe ff_gpu_colorspace_recipe(const AVFilterContext *ctx)
{
    const ColorSpaceContext *s = ctx->priv;
    const int in_depth         = av_pix_fmt_desc_get(ctx->inputs[0]->format)->comp[0].depth;
    const int out_depth        = av_pix_fmt_desc_get(ctx->outputs[0]->format)->comp[0].depth;
    const int black            = s->yuv_offset[1][0];
    const int grey             = 1 << (out_depth - 1);
    ColorspaceSteps steps      = {
             .black            = s->yuv_offset[0][0],
             .goes_through_rgb = !s->yuv2yuv_fastmode,
             .linearises       = !s->rgb2rgb_passthrough,
             .mixes_primaries  = !s->lrgb2lrgb_passthrough,
             .to_rgb           = gpu_transform(s->yuv2rgb_coeffs, in_depth - 1, 0, 0),
             .to_primaries     = gpu_transform(s->lrgb2lrgb_coeffs, 14, 0, 0),
    };

    if (steps.goes_through_rgb)
        steps.to_output = gpu_transform(s->rgb2yuv_coeffs, 29 - out_depth, black, grey);
    else
        steps.to_output = gpu_transform(s->yuv2yuv_coeffs, 14 + in_depth - out_depth, black, grey);
    gpu_assume_usual_matrices(&steps);
    return (GPUColorspaceRecipe){ s->yuv2yuv_passthrough, steps,
                                  steps.linearises ? s->lin_lut : NULL };
}

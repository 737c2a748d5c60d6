/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <float.h>
#include <math.h>

#include "libavfilter/colorspace.h"
#include "libavutil/intfloat.h"
#include "libavutil/mem.h"
#include "curves.h"
#include "linear.h"

/** The default of tonemap. */
#define DEFAULT_DESAT 2

typedef struct Table {
    ToneSegment segments[TONEMAP_SEGMENTS];
    float factors[TONEMAP_EXPONENTS];
} Table;

static double mantissa_power(const void *curve, double mantissa)
{
    return pow(mantissa, ((const ToneCurve *)curve)->exponent);
}

static void fill_table(Table *table, const ToneCurve *curve)
{
    if (curve->shape == TONEMAP_TABULATED)
        ff_gpu_tabulate_light(table->segments, ff_gpu_tone_gain, curve);
    if (curve->shape != TONEMAP_POWER)
        return;
    ff_gpu_tabulate_evenly(table->segments, mantissa_power, curve, 1, 0x1p23 / TONEMAP_SEGMENTS);
    for (int i = 0; i < TONEMAP_EXPONENTS; i++)
        table->factors[i] =
            ff_gpu_tone_float(pow(ldexp(1, i - 127) / curve->peak, curve->exponent));
}

static TonemapWeight split(AVRational weight)
{
    const float high = av_int2float(av_float2int((float)av_q2d(weight)) & ~0xFFFU);

    return (TonemapWeight){ high, (float)(av_q2d(weight) - high) };
}

/** As in tonemap, the frame's matrix gives the weights of luma although the frame is RGB. */
static void set_desaturation(void *log, TonemapLinearParams *params, double desat,
                             const AVFrame *in)
{
    const AVLumaCoefficients *weights = av_csp_luma_coeffs_from_avcsp(in->colorspace);

    if (desat == 0)
        return;
    if (!weights) {
        av_log(log, AV_LOG_WARNING, "The input names no weights of luma, so desat is off.\n");
        return;
    }
    params->desat = ff_gpu_tone_float(fmax(desat, FLT_EPSILON * FLT_EPSILON));
    params->red   = split(weights->cr);
    params->green = split(weights->cg);
    params->blue  = split(weights->cb);
}

void ff_gpu_tonemap_linear(void *log, GPUPasses *passes, const ToneOptions *options,
                           const AVFrame *in, double peak)
{
    const int kind             = options->curve == TONE_AUTO ? TONE_NONE : options->curve;
    const ToneCurve curve      = ff_gpu_tone_curve(kind, options->param, peak, REFERENCE_WHITE);
    TonemapLinearParams params = {
        .planes   = ff_gpu_planes(ff_gpu_shape_of(in)),
        .knee     = ff_gpu_tone_float(curve.knee),
        .slope    = ff_gpu_tone_float(curve.slope),
        .ceiling  = kind == TONE_CLIP || kind == TONE_BT2390 ? 1 : FLT_MAX,
        .shape    = curve.shape,
        .dividend = curve.dividend,
        .divisor  = curve.divisor,
        .offset   = ff_gpu_tone_float(curve.offset),
        .scale    = ff_gpu_tone_float(curve.scale),
    };
    const GPUGrid grid = { tiles_across(params.planes.luma),
                           (in->height + GROUP_ROWS - 1) / GROUP_ROWS };
    Table *table       = av_mallocz(sizeof(*table));
    int buffer;

    if (!table) {
        ff_gpu_passes_fail(passes, AVERROR(ENOMEM));
        return;
    }
    fill_table(table, &curve);
    buffer = ff_gpu_add_table(passes, table, sizeof(*table));
    av_free(table);

    set_desaturation(log, &params, isnan(options->desat) ? DEFAULT_DESAT : options->desat, in);
    ff_gpu_add_pass(passes, &(GPUPass){ "tonemap_linear", 0,
                                        GPU_BUFFERS(GPU_INPUT(0), buffer, GPU_OUTPUT(0)),
                                        GPU_PARAMS(params), grid });
}

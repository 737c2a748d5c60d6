/* Tone curves and transfer functions, and the tables that kernels read them from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TONEMAP_CURVES_H
#define AVFILTER_GPU_TONEMAP_CURVES_H

#include "kernels/params/tonemap.h"

#define PQ_PEAK_NITS 10000

/** Those that tonemap has too have its numbers. */
enum ToneCurveKind {
    TONE_AUTO = -1,
    TONE_NONE,
    TONE_LINEAR,
    TONE_GAMMA,
    TONE_CLIP,
    TONE_REINHARD,
    TONE_HABLE,
    TONE_MOBIUS,
    TONE_BT2390,
};

/** A straight line through black up to a knee, and one of the shapes of params/tonemap.h beyond. */
typedef struct ToneCurve {
    double knee, slope;
    int shape;

    /* For TONEMAP_RATIONAL. */
    TonemapQuadratic dividend, divisor;
    double offset, scale;

    double exponent; ///< for TONEMAP_POWER

    /* For TONEMAP_TABULATED, which is BT.2390's. */
    double white_nits;
    double pq_knee, pq_white, pq_peak;

    double peak;
} ToneCurve;

/** One straight piece of a function, as the kernels read it. */
typedef struct ToneSegment {
    float value, slope;
} ToneSegment;

typedef double (*ToneFunction)(const void *opaque, double x);

/**
 * Describe a curve on light in which the output's white is 1.
 *
 * @param param the option of that name, or NAN for the curve's default
 * @param peak  the light that becomes white
 */
ToneCurve ff_gpu_tone_curve(enum ToneCurveKind kind, double param, double peak, double white_nits);

/** A ToneFunction of a ToneCurve: the factor for some light, whose result may lie above white. */
double ff_gpu_tone_gain(const void *curve, double light);

/** Convert a signal of SMPTE ST 2084 to nits. */
double ff_gpu_pq_to_nits(double signal);

/** Round to a float that all devices treat alike, also in a product: no NaN, none huge or tiny. */
float ff_gpu_tone_float(double x);

/**
 * Fill TONEMAP_SEGMENTS segments that divide the range from first to first + 1 evenly.
 *
 * @param length of a segment, in the unit in which the kernel measures the distance along it
 */
void ff_gpu_tabulate_evenly(ToneSegment *segments, ToneFunction function, const void *opaque,
                            double first, double length);

/** Fill as many for a function of light. */
void ff_gpu_tabulate_light(ToneSegment *segments, ToneFunction function, const void *opaque);

#endif /* AVFILTER_GPU_TONEMAP_CURVES_H */

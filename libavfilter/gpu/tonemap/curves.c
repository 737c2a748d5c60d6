/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavutil/common.h"
#include "libavutil/intfloat.h"
#include "curves.h"

/* The constants of SMPTE ST 2084. */
#define PQ_M1 (2610.0 / 16384)
#define PQ_M2 (2523.0 / 32)
#define PQ_C1 (3424.0 / 4096)
#define PQ_C2 (2413.0 / 128)
#define PQ_C3 (2392.0 / 128)

/** Below this, the curve gamma is straight. */
#define GAMMA_KNEE 0.05f

double ff_gpu_pq_to_nits(double signal)
{
    const double root = pow(signal, 1 / PQ_M2);

    return PQ_PEAK_NITS * pow(fmax(root - PQ_C1, 0) / (PQ_C2 - PQ_C3 * root), 1 / PQ_M1);
}

static double nits_to_pq(double nits)
{
    const double power = pow(nits / PQ_PEAK_NITS, PQ_M1);

    return pow((PQ_C1 + PQ_C2 * power) / (1 + PQ_C3 * power), PQ_M2);
}

float ff_gpu_tone_float(double x)
{
    if (isnan(x) || fabs(x) < 0x1p-60)
        return 0;
    return (float)av_clipd(x, -0x1p60, 0x1p60);
}

static double quadratic(TonemapQuadratic q, double x)
{
    return (q.a * x + q.b) * x + q.c;
}

static double rational(const ToneCurve *c, double x)
{
    return (quadratic(c->dividend, x) / quadratic(c->divisor, x) + c->offset) * c->scale;
}

static void make_gamma(ToneCurve *c, double gamma)
{
    c->shape    = TONEMAP_POWER;
    c->exponent = 1 / gamma;
    c->knee     = GAMMA_KNEE;
    c->slope    = pow(GAMMA_KNEE / c->peak, c->exponent) / GAMMA_KNEE;
}

static void make_reinhard(ToneCurve *c, double contrast)
{
    const double half_way = (1 - contrast) / contrast;

    c->shape    = TONEMAP_RATIONAL;
    c->dividend = (TonemapQuadratic){ 0, 1, 0 };
    c->divisor  = (TonemapQuadratic){ 0, 1, ff_gpu_tone_float(half_way) };
    c->scale    = (c->peak + half_way) / c->peak;
}

/** John Hable's filmic curve. Near black its two terms cancel, so the coefficients are rounded as
 * tonemap rounds them. */
static void make_hable(ToneCurve *c)
{
    const float shoulder = 0.15f, linear = 0.5f, angle = 0.1f;
    const float toe = 0.2f, toe_numerator = 0.02f, toe_denominator = 0.3f;

    c->shape    = TONEMAP_RATIONAL;
    c->dividend = (TonemapQuadratic){ shoulder, linear * angle, toe * toe_numerator };
    c->divisor  = (TonemapQuadratic){ shoulder, linear, toe * toe_denominator };
    c->offset   = -(toe_numerator / toe_denominator);
    c->scale    = 1;
    c->scale    = 1 / rational(c, c->peak);
}

/** The Moebius transformation that leaves the knee with a slope of 1, and takes the peak to 1. With
 * a high knee the terms of its scale cancel, so they are summed in floats, as in tonemap. */
static void make_mobius(ToneCurve *c, float knee)
{
    const float square = knee * knee;
    const float root   = (float)(square * (c->peak - 1) / (square - 2 * knee + c->peak));
    const float pole   = (float)((2 * knee * c->peak - square - c->peak) / fmax(c->peak - 1, 1e-6));

    c->shape    = TONEMAP_RATIONAL;
    c->knee     = knee;
    c->dividend = (TonemapQuadratic){ 0, 1, ff_gpu_tone_float(-root) };
    c->divisor  = (TonemapQuadratic){ 0, 1, ff_gpu_tone_float(-pole) };
    c->scale    = (pole * pole - 2 * pole * knee + square) / (root - pole);
}

/** The EETF of ITU-R BT.2390, for a display whose black is zero. The report's offset is 0.5. With a
 * smaller one the spline would overshoot, and a greater one keeps more detail in highlights. */
static void make_bt2390(ToneCurve *c, double knee_offset)
{
    const double offset = av_clipd(knee_offset, 0.5, 2);

    c->shape    = TONEMAP_TABULATED;
    c->pq_white = nits_to_pq(c->white_nits);
    c->pq_peak  = nits_to_pq(av_clipd(c->peak * c->white_nits, c->white_nits, PQ_PEAK_NITS));
    c->pq_knee  = fmax(c->pq_white - offset * (c->pq_peak - c->pq_white), 0);
    c->knee     = ff_gpu_pq_to_nits(c->pq_knee) / c->white_nits;
}

/** In the PQ signal, a cubic leaves the knee with a slope of 1, and levels off at the peak. */
static double bt2390(const ToneCurve *c, double light)
{
    const double signal = nits_to_pq(light * c->white_nits);
    const double span   = c->pq_peak - c->pq_knee;
    double t, rise;

    if (signal >= c->pq_peak || span <= 0)
        return 1;
    t    = (signal - c->pq_knee) / span;
    rise = (c->pq_white - c->pq_knee) * t * t * (3 - 2 * t) + span * t * (1 - t) * (1 - t);
    return ff_gpu_pq_to_nits(c->pq_knee + rise) / c->white_nits;
}

ToneCurve ff_gpu_tone_curve(enum ToneCurveKind kind, double param, double peak, double white_nits)
{
    static const double defaults[] = {
        [TONE_LINEAR] = 1,     [TONE_GAMMA] = 1.8f,  [TONE_CLIP] = 1,
        [TONE_REINHARD] = 0.5, [TONE_MOBIUS] = 0.3f, [TONE_BT2390] = 1,
    };
    ToneCurve c = { .slope = 1, .shape = TONEMAP_STRAIGHT, .white_nits = white_nits, .peak = peak };

    if (isnan(param))
        param = defaults[kind];
    switch (kind) {
    case TONE_LINEAR:
        c.slope = param / peak;
        break;
    case TONE_GAMMA:
        make_gamma(&c, param);
        break;
    case TONE_CLIP:
        c.slope = param;
        break;
    case TONE_REINHARD:
        make_reinhard(&c, param);
        break;
    case TONE_HABLE:
        make_hable(&c);
        break;
    case TONE_MOBIUS:
        make_mobius(&c, ff_gpu_tone_float(param));
        break;
    case TONE_BT2390:
        make_bt2390(&c, param);
        break;
    default:
        break;
    }
    return c;
}

double ff_gpu_tone_gain(const void *curve, double light)
{
    const ToneCurve *c = curve;

    if (c->shape == TONEMAP_STRAIGHT || light <= c->knee)
        return c->slope;
    if (c->shape == TONEMAP_RATIONAL)
        return fmax(rational(c, light), 0) / light;
    if (c->shape == TONEMAP_POWER)
        return pow(light / c->peak, c->exponent) / light;
    return bt2390(c, light) / light;
}

static ToneSegment segment_between(float first, float last, double length)
{
    return (ToneSegment){ first, ff_gpu_tone_float(((double)last - first) / length) };
}

void ff_gpu_tabulate_evenly(ToneSegment *segments, ToneFunction function, const void *opaque,
                            double first, double length)
{
    float value = ff_gpu_tone_float(function(opaque, first));

    for (int i = 0; i < TONEMAP_SEGMENTS; i++) {
        const double end = first + (i + 1.0) / TONEMAP_SEGMENTS;
        const float next = ff_gpu_tone_float(function(opaque, end));

        segments[i] = segment_between(value, next, length);
        value       = next;
    }
}

void ff_gpu_tabulate_light(ToneSegment *segments, ToneFunction function, const void *opaque)
{
    float value = ff_gpu_tone_float(function(opaque, av_int2float(TONEMAP_LEAST_LIGHT)));

    for (int i = 0; i < TONEMAP_SEGMENTS; i++) {
        const double end = av_int2float(TONEMAP_LEAST_LIGHT + ((i + 1) << TONEMAP_FRACTION_BITS));
        const float next = ff_gpu_tone_float(function(opaque, end));

        segments[i] = segment_between(value, next, 1 << TONEMAP_FRACTION_BITS);
        value       = next;
    }
}

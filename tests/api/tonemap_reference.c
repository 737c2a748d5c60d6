/* It shares no code with the filter: the formulas and constants are those of the standards.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavutil/mem.h"
#include "harness.h"
#include "tonemap_reference.h"

typedef struct Triple {
    double v[3];
} Triple;

/** The chromaticities of red, green and blue. */
typedef struct Gamut {
    double x[3], y[3];
} Gamut;

static const Gamut bt709  = { { 0.640, 0.300, 0.150 }, { 0.330, 0.600, 0.060 } };
static const Gamut bt2020 = { { 0.708, 0.170, 0.131 }, { 0.292, 0.797, 0.046 } };
static const Gamut p3     = { { 0.680, 0.265, 0.150 }, { 0.320, 0.690, 0.060 } };
static const Triple d65   = { { 0.3127 / 0.3290, 1, (1 - 0.3127 - 0.3290) / 0.3290 } };

static double limit(double x, double least, double most)
{
    return fmin(fmax(x, least), most);
}

static const Gamut *gamut_of(const AVFrame *frame)
{
    if (frame->color_primaries == AVCOL_PRI_BT709)
        return &bt709;
    return frame->color_primaries == AVCOL_PRI_SMPTE432 ? &p3 : &bt2020;
}

static Triple primary(const Gamut *gamut, int i)
{
    return (Triple){ { gamut->x[i], gamut->y[i], 1 - gamut->x[i] - gamut->y[i] } };
}

static double determinant(Triple a, Triple b, Triple c)
{
    double sum = 0;

    for (int i = 0; i < 3; i++)
        sum += a.v[i] * (b.v[(i + 1) % 3] * c.v[(i + 2) % 3] - b.v[(i + 2) % 3] * c.v[(i + 1) % 3]);
    return sum;
}

/** How much of a primary a colour holds, by Cramer's rule. */
static double amount(const Gamut *gamut, int i, Triple xyz)
{
    const Triple next = primary(gamut, (i + 1) % 3), last = primary(gamut, (i + 2) % 3);

    return determinant(xyz, next, last) / determinant(primary(gamut, i), next, last);
}

static Triple to_xyz(const Gamut *gamut, Triple rgb)
{
    Triple xyz = { { 0 } };

    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            xyz.v[k] += rgb.v[i] * amount(gamut, i, d65) * primary(gamut, i).v[k];
    return xyz;
}

static Triple from_xyz(const Gamut *gamut, Triple xyz)
{
    Triple rgb;

    for (int i = 0; i < 3; i++)
        rgb.v[i] = amount(gamut, i, xyz) / amount(gamut, i, d65);
    return rgb;
}

static double pq_eotf(double signal)
{
    const double e = pow(signal, 1 / 78.84375);

    return 10000 * pow(fmax(e - 0.8359375, 0) / (18.8515625 - 18.6875 * e), 1 / 0.1593017578125);
}

static double pq_inverse(double nits)
{
    const double y = pow(nits / 10000, 0.1593017578125);

    return pow((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y), 78.84375);
}

static double hlg_inverse_oetf(double signal)
{
    if (signal <= 0.5)
        return signal * signal / 3;
    return (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

static Triple to_nits(const AVFrame *in, Triple signal)
{
    const int is_pq = in->color_trc == AVCOL_TRC_SMPTE2084;
    Triple light;
    double scene;

    for (int i = 0; i < 3; i++)
        light.v[i] = (is_pq ? pq_eotf : hlg_inverse_oetf)(limit(signal.v[i], 0, 1));
    scene = to_xyz(gamut_of(in), light).v[1];
    for (int i = 0; i < 3 && !is_pq; i++)
        light.v[i] *= 1000 * pow(scene, 0.2);
    return light;
}

/** In the report's own terms. */
static double eetf(double nits, double peak, double white, double offset)
{
    const double e1      = pq_inverse(nits) / pq_inverse(peak);
    const double max_lum = pq_inverse(white) / pq_inverse(peak);
    const double ks      = fmax((1 + offset) * max_lum - offset, 0);
    double t, e2;

    if (e1 >= 1)
        return white;
    if (e1 < ks)
        return nits;
    t  = (e1 - ks) / (1 - ks);
    e2 = (2 * t * t * t - 3 * t * t + 1) * ks + (t * t * t - 2 * t * t + t) * (1 - ks) +
         (-2 * t * t * t + 3 * t * t) * max_lum;
    return pq_eotf(e2 * pq_inverse(peak));
}

static double filmic(double x)
{
    return (0.15 * x * x + 0.05 * x + 0.004) / (0.15 * x * x + 0.5 * x + 0.06) - 1.0 / 15;
}

static double param_or(const ToneSettings *s, double fallback)
{
    return isnan(s->param) ? fallback : s->param;
}

static double tone_curve(const ToneSettings *s, double x, double white)
{
    const double peak = limit(s->peak_nits, white, 10000) / white;

    if (!strcmp(s->curve, "bt2390"))
        return eetf(x * white, peak * white, white, limit(param_or(s, 1), 0.5, 2)) / white;
    if (!strcmp(s->curve, "linear"))
        return x * param_or(s, 1) / peak;
    if (!strcmp(s->curve, "clip"))
        return x * param_or(s, 1);
    if (!strcmp(s->curve, "gamma"))
        return pow(fmax(x, 0.05) / peak, 1 / param_or(s, 1.8)) * fmin(x / 0.05, 1);
    if (!strcmp(s->curve, "hable"))
        return filmic(x) / filmic(peak);
    if (!strcmp(s->curve, "reinhard")) {
        const double k = 1 / fmin(param_or(s, 0.5), 1) - 1;

        return x * (peak + k) / ((x + k) * peak);
    }
    if (!strcmp(s->curve, "mobius")) {
        const double knee = fmin(param_or(s, 0.3), 0.99), over = fmax(x - knee, 0);

        return fmin(x, knee) + over / (1 + over * (1 / (1 - knee) - 1 / (peak - knee)));
    }
    CHECK(!strcmp(s->curve, "none"));
    return x;
}

/** From the input's R'G'B' to the output's. */
static Triple map_colour(const ToneSettings *s, const AVFrame *out, const AVFrame *in, Triple c)
{
    const double white = strcmp(s->curve, "bt2390") ? 100 : 203;
    const Triple xyz   = to_xyz(gamut_of(in), to_nits(in, c));
    const double y     = xyz.v[1];
    double least, most, grey_share = 0, gain;

    if (y <= 0)
        return (Triple){ { 0 } };
    c     = from_xyz(gamut_of(out), xyz);
    least = fmin(fmin(c.v[0], c.v[1]), c.v[2]);
    for (int i = 0; i < 3 && least < 0; i++)
        c.v[i] = y + (c.v[i] - y) * y / (y - least);

    most = fmax(fmax(c.v[0], c.v[1]), c.v[2]);
    if (y > white)
        grey_share = 1 - pow(1 - pow(1 - white / y, 2), s->desat);
    gain = fmin(tone_curve(s, most / white, white), 1) / most;
    for (int i = 0; i < 3; i++) {
        const double light = fmax(c.v[i] + grey_share * (most - c.v[i]), 0) * gain;

        c.v[i] = fmin(pow(light, 1 / 2.4), 128 * light);
    }
    return c;
}

static Triple luma_weights(const AVFrame *frame)
{
    if (frame->colorspace == AVCOL_SPC_BT709)
        return (Triple){ { 0.2126, 0.7152, 0.0722 } };
    return (Triple){ { 0.2627, 0.6780, 0.0593 } };
}

/** A sample is zero + span * its signal. */
static void levels(const AVFrame *frame, int component, double *zero, double *span)
{
    const int depth     = av_pix_fmt_desc_get(frame->format)->comp[0].depth;
    const int is_chroma = !is_rgb(frame) && (component == 1 || component == 2);

    *zero = is_chroma ? 1 << (depth - 1) : 0;
    *span = (1 << depth) - 1;
    if (is_rgb(frame) || component == 3 || frame->color_range == AVCOL_RANGE_JPEG)
        return;
    *zero = (is_chroma ? 128 : 16) << (depth - 8);
    *span = (is_chroma ? 224 : 219) << (depth - 8);
}

static int is_interlaced(const AVFrame *frame)
{
    return (frame->flags & AV_FRAME_FLAG_INTERLACED) != 0;
}

static double along_row(const uint32_t *row, int width, double x)
{
    const double place = limit(x, 0, width - 1), fraction = place - floor(place);

    return row[(int)floor(place)] * (1 - fraction) + row[(int)ceil(place)] * fraction;
}

/** Interpolate a component at a pixel, between the rows of its own field. */
static double signal_at(const AVFrame *in, const uint32_t *samples, int component, int x, int y)
{
    static const double sites[][2] = {
        [AVCHROMA_LOC_UNSPECIFIED] = { 0, 0.5 }, [AVCHROMA_LOC_LEFT] = { 0, 0.5 },
        [AVCHROMA_LOC_CENTER] = { 0.5, 0.5 },    [AVCHROMA_LOC_TOPLEFT] = { 0, 0 },
        [AVCHROMA_LOC_TOP] = { 0.5, 0 },         [AVCHROMA_LOC_BOTTOMLEFT] = { 0, 1 },
        [AVCHROMA_LOC_BOTTOM] = { 0.5, 1 },
    };
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(in->format);
    const int w = component_width(in, component), h = component_height(in, component);
    const int is_chroma = component == 1 || component == 2;
    const int fields = 1 + is_interlaced(in), field = y % fields, line = y / fields;
    const double *site = sites[in->chroma_location];
    double column = x, fraction = 0, zero, span, value;
    int upper = y, lower = y;

    if (is_chroma && desc->log2_chroma_w)
        column = (x - site[0]) / 2;
    if (is_chroma && desc->log2_chroma_h) {
        const int last   = FFMAX(h - 1 - field, 0) / fields;
        const double row = limit((line - (fields > 1 ? 0.5 : site[1])) / 2, 0, last);

        fraction = row - floor(row);
        upper    = FFMIN((int)floor(row) * fields + field, h - 1);
        lower    = FFMIN((int)ceil(row) * fields + field, h - 1);
    }
    value = along_row(samples + upper * w, w, column) * (1 - fraction) +
            along_row(samples + lower * w, w, column) * fraction;
    levels(in, component, &zero, &span);
    return (value - zero) / span;
}

static Triple to_rgb(const AVFrame *in, Triple yuv)
{
    const Triple k = luma_weights(in);
    const double r = yuv.v[0] + 2 * (1 - k.v[0]) * yuv.v[2];
    const double b = yuv.v[0] + 2 * (1 - k.v[2]) * yuv.v[1];

    if (is_rgb(in))
        return yuv;
    return (Triple){ { r, (yuv.v[0] - k.v[0] * r - k.v[2] * b) / k.v[1], b } };
}

static Triple from_rgb(const AVFrame *out, Triple c)
{
    const Triple k = luma_weights(out);
    const double y = k.v[0] * c.v[0] + k.v[1] * c.v[1] + k.v[2] * c.v[2];

    if (is_rgb(out))
        return c;
    return (Triple){ { y, (c.v[2] - y) / (2 - 2 * k.v[2]), (c.v[0] - y) / (2 - 2 * k.v[0]) } };
}

/** Compute the signal of one of the output's components at every pixel. */
static double *map_picture(const ToneSettings *s, const AVFrame *out, const AVFrame *in,
                           int component)
{
    const int count      = av_pix_fmt_desc_get(in->format)->nb_components;
    double *signals      = av_calloc((size_t)in->width * in->height, sizeof(*signals));
    uint32_t *samples[4] = { NULL };

    CHECK(signals && count >= 3);
    for (int c = 0; c < count; c++)
        samples[c] = read_component(in, c);
    for (int i = 0; i < in->width * in->height; i++) {
        const int x = i % in->width, y = i / in->width;
        Triple colour;

        for (int c = 0; c < 3; c++)
            colour.v[c] = signal_at(in, samples[c], c, x, y);
        if (component < 3)
            signals[i] = from_rgb(out, map_colour(s, out, in, to_rgb(in, colour))).v[component];
        else
            signals[i] = samples[3] ? signal_at(in, samples[3], 3, x, y) : 1;
    }
    for (int c = 0; c < count; c++)
        av_free(samples[c]);
    return signals;
}

static double filter_row(const AVFrame *out, const double *signals, int x, int y)
{
    const double *row = signals + FFMIN(y, out->height - 1) * out->width;

    return (row[FFMAX(x - 1, 0)] + 2 * row[x] + row[FFMIN(x + 1, out->width - 1)]) / 4;
}

static double subsample(const AVFrame *out, const double *signals, int x, int y)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(out->format);
    const int fields               = 1 + is_interlaced(out);
    const int upper                = y / fields * 2 * fields + y % fields;

    if (!desc->log2_chroma_w)
        return signals[y * out->width + x];
    if (!desc->log2_chroma_h)
        return filter_row(out, signals, 2 * x, y);
    return (filter_row(out, signals, 2 * x, upper) +
            filter_row(out, signals, 2 * x, upper + fields)) /
           2;
}

double *tone_reference(const ToneSettings *settings, const AVFrame *out, const AVFrame *in,
                       int component)
{
    const int w = component_width(out, component), h = component_height(out, component);
    const int peak      = (1 << av_pix_fmt_desc_get(out->format)->comp[0].depth) - 1;
    const int is_chroma = component == 1 || component == 2;
    double *signals     = map_picture(settings, out, in, component);
    double *samples     = av_calloc((size_t)w * h, sizeof(*samples));
    double zero, span;

    CHECK(samples);
    levels(out, component, &zero, &span);
    for (int i = 0; i < w * h; i++) {
        const double signal = is_chroma ? subsample(out, signals, i % w, i / w) : signals[i];

        samples[i] = limit(zero + span * signal, 0, peak);
    }
    av_free(signals);
    return samples;
}

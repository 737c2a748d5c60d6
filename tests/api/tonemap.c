/* The pixels of tonemap_gpu in random cases: against the reference for video, and against tonemap
 * for linear light. Each test prints a checksum, which must not depend on the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <math.h>

#include "libavutil/avstring.h"
#include "libavutil/intfloat.h"
#include "libavutil/mastering_display_metadata.h"
#include "libavutil/mem.h"
#include "harness.h"
#include "tonemap_reference.h"

#define NB_VIDEO_CASES  250
#define NB_LINEAR_CASES 250

#define PICK(array) ((array)[below(FF_ARRAY_ELEMS(array))])

static const struct Curve {
    const char *name;
    double params[4];
} curves[] = {
    { "none", { 1, 2, 3, 4 } },
    { "linear", { 0.5, 1, 3, 10 } },
    { "gamma", { 0.5, 1, 2.2, 5 } },
    { "clip", { 0.1, 0.7, 1, 3 } },
    { "reinhard", { 0.1, 0.3, 0.8, 1 } },
    { "hable", { 1, 2, 3, 4 } },
    { "mobius", { 0.01, 0.5, 0.7, 0.9 } },
    { "bt2390", { 0.1, 0.5, 0.75, 9 } },
};

static AVLFG rng;
static char graph[256];
static uint32_t checksum;
static double worst;

static unsigned below(size_t count)
{
    return av_lfg_get(&rng) % count;
}

static AVFrame *random_frame(const char *format, unsigned seed)
{
    static const int widths[]  = { 1, 2, 3, 5, 8, 31, 119, 120, 121, 123, 128, 250 };
    static const int heights[] = { 1, 2, 3, 4, 5, 6, 7, 8, 13 };
    const int w                = PICK(widths);
    const int h                = PICK(heights);

    return make_frame(av_get_pix_fmt(format), w, h, below(2) ? NOISE : below(NB_CONTENTS), seed);
}

/** @return the one frame that comes out, which is the graph's */
static const AVFrame *filter(Graph *g, const char *description, const AVFrame *frame)
{
    CHECK(graph_open(g, description, frame) >= 0);
    CHECK(graph_push(g, frame) >= 0 && graph_push(g, NULL) >= 0);
    CHECK(g->sinks->nb_frames == 1);
    return g->sinks->frames[0];
}

static void label_as_hdr(AVFrame *frame)
{
    static const int primaries[] = { AVCOL_PRI_BT2020, AVCOL_PRI_BT2020, AVCOL_PRI_UNSPECIFIED,
                                     AVCOL_PRI_BT709, AVCOL_PRI_SMPTE432 };

    frame->color_trc       = below(2) ? AVCOL_TRC_SMPTE2084 : AVCOL_TRC_ARIB_STD_B67;
    frame->color_primaries = PICK(primaries);
    frame->colorspace      = below(5) ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
    frame->color_range     = below(AVCOL_RANGE_NB);
    frame->chroma_location = below(AVCHROMA_LOC_NB);
    if (!below(4))
        frame->flags |= AV_FRAME_FLAG_INTERLACED;
    if (is_rgb(frame)) {
        frame->colorspace  = AVCOL_SPC_RGB;
        frame->color_range = AVCOL_RANGE_JPEG;
    }
}

/** Begin the graph with a curve and its options. */
static ToneSettings random_settings(size_t nb_curves)
{
    static const double desats[] = { 0, 0.5, 1, 2, 8 };
    static const double peaks[]  = { 1, 1.5, 4, 12.3, 40, 100 };
    const struct Curve *curve    = &curves[below(nb_curves)];
    ToneSettings s               = { curve->name, NAN, 0.1, 1000 };

    snprintf(graph, sizeof(graph), "tonemap_gpu=%s", s.curve);
    if (below(2)) {
        s.param = PICK(curve->params);
        av_strlcatf(graph, sizeof(graph), ":%g", s.param);
    }
    if (below(2)) {
        s.desat = PICK(desats);
        av_strlcatf(graph, sizeof(graph), ":desat=%g", s.desat);
    }
    if (below(2)) {
        s.peak_nits = 100 * PICK(peaks);
        av_strlcatf(graph, sizeof(graph), ":peak=%g", s.peak_nits / 100);
    }
    return s;
}

/** The error before rounding must stay below a quarter of a code, of at most 10 bits. */
static void compare_with_reference(const ToneSettings *s, const AVFrame *out, const AVFrame *in,
                                   int is_dithered)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(out->format);
    const double code              = 1 << FFMAX(desc->comp[0].depth - 10, 0);
    const double rounding          = is_dithered ? 1 : 0.5;

    for (int c = 0; c < desc->nb_components; c++) {
        const int w   = component_width(out, c);
        double *want  = tone_reference(s, out, in, c);
        uint32_t *got = read_component(out, c);

        for (int i = 0; i < w * component_height(out, c); i++) {
            const double error = (fabs(got[i] - want[i]) - rounding) / code;

            if (!(error < 0.25))
                fprintf(stderr, "%s on %s %dx%d: component %d at %d,%d is %" PRIu32 ", not %f\n",
                        graph, av_get_pix_fmt_name(in->format), in->width, in->height, c, i % w,
                        i / w, got[i], want[i]);
            CHECK(error < 0.25);
            worst = fmax(worst, error);
        }
        av_free(want);
        av_free(got);
    }
}

static void try_video(unsigned seed)
{
    static const char *const formats[] = {
        "yuv420p10", "p010",     "yuv420p10",  "p010",   "yuv420p", "nv12",
        "yuv422p10", "p210",     "yuv420p12",  "p012",   "p016",    "yuv444p",
        "yuv444p16", "yuva420p", "yuva444p12", "gbrp10", "gbrap",
    };
    static const char *const labels[] = { "", "", ":r=pc", ":range=tv",
                                          ":t=bt2020:m=bt2020:p=bt2020" };
    AVFrame *in                       = random_frame(PICK(formats), seed);
    ToneSettings settings             = { "bt2390", NAN, 0.1, 1000 };
    const int is_dithered             = below(2) != 0;
    const AVFrame *out;
    static Graph g;

    label_as_hdr(in);
    av_strlcpy(graph, "tonemap_gpu=threshold=0.2", sizeof(graph));
    if (below(4))
        settings = random_settings(FF_ARRAY_ELEMS(curves));
    av_strlcatf(graph, sizeof(graph), ":format=%s", PICK(formats));
    av_strlcatf(graph, sizeof(graph), "%s%s", PICK(labels), is_dithered ? "" : ":dither=0");

    out = filter(&g, graph, in);
    compare_with_reference(&settings, out, in, is_dithered);
    checksum = checksum_pixels(checksum, out);
    graph_close(&g);
    av_frame_free(&in);
}

/** Light from far below white to far above, with the negative values of a change of gamut. */
static float random_light(void)
{
    const float mantissa = 1 + (float)below(1 << 23) / (1 << 23);
    const int exponent   = below(8) ? (int)below(14) - 7 : (int)below(50) - 40;

    if (!below(16))
        return 0;
    if (!below(8))
        return -ldexpf(mantissa, FFMIN(exponent, 0));
    return ldexpf(mantissa, exponent);
}

static void fill_floats(AVFrame *frame, float (*next)(void))
{
    for (int plane = 0; plane < av_pix_fmt_count_planes(frame->format); plane++)
        for (int y = 0; y < frame->height; y++)
            for (int x = 0; x < frame->width; x++)
                ((float *)(frame->data[plane] + y * frame->linesize[plane]))[x] = next();
}

static void compare_floats(const AVFrame *out, const AVFrame *original)
{
    for (int c = 0; c < av_pix_fmt_count_planes(out->format); c++) {
        uint32_t *got = read_component(out, c), *want = read_component(original, c);

        for (int i = 0; i < out->width * out->height; i++) {
            const double a = av_int2float(got[i]), b = av_int2float(want[i]);
            const double error = fabs(a - b) / fmax(fabs(b), 1);

            if (!(error <= 1e-5))
                fprintf(stderr, "%s: component %d of pixel %d is %.9g, not %.9g\n", graph, c, i, a,
                        b);
            CHECK(error <= 1e-5);
            worst = fmax(worst, error);
        }
        av_free(got);
        av_free(want);
    }
}

static void try_linear(unsigned seed)
{
    static const int matrices[] = { AVCOL_SPC_RGB, AVCOL_SPC_BT709, AVCOL_SPC_BT2020_NCL,
                                    AVCOL_SPC_UNSPECIFIED };
    AVFrame *in                 = random_frame(below(2) ? "gbrpf32" : "gbrapf32", seed);
    /* tonemap aborts on an alpha plane with shorter rows than its output's. */
    char copied[sizeof(graph)] = "copy,";
    const AVFrame *out, *want;
    static Graph g, original;

    fill_floats(in, random_light);
    in->color_trc  = below(4) ? AVCOL_TRC_LINEAR : AVCOL_TRC_UNSPECIFIED;
    in->colorspace = PICK(matrices);
    if (below(2)) {
        AVContentLightMetadata *level = av_content_light_metadata_create_side_data(in);

        CHECK(level);
        level->MaxCLL = 200 + below(4000);
    }
    av_strlcpy(graph, "tonemap_gpu", sizeof(graph));
    if (below(10))
        random_settings(FF_ARRAY_ELEMS(curves) - 1);

    out = filter(&g, graph, in);
    av_strlcat(copied, with_originals(graph), sizeof(copied));
    want = filter(&original, copied, in);
    CHECK_SAME(compare_properties(out, want));
    compare_floats(out, want);
    checksum = checksum_pixels(checksum, out);
    graph_close(&g);
    graph_close(&original);
    av_frame_free(&in);
}

static float random_bits(void)
{
    static const float special[] = { NAN, INFINITY, -INFINITY, 1e-40f, -0.0f, 3e38f };

    return below(4) ? av_int2float(av_lfg_get(&rng)) : PICK(special);
}

/** Whatever the floats and the options, the result is finite. */
static void try_wild(unsigned seed)
{
    static const char *const values[] = { "1e-300", "1e-5", "0.5", "1", "3", "1e300" };
    AVFrame *in                       = make_frame(AV_PIX_FMT_GBRPF32, 32, 4, NOISE, seed);
    const AVFrame *out;
    static Graph g;

    fill_floats(in, random_bits);
    in->colorspace = AVCOL_SPC_BT709;
    snprintf(graph, sizeof(graph), "tonemap_gpu=%s", PICK(curves).name);
    for (int i = 0; i < 3; i++)
        av_strlcatf(graph, sizeof(graph), ":%s", PICK(values));
    out = filter(&g, graph, in);
    for (int c = 0; c < 3; c++) {
        uint32_t *samples = read_component(out, c);

        for (int i = 0; i < out->width * out->height; i++)
            CHECK(isfinite(av_int2float(samples[i])));
        av_free(samples);
    }
    checksum = checksum_pixels(checksum, out);
    graph_close(&g);
    av_frame_free(&in);
}

static void try_all(void (*try_case)(unsigned seed), unsigned count)
{
    AVGPUContext *gpu = open_device();

    for (unsigned seed = 0; seed < count; seed++) {
        fprintf(stderr, "case %u\n", seed);
        av_lfg_init(&rng, seed);
        try_case(seed);
    }
    fprintf(stderr, "%u cases, greatest error %g\n", count, worst);
    printf("%08" PRIx32 "\n", checksum);
    av_gpu_unref(&gpu);
}

static void test_video(void)
{
    try_all(try_video, NB_VIDEO_CASES);
}

static void test_linear(void)
{
    try_all(try_linear, NB_LINEAR_CASES);
}

static void test_wild(void)
{
    try_all(try_wild, NB_LINEAR_CASES);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "video", test_video },
        { "linear", test_linear },
        { "wild", test_wild },
    };

    av_log_set_level(AV_LOG_ERROR);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

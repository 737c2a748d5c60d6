/* Conversions that libswscale gets wrong, and where scale_gpu gives the intended result.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mem.h"
#include "harness.h"

static Graph graphs[2];

/** The result lasts until g is closed. */
static const AVFrame *convert(Graph *g, const char *description, const AVFrame *input)
{
    CHECK(graph_open(g, description, input) >= 0);
    CHECK(graph_push(g, input) >= 0);
    CHECK(g->sinks[0].nb_frames == 1);
    return g->sinks[0].frames[0];
}

static void check_opaque(const AVFrame *frame)
{
    const uint32_t peak = (1U << av_pix_fmt_desc_get(frame->format)->comp[3].depth) - 1;
    uint32_t *alpha     = read_component(frame, 3);

    for (int i = 0; i < frame->width * frame->height; i++)
        CHECK(alpha[i] == peak);
    av_free(alpha);
}

/** libswscale copies only half of a row here. */
static void test_alpha_plane(void)
{
    AVFrame *input            = make_frame(AV_PIX_FMT_GBRP12, 21, 5, NOISE, 1);
    const AVFrame *with_alpha = convert(&graphs[0], "scale_gpu,format=gbrap12", input);
    const AVFrame *without    = convert(&graphs[1], "scale_gpu,format=gbrp12", with_alpha);

    check_opaque(with_alpha);
    CHECK_SAME(compare_pixels(input, with_alpha, 0));
    CHECK_SAME(compare_pixels(input, without, 0));
    graph_close(&graphs[0]);
    graph_close(&graphs[1]);
    av_frame_free(&input);
}

/** libswscale takes the unused byte, which is zero here, for alpha. */
static void test_steep_padding(void)
{
    AVFrame *input = make_frame(AV_PIX_FMT_BGR0, 400, 240, NOISE, 1);

    check_opaque(convert(&graphs[0], "scale_gpu=4:2:flags=lanczos,format=yuva420p", input));
    graph_close(&graphs[0]);
    av_frame_free(&input);
}

/** One colour gives the same at every width. At an odd one, libswscale loses chroma's sign. */
static void test_deep_matrix(void)
{
    static const char graph[] = "scale_gpu=flags=bilinear:in_color_matrix=bt709:"
                                "out_color_matrix=bt601,format=yuv444p10";

    for (unsigned seed = 0; seed < 8; seed++) {
        AVFrame *odd  = make_frame(AV_PIX_FMT_YUV420P10, 15, 8, FLAT, seed);
        AVFrame *even = make_frame(AV_PIX_FMT_YUV420P10, 16, 8, FLAT, seed);

        CHECK_SAME(
            compare_pixels(convert(&graphs[0], graph, odd), convert(&graphs[1], graph, even), 0));
        graph_close(&graphs[0]);
        graph_close(&graphs[1]);
        av_frame_free(&odd);
        av_frame_free(&even);
    }
}

/** libswscale crashes here: chroma's reduction from RGB is too steep for it. */
static void test_narrow_matrix(void)
{
    AVFrame *input = make_frame(AV_PIX_FMT_YUV420P, 269, 8, NOISE, 1);
    const AVFrame *at_once, *in_turn;

    input->colorspace = AVCOL_SPC_BT709;
    at_once           = convert(&graphs[0],
                                "scale_gpu=38:118:flags=spline:out_color_matrix=bt601,format=yuv420p", input);
    in_turn           = convert(&graphs[1],
                                "scale_gpu=38:118:flags=spline:out_color_matrix=bt709,format=yuv420p,"
                                          "scale_gpu=flags=spline:out_color_matrix=bt601,format=yuv420p",
                                input);
    CHECK_SAME(compare_pixels(at_once, in_turn, 0));
    graph_close(&graphs[0]);
    graph_close(&graphs[1]);
    av_frame_free(&input);
}

#if GPU_HOST >= 9
/** In libswscale, half of the values that ring below transparent come out nearly opaque. */
static void test_ringing_alpha(void)
{
    AVFrame *input     = make_frame(AV_PIX_FMT_YA16LE, 40, 4, EXTREMES, 1);
    const AVFrame *got = convert(&graphs[0], "scale_gpu=150:4:flags=lanczos,format=ya16le", input);
    const AVFrame *want =
        convert(&graphs[1], "scale_gpu=150:4:flags=lanczos,format=yuva444p16", input);
    uint32_t *alpha  = read_component(got, 1);
    uint32_t *planar = read_component(want, 3);

    /* The planar format rounds where ya16 truncates. */
    for (int i = 0; i < got->width * got->height; i++)
        CHECK(planar[i] - alpha[i] <= 1);
    av_free(alpha);
    av_free(planar);
    graph_close(&graphs[0]);
    graph_close(&graphs[1]);
    av_frame_free(&input);
}

/** Floats that no integer stands for. From grayf32 to gray, libswscale overflows on the large ones.
 */
static void test_wild_floats(void)
{
    /* NaN, minus infinity, -1, -0 and a denormal; then 1, 1.5, a huge number and infinity. */
    static const uint32_t values[] = { 0x7FC00000, 0xFF800000, 0xBF800000, 0x80000000, 0x00000123,
                                       0x3F800000, 0x3FC00000, 0x71000000, 0x7F800000 };
    const int nb_black             = 5;
    static const char *const descriptions[] = { "scale_gpu,format=gray",
                                                "scale_gpu,format=gray16" };
    AVFrame *input = make_frame(AV_PIX_FMT_GRAYF32, FF_ARRAY_ELEMS(values), 1, FLAT, 1);

    memcpy(input->data[0], values, sizeof(values));
    for (int n = 0; n < 2; n++) {
        uint32_t *got = read_component(convert(&graphs[0], descriptions[n], input), 0);

        for (int i = 0; i < input->width; i++)
            CHECK(got[i] == (i < nb_black ? 0 : (256U << 8 * n) - 1));
        av_free(got);
        graph_close(&graphs[0]);
    }
    av_frame_free(&input);
}
#endif

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "alpha-plane", test_alpha_plane },
        { "steep-padding", test_steep_padding },
        { "deep-matrix", test_deep_matrix },
        { "narrow-matrix", test_narrow_matrix },
#if GPU_HOST >= 9
        { "ringing-alpha", test_ringing_alpha },
        { "wild-floats", test_wild_floats },
#endif
    };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

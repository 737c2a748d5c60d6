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

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "alpha-plane", test_alpha_plane },
        { "steep-padding", test_steep_padding },
        { "deep-matrix", test_deep_matrix },
        { "narrow-matrix", test_narrow_matrix },
    };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

/* That deinterlace_gpu treats a stream as bwdif does, and leaves alone what it must.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/imgutils.h"
#include "harness.h"

static const char *const qualities[] = { "fast", "best" };

static void open_filter(Graph *g, const char *options, int quality, const AVFrame *model)
{
    char description[256];

    snprintf(description, sizeof(description), "deinterlace_gpu=%s:quality=%s", options,
             qualities[quality]);
    CHECK(graph_open(g, description, model) >= 0);
}

/** Make a frame with flags, times and captions of any kind. */
static AVFrame *random_frame(AVLFG *rng, int number)
{
    static const uint8_t caption[] = { 0xFC, 0x14, 0x2C, 0xFD, 0x15, 0x2F };
    const unsigned bits            = av_lfg_get(rng) >> 8;
    AVFrame *frame                 = make_frame(AV_PIX_FMT_YUV420P, 18, 10, NOISE, bits);

    frame->pts         = 3 * number + (bits & 1);
    frame->duration    = bits >> 1 & 3;
    frame->repeat_pict = !(bits >> 3 & 7);
    if (bits >> 6 & 3)
        frame->flags |= AV_FRAME_FLAG_INTERLACED;
    if (bits >> 8 & 1)
        frame->flags |= AV_FRAME_FLAG_TOP_FIELD_FIRST;
    if (bits >> 9 & 1) {
        AVFrameSideData *data =
            av_frame_new_side_data(frame, AV_FRAME_DATA_A53_CC, sizeof(caption));

        CHECK(data);
        memcpy(data->data, caption, sizeof(caption));
    }
    return frame;
}

static int has_same_field(const AVFrame *a, const AVFrame *b, int parity)
{
    for (int c = 0; c < 3; c++)
        for (ptrdiff_t y = parity; y < component_height(a, c); y += 2)
            if (memcmp(a->data[c] + y * a->linesize[c], b->data[c] + y * b->linesize[c],
                       component_width(a, c)) != 0)
                return 0;
    return 1;
}

/** In noise, bwdif's output equals its input in just the fields that it has kept. */
static void check_kept_fields(const AVFrame *got, const AVFrame *want, AVFrame *const *in,
                              int count)
{
    int nb_kept = 0;

    for (int i = 0; i < 2 * count; i++) {
        const int is_kept = has_same_field(want, in[i / 2], i & 1);

        CHECK(has_same_field(got, in[i / 2], i & 1) == is_kept);
        nb_kept += is_kept;
    }
    CHECK(nb_kept > 0);
}

static void compare_with_bwdif(const char *options, int count, AVLFG *rng)
{
    static Graph got, want;
    AVFrame *in[9];
    char original[256];

    snprintf(original, sizeof(original), "bwdif=%s", options);
    /* Captions are spread over the fields only at the rates of American television. */
    got.time_base = want.time_base = av_make_q(1001, 90000);
    got.frame_rate = want.frame_rate = av_make_q(30000, 1001);
    for (int i = 0; i < count; i++) {
        in[i] = random_frame(rng, i);
        if (i == 0) {
            open_filter(&got, options, count & 1, in[0]);
            CHECK(graph_open(&want, original, in[0]) >= 0);
        }
        CHECK(graph_push(&got, in[i]) >= 0 && graph_push(&want, in[i]) >= 0);
    }
    CHECK(graph_push(&got, NULL) >= 0 && graph_push(&want, NULL) >= 0);
    CHECK_SAME(compare_sinks(got.sinks, want.sinks, -1));
    for (int i = 0; i < want.sinks->nb_frames; i++) {
        CHECK(got.sinks->inputs_before[i] == want.sinks->inputs_before[i]);
        /* bwdif takes a lone frame for a picture at rest, and so keeps both fields at first. */
        if (count > 1 || i > 0)
            check_kept_fields(got.sinks->frames[i], want.sinks->frames[i], in, count);
    }
    for (int i = 0; i < count; i++)
        av_frame_free(&in[i]);
    graph_close(&got);
    graph_close(&want);
}

static void test_like_bwdif(void)
{
    static const char *const options[] = {
        "send_field",        "send_frame",
        "1:bff:all",         "0:tff",
        "deint=interlaced",  "send_frame:auto:interlaced",
        "enable=mod(n\\,3)", "mode=0:enable=lt(n\\,4)",
    };
    static const int lengths[] = { 1, 2, 8, 9 };
    AVLFG rng;

    av_lfg_init(&rng, 1);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(options); i++)
        for (size_t j = 0; j < FF_ARRAY_ELEMS(lengths); j++)
            compare_with_bwdif(options[i], lengths[j], &rng);
}

/** Noise is hardest to interpolate. The frames share their memory, as those of loop do. */
static void check_frozen(enum AVPixelFormat format, int count, int quality)
{
    AVFrame *frame = make_frame(format, 45, 23, NOISE, count);
    static Graph g;

    open_filter(&g, "send_field", quality, frame);
    for (frame->pts = 0; frame->pts < count; frame->pts++)
        CHECK(graph_push(&g, frame) >= 0);
    CHECK(graph_push(&g, NULL) >= 0 && g.sinks->nb_frames == 2 * count);
    for (int i = 0; i < 2 * count; i++)
        CHECK_SAME(compare_pixels(g.sinks->frames[i], frame, 0));
    graph_close(&g);
    av_frame_free(&frame);
}

static void test_frozen(void)
{
    for (int quality = 0; quality < 2; quality++) {
        check_frozen(AV_PIX_FMT_YUV420P, 2, quality);
        check_frozen(AV_PIX_FMT_YUV422P10, 3, quality);
        check_frozen(AV_PIX_FMT_GBRAP16, 4, quality);
    }
}

/** Each run of frames of one size gives what it would as a stream of its own. */
static void test_size_change(void)
{
    static const int widths[] = { 64, 64, 40, 40, 40, 64 };
    const int count           = FF_ARRAY_ELEMS(widths);
    static Graph whole, part;
    AVFrame *in[FF_ARRAY_ELEMS(widths)];

    for (int i = 0; i < count; i++) {
        in[i]      = make_frame(AV_PIX_FMT_YUV420P, widths[i], widths[i] / 2, RAMPS, i);
        in[i]->pts = i;
        if (i == 0)
            open_filter(&whole, "send_field", 1, in[0]);
        CHECK(graph_push(&whole, in[i]) >= 0);
    }
    CHECK(graph_push(&whole, NULL) >= 0 && whole.sinks->nb_frames == 2 * count);

    for (int first = 0, end = 0; first < count; first = end) {
        open_filter(&part, "send_field", 1, in[first]);
        for (; end < count && widths[end] == widths[first]; end++)
            CHECK(graph_push(&part, in[end]) >= 0);
        CHECK(graph_push(&part, NULL) >= 0 && part.sinks->nb_frames == 2 * (end - first));
        for (int i = 0; i < part.sinks->nb_frames; i++)
            CHECK_SAME(
                compare_pixels(whole.sinks->frames[2 * first + i], part.sinks->frames[i], 0));
        graph_close(&part);
    }
    for (int i = 0; i < count; i++)
        av_frame_free(&in[i]);
    graph_close(&whole);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "like-bwdif", test_like_bwdif },
        { "frozen", test_frozen },
        { "size-change", test_size_change },
    };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

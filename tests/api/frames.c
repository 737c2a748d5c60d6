/* When frames come out of twins, how long they live, and what odd ones do.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "harness.h"

#define SHARPEN     "convolution_gpu=0 -1 0 -1 5 -1 0 -1 0"
#define SCALE       "scale_gpu=40:30:flags=lanczos+accurate_rnd+bitexact"
#define CHAIN       DOUBLER "," SCALE "," SHARPEN
#define BEFORE_JOIN "split[a][b];[a]" SHARPEN ",negate[c];[b][c]hstack"

static Graph twin, original;

static AVFrame *numbered(int w, int h, int number)
{
    AVFrame *frame = make_frame(AV_PIX_FMT_YUV420P, w, h, NOISE, number);

    frame->pts      = number;
    frame->duration = 1;
    return frame;
}

static void open_both(const char *description, int holding)
{
    AVFrame *model = numbered(64, 48, 0);

    twin.holding = holding;
    CHECK(graph_open(&twin, description, model) >= 0);
    CHECK(graph_open(&original, with_originals(description), model) >= 0);
    av_frame_free(&model);
}

/** Takes the frame over. NULL ends the stream. */
static void push_both(AVFrame *frame)
{
    CHECK(graph_push(&twin, frame) >= 0);
    use_plain_c(1);
    CHECK(graph_push(&original, frame) >= 0);
    use_plain_c(0);
    av_frame_free(&frame);
}

static void push_some(int count)
{
    while (count--)
        push_both(numbered(64, 48, twin.nb_pushed));
}

static void check_equal(void)
{
    for (int i = 0; i < twin.nb_sinks; i++) {
        CHECK_SAME(compare_sinks(&twin.sinks[i], &original.sinks[i], 0));
        CHECK(twin.sinks[i].nb_frames);
    }
}

static void close_both(void)
{
    graph_close(&twin);
    graph_close(&original);
}

static void release_all(void)
{
    int ret;

    while ((ret = avfilter_graph_gpu_release(twin.graph)) > 0)
        CHECK(graph_collect(&twin) >= 0);
    CHECK(!ret && !avfilter_graph_gpu_held(twin.graph));
}

static void test_push_pull(void)
{
    AVGPUContext *gpu = open_device();

    open_both(CHAIN, 0);
    push_some(1);
    for (int i = 0; i < 10; i++) {
        push_some(1);
        check_equal();
    }
    push_both(NULL);
    check_equal();
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == 11);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_DOWNLOADS) == 22);
    close_both();
    av_gpu_unref(&gpu);
}

static void test_holding(void)
{
    static const char *const graphs[] = {
        CHAIN,
        SHARPEN ",negate,yadif_gpu=1,negate," SCALE,
        SHARPEN ",split[a][b];[a]scale=20:20:flags=bitexact+accurate_rnd;[b]fps=50",
        "split=3[a][b][c];[a]" SCALE ";[b]w3fdif_gpu;[c]null",
    };

    for (size_t i = 0; i < FF_ARRAY_ELEMS(graphs); i++) {
        open_both(graphs[i], 1);
        for (int burst = 0; burst < 2; burst++) {
            push_some(12);
            CHECK(avfilter_graph_gpu_held(twin.graph) > 1);
            CHECK(twin.sinks[0].nb_frames < original.sinks[0].nb_frames);
            release_all();
            check_equal();
        }
        push_some(3);
        push_both(NULL);
        check_equal();
        close_both();
    }
}

static int held_after_a_burst(const char *description, int holding)
{
    AVFrame *frame = numbered(64, 48, 0);
    int held;

    twin.holding = holding;
    CHECK(graph_open(&twin, description, frame) >= 0);
    for (; frame->pts < 12; frame->pts++)
        CHECK(graph_push(&twin, frame) >= 0);
    held = avfilter_graph_gpu_held(twin.graph);
    graph_close(&twin); /* with frames in flight */
    av_frame_free(&frame);
    return held;
}

static void test_depth(void)
{
    CHECK(held_after_a_burst(SHARPEN ":async_depth=4", 0) == 3);
    CHECK(held_after_a_burst(SHARPEN ":async_depth=1", 1) == 0);
    CHECK(held_after_a_burst("yadif_gpu=async_depth=3," SCALE "," SHARPEN, 1) == 2);
    CHECK(held_after_a_burst(BEFORE_JOIN, 1) == 12);
    CHECK(held_after_a_burst(BEFORE_JOIN ",fps=25", 1) == 0);
    CHECK(held_after_a_burst("sendcmd=c=9 x y z," SHARPEN, 1) == 0);

    CHECK(!setenv("AVGPU_ASYNC_DEPTH", "5", 1));
    CHECK(held_after_a_burst(SHARPEN, 0) == 4);
    CHECK(held_after_a_burst(SHARPEN ":async_depth=2", 0) == 1);
}

static void test_commands(void)
{
    open_both(DOUBLER ",sendcmd=c='0.1 convolution_gpu 0bias 30;"
                      "0.22 convolution_gpu 0m 1|1|1|1|1|1|1|1|1;0.3 scale_gpu w 24'," SHARPEN
                      "," SCALE,
              1);
    push_some(12);
    /* A refused command changes nothing. */
    CHECK(avfilter_graph_send_command(twin.graph, "convolution_gpu", "0m", "1 2", NULL, 0, 0) < 0);
    CHECK(avfilter_graph_send_command(twin.graph, "scale_gpu", "h", "oh", NULL, 0, 0) < 0);
    push_some(2);
    CHECK(avfilter_graph_send_command(twin.graph, "convolution_gpu", "0bias", "9", NULL, 0, 0) >=
          0);
    CHECK(avfilter_graph_send_command(original.graph, "convolution", "0bias", "9", NULL, 0, 0) >=
          0);
    push_some(2);
    push_both(NULL);
    check_equal();
    CHECK(twin.sinks[0].frames[0]->width == 40 && twin.sinks[0].frames[20]->width == 24);
    close_both();
}

/** A command must not overtake the frames that are held upstream of its filter. */
static void test_late_command(void)
{
    open_both(SCALE ",negate", 1);
    push_some(9);
    CHECK(avfilter_graph_gpu_held(twin.graph) > 0);
    for (Graph *g = &twin; g; g = g == &twin ? &original : NULL)
        CHECK(avfilter_graph_send_command(g->graph, "negate", "components", "u", NULL, 0, 0) >= 0);
    push_some(3);
    push_both(NULL);
    check_equal();
    close_both();
}

static void test_outliving(void)
{
    AVFrame *kept;

    open_both(CHAIN, 1);
    push_some(9);
    CHECK((kept = twin.sinks[0].frames[0]) && av_frame_is_writable(kept));
    twin.sinks[0].frames[0] = NULL;
    graph_close(&twin);

    CHECK_SAME(compare_pixels(kept, original.sinks[0].frames[0], 0));
    memset(kept->data[0], 0, kept->linesize[0]);
    av_frame_free(&kept);
    close_both();
}

static void test_pinned_limit(void)
{
    AVGPUContext *gpu = open_device();

    open_both(SHARPEN, 1);
    push_some(600);
    push_both(NULL);
    check_equal();
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT) > 100); /* output frames are pinned, */
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT) < 300); /* but not all of so many */
    close_both();
    av_gpu_unref(&gpu);
}

static void test_two_graphs(void)
{
    AVFrame *frame = numbered(64, 48, 0);
    AVGPUContext *gpu;
    int64_t built;

    CHECK(graph_open(&twin, CHAIN, frame) >= 0);
    gpu   = open_device();
    built = av_gpu_total(gpu, AV_GPU_TOTAL_COMPILED) + av_gpu_total(gpu, AV_GPU_TOTAL_CACHED);
    CHECK(built > 0);

    CHECK(graph_open(&original, "scale_gpu=9:7,format=bgra,scale_gpu,format=nv12", frame) >= 0);
    for (Graph *g = &twin; g; g = g == &twin ? &original : NULL)
        CHECK(graph_push(g, frame) >= 0 && graph_push(g, NULL) >= 0);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) >= 2 &&
          av_gpu_total(gpu, AV_GPU_TOTAL_DOWNLOADS) >= 3);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_COMPILED) + av_gpu_total(gpu, AV_GPU_TOTAL_CACHED) ==
          built);
    close_both();
    av_frame_free(&frame);
    av_gpu_unref(&gpu);
}

/** The originals cannot do this, so each size is compared with a stream of that size alone. */
static void test_size_change(void)
{
    AVFrame *frames[4] = { numbered(64, 48, 0), numbered(64, 48, 1), numbered(90, 21, 2),
                           numbered(90, 21, 3) };

    twin.holding = 1;
    CHECK(graph_open(&twin, "yadif_gpu," SHARPEN, frames[0]) >= 0);
    for (int i = 0; i <= 4; i++)
        CHECK(graph_push(&twin, i < 4 ? frames[i] : NULL) >= 0);
    CHECK(twin.sinks[0].nb_frames == 4);

    use_plain_c(1);
    for (int i = 0; i < 4; i += 2) {
        CHECK(graph_open(&original, with_originals("yadif_gpu," SHARPEN), frames[i]) >= 0);
        CHECK(graph_push(&original, frames[i]) >= 0 && graph_push(&original, frames[i + 1]) >= 0);
        CHECK(graph_push(&original, NULL) >= 0);
        for (int n = 0; n < 2; n++) {
            CHECK_SAME(
                compare_properties(twin.sinks[0].frames[i + n], original.sinks[0].frames[n]));
            CHECK_SAME(compare_pixels(twin.sinks[0].frames[i + n], original.sinks[0].frames[n], 0));
        }
        graph_close(&original);
    }
    close_both();
    for (int i = 0; i < 4; i++)
        av_frame_free(&frames[i]);
}

/** The originals take the top left of a frame that is larger than their link says. */
static void test_larger_frames(void)
{
    open_both("split=3[a][b][c];[a]hflip_gpu;[b]" SHARPEN ";[c]transpose_gpu=clock", 1);
    push_some(3);
    for (int i = 0; i < 3; i++)
        push_both(numbered(80, 56, twin.nb_pushed));
    push_both(NULL);
    check_equal();
    close_both();
}

/** Some filters use one frame's stride for another, so it must not depend on a frame's way. */
static void test_strides(void)
{
    AVFrame *frame   = av_frame_alloc();
    const Sink *sink = &twin.sinks[0];

    CHECK(frame);
    frame->format = AV_PIX_FMT_YUV420P;
    frame->width  = 48;
    frame->height = 16;
    CHECK(av_frame_get_buffer(frame, 16) >= 0 && frame->linesize[0] == 48);
    memset(frame->buf[0]->data, 1, frame->buf[0]->size);
    CHECK(graph_open(&twin, "hflip_gpu=enable=mod(n\\,2),showinfo", frame) >= 0);
    for (frame->pts = 0; frame->pts < 4; frame->pts++)
        CHECK(graph_push(&twin, frame) >= 0);

    CHECK(sink->nb_frames == 4);
    for (int i = 0; i < sink->nb_frames; i++)
        CHECK(!memcmp(sink->frames[i]->linesize, frame->linesize, sizeof(frame->linesize)));
    graph_close(&twin);
    av_frame_free(&frame);
}

static void test_cropped(void)
{
    /* The later ones move pointers about in pinned memory, which is otherwise uploaded as it is. */
    open_both("crop=51:31:5:7:exact=1,vflip," CHAIN ",crop=30:20:4:4," SHARPEN ",vflip," SHARPEN,
              1);
    for (int i = 0; i < 4; i++) {
        AVFrame *frame = numbered(64, 48, i);

        frame->crop_left   = 2;
        frame->crop_bottom = 4;
        push_both(frame);
    }
    push_both(NULL);
    check_equal();
    close_both();
}

/** Give a frame's last samples to those beyond them in a larger one. */
static AVFrame *extend(const AVFrame *frame, int w, int h)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    AVFrame *large                 = make_frame(frame->format, w, h, FLAT, 0);

    memset(large->buf[0]->data, 0, large->buf[0]->size);
    for (int c = 0; c < desc->nb_components; c++) {
        for (int y = 0; y < component_height(large, c); y++) {
            for (int x = 0; x < component_width(large, c); x++) {
                uint16_t sample;

                av_read_image_line(&sample, (const uint8_t **)frame->data, frame->linesize, desc,
                                   FFMIN(x, component_width(frame, c) - 1),
                                   FFMIN(y, component_height(frame, c) - 1), c, 1, 0);
                av_write_image_line(&sample, large->data, large->linesize, desc, x, y, c, 1);
            }
        }
    }
    return large;
}

/** Where libswscale leaves the last samples of an odd size unwritten or wrong, the twin gives what
 * libswscale gives there in a larger picture. The checksums are of that in FFmpeg 9.0. */
static void test_ragged_edges(void)
{
    static const struct {
        const char *from, *to;
        uint32_t checksum;
    } pairs[] = {
        { "yuv420p", "p010", 0x62C850B3 },
        { "yuv420p10", "p010", 0x86E28D27 },
        { "yuv420p16", "p016", 0x153A830A },
        { "p010", "nv12", 0x3E851B55 },
        { "p210", "nv16", 0xFB2D17F0 },
        { "p010", "gray", 0xD73E3926 },
        { "nv24", "yuv420p", 0x2BABA508 },
        { "yuyv422", "yuv420p", 0x9392C6C1 },
        { "uyvy422", "yuva420p", 0x8E283F85 },
        { "uyvy422", "yuv422p", 0x7C0339F8 },
        { "yuv422p", "yuyv422", 0xD1DD93A0 },
        { "yuv420p", "uyvy422", 0x2193D648 },
        { "yuv420p", "nv12", 0xC603C4B1 },
        { "nv21", "yuv420p", 0xD972DE32 },
        { "yuv444p10msble", "yuv444p", 0x9D129BFE },
    };

    for (size_t i = 0; i < FF_ARRAY_ELEMS(pairs); i++) {
        AVFrame *odd, *large;
        char graph[128];

        if (GPU_HOST < 8 && strstr(pairs[i].from, "msb"))
            continue;
        odd   = make_frame(av_get_pix_fmt(pairs[i].from), 21, 11, NOISE, i);
        large = extend(odd, 32, 16);

        fprintf(stderr, "%s to %s\n", pairs[i].from, pairs[i].to);
        odd->color_range = large->color_range = AVCOL_RANGE_JPEG;
        snprintf(graph, sizeof(graph), "scale_gpu=flags=neighbor+accurate_rnd+bitexact,format=%s",
                 pairs[i].to);
        use_plain_c(1);
        CHECK(graph_open(&original, with_originals(graph), large) >= 0);
        CHECK(graph_push(&original, large) >= 0);
        use_plain_c(0);
        CHECK(graph_open(&twin, graph, odd) >= 0 && graph_push(&twin, odd) >= 0);
        if (GPU_HOST >= 9)
            CHECK_SAME(compare_pixels(twin.sinks[0].frames[0], original.sinks[0].frames[0], 0));
        CHECK(checksum_pixels(0, twin.sinks[0].frames[0]) == pairs[i].checksum);
        close_both();
        av_frame_free(&odd);
        av_frame_free(&large);
    }
}

/** libswscale makes gray green here. */
static void test_gray_to_p010(void)
{
    AVFrame *gray = make_frame(AV_PIX_FMT_GRAY10, 16, 8, NOISE, 1);
    uint16_t chroma[2];
    const AVFrame *out;

    gray->color_range = AVCOL_RANGE_JPEG;
    CHECK(graph_open(&twin, "scale_gpu=out_range=pc,format=p010", gray) >= 0);
    CHECK(graph_push(&twin, gray) >= 0 && (out = twin.sinks[0].frames[0]));
    memcpy(chroma, out->data[1], sizeof(chroma));
    CHECK(chroma[0] == 0x8000 && chroma[1] == 0x8000);
    close_both();
    av_frame_free(&gray);
}

/** The original crashes here, but not on the same weight as a row. */
static void test_identity_with_bias(void)
{
    AVFrame *model = numbered(64, 48, 0);

    CHECK(graph_open(&twin, "convolution_gpu=0bias=7.3:1rdiv=0.5", model) >= 0);
    CHECK(graph_open(&original, "convolution=0m=1:0mode=row:0bias=7.3:1m=1:1mode=row:1rdiv=0.5",
                     model) >= 0);
    push_both(model);
    check_equal();
    close_both();
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "push-pull", test_push_pull },
        { "holding", test_holding },
        { "depth", test_depth },
        { "commands", test_commands },
        { "late-command", test_late_command },
        { "outliving", test_outliving },
        { "pinned-limit", test_pinned_limit },
        { "two-graphs", test_two_graphs },
        { "size-change", test_size_change },
        { "larger-frames", test_larger_frames },
        { "strides", test_strides },
        { "cropped", test_cropped },
        { "ragged-edges", test_ragged_edges },
        { "gray-to-p010", test_gray_to_p010 },
        { "identity-with-bias", test_identity_with_bias },
    };

    av_log_set_level(AV_LOG_VERBOSE);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

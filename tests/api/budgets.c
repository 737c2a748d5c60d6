/* How much memory graphs take where frames pile up, or where many graphs run at once.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "harness.h"

#define WIDTH  128
#define HEIGHT 96
/** Of a pinned yuva420p frame of that size, as the pool rounds it. */
#define FRAME_BYTES 36864

static AVFrame *numbered(int number)
{
    AVFrame *frame = make_frame(AV_PIX_FMT_YUVA420P, WIDTH, HEIGHT, NOISE, number);

    frame->pts      = number;
    frame->duration = 1;
    return frame;
}

static void run(Graph *g, const char *description, int nb_frames)
{
    for (int i = 0; i < nb_frames; i++) {
        AVFrame *frame = numbered(i);

        if (!i)
            CHECK(graph_open(g, description, frame) >= 0);
        CHECK(graph_push(g, frame) >= 0);
        av_frame_free(&frame);
    }
    CHECK(graph_push(g, NULL) >= 0);
}

/** 300 frames wait for an input that comes only at the end, and the budget has room for 28. */
static void test_late_join(void)
{
    static const char *const graphs[] = {
        "split[a][b];[a]hflip_gpu[c];[b]reverse[d];[c][d]hstack",
        "split[a][b];[a]hflip_gpu[c];[b]negate,reverse[d];[c][d]overlay_gpu=3:5",
        "hflip_gpu,reverse,vflip_gpu",
    };
    static Graph twin, original;

    CHECK(!setenv("AVGPU_BUDGET", "1M", 1));
    for (size_t i = 0; i < FF_ARRAY_ELEMS(graphs); i++) {
        AVGPUContext *gpu = open_device();

        twin.holding = 1;
        run(&twin, graphs[i], 300);
        use_plain_c(1);
        run(&original, with_originals(graphs[i]), 300);
        use_plain_c(0);
        CHECK(twin.sinks[0].nb_frames == 300);
        CHECK_SAME(compare_sinks(&twin.sinks[0], &original.sinks[0], 0));
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_DEVICE_PEAK) < 100 * FRAME_BYTES);
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_PEAK) < 100 * FRAME_BYTES);
        graph_close(&twin);
        graph_close(&original);
        av_gpu_unref(&gpu);
    }
}

/** The budget for held frames, an eighth of the variable, has room for 17. */
static void test_eight_graphs(void)
{
    static Graph graphs[8];
    AVGPUContext *gpu;
    int held = 0;

    CHECK(!setenv("AVGPU_BUDGET", "4M", 1));
    gpu = open_device();
    for (int i = 0; i < 20; i++) {
        AVFrame *frame = numbered(i);

        for (Graph *g = graphs; g < graphs + 8; g++) {
            g->holding = 1;
            if (!i)
                CHECK(graph_open(g, "hflip_gpu", frame) >= 0);
            CHECK(graph_push(g, frame) >= 0);
        }
        av_frame_free(&frame);
    }
    for (Graph *g = graphs; g < graphs + 8; g++) {
        CHECK(avfilter_graph_gpu_held(g->graph) >= 2);
        held += avfilter_graph_gpu_held(g->graph);
    }
    CHECK(held <= 18);

    for (Graph *g = graphs; g < graphs + 8; g++)
        graph_close(g);
    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_HELD) == (4 << 20) / 8);
    av_gpu_unref(&gpu);
}

/** The budget has room for 7 frames, as the default has for 5 of 4320p in planar RGB of 10 bits. */
static void test_large_frames(void)
{
    static const struct {
        const char *description;
        int held;
    } cases[] = {
        { "hflip_gpu", 1 },           /* by pinned memory: 2 going up, 2 coming down, 2 beyond */
        { "hflip_gpu,sobel_gpu", 1 }, /* by device memory: 3 for each frame in flight */
        { "hflip_gpu,sobel_gpu,hflip_gpu", 0 },
    };
    static Graph g;

    CHECK(!setenv("AVGPU_BUDGET", "224K", 1));
    for (size_t i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
        AVGPUContext *gpu = open_device();

        g.holding = 1;
        for (int n = 0; n < 20; n++) {
            AVFrame *frame = numbered(n);

            CHECK(n || graph_open(&g, cases[i].description, frame) >= 0);
            CHECK(graph_push(&g, frame) >= 0);
            av_frame_free(&frame);
        }
        CHECK(avfilter_graph_gpu_held(g.graph) == cases[i].held);
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_DEVICE_PEAK) <= av_gpu_budget_size(gpu));
        graph_close(&g);
        av_gpu_unref(&gpu);
    }
}

static int64_t device_peak_of(const char *description)
{
    static Graph g;
    AVGPUContext *gpu = open_device();
    int64_t peak;

    run(&g, description, 1);
    peak = av_gpu_total(gpu, AV_GPU_TOTAL_DEVICE_PEAK);
    graph_close(&g);
    av_gpu_unref(&gpu);
    return peak;
}

/** Each sweep of gblur declares a buffer of four frames' size, but two are ever in use at once. */
static void test_scratch(void)
{
    const int64_t one_step = device_peak_of("gblur_gpu=steps=1");

    CHECK(one_step > 6 * FRAME_BYTES && one_step < 10 * FRAME_BYTES);
    CHECK(device_peak_of("gblur_gpu=steps=6") == one_step);
    CHECK(device_peak_of("gblur_gpu,avgblur_gpu,gblur_gpu") <= one_step + 2 * FRAME_BYTES);
}

/** Give a source its next frame. @return the number of frames that came out */
static int feed(AVFilterGraph *graph, int input, int fed[2])
{
    AVFilterContext *source = graph->filters[input];
    AVFilterContext *sink   = avfilter_graph_get_filter(graph, "buffersink@out");
    AVFrame *frame          = numbered(fed[input]++);
    int count               = 0;

    CHECK(av_buffersrc_add_frame_flags(source, frame, AV_BUFFERSRC_FLAG_PUSH) >= 0);
    for (; av_buffersink_get_frame(sink, frame) >= 0; count++)
        av_frame_unref(frame);
    av_frame_free(&frame);
    return count;
}

/** Choose the source that the graph has asked for most, as ffmpeg does. */
static int most_wanted(AVFilterGraph *graph)
{
    return av_buffersrc_get_nb_failed_requests(graph->filters[1]) >
           av_buffersrc_get_nb_failed_requests(graph->filters[0]);
}

/** Frames are held before a join, but no more than have partners to pass it with. */
static void test_partners(void)
{
#define SOURCE "buffer=video_size=128x96:pix_fmt=yuva420p:time_base=1/25"
    AVFilterGraph *graph = avfilter_graph_alloc();
    AVFrame *frame       = av_frame_alloc();
    int fed[2] = { 0 }, count = 0;
    AVFilterContext *sink;

    CHECK(graph && frame);
    CHECK(avfilter_graph_parse_ptr(graph,
                                   SOURCE "[a];" SOURCE "[b];[a]hflip_gpu[c];[c][b]hstack,"
                                          "buffersink@out",
                                   NULL, NULL, NULL) >= 0);
    avfilter_graph_gpu_allow_holding(graph);
    CHECK(avfilter_graph_config(graph, NULL) >= 0);
    sink = avfilter_graph_get_filter(graph, "buffersink@out");
    while (fed[0] < 100)
        count += feed(graph, most_wanted(graph), fed);

    CHECK(avfilter_graph_gpu_held(graph) > 0 && avfilter_graph_gpu_held_time(graph) > 0);
    while (avfilter_graph_gpu_release(graph) > 0)
        for (; av_buffersink_get_frame(sink, frame) >= 0; count++)
            av_frame_unref(frame);
    fprintf(stderr, "%d and %d frames in, %d out\n", fed[0], fed[1], count);
    CHECK(!avfilter_graph_gpu_held_time(graph));
    /* The originals too lack the partner of the last frame, and framesync waits for the next. */
    CHECK(count >= 98 && fed[1] <= 101);

    /* With partners to spare, the whole depth is used. */
    while (fed[1] < 160)
        feed(graph, 1, fed);
    while (fed[0] < 130)
        feed(graph, 0, fed);
    CHECK(avfilter_graph_gpu_held(graph) == 15);
    avfilter_graph_free(&graph);
    av_frame_free(&frame);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "late-join", test_late_join },       { "eight-graphs", test_eight_graphs },
        { "large-frames", test_large_frames }, { "scratch", test_scratch },
        { "partners", test_partners },
    };

    av_log_set_level(AV_LOG_VERBOSE);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

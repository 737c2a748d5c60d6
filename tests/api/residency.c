/* How often frames cross the bus. The differential test's random graphs check their pixels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "harness.h"

#define NB_FRAMES 20

/** Push the same buffer again and again, and count the transfers for each time. */
static void expect(const char *description, int uploads, int downloads)
{
    static Graph g;
    AVFrame *frame = make_frame(AV_PIX_FMT_YUV420P, 64, 48, NOISE, 1);

    for (int holding = 0; holding < 2; holding++) {
        AVGPUContext *gpu = open_device();

        g.holding = holding;
        CHECK(graph_open(&g, description, frame) >= 0);
        for (frame->pts = 0, frame->duration = 1; frame->pts < NB_FRAMES; frame->pts++)
            CHECK(graph_push(&g, frame) >= 0);
        CHECK(graph_push(&g, NULL) >= 0);
        graph_close(&g);
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == uploads);
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_DOWNLOADS) == downloads);
        av_gpu_unref(&gpu);
    }
    av_frame_free(&frame);
}

static void test_pass_through(void)
{
    expect("hflip_gpu,null,format=yuv420p,fps=25,trim,setpts=PTS,settb=1/50,setsar=1,setdar=2,"
           "setfield=tff,setparams=range=tv,split=1,vflip_gpu",
           NB_FRAMES, NB_FRAMES);
    expect("hflip_gpu,split[a][b];[a]vflip_gpu;[b]fps=50,sobel_gpu", NB_FRAMES, 3 * NB_FRAMES);
    /* This one is flagged as touching metadata only, but reads pixels. */
    expect("hflip_gpu,showinfo,vflip_gpu", 2 * NB_FRAMES, 2 * NB_FRAMES);
}

static void test_mixed_branches(void)
{
    expect("hflip_gpu,split=3[a][b][c];[a]negate;[b]vflip_gpu;[c]null", NB_FRAMES, 2 * NB_FRAMES);
    expect("split[a][b];[a]negate,hflip_gpu;[b]vflip_gpu", 2 * NB_FRAMES, 2 * NB_FRAMES);
}

static void test_ladder(void)
{
    expect("split=3[a][b][c];[a]scale_gpu=32:24;[b]setsar=1,scale_gpu=16:12;[c]yadif_gpu",
           NB_FRAMES, 3 * NB_FRAMES);
    expect("split[a][b];[b]scale_gpu=16:12,format=yuva420p[c];[a][c]overlay_gpu", NB_FRAMES,
           NB_FRAMES);
}

static void test_repeats(void)
{
    expect("hflip_gpu", NB_FRAMES, NB_FRAMES);
    expect("color=s=8x8:d=0.04,format=yuva420p[logo];[in][logo]overlay_gpu=n", NB_FRAMES + 1,
           NB_FRAMES);
}

/** A branch that takes few of the frames must not make the others' copies pile up. */
static void test_unequal_branches(void)
{
    static Graph g;
    AVFrame *frame    = make_frame(AV_PIX_FMT_YUV420P, 64, 48, NOISE, 1);
    AVGPUContext *gpu = open_device();
    int64_t peak      = 0;

    CHECK(graph_open(&g, "split[a][b];[a]hflip_gpu;[b]trim=end_frame=2,vflip_gpu", frame) >= 0);
    for (frame->pts = 0; frame->pts < 200; frame->pts++) {
        CHECK(graph_push(&g, frame) >= 0);
        peak = frame->pts < NB_FRAMES ? av_gpu_total(gpu, AV_GPU_TOTAL_DEVICE_PEAK) : peak;
    }
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_DEVICE_PEAK) == peak);
    graph_close(&g);
    av_frame_free(&frame);
    av_gpu_unref(&gpu);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "pass-through", test_pass_through },
        { "mixed-branches", test_mixed_branches },
        { "ladder", test_ladder },
        { "repeats", test_repeats },
        { "unequal-branches", test_unequal_branches },
    };

    av_log_set_level(AV_LOG_VERBOSE);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

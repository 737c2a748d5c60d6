/* Changes of primaries and transfer that depend on side data. They need FFmpeg 9.0.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/hdr_dynamic_metadata.h"
#include "libavutil/mastering_display_metadata.h"
#include "harness.h"

#define NB_FRAMES 2

/* The table of any other intent takes seconds to build. */
static const char to_sdr[] =
    "scale_gpu=30:20:flags=bicubic+accurate_rnd+bitexact:intent=saturation:"
    "out_primaries=bt709:out_transfer=bt709,format=yuv420p";

/**
 * Compare with scale on frames that differ only in their brightness, as add_side_data states it.
 *
 * @return how many the host has converted
 */
static int64_t compare(void (*add_side_data)(AVFrame *frame, int nits))
{
    static Graph twin, original;
    AVGPUContext *gpu = open_device();
    int64_t on_host;

    for (int i = 0; i < NB_FRAMES; i++) {
        AVFrame *frame = make_frame(AV_PIX_FMT_YUV420P10, 48, 32, NOISE, 1);

        frame->pts             = i;
        frame->colorspace      = AVCOL_SPC_BT2020_NCL;
        frame->color_primaries = AVCOL_PRI_BT2020;
        frame->color_trc       = AVCOL_TRC_SMPTE2084;
        add_side_data(frame, 600 + 3000 * i);

        use_plain_c(1);
        CHECK(i || graph_open(&original, with_originals(to_sdr), frame) >= 0);
        CHECK(graph_push(&original, frame) >= 0);
        use_plain_c(0);
        CHECK(i || graph_open(&twin, to_sdr, frame) >= 0);
        CHECK(graph_push(&twin, frame) >= 0);
        av_frame_free(&frame);
    }
    CHECK(twin.sinks->nb_frames == NB_FRAMES);
    CHECK_SAME(compare_sinks(twin.sinks, original.sinks, 0));
    CHECK(compare_pixels(twin.sinks->frames[0], twin.sinks->frames[1], 0));

    on_host = av_gpu_total(gpu, AV_GPU_TOTAL_HOST);
    graph_close(&twin);
    graph_close(&original);
    av_gpu_unref(&gpu);
    return on_host;
}

static void add_mastering_display(AVFrame *frame, int nits)
{
    AVMasteringDisplayMetadata *display = av_mastering_display_metadata_create_side_data(frame);

    CHECK(display);
    display->has_luminance = 1;
    display->min_luminance = av_make_q(1, 200);
    display->max_luminance = av_make_q(nits, 1);
}

static void add_hdr10_plus(AVFrame *frame, int nits)
{
    AVDynamicHDRPlus *scene = av_dynamic_hdr_plus_create_side_data(frame);

    CHECK(scene);
    scene->num_windows              = 1;
    scene->params[0].average_maxrgb = av_make_q(nits / 10, 10000);
    for (int i = 0; i < 3; i++)
        scene->params[0].maxscl[i] = av_make_q(nits, 10000);
}

static void test_mastering(void)
{
    CHECK(compare(add_mastering_display) == 0);
}

static void test_hdr10_plus(void)
{
    CHECK(compare(add_hdr10_plus) == NB_FRAMES);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "mastering", test_mastering },
        { "hdr10-plus", test_hdr10_plus },
    };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

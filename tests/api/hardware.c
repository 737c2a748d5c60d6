/* Hardware frames as decoders give them. The device is of the API that AVGPU_DEVICE names.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "hardware_frames.h"

static Graph twin, original;

/** The picture is 100x50, in a larger surface of noise, and has crop fields on all sides. */
static void check_surfaces(enum AVPixelFormat format)
{
    AVBufferRef *pool = make_pool(format, 128, 80);

    for (int i = 0; i < 5; i++) {
        AVFrame *whole = make_frame(format, 128, 80, NOISE, i), *surface;

        whole->pts           = i;
        whole->duration      = 1;
        surface              = upload(pool, whole);
        surface->width       = 110;
        surface->height      = 64;
        surface->crop_left   = 6;
        surface->crop_right  = 4;
        surface->crop_top    = 4;
        surface->crop_bottom = 10;
        if (!i) {
            CHECK(graph_open(&twin, DOUBLER ",unsharp_gpu,format=yuv420p", surface) >= 0);
            CHECK(graph_open(
                      &original,
                      with_originals("crop=100:50:6:4,scale,format=yuv420p," DOUBLER ",unsharp"),
                      whole) >= 0);
        }
        CHECK(graph_push(&twin, surface) >= 0 && graph_push(&original, whole) >= 0);
        av_frame_free(&surface);
        av_frame_free(&whole);
    }
    CHECK(graph_push(&twin, NULL) >= 0 && graph_push(&original, NULL) >= 0);
    CHECK(twin.sinks[0].nb_frames == 10);
    for (int i = 0; i < 10; i++) {
        CHECK_SAME(compare_properties(twin.sinks[0].frames[i], original.sinks[0].frames[i]));
        CHECK_SAME(compare_pixels(twin.sinks[0].frames[i], original.sinks[0].frames[i], 0));
    }
    graph_close(&twin);
    graph_close(&original);
    av_buffer_unref(&pool);
}

static void test_surfaces(void)
{
    check_surfaces(AV_PIX_FMT_YUV420P);
}

static void test_two_planes_surfaces(void)
{
    check_surfaces(AV_PIX_FMT_NV12);
}

/** However many frames are in flight, few of the decoder's are kept. */
static void test_pool(void)
{
    AVBufferRef *pool = make_pool(AV_PIX_FMT_YUV420P, 640, 360);
    AVFrame *picture  = make_frame(AV_PIX_FMT_YUV420P, 640, 360, NOISE, 1), *surfaces[24];
    int references[24];

    for (int i = 0; i < 24; i++) {
        picture->pts = i;
        surfaces[i]  = upload(pool, picture);
    }
    for (int i = 0; i < 24; i++) /* FFmpeg's upload keeps its last few */
        references[i] = av_buffer_get_ref_count(surfaces[i]->buf[0]);
    CHECK(graph_open(&twin, "yadif_gpu=async_depth=32,format=yuv420p", surfaces[0]) >= 0);
    for (int i = 0; i < 24; i++) {
        CHECK(graph_push(&twin, surfaces[i]) >= 0);
        for (int old = 0; old + 3 <= i; old++)
            CHECK(av_buffer_get_ref_count(surfaces[old]->buf[0]) == references[old]);
    }
    CHECK(avfilter_graph_gpu_held(twin.graph) == 23);
    graph_close(&twin);
    for (int i = 0; i < 24; i++)
        av_frame_free(&surfaces[i]);
    av_frame_free(&picture);
    av_buffer_unref(&pool);
}

#if GPU_HOST >= 8
#define LOGO  "yuva420p"
#define BLEND ""
#else /* which has no such Vulkan frames */
#define LOGO  "rgba"
#define BLEND ":format=rgb"
#endif

/** The hardware frames choose the device, although software frames reach the twin first. */
static void test_second_input(void)
{
    static const char graph[] = "null[a];testsrc2=s=96x64:d=0.04,format=" LOGO ",hflip_gpu[b];"
                                "[b][a]overlay_gpu=8:4" BLEND ",format=" LOGO;
    AVBufferRef *pool         = make_pool(av_get_pix_fmt(LOGO), 64, 32);
    AVFrame *logo             = make_frame(av_get_pix_fmt(LOGO), 64, 32, NOISE, 1), *surface;

    logo->pts = 0;
    surface   = upload(pool, logo);
    CHECK(graph_open(&twin, graph, surface) >= 0);
    CHECK(graph_push(&twin, surface) >= 0 && graph_push(&twin, NULL) >= 0);
    CHECK(graph_open(&original, graph, logo) >= 0);
    CHECK(graph_push(&original, logo) >= 0 && graph_push(&original, NULL) >= 0);
    CHECK(twin.sinks->nb_frames == 1);
    CHECK_SAME(compare_pixels(twin.sinks->frames[0], original.sinks->frames[0], 0));
    graph_close(&twin);
    graph_close(&original);
    av_frame_free(&logo);
    av_frame_free(&surface);
    av_buffer_unref(&pool);
}

/** Feed a source of software frames with hardware frames, of which so many must be imported. */
static void check_decoder(const char *graph, int nb_imported)
{
    AVBufferRef *pool = make_pool(AV_PIX_FMT_YUV420P, 128, 80);

    twin.decoder_device = ((AVHWFramesContext *)pool->data)->device_ref;
    for (int i = 0; i < 6; i++) {
        AVFrame *picture = make_frame(AV_PIX_FMT_YUV420P, 128, 80, NOISE, i), *surface;
        int is_imported  = 0;

        picture->pts = i;
        surface      = upload(pool, picture);
        if (!i) {
            CHECK(graph_open(&twin, graph, picture) >= 0);
            CHECK(graph_open(&original, with_originals(graph), picture) >= 0);
        }
        /* A decoder may change between the two at any frame. */
        if (i != 3)
            is_imported = avfilter_gpu_import_frame(twin.source, surface);
        CHECK(is_imported >= 0);
        nb_imported -= is_imported;
        CHECK(graph_push(&twin, is_imported ? surface : picture) >= 0);
        CHECK(graph_push(&original, picture) >= 0);
        av_frame_free(&surface);
        av_frame_free(&picture);
    }
    CHECK(nb_imported == 0);
    CHECK(graph_push(&twin, NULL) >= 0 && graph_push(&original, NULL) >= 0);
    for (int i = 0; i < twin.nb_sinks; i++) {
        CHECK(twin.sinks[i].nb_frames > 0);
        CHECK_SAME(compare_sinks(&twin.sinks[i], &original.sinks[i], 0));
    }
    graph_close(&twin);
    graph_close(&original);
    av_buffer_unref(&pool);
}

static void test_decoder(void)
{
    check_decoder(DOUBLER, 5);
    check_decoder("trim=start_frame=1,split[a][b];[a]hflip_gpu;[b]negate", 5);
    check_decoder("negate,hflip_gpu", 0);
    check_decoder("null", 0);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "surfaces", test_surfaces },
        { "two-planes-surfaces", test_two_planes_surfaces },
        { "pool", test_pool },
        { "decoder", test_decoder },
        { "second-input", test_second_input },
    };

    av_log_set_level(AV_LOG_VERBOSE);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

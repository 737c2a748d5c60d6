/* Frames at and past the limits of the device: they are filtered rightly or refused by name.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavutil/gpu/context.h"
#include "harness.h"

#define CORNER "pad_gpu=%d:%d:ow-iw:oh-ih,%s,crop_gpu=64:48:iw-ow:ih-oh"
#define EXACT  ":flags=bicubic+accurate_rnd+bitexact"

/* Between them these run every kernel that has an original. */
static const char *const graphs[] = {
    "hflip_gpu",
    "transpose_gpu",
    "crop_gpu=iw-2:ih-2,pad_gpu=iw+4:ih+4:2:2",
    "sobel_gpu",
    "convolution_gpu=1 2 1 2 4 2 1 2 1",
    "unsharp_gpu=3:3",
    "avgblur_gpu",
    "gblur_gpu",
    "yadif_gpu",
    "bwdif_gpu=0",
    "w3fdif_gpu=mode=frame",
    "scale_gpu=iw-2:ih-2" EXACT,
    "scale_gpu=iw:ih" EXACT ",format=p010",
    "split[a][b];[a]scale=iw:ih" EXACT ",format=yuv444p[c];[b]crop=8:8,scale=iw:ih" EXACT
    ",format=yuva444p[d];[c][d]overlay_gpu=W-w:H-h:format=yuv444",
};

static AVGPUContext *gpu;
static char errors[4096];

static void keep_errors(void *object, int level, const char *format, va_list arguments)
{
    const size_t used = strlen(errors);

    if ((level & 0xFF) <= AV_LOG_ERROR)
        vsnprintf(errors + used, sizeof(errors) - used, format, arguments);
}

static void check_said(const char *format, size_t limit)
{
    char wanted[128];

    snprintf(wanted, sizeof(wanted), format, limit);
    if (!strstr(errors, wanted))
        fprintf(stderr, "'%s' is not in: %s\n", wanted, errors);
    CHECK(strstr(errors, wanted));
}

static int run(Graph *g, const char *description, const AVFrame *frame)
{
    int ret = graph_open(g, description, frame);

    if (ret >= 0)
        ret = graph_push(g, frame);
    if (ret >= 0)
        ret = graph_push(g, NULL);
    return ret;
}

/** @return whether the twins took the frame; if not, they have named a limit of the device */
static int try_against(const char *description, const char *reference, const AVFrame *frame)
{
    static Graph twin, original;
    int ret;

    *errors = '\0';
    ret     = run(&twin, description, frame);
    fprintf(stderr, "%dx%d %s, %s: %s", frame->width, frame->height,
            av_get_pix_fmt_name(frame->format), description, ret < 0 ? errors : "taken\n");
    if (ret >= 0 && GPU_HOST < 9) { /* whose originals are no reference */
        CHECK(twin.sinks->nb_frames == 1);
    } else if (ret >= 0) {
        use_plain_c(1);
        CHECK(run(&original, with_originals(reference), frame) >= 0);
        use_plain_c(0);
        CHECK(twin.sinks->nb_frames == 1);
        CHECK_SAME(compare_sinks(twin.sinks, original.sinks, 0));
    } else if (strstr(errors, "workgroups")) {
        check_said("x%zu.\n", gpu->device->max_groups[1]);
    } else {
        check_said("over the limit of %zu on ", gpu->device->max_buffer_size);
    }
    graph_close(&twin);
    graph_close(&original);
    return ret >= 0;
}

static int try_frame(const char *description, const AVFrame *frame)
{
    return try_against(description, description, frame);
}

/** @return the number of graphs that took it */
static size_t try_size(enum AVPixelFormat format, int w, int h)
{
    AVFrame *frame = make_frame(format, w, h, NOISE, 1);
    size_t taken   = 0;

    for (size_t i = 0; i < FF_ARRAY_ELEMS(graphs); i++)
        taken += try_frame(graphs[i], frame);
    av_frame_free(&frame);
    return taken;
}

/** One run, which fits the 128 MiB that every Vulkan device allows. */
static void test_8k(void)
{
    AVFrame *frame = make_frame(AV_PIX_FMT_YUV420P16, 7680, 4320, NOISE, 1);

    CHECK(try_frame("hflip_gpu,scale_gpu=1920:1080:flags=bilinear+accurate_rnd+bitexact", frame));
    av_frame_free(&frame);
}

static void test_8k_all(void)
{
    const size_t taken = try_size(AV_PIX_FMT_YUV444P16, 7680, 4320);

    CHECK(taken == FF_ARRAY_ELEMS(graphs) || gpu->device->max_buffer_size < 512 << 20);
}

/** The far corner of the largest frame that fits a buffer must be filtered like a small one's. */
static void test_largest(void)
{
    static const char *const middles[] = {
        "transpose_gpu",
        "sobel_gpu",
        "convolution_gpu=2m=1 2 1 2 4 2 1 2 1",
        "unsharp_gpu=ca=1",
        "yadif_gpu",
        "bwdif_gpu=0",
        "w3fdif_gpu=mode=frame",
        "scale_gpu=in_range=pc:out_range=tv:flags=bicubic+accurate_rnd+bitexact",
    };
    const int side = ((int)sqrt((double)gpu->device->max_buffer_size / 6) - 64) / 64 * 64;
    AVFrame *frame = make_frame(AV_PIX_FMT_YUV444P16, 64, 48, NOISE, 1);
    char large[256], small[256];

    for (size_t i = 0; i < FF_ARRAY_ELEMS(middles); i++) {
        snprintf(large, sizeof(large), CORNER, side, side, middles[i]);
        snprintf(small, sizeof(small), CORNER, 128, 128, middles[i]);
        CHECK(try_against(large, small, frame));
    }
    av_frame_free(&frame);
}

/** Past 65,535 workgroups in some kernels, and past 16 bits in all coordinates. */
static void test_thin(void)
{
    const size_t tall = try_size(AV_PIX_FMT_YUV444P, 12, 90000);
    const size_t wide = try_size(AV_PIX_FMT_YUV444P, 70000, 8);

    /* No kernel needs more workgroups than there are samples across, or rows in all planes. */
    CHECK(tall == FF_ARRAY_ELEMS(graphs) || (tall && gpu->device->max_groups[1] < 3 * 90000));
    CHECK(wide == FF_ARRAY_ELEMS(graphs) || (wide && gpu->device->max_groups[0] < 70000));
}

static int configure(const char *description, enum AVPixelFormat format, int w, int h)
{
    static Graph g;
    int ret;

    *errors = '\0';
    ret     = graph_open(&g, description, &(AVFrame){ .format = format, .width = w, .height = h });
    graph_close(&g);
    return ret;
}

static void check_refused(const char *description, enum AVPixelFormat format, int w, int h)
{
    fprintf(stderr, "%s\n", description);
    CHECK(configure(description, format, w, h) == AVERROR(ERANGE));
    check_said("over the limit of %zu on ", gpu->device->max_buffer_size);
}

static void test_refusals(void)
{
    static Graph g;
    AVFrame *small = make_frame(AV_PIX_FMT_GRAY8, 64, 48, NOISE, 1);
    AVFrame *large = make_frame(AV_PIX_FMT_GRAY8, 1024, 993, NOISE, 1);

    /* Kernels count words in an int, so no device may offer more than this. */
    CHECK(gpu->device->max_buffer_size <= UINT32_MAX);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(graphs); i++)
        if (!strstr(graphs[i], "overlay"))
            check_refused(graphs[i], AV_PIX_FMT_YUV444P16, 30000, 30000);
    check_refused("pad_gpu=30000:30000", AV_PIX_FMT_YUV444P16, 64, 48);
    check_refused("scale_gpu=30000:30000", AV_PIX_FMT_YUV444P16, 64, 48);
    check_refused("split[a][b];[b]pad=40000:40000[c];[a][c]overlay_gpu=format=auto",
                  AV_PIX_FMT_YUVA444P, 64, 48);
    check_refused("avgblur_gpu", AV_PIX_FMT_GRAY8, 40000, 40000);
    CHECK(configure("pad_gpu=50000:50000", AV_PIX_FMT_GRAY8, 64, 48) < 0);
    check_said("Picture size %zux50000 is invalid", 50000);
    CHECK(av_gpu_frame_check_size(gpu, AV_PIX_FMT_GRAY8, 50000, 50000, NULL) < 0);
    check_said("to %zu GiB", 2);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_DEVICE_PEAK) < 1 << 20);

    /* The very edge, and frames that grow in mid-stream, on a device made smaller. */
    gpu->device->max_buffer_size = 1 << 20;
    check_refused("hflip_gpu", AV_PIX_FMT_GRAY8, 1024, 993);
    check_refused("gblur_gpu", AV_PIX_FMT_GRAY8, 1024, 257);
    CHECK(graph_open(&g, "vflip_gpu", small) >= 0 && graph_push(&g, small) >= 0);
    *errors = '\0';
    CHECK(graph_push(&g, large) == AVERROR(ERANGE) && g.sinks->nb_frames == 1);
    check_said("over the limit of %zu on ", 1 << 20);
    graph_close(&g);
    large->height = 992;
    CHECK(try_frame("hflip_gpu", large));
    large->height = 256;
    CHECK(try_frame("gblur_gpu", large));

    /* That frame takes 8 by 16 workgroups. */
    gpu->device->max_groups[0] = 7;
    gpu->device->max_groups[1] = 16;
    CHECK(!try_frame("hflip_gpu", large));
    gpu->device->max_groups[0] = 8;
    gpu->device->max_groups[1] = 15;
    CHECK(!try_frame("hflip_gpu", large));
    gpu->device->max_groups[1] = 16;
    CHECK(try_frame("hflip_gpu", large));
    av_frame_free(&small);
    av_frame_free(&large);
}

/** Lavapipe would cut the loops of these short. */
static void test_long_loops(void)
{
    AVFrame *wide     = make_frame(AV_PIX_FMT_GRAY8, 1000001, 1, NOISE, 1);
    AVFrame *tall     = make_frame(AV_PIX_FMT_GRAY8, 16, 68572, NOISE, 1);
    const char *steep = "scale_gpu=16:16:flags=neighbor+accurate_rnd+bitexact";
    static Graph g;

    CHECK(configure("gblur_gpu", wide->format, wide->width, 1) == AVERROR(ERANGE));
    wide->width--;
    check_said("the limit is %zu either way", wide->width);
    CHECK(try_frame("gblur_gpu", wide));

    /* The host takes over where the device ends. FFmpeg 7.1 refuses there. */
    if (GPU_HOST >= 8)
        CHECK(try_frame(steep, tall));
    else
        CHECK(run(&g, steep, tall) == AVERROR(ENOSYS));
    tall->height--;
    CHECK(try_frame(steep, tall));
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_HOST) == (GPU_HOST >= 8));
    graph_close(&g);
    av_frame_free(&wide);
    av_frame_free(&tall);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "8k", test_8k },     { "8k-all", test_8k_all },     { "largest", test_largest },
        { "thin", test_thin }, { "refusals", test_refusals }, { "long-loops", test_long_loops },
    };
    int ret;

    gpu = open_device();
    av_log_set_callback(keep_errors);
    scale_first();
    ret = run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
    av_gpu_unref(&gpu);
    return ret;
}

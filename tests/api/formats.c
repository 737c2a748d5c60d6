/* Palette, Bayer and bit-packed pictures, and the widest pixels, in the filters of geometry.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/video.h"
#include "libavutil/imgutils.h"
#include "harness.h"

#define NB_FRAMES 40

typedef struct Clip {
    enum AVPixelFormat format;
    int w, h;
    int nb_frames;
    const char *crop_height; ///< if set, the filter crop gets this as a command after two frames
} Clip;

/** Each frame has other pixels and another palette. */
static void run_clip(Graph *g, const char *description, const Clip *clip)
{
    for (int i = 0; i < clip->nb_frames; i++) {
        AVFrame *frame = make_frame(clip->format, clip->w, clip->h, NOISE, i);

        frame->pts = i;
        if (i == 0)
            CHECK(graph_open(g, description, frame) >= 0);
        if (i == 2 && clip->crop_height)
            CHECK(avfilter_graph_send_command(g->graph, "crop", "h", clip->crop_height, NULL, 0,
                                              0) >= 0);
        CHECK(graph_push(g, frame) >= 0);
        av_frame_free(&frame);
    }
    CHECK(graph_push(g, NULL) >= 0);
}

static void compare_with_originals(const char *description, const Clip *clip)
{
    static Graph twin, original;

    fprintf(stderr, "%s, %dx%d: %s\n", av_get_pix_fmt_name(clip->format), clip->w, clip->h,
            description);
    use_plain_c(1);
    run_clip(&original, with_originals(description), clip);
    use_plain_c(0);
    twin.holding = 1;
    run_clip(&twin, description, clip);
    CHECK(twin.sinks[0].nb_frames == clip->nb_frames);
    CHECK_SAME(compare_sinks(&twin.sinks[0], &original.sinks[0], 0));
    graph_close(&twin);
    graph_close(&original);
}

static int has_wide_pixels(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);

    return desc->comp[0].step > 8 && !(desc->flags & AV_PIX_FMT_FLAG_BITSTREAM);
}

static void test_all(void)
{
    static const struct {
        const char *twin, *graph;
        int original_takes_wide_pixels;
    } filters[] = {
        { "crop_gpu", "crop_gpu=21:6:5:3", 1 },
        { "vflip_gpu", "vflip_gpu", 1 },
        { "hflip_gpu", "hflip_gpu" },
        { "transpose_gpu", "transpose_gpu=clock" },
    };
    AVGPUContext *gpu = open_device();
    int64_t nb_frames = 0;

    for (size_t i = 0; i < FF_ARRAY_ELEMS(filters); i++) {
        const enum AVPixelFormat *format = formats_of(filters[i].twin);

        for (; *format != AV_PIX_FMT_NONE; format++) {
            if (has_wide_pixels(*format) && !filters[i].original_takes_wide_pixels)
                continue;
            compare_with_originals(filters[i].graph, &(Clip){ *format, 37, 12, 2 });
            nb_frames += 2;
        }
    }
    CHECK(nb_frames > 1000 && av_gpu_total(gpu, AV_GPU_TOTAL_DOWNLOADS) == nb_frames);
    av_gpu_unref(&gpu);
}

static const uint8_t *pixel_at(const AVFrame *frame, ptrdiff_t x, ptrdiff_t y)
{
    const int step = av_pix_fmt_desc_get(frame->format)->comp[0].step;

    return frame->data[0] + y * frame->linesize[0] + x * step;
}

static void check_wide_pixels(enum AVPixelFormat format)
{
    const int step = av_pix_fmt_desc_get(format)->comp[0].step;
    AVFrame *in    = make_frame(format, 19, 7, NOISE, 1);
    const AVFrame *mirrored, *transposed;
    static Graph g;

    CHECK(graph_open(&g, "split[a][b];[a]hflip_gpu;[b]transpose_gpu", in) >= 0);
    CHECK(graph_push(&g, in) >= 0 && graph_push(&g, NULL) >= 0);
    CHECK(g.sinks[0].nb_frames == 1 && g.sinks[1].nb_frames == 1);
    mirrored   = g.sinks[0].frames[0];
    transposed = g.sinks[1].frames[0];
    for (int y = 0; y < in->height; y++) {
        for (int x = 0; x < in->width; x++) {
            CHECK(!memcmp(pixel_at(mirrored, in->width - 1 - x, y), pixel_at(in, x, y), step));
            CHECK(!memcmp(pixel_at(transposed, y, x), pixel_at(in, x, y), step));
        }
    }
    graph_close(&g);
    av_frame_free(&in);
}

/** hflip and transpose offer pixels of more than 8 bytes, and then fail or crash. */
static void test_wide_pixels(void)
{
    int nb_formats = 0;

    for (const AVPixFmtDescriptor *desc = NULL; (desc = av_pix_fmt_desc_next(desc));) {
        if (!has_wide_pixels(av_pix_fmt_desc_get_id(desc)))
            continue;
        check_wide_pixels(av_pix_fmt_desc_get_id(desc));
        nb_formats++;
    }
    CHECK(nb_formats >= 4);
}

static void test_bayer(void)
{
    AVFrame *odd = make_frame(AV_PIX_FMT_BAYER_RGGB8, 8, 5, NOISE, 1);
    static Graph g;

    for (int w = 1; w <= 4; w++) {
        compare_with_originals("hflip_gpu", &(Clip){ AV_PIX_FMT_BAYER_GRBG8, w, 3, 2 });
        compare_with_originals("vflip_gpu", &(Clip){ AV_PIX_FMT_BAYER_BGGR16LE, w, 2, 2 });
    }
    compare_with_originals("vflip_gpu", &(Clip){ AV_PIX_FMT_BAYER_GRBG8, 300, 70, 2 });
    compare_with_originals("vflip_gpu=enable=0", &(Clip){ AV_PIX_FMT_BAYER_GRBG8, 8, 5, 2 });

    CHECK(graph_open(&g, "vflip_gpu", odd) >= 0);
    CHECK(graph_push(&g, odd) == AVERROR_INVALIDDATA);
    graph_close(&g);
    av_frame_free(&odd);
}

/** A frame that has grown since the graph was configured is cut to its first size. */
static void test_resized(void)
{
    compare_with_originals("crop=16:8:0:0,hflip_gpu", &(Clip){ AV_PIX_FMT_PAL8, 32, 20, 4, "14" });
    compare_with_originals("crop=16:8:0:0,null,vflip_gpu",
                           &(Clip){ AV_PIX_FMT_BAYER_RGGB16BE, 32, 20, 4, "14" });
}

/** The filter before a twin draws straight into pinned memory. */
static void test_pinned(void)
{
    static const enum AVPixelFormat formats[] = { AV_PIX_FMT_PAL8, AV_PIX_FMT_BAYER_RGGB8,
                                                  AV_PIX_FMT_MONOWHITE };
    AVGPUContext *gpu                         = open_device();

    for (size_t i = 0; i < FF_ARRAY_ELEMS(formats); i++)
        compare_with_originals("copy,vflip_gpu", &(Clip){ formats[i], 70, 10, 8 });
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == 24);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_STAGED) == 0);
    av_gpu_unref(&gpu);
}

static AVFrame *get_new_frame(Graph *g, const char *description, const AVFrame *model)
{
    AVFrame *frame;

    CHECK(graph_open(g, description, model) >= 0);
    frame = ff_get_video_buffer(g->source->outputs[0], model->width, model->height);
    CHECK(frame);
    return frame;
}

/** A filter that does not set the palette of a new frame relies on the one that it comes with. */
static void test_first_palette(void)
{
    static Graph twin, original;
    AVFrame *model = make_frame(AV_PIX_FMT_PAL8, 9, 5, NOISE, 1);
    AVFrame *got   = get_new_frame(&twin, "hflip_gpu", model);
    AVFrame *want  = get_new_frame(&original, "hflip", model);

    CHECK_SAME(compare_pixels(got, want, 0));
    av_frame_free(&got);
    av_frame_free(&want);
    av_frame_free(&model);
    graph_close(&twin);
    graph_close(&original);
}

/** Pictures that pile up past the budget move to ordinary memory, and are uploaded again. */
static void test_evicted(void)
{
    static const enum AVPixelFormat formats[] = { AV_PIX_FMT_PAL8, AV_PIX_FMT_BAYER_RGGB8,
                                                  AV_PIX_FMT_MONOWHITE };
    AVGPUContext *gpu;

    CHECK(!setenv("AVGPU_BUDGET", "1K", 1));
    gpu = open_device();
    for (size_t i = 0; i < FF_ARRAY_ELEMS(formats); i++) {
        const int64_t uploads = av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS);

        compare_with_originals("vflip_gpu,reverse,vflip_gpu",
                               &(Clip){ formats[i], 70, 10, NB_FRAMES });
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) > uploads + NB_FRAMES);
    }
    av_gpu_unref(&gpu);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "all", test_all },         { "wide-pixels", test_wide_pixels },
        { "bayer", test_bayer },     { "resized", test_resized },
        { "pinned", test_pinned },   { "first-palette", test_first_palette },
        { "evicted", test_evicted },
    };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

/* What tonemap_gpu does with the labels and side data of a stream, and with some known colours.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavutil/ambient_viewing_environment.h"
#include "libavutil/avstring.h"
#include "libavutil/dovi_meta.h"
#include "libavutil/hdr_dynamic_metadata.h"
#include "libavutil/mastering_display_metadata.h"
#include "libavutil/mem.h"
#include "harness.h"

#define ABSENT (-1)

/** What a frame says, and the peak that it must be mapped from. */
typedef struct Levels {
    int64_t max_cll, max_fall;
    AVRational display; ///< absent if zeros
    int peak;
} Levels;

static AVFrame *hdr_frame(enum AVPixelFormat format)
{
    AVFrame *frame = make_frame(format, 32, 16, NOISE, 1);

    frame->color_trc       = AVCOL_TRC_SMPTE2084;
    frame->color_primaries = AVCOL_PRI_BT2020;
    frame->colorspace      = is_rgb(frame) ? AVCOL_SPC_RGB : AVCOL_SPC_BT2020_NCL;
    frame->color_range     = is_rgb(frame) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    return frame;
}

/** @return the result, which is the caller's */
static AVFrame *filter(const char *description, const AVFrame *frame)
{
    static Graph g;
    AVFrame *out;

    CHECK(graph_open(&g, description, frame) >= 0);
    CHECK(graph_push(&g, frame) >= 0 && g.sinks->nb_frames == 1);
    CHECK(out = av_frame_clone(g.sinks->frames[0]));
    graph_close(&g);
    return out;
}

static void add_levels(AVFrame *frame, const Levels *levels)
{
    if (levels->max_cll != ABSENT) {
        AVContentLightMetadata *content = av_content_light_metadata_create_side_data(frame);

        CHECK(content);
        *content = (AVContentLightMetadata){ levels->max_cll, levels->max_fall };
    }
    if (levels->display.num || levels->display.den) {
        AVMasteringDisplayMetadata *display = av_mastering_display_metadata_create_side_data(frame);

        CHECK(display);
        display->has_primaries = 1; /* which are all zero */
        display->has_luminance = 1;
        display->min_luminance = av_make_q(1, 200);
        display->max_luminance = levels->display;
    }
}

static void add_dolby_vision(AVFrame *frame, int profile)
{
    size_t size;
    AVDOVIMetadata *dovi = av_dovi_metadata_alloc(&size);
    AVBufferRef *buffer  = dovi ? av_buffer_create((uint8_t *)dovi, size, NULL, NULL, 0) : NULL;

    CHECK(buffer && av_frame_new_side_data_from_buf(frame, AV_FRAME_DATA_DOVI_METADATA, buffer));
    CHECK(av_frame_new_side_data(frame, AV_FRAME_DATA_DOVI_RPU_BUFFER, 8));
    av_dovi_get_header(dovi)->vdr_rpu_profile          = profile != 5;
    av_dovi_get_header(dovi)->bl_video_full_range_flag = profile == 5;
}

static void test_levels(void)
{
    static const Levels stream[] = {
        { ABSENT, 0, { 0, 0 }, 1000 },       { 0, 0, { 0, 1 }, 1000 },
        { 65535, 0, { 1, 0 }, 1000 },        { 1, 1, { 1000, 10000 }, 1000 },
        { UINT_MAX, 0, { -4000, 1 }, 1000 }, { 300, 900, { 10000000, 1 }, 1000 },
        { ABSENT, 0, { 4000, 1 }, 4000 },    { ABSENT, 0, { 0, 0 }, 4000 },
        { 0, 0, { 2000, 1 }, 2000 },         { 600, 200, { 2000, 1 }, 600 },
        { ABSENT, 0, { 0, 0 }, 600 },        { 20000, 0, { 2000, 1 }, 600 },
        { 10000, 400, { 0, 0 }, 10000 },
    };
    AVFrame *plain = hdr_frame(AV_PIX_FMT_YUV420P10);
    static Graph g;

    CHECK(graph_open(&g, "tonemap_gpu", plain) >= 0);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(stream); i++) {
        AVFrame *frame = hdr_frame(AV_PIX_FMT_YUV420P10), *want;
        char fixed[64];

        frame->pts = (int64_t)i;
        add_levels(frame, &stream[i]);
        CHECK(graph_push(&g, frame) >= 0 && g.sinks->nb_frames == (int)i + 1);
        snprintf(fixed, sizeof(fixed), "tonemap_gpu=peak=%d", stream[i].peak / 100);
        want = filter(fixed, plain);
        CHECK_SAME(compare_pixels(g.sinks->frames[i], want, 0));
        if (i && stream[i].peak != stream[i - 1].peak)
            CHECK(compare_pixels(g.sinks->frames[i], g.sinks->frames[i - 1], 1));
        av_frame_free(&want);
        av_frame_free(&frame);
    }
    graph_close(&g);
    av_frame_free(&plain);
}

static void test_labels(void)
{
    AVFrame *frame = hdr_frame(AV_PIX_FMT_P010);
    AVFrame *plain = filter("tonemap_gpu", frame), *out;

    add_levels(frame, &(Levels){ 1000, 100, { 1000, 1 } });
    add_dolby_vision(frame, 8);
    CHECK(av_dynamic_hdr_plus_create_side_data(frame));
    CHECK(av_ambient_viewing_environment_create_side_data(frame));
    CHECK(av_frame_new_side_data(frame, AV_FRAME_DATA_A53_CC, 3));
    frame->chroma_location = AVCHROMA_LOC_LEFT;

    out = filter("tonemap_gpu", frame);
    CHECK_SAME(compare_pixels(out, plain, 0));
    CHECK(out->format == AV_PIX_FMT_P010 && out->color_range == AVCOL_RANGE_MPEG);
    CHECK(out->color_trc == AVCOL_TRC_BT709 && out->color_primaries == AVCOL_PRI_BT709);
    CHECK(out->colorspace == AVCOL_SPC_BT709 && out->chroma_location == AVCHROMA_LOC_LEFT);
    CHECK(out->nb_side_data == 1 && out->side_data[0]->type == AV_FRAME_DATA_A53_CC);
    av_frame_free(&out);

    out = filter("tonemap_gpu=t=bt2020:m=bt2020:p=bt2020:r=pc:format=nv12", frame);
    CHECK(out->format == AV_PIX_FMT_NV12 && out->color_range == AVCOL_RANGE_JPEG);
    CHECK(out->color_trc == AVCOL_TRC_BT2020_10 && out->color_primaries == AVCOL_PRI_BT2020);
    CHECK(out->colorspace == AVCOL_SPC_BT2020_NCL);
    av_frame_free(&out);
    av_frame_free(&plain);
    av_frame_free(&frame);
}

/** Real streams of profile 5 have no labels, and must not pass as SDR. */
static void test_profile_5(void)
{
    static Graph g;

    for (int is_labelled = 0; is_labelled < 2; is_labelled++) {
        AVFrame *frame = is_labelled ? hdr_frame(AV_PIX_FMT_YUV420P10)
                                     : make_frame(AV_PIX_FMT_YUV420P10, 32, 16, NOISE, 1);

        add_dolby_vision(frame, 5);
        CHECK(graph_open(&g, "tonemap_gpu", frame) >= 0);
        CHECK(graph_push(&g, frame) == AVERROR(ENOSYS) && !g.sinks->nb_frames);
        graph_close(&g);
        av_frame_free(&frame);
    }
}

/** One graph follows frames that change their size and their transfer. */
static void test_changes(void)
{
    static const int transfers[] = { AVCOL_TRC_SMPTE2084, AVCOL_TRC_ARIB_STD_B67, AVCOL_TRC_BT709 };
    static Graph g;

    for (int i = 0; i < 6; i++) {
        AVFrame *frame = hdr_frame(AV_PIX_FMT_YUV420P10), *want;

        frame->color_trc = transfers[i / 2];
        frame->width -= i % 2 * 10;
        frame->pts = i;
        CHECK(i || graph_open(&g, "tonemap_gpu=format=nv12", frame) >= 0);
        CHECK(graph_push(&g, frame) >= 0 && g.sinks->nb_frames == i + 1);
        want = filter("tonemap_gpu=format=nv12", frame);
        CHECK_SAME(compare_properties(g.sinks->frames[i], want));
        CHECK_SAME(compare_pixels(g.sinks->frames[i], want, 0));
        av_frame_free(&want);
        av_frame_free(&frame);
    }
    graph_close(&g);
}

/** Filter a flat picture of PQ, and get the output's mean R'G'B' from 0 to 1. */
static void map_flat(const char *description, const int samples[3], double mean[3])
{
    AVFrame *frame = hdr_frame(AV_PIX_FMT_GBRP16), *out;
    const int size = frame->width * frame->height;

    for (int c = 0; c < 3; c++) {
        const int plane = (c + 2) % 3;

        for (int y = 0; y < frame->height; y++)
            for (int x = 0; x < frame->width; x++)
                ((uint16_t *)(frame->data[plane] + y * frame->linesize[plane]))[x] = samples[c];
    }
    out = filter(description, frame);
    for (int c = 0; c < 3; c++) {
        const int peak = (1 << av_pix_fmt_desc_get(out->format)->comp[0].depth) - 1;
        uint32_t *got  = read_component(out, c);

        mean[c] = 0;
        for (int i = 0; i < size; i++)
            mean[c] += (double)got[i] / size / peak;
        av_free(got);
    }
    av_frame_free(&out);
    av_frame_free(&frame);
}

/** The angle around grey, in degrees, of linear RGB. */
static double hue_of(const double rgb[3])
{
    return atan2(sqrt(3) * (rgb[1] - rgb[2]), 2 * rgb[0] - rgb[1] - rgb[2]) * 180 / M_PI;
}

/** The primaries and secondaries of BT.2020 keep their hues at any brightness. */
static void test_hues(void)
{
    /* By ITU-R BT.2407. */
    static const double to_bt709[3][3] = { { 1.6605, -0.5876, -0.0728 },
                                           { -0.1246, 1.1329, -0.0083 },
                                           { -0.0182, -0.1006, 1.1187 } };

    for (int level = 20000; level < 65536; level += 15000) {
        for (int mask = 1; mask < 7; mask++) {
            double want[3] = { 0 }, got[3];
            int samples[3];

            for (int c = 0; c < 3; c++) {
                samples[c] = (mask >> c & 1) * level;
                for (int k = 0; k < 3; k++)
                    want[c] += to_bt709[c][k] * (mask >> k & 1);
            }
            map_flat("tonemap_gpu", samples, got);
            for (int c = 0; c < 3; c++)
                got[c] = pow(got[c], 2.4);
            CHECK(fabs(remainder(hue_of(got) - hue_of(want), 360)) < 0.1);
        }
    }
}

/** With dither, the mean of 8-bit samples has six more bits. Black and white stay flat. */
static void test_dither(void)
{
    double shallow[3], deep[3];

    for (int level = 20000; level < 20400; level += 37) {
        const int grey[3] = { level, level, level };

        map_flat("tonemap_gpu=format=gbrp", grey, shallow);
        map_flat("tonemap_gpu", grey, deep);
        CHECK(fabs(shallow[0] - deep[0]) * 255 < 1.0 / 64);
    }
    map_flat("tonemap_gpu=format=gbrp10", (const int[3]){ 0, 0, 0 }, shallow);
    CHECK(shallow[0] == 0);
    map_flat("tonemap_gpu=format=gbrp10", (const int[3]){ 60000, 60000, 60000 }, shallow);
    CHECK(fabs(shallow[0] - 1) < 1e-9);
}

/** Two graphs, in which %s stands for a format, must turn a grey into nearly the same. */
static void compare_greys(const char *first, const char *second, const char *format)
{
    static const int grey[3] = { 128 * 257, 128 * 257, 128 * 257 };
    char *graphs[2] = { av_strireplace(first, "%s", format), av_strireplace(second, "%s", format) };
    double means[2][3];

    for (int i = 0; i < 2; i++) {
        CHECK(graphs[i]);
        map_flat(graphs[i], grey, means[i]);
        av_free(graphs[i]);
    }
    for (int c = 0; c < 3; c++)
        CHECK(fabs(means[0][c] - means[1][c]) < 0.02);
}

static void test_every_format(void)
{
    int count = 0;

    for (const enum AVPixelFormat *f = formats_of("tonemap_gpu"); *f != AV_PIX_FMT_NONE; f++) {
        const char *name = av_get_pix_fmt_name(*f);

        fprintf(stderr, "%s\n", name);
        compare_greys("tonemap_gpu=format=%s,scale_gpu,format=gbrp16", "tonemap_gpu", name);
        compare_greys(
            "scale_gpu=out_color_matrix=bt2020,format=%s,tonemap_gpu=format=gbrp16",
            "scale_gpu=out_color_matrix=bt2020,format=%s,scale_gpu,format=gbrp16,tonemap_gpu",
            name);
        count++;
    }
    CHECK(count >= 90);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "levels", test_levels },
        { "labels", test_labels },
        { "profile-5", test_profile_5 },
        { "changes", test_changes },
        { "hues", test_hues },
        { "dither", test_dither },
        { "every-format", test_every_format },
    };
    AVGPUContext *gpu = open_device();
    const int status  = run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);

    av_gpu_unref(&gpu);
    return status;
}

/* Generated pictures in, one checksum out.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "libavfilter/gpu.h"
#include "libavutil/avstring.h"
#include "libavutil/crc.h"
#include "libavutil/imgutils.h"
#include "libavutil/intfloat.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"
#include "libavutil/pixdesc.h"
#include "cases.h"

/* Several tiles each way, the last of them partial. */
#define WIDTH     278
#define HEIGHT    102
#define NB_FRAMES 4

/** Moving ramps with hard edges, under noise. @return 16 bits */
static unsigned sample(int x, int y, int component, int number, uint32_t *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return ((x + 3 * number) * 700 + y * (300 + 450 * component) + (*seed >> 19)) & 0xFFFF;
}

static int is_chroma(int index)
{
    return index == 1 || index == 2;
}

static void draw_component(AVFrame *frame, int component, int number, uint32_t *seed)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    const int width  = AV_CEIL_RSHIFT(WIDTH, is_chroma(component) ? desc->log2_chroma_w : 0);
    const int height = AV_CEIL_RSHIFT(HEIGHT, is_chroma(component) ? desc->log2_chroma_h : 0);
    uint32_t row[WIDTH];

    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const unsigned value = sample(x, y, component, number, seed);

            if (desc->flags & AV_PIX_FMT_FLAG_FLOAT)
                row[x] = av_float2int(value / 65536.0F);
            else
                row[x] = value >> (16 - desc->comp[component].depth);
        }
        av_write_image_line2(row, frame->data, frame->linesize, desc, 0, y, component, width, 4);
    }
}

static int draw(AVFrame *frame, enum AVPixelFormat format, int number)
{
    uint32_t seed = number;
    int ret;

    frame->format = format;
    frame->width  = WIDTH;
    frame->height = HEIGHT;
    frame->pts    = number;

    ret = av_frame_get_buffer(frame, 0);
    if (ret < 0)
        return ret;
    /* Clear the pixels, because av_write_image_line2() only sets bits. */
    memset(frame->buf[0]->data, 0, frame->buf[0]->size);
    for (int c = 0; c < av_pix_fmt_desc_get(format)->nb_components; c++)
        draw_component(frame, c, number, &seed);
    return 0;
}

static uint32_t add_bytes(uint32_t crc, const void *bytes, size_t size)
{
    return av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), crc, bytes, size);
}

static uint32_t add_plane(uint32_t crc, const AVFrame *frame, int plane)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    const int row_bytes            = av_image_get_linesize(frame->format, frame->width, plane);
    const int height = AV_CEIL_RSHIFT(frame->height, is_chroma(plane) ? desc->log2_chroma_h : 0);

    for (int y = 0; y < height; y++)
        crc = add_bytes(crc, frame->data[plane] + y * frame->linesize[plane], row_bytes);
    return crc;
}

/** The metadata counts too, because it is the only result of a filter that measures. */
static uint32_t add_frame(uint32_t crc, const AVFrame *frame)
{
    const AVDictionaryEntry *entry = av_dict_iterate(frame->metadata, NULL);
    uint8_t size[8];

    AV_WL32(size, frame->width);
    AV_WL32(size + 4, frame->height);
    crc = add_bytes(crc, size, sizeof(size));
    for (int plane = 0; plane < av_pix_fmt_count_planes(frame->format); plane++)
        crc = add_plane(crc, frame, plane);
    for (; entry; entry = av_dict_iterate(frame->metadata, entry)) {
        crc = add_bytes(crc, entry->key, strlen(entry->key));
        crc = add_bytes(crc, entry->value, strlen(entry->value));
    }
    return crc;
}

static int configure(AVFilterGraph *graph, AVGPUContext *gpu, enum AVPixelFormat format,
                     const char *description)
{
    char *whole = av_asprintf("buffer@in=video_size=%dx%d:pix_fmt=%s:time_base=1/25:frame_rate=25,"
                              "%s,buffersink@out",
                              WIDTH, HEIGHT, av_get_pix_fmt_name(format), description);
    int ret;

    if (!whole)
        return AVERROR(ENOMEM);
    graph->nb_threads = 1;
    avfilter_graph_set_auto_convert(graph, AVFILTER_AUTO_CONVERT_NONE);
    ret = av_opt_set(graph, "gpu_filters", "off", 0);
    if (ret >= 0)
        ret = avfilter_graph_parse_ptr(graph, whole, NULL, NULL, NULL);
    av_free(whole);
    if (ret < 0)
        return ret;
    if (gpu) {
        ret = avfilter_graph_gpu_set_context(graph, gpu);
        if (ret < 0)
            return ret;
    }
    avfilter_graph_gpu_allow_holding(graph);
    return avfilter_graph_config(graph, NULL);
}

static int send_frames(AVFilterContext *source, AVFrame *frame, enum AVPixelFormat format)
{
    for (int number = 0; number < NB_FRAMES; number++) {
        int ret = draw(frame, format, number);

        if (ret < 0)
            return ret;
        ret = av_buffersrc_add_frame(source, frame);
        if (ret < 0)
            return ret;
    }
    return av_buffersrc_close(source, NB_FRAMES, 0);
}

static int receive_frames(AVFilterContext *sink, AVFrame *frame, uint32_t *crc)
{
    for (;;) {
        const int ret = av_buffersink_get_frame(sink, frame);

        if (ret == AVERROR_EOF)
            return 0;
        if (ret < 0)
            return ret;
        *crc = add_frame(*crc, frame);
        av_frame_unref(frame);
    }
}

static int run_graph(AVGPUContext *gpu, enum AVPixelFormat format, const char *description,
                     AVFrame *frame, uint32_t *crc)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    int ret;

    if (!graph)
        return AVERROR(ENOMEM);
    ret = configure(graph, gpu, format, description);
    if (ret >= 0)
        ret = send_frames(avfilter_graph_get_filter(graph, "buffer@in"), frame, format);
    if (ret >= 0)
        ret = receive_frames(avfilter_graph_get_filter(graph, "buffersink@out"), frame, crc);
    avfilter_graph_free(&graph);
    return ret;
}

static int run_layout_kernel(AVGPUContext *gpu, AVFrame *frame, uint32_t *crc)
{
    for (int number = 0; number < NB_FRAMES; number++) {
        int ret = draw(frame, AV_PIX_FMT_NV12, number);

        if (ret < 0)
            return ret;
        ret = separate_chroma(gpu, frame);
        if (ret < 0)
            return ret;
        *crc = add_frame(*crc, frame);
        av_frame_unref(frame);
    }
    return 0;
}

int checksum_graph(AVGPUContext *gpu, enum AVPixelFormat format, const char *description,
                   uint32_t *checksum)
{
    AVFrame *frame = av_frame_alloc();
    int ret;

    *checksum = UINT32_MAX;
    if (!frame)
        return AVERROR(ENOMEM);
    if (gpu && !strcmp(description, LAYOUT_GRAPH))
        ret = run_layout_kernel(gpu, frame, checksum);
    else
        ret = run_graph(gpu, format, description, frame, checksum);
    av_frame_free(&frame);
    return ret;
}

int checksum_originals(const Case *c, uint32_t *checksum)
{
    char *description = av_strireplace(c->graph, "_gpu", "");
    int ret;

    if (!description)
        return AVERROR(ENOMEM);
    ret = checksum_graph(NULL, c->format, description, checksum);
    av_free(description);
    return ret;
}

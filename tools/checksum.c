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

static int draw(AVFrame *frame, enum AVPixelFormat format, int number)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    uint32_t seed                  = number, row[WIDTH];
    int ret;

    frame->format = format;
    frame->width  = WIDTH;
    frame->height = HEIGHT;
    frame->pts    = number;
    if ((ret = av_frame_get_buffer(frame, 0)) < 0)
        return ret;
    /* av_write_image_line2() only sets bits. */
    memset(frame->buf[0]->data, 0, frame->buf[0]->size);

    for (int c = 0; c < desc->nb_components; c++) {
        const int chroma = c == 1 || c == 2;
        const int width  = AV_CEIL_RSHIFT(WIDTH, chroma ? desc->log2_chroma_w : 0);
        const int height = AV_CEIL_RSHIFT(HEIGHT, chroma ? desc->log2_chroma_h : 0);

        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                const unsigned value = sample(x, y, c, number, &seed);

                row[x] = desc->flags & AV_PIX_FMT_FLAG_FLOAT ? av_float2int(value / 65536.0F)
                                                             : value >> (16 - desc->comp[c].depth);
            }
            av_write_image_line2(row, frame->data, frame->linesize, desc, 0, y, c, width, 4);
        }
    }
    return 0;
}

static uint32_t add_frame(uint32_t crc, const AVFrame *frame)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    const AVCRC *table             = av_crc_get_table(AV_CRC_32_IEEE_LE);
    uint8_t size[8];

    AV_WL32(size, frame->width);
    AV_WL32(size + 4, frame->height);
    crc = av_crc(table, crc, size, sizeof(size));
    for (int p = 0; p < av_pix_fmt_count_planes(frame->format); p++) {
        const int bytes = av_image_get_linesize(frame->format, frame->width, p);
        const int height =
            AV_CEIL_RSHIFT(frame->height, p == 1 || p == 2 ? desc->log2_chroma_h : 0);

        for (int y = 0; y < height; y++)
            crc = av_crc(table, crc, frame->data[p] + y * frame->linesize[p], bytes);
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

    graph->nb_threads = 1;
    avfilter_graph_set_auto_convert(graph, AVFILTER_AUTO_CONVERT_NONE);
    ret = whole ? avfilter_graph_parse_ptr(graph, whole, NULL, NULL, NULL) : AVERROR(ENOMEM);
    av_free(whole);
    if (ret < 0 || (gpu && (ret = avfilter_graph_gpu_set_context(graph, gpu)) < 0))
        return ret;
    avfilter_graph_gpu_allow_holding(graph);
    return avfilter_graph_config(graph, NULL);
}

static int filter(AVFilterGraph *graph, AVFrame *frame, enum AVPixelFormat format, uint32_t *crc)
{
    AVFilterContext *source = avfilter_graph_get_filter(graph, "buffer@in");
    AVFilterContext *sink   = avfilter_graph_get_filter(graph, "buffersink@out");
    int ret;

    for (int number = 0; number < NB_FRAMES; number++)
        if ((ret = draw(frame, format, number)) < 0 ||
            (ret = av_buffersrc_add_frame(source, frame)) < 0)
            return ret;
    if ((ret = av_buffersrc_close(source, NB_FRAMES, 0)) < 0)
        return ret;
    while ((ret = av_buffersink_get_frame(sink, frame)) >= 0) {
        *crc = add_frame(*crc, frame);
        av_frame_unref(frame);
    }
    return ret == AVERROR_EOF ? 0 : ret;
}

static int lay_out(AVGPUContext *gpu, AVFrame *frame, uint32_t *crc)
{
    int ret = 0;

    for (int number = 0; number < NB_FRAMES && ret >= 0; number++) {
        if ((ret = draw(frame, AV_PIX_FMT_NV12, number)) >= 0 &&
            (ret = separate_chroma(gpu, frame)) >= 0)
            *crc = add_frame(*crc, frame);
        av_frame_unref(frame);
    }
    return ret;
}

int checksum_graph(AVGPUContext *gpu, enum AVPixelFormat format, const char *description,
                   uint32_t *checksum)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    AVFrame *frame       = av_frame_alloc();
    int ret;

    *checksum = UINT32_MAX;
    if (!graph || !frame)
        ret = AVERROR(ENOMEM);
    else if (gpu && !strcmp(description, LAYOUT_GRAPH))
        ret = lay_out(gpu, frame, checksum);
    else if ((ret = configure(graph, gpu, format, description)) >= 0)
        ret = filter(graph, frame, format, checksum);
    av_frame_free(&frame);
    avfilter_graph_free(&graph);
    return ret;
}

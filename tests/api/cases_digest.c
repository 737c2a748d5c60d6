/* Checksums of a case and of its result, by which an older FFmpeg is held to 9.0's results.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/buffersink.h"
#include "libavutil/crc.h"
#include "libavutil/intreadwrite.h"
#include "cases.h"

static uint32_t add_bytes(uint32_t crc, const void *bytes, size_t size)
{
    return av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), crc, bytes, size);
}

static uint32_t add_numbers(uint32_t crc, const int64_t *numbers, size_t size)
{
    for (size_t i = 0; i < size / sizeof(*numbers); i++) {
        uint8_t bytes[8];

        AV_WL64(bytes, numbers[i]);
        crc = add_bytes(crc, bytes, sizeof(bytes));
    }
    return crc;
}

#define ADD(crc, ...)                                                                              \
    add_numbers(crc, (const int64_t[]){ __VA_ARGS__ }, sizeof((const int64_t[]){ __VA_ARGS__ }))
#define RATIO(q) (q).num, (q).den

uint32_t digest_text(uint32_t crc, const char *text)
{
    return add_bytes(crc, text, strlen(text));
}

/* Left out is what FFmpeg 7.1 itself treats differently: its setpts forgets durations and the frame
 * rate, its scale keeps the chroma location, and its links impose their aspect ratio on frames. */
static uint32_t add_frame(uint32_t crc, const AVFrame *f, const char *graph)
{
    if (!strstr(graph, "setpts"))
        crc = ADD(crc, f->duration);
    if (!strstr(graph, "]scale="))
        crc = ADD(crc, f->chroma_location);
    if (!strstr(graph, "keep_aspect") && !strstr(graph, "reset_sar"))
        crc = ADD(crc, RATIO(f->sample_aspect_ratio));
    crc = digest_text(crc, av_get_pix_fmt_name(f->format));
    crc = ADD(crc, f->width, f->height, f->pts, f->flags, f->repeat_pict, f->pict_type,
              f->color_range, f->colorspace, f->color_primaries, f->color_trc,
              av_dict_count(f->metadata));
    for (int i = 0; i < f->nb_side_data; i++) {
        const AVFrameSideData *side = f->side_data[i];

        crc = ADD(crc, side->type);
        if (side->type == AV_FRAME_DATA_A53_CC)
            crc = add_bytes(crc, side->data, side->size);
    }
    return checksum_pixels(crc, f);
}

uint32_t digest_case(const Case *c)
{
    return digest_text(digest_text(1, av_get_pix_fmt_name(c->format)), c->twin);
}

uint32_t digest_results(const Case *c, const Graph *g)
{
    uint32_t crc = 1;

    for (const Sink *sink = g->sinks; sink < g->sinks + g->nb_sinks; sink++) {
        const AVFilterContext *end = sink->filter;

        crc = ADD(crc, av_buffersink_get_w(end), av_buffersink_get_h(end), sink->ended,
                  RATIO(av_buffersink_get_time_base(end)),
                  RATIO(av_buffersink_get_sample_aspect_ratio(end)));
        if (!strstr(c->twin, "setpts"))
            crc = ADD(crc, RATIO(av_buffersink_get_frame_rate(end)));
        for (int i = 0; i < sink->nb_frames; i++)
            crc = add_frame(crc, sink->frames[i], c->twin);
    }
    return crc;
}

/* Making and comparing frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>

#include "libavfilter/buffersink.h"
#include "libavutil/bswap.h"
#include "libavutil/crc.h"
#include "libavutil/imgutils.h"
#include "libavutil/intfloat.h"
#include "libavutil/mem.h"
#include "harness.h"

static char difference[256];

/** The descriptors of these formats do not say where their samples lie. */
static int is_read_as_bytes(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_BAYER ||
           format == AV_PIX_FMT_UYYVYY411;
}

static const AVPixFmtDescriptor *describe_samples(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(is_read_as_bytes(format) ? AV_PIX_FMT_GRAY8 : format);
}

int component_width(const AVFrame *frame, int c)
{
    const int shift = c == 1 || c == 2 ? av_pix_fmt_desc_get(frame->format)->log2_chroma_w : 0;

    if (is_read_as_bytes(frame->format))
        return av_image_get_linesize(frame->format, frame->width, 0);
    return AV_CEIL_RSHIFT(frame->width, shift);
}

int component_height(const AVFrame *frame, int c)
{
    const int shift = c == 1 || c == 2 ? av_pix_fmt_desc_get(frame->format)->log2_chroma_h : 0;
    return AV_CEIL_RSHIFT(frame->height, shift);
}

uint32_t *read_component(const AVFrame *frame, int c)
{
    const int w = component_width(frame, c), h = component_height(frame, c);
    uint32_t *samples = av_calloc((size_t)w * h, sizeof(*samples));

    CHECK(samples);
    for (int y = 0; y < h; y++)
        av_read_image_line2(samples + (ptrdiff_t)y * w, (const uint8_t **)frame->data,
                            frame->linesize, describe_samples(frame->format), 0, y, c, w, 0,
                            sizeof(*samples));
    return samples;
}

static unsigned hash(unsigned a, unsigned b)
{
    unsigned x = a * 0x9E3779B1U + b;

    x = (x ^ x >> 16) * 0x85EBCA6BU;
    x = (x ^ x >> 13) * 0xC2B2AE35U;
    return x ^ x >> 16;
}

static unsigned make_sample(const AVPixFmtDescriptor *desc, enum Content content, unsigned seed,
                            unsigned c, unsigned x, unsigned y)
{
    const unsigned peak = (1U << FFMIN(desc->comp[c].depth, 16)) - 1, middle = peak / 2 + 1;
    const int rgb        = (desc->flags & AV_PIX_FMT_FLAG_RGB) != 0;
    const unsigned place = hash(x, y);

    switch (content) {
    case EXTREMES:
        return hash(hash(seed, c), place) & 1 ? peak : 0;
    case RAMPS: /* moving slowly, with still patches for the deinterlacers */
        return ((x * 3 + y * (c + 2) + (x / 8 % 2 ? seed % 16 : 0)) * (peak / 255)) & peak;
    case FLAT:
        return middle - peak / 16 + hash(seed, c) % FFMAX(peak / 8, 1);
    case GREY:
        return !rgb && (c == 1 || c == 2) ? middle : hash(seed, place) & peak;
    default:
        return hash(hash(seed, c), place) & peak;
    }
}

AVFrame *make_frame(enum AVPixelFormat format, int w, int h, enum Content content, unsigned seed)
{
    const AVPixFmtDescriptor *desc = describe_samples(format);
    AVFrame *frame                 = av_frame_alloc();
    uint32_t *row;

    CHECK(frame);
    frame->format = format;
    frame->width  = w;
    frame->height = h;
    CHECK(av_frame_get_buffer(frame, 0) >= 0);
    memset(frame->buf[0]->data, 0, frame->buf[0]->size);
    row = av_calloc(component_width(frame, 0), sizeof(*row));
    CHECK(row);
    for (int i = 0; has_palette(frame) && i < AVPALETTE_COUNT; i++)
        ((uint32_t *)frame->data[1])[i] = hash(seed, i);
    for (int c = 0; c < desc->nb_components; c++) {
        for (int y = 0; y < component_height(frame, c); y++) {
            for (int x = 0; x < component_width(frame, c); x++) {
                row[x] = make_sample(desc, content, seed, c, x, y);
                if (desc->comp[c].depth > 16) /* off zero, as devices may flush denormals */
                    row[x] = av_float2int(0.01F + (float)row[x] / 65535);
            }
            av_write_image_line2(row, frame->data, frame->linesize, desc, 0, y, c,
                                 component_width(frame, c), sizeof(*row));
        }
    }
    av_free(row);
    return frame;
}

AVFrame *scatter_frame(const AVFrame *frame, AVLFG *rng)
{
    const int unit = (av_pix_fmt_desc_get(frame->format)->comp[0].depth + 7) / 8;
    AVFrame *copy  = av_frame_alloc();

    CHECK(copy && av_frame_copy_props(copy, frame) >= 0);
    copy->format = frame->format;
    copy->width  = frame->width;
    copy->height = frame->height;
    for (int i = 0; i < av_pix_fmt_count_planes(frame->format); i++) {
        const int bytes = av_image_get_linesize(frame->format, frame->width, i);
        const int rows  = component_height(frame, i);
        const int left  = (int)(av_lfg_get(rng) % 4) * unit;
        const int pitch = left + bytes + (int)(av_lfg_get(rng) % 2 * (av_lfg_get(rng) % 40)) * unit;

        CHECK(copy->buf[i] = av_buffer_alloc((size_t)pitch * rows));
        memset(copy->buf[i]->data, 0xA5, copy->buf[i]->size);
        copy->data[i]     = copy->buf[i]->data + left;
        copy->linesize[i] = pitch;
        if (av_lfg_get(rng) % 3 == 0) {
            copy->data[i] += (ptrdiff_t)pitch * (rows - 1);
            copy->linesize[i] = -pitch;
        }
        av_image_copy_plane(copy->data[i], copy->linesize[i], frame->data[i], frame->linesize[i],
                            bytes, rows);
    }
    if (has_palette(frame)) {
        copy->buf[1] = av_buffer_alloc(AVPALETTE_SIZE);
        CHECK(copy->buf[1]);
        copy->data[1] = memcpy(copy->buf[1]->data, frame->data[1], AVPALETTE_SIZE);
    }
    return copy;
}

uint32_t checksum_pixels(uint32_t crc, const AVFrame *f)
{
    for (int c = 0; c < describe_samples(f->format)->nb_components; c++) {
        const int count   = component_width(f, c) * component_height(f, c);
        uint32_t *samples = read_component(f, c);

        for (int i = 0; i < count; i++)
            samples[i] = av_le2ne32(samples[i]);
        crc = av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), crc, (const uint8_t *)samples,
                     count * sizeof(*samples));
        av_free(samples);
    }
    if (has_palette(f))
        crc = av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), crc, f->data[1], AVPALETTE_SIZE);
    return crc;
}

const char *compare_pixels(const AVFrame *got, const AVFrame *want, int tolerance)
{
    const char *result = NULL;

    if (has_palette(got) && memcmp(got->data[1], want->data[1], AVPALETTE_SIZE) != 0)
        return "the palettes differ";
    for (int c = 0; !result && c < describe_samples(got->format)->nb_components; c++) {
        const int w = component_width(got, c), pitch = component_width(want, c);
        uint32_t *a = read_component(got, c), *b = read_component(want, c);

        for (int i = 0; !result && i < w * component_height(got, c); i++) {
            if (llabs((long long)a[i] - b[i / w * pitch + i % w]) > tolerance) {
                snprintf(difference, sizeof(difference), "component %d at %d,%d is %u, not %u", c,
                         i % w, i / w, a[i], b[i / w * pitch + i % w]);
                result = difference;
            }
        }
        av_free(a);
        av_free(b);
    }
    return result;
}

#define SAME(a, b)                                                                                 \
    if ((a) != (b)) {                                                                              \
        snprintf(difference, sizeof(difference), "%s is %" PRId64 ", not %" PRId64, #a,            \
                 (int64_t)(a), (int64_t)(b));                                                      \
        return difference;                                                                         \
    }
#define SAME_FIELD(field) SAME(got->field, want->field)
#define SAME_RATIO(a, b)  SAME((a).num, (b).num) SAME((a).den, (b).den)

const char *compare_properties(const AVFrame *got, const AVFrame *want)
{
    const AVDictionaryEntry *wanted = NULL;

    SAME_FIELD(format);
    SAME_FIELD(width);
    SAME_FIELD(height);
    SAME_FIELD(pts);
    SAME_FIELD(duration);
    SAME_FIELD(flags);
    SAME_FIELD(repeat_pict);
    SAME_FIELD(pict_type);
    SAME_FIELD(color_range);
    SAME_FIELD(colorspace);
    SAME_FIELD(color_primaries);
    SAME_FIELD(color_trc);
    SAME_FIELD(chroma_location);
    GPU_SINCE_8(SAME_FIELD(alpha_mode));
    SAME_FIELD(crop_left);
    SAME_FIELD(crop_right);
    SAME_FIELD(crop_top);
    SAME_FIELD(crop_bottom);
    SAME_RATIO(got->sample_aspect_ratio, want->sample_aspect_ratio);
    SAME(av_dict_count(got->metadata), av_dict_count(want->metadata));
    while ((wanted = av_dict_iterate(want->metadata, wanted))) {
        const AVDictionaryEntry *entry =
            av_dict_get(got->metadata, wanted->key, NULL, AV_DICT_MATCH_CASE);

        SAME(entry != NULL, 1);
        SAME(strcmp(entry->value, wanted->value), 0);
    }
    SAME_FIELD(nb_side_data);
    for (int i = 0; i < got->nb_side_data; i++) {
        const AVFrameSideData *a = got->side_data[i], *b = want->side_data[i];

        SAME(a->type, b->type);
        SAME(a->size, b->size);
        SAME(memcmp(a->data, b->data, a->size), 0);
    }
    return NULL;
}

const char *compare_sinks(const Sink *got, const Sink *want, int tolerance)
{
    static char text[sizeof(difference) + 32];
    const AVFilterContext *a = got->filter, *b = want->filter;

    SAME(av_buffersink_get_w(a), av_buffersink_get_w(b));
    SAME(av_buffersink_get_h(a), av_buffersink_get_h(b));
    SAME(av_buffersink_get_colorspace(a), av_buffersink_get_colorspace(b));
    SAME(av_buffersink_get_color_range(a), av_buffersink_get_color_range(b));
    SAME_RATIO(av_buffersink_get_time_base(a), av_buffersink_get_time_base(b));
    SAME_RATIO(av_buffersink_get_frame_rate(a), av_buffersink_get_frame_rate(b));
    SAME_RATIO(av_buffersink_get_sample_aspect_ratio(a), av_buffersink_get_sample_aspect_ratio(b));
    SAME_FIELD(nb_frames);
    SAME_FIELD(ended);
    for (int i = 0; i < got->nb_frames; i++) {
        const char *found = compare_properties(got->frames[i], want->frames[i]);

        if (!found && tolerance >= 0)
            found = compare_pixels(got->frames[i], want->frames[i], tolerance);
        if (found) {
            snprintf(text, sizeof(text), "frame %d: %s", i, found);
            return text;
        }
    }
    return NULL;
}

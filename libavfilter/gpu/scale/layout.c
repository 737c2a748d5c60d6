/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/common.h"
#include "libavutil/imgutils_internal.h"
#include "libavutil/pixdesc.h"
#include "layout.h"

static Plane field_of(Plane plane, int field)
{
    if (field >= 0) {
        plane.offset += field * plane.stride;
        plane.height = (plane.height + 1 - field) / 2;
        plane.stride *= 2;
    }
    return plane;
}

/** Get a plane whose width counts bytes. */
static Plane bytes_of(const AVFrame *frame, int index, int field)
{
    return field_of(plane_of(ff_gpu_byte_planes(ff_gpu_shape_of(frame)), index), field);
}

static enum AVPixelFormat little_endian(enum AVPixelFormat format)
{
    if (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_BE)
        return av_pix_fmt_swap_endianness(format);
    return format;
}

static int encoding_of(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    const AVComponentDescriptor *c = desc->comp;

    if (format == AV_PIX_FMT_MONOBLACK)
        return ENCODING_BIT;
    if (format == AV_PIX_FMT_MONOWHITE)
        return ENCODING_INVERTED_BIT;
    if (desc->flags & AV_PIX_FMT_FLAG_PAL)
        return ENCODING_INDEX;
    if (is_float(format))
        return ENCODING_FLOAT;
    if (is_packed(format) && !desc->log2_chroma_w && c->step <= 4 && c->depth % 8)
        return ENCODING_FIELD;
    return ENCODING_WHOLE;
}

static int log2_element_bytes(enum AVPixelFormat format)
{
    if (encoding_of(format) == ENCODING_FIELD)
        return av_log2(av_pix_fmt_desc_get(format)->comp[0].step);
    return ff_gpu_log2_bytes(format);
}

/** Describe a component as its format's descriptor numbers them, but not its plane. */
static Component describe_samples(enum AVPixelFormat format, int i)
{
    const AVComponentDescriptor *comp = &av_pix_fmt_desc_get(little_endian(format))->comp[i];
    Component c                       = {
                              .depth      = comp->depth,
                              .log2_bytes = log2_element_bytes(format),
                              .step       = 1,
                              .swapped    = format != little_endian(format),
                              .encoding   = encoding_of(format),
    };

    if (c.encoding == ENCODING_FIELD) {
        c.shift = 8 * comp->offset + comp->shift;
    } else if (!is_mono(format)) {
        c.first = comp->offset >> c.log2_bytes;
        c.step  = comp->step >> c.log2_bytes;
        c.shift = comp->shift;
    }
    if (c.encoding == ENCODING_FLOAT || av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_XYZ) {
        c.depth = 16;
        c.shift = 0;
    }
    return c;
}

/** Make R, G, B and alpha of the indices. */
static void describe_palette(Picture *picture, const AVFrame *frame)
{
    static const int shifts[4] = { 16, 8, 0, 24 };

    picture->c[0].palette = ff_gpu_palette_offset(ff_gpu_shape_of(frame));
    for (int i = 0; i < 4; i++) {
        picture->c[i]       = picture->c[0];
        picture->c[i].shift = shifts[i];
    }
}

Picture ff_gpu_scale_describe(const AVFrame *frame, int buffer, int field)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    Picture picture                = { 0 };

    for (int i = 0; i < desc->nb_components; i++) {
        const int place = i == 1 && desc->nb_components == 2 ? ALPHA : i;
        Component c     = describe_samples(frame->format, i);

        c.buffer = buffer;
        c.plane  = bytes_of(frame, desc->comp[i].plane, field);
        /* The bottom field has no chroma of its own if there is only one row of it. */
        if (buffer == SCALE_SOURCE && !c.plane.height)
            c.plane = bytes_of(frame, desc->comp[i].plane, -1);
        c.plane.width    = AV_CEIL_RSHIFT(frame->width, is_chroma(place) ? desc->log2_chroma_w : 0);
        picture.c[place] = c;
    }
    if (ff_gpu_has_palette(frame->format))
        describe_palette(&picture, frame);
    return picture;
}

int ff_gpu_scale_needs_packing(enum AVPixelFormat format)
{
    return encoding_of(format) != ENCODING_WHOLE;
}

/** The components of one plane of the destination, and the scratch planes that hold them. */
typedef struct Parts {
    Component parts[4], sources[4];
    int count;
} Parts;

static void pack(ScaleSteps *steps, Plane bytes, const Parts *p, int unused_bits)
{
    const Component *first = p->parts;
    PackParams how         = {
                .dst       = bytes,
                .last      = first->plane.width - 1,
                .log2_bits = first->log2_bytes + 3,
                .swapped   = first->swapped,
    };

    if (first->encoding == ENCODING_FLOAT) {
        how.unit = 1.0F / (float)((1 << first->depth) - 1);
    } else if (first->encoding != ENCODING_FIELD) {
        how.log2_bits = 0;
        how.inverted  = first->encoding == ENCODING_INVERTED_BIT;
    } else if (first->log2_bytes == 2 && unused_bits) {
        unsigned unused = UINT32_MAX;

        for (int i = 0; i < p->count; i++)
            unused ^= ((1U << p->parts[i].depth) - 1) << p->parts[i].shift;
        how.inverted = (int)unused;
    }
    ff_gpu_steps_pack(steps, how, p->parts, p->sources, p->count);
}

void ff_gpu_scale_store(const Conversion *conversion, const Picture *target, int field,
                        int unused_bits)
{
    const AVFrame *frame           = conversion->dst_frame;
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);

    for (int index = 0; index < av_pix_fmt_count_planes(frame->format); index++) {
        Plane plane = bytes_of(frame, index, field);
        Parts p     = { 0 };

        for (int i = 0; i < 4; i++) {
            const Component *c = &target->c[i];

            if (c->buffer && desc->comp[i].plane == index && !is_plain(c)) {
                p.parts[p.count]     = *c;
                p.sources[p.count++] = conversion->dst.c[i];
            }
        }
        if (!p.count)
            continue;
        if (ff_gpu_scale_needs_packing(frame->format)) {
            pack(conversion->steps, plane, &p, unused_bits);
        } else {
            plane.width >>= p.parts->log2_bytes;
            ff_gpu_steps_interleave(conversion->steps, plane, p.parts, p.sources, p.count);
        }
    }
}

static Component as_bytes(int buffer, Plane plane)
{
    return (Component){ buffer, plane, .depth = 8, .step = 1 };
}

void ff_gpu_scale_copy(const Conversion *conversion, int field)
{
    const AVFrame *src = conversion->src_frame;
    ExtractParams how  = { .operation = DEPTH_SHIFT_UP };

    if (src->format != conversion->dst_frame->format)
        how.reversal = (1 << log2_element_bytes(src->format)) - 1;
    for (int index = 0; index < av_pix_fmt_count_planes(src->format); index++) {
        const Plane plane = bytes_of(src, index, field);

        ff_gpu_steps_extract(conversion->steps, as_bytes(SCALE_DESTINATION, plane),
                             as_bytes(SCALE_SOURCE, plane), how, NULL);
    }
}

void ff_gpu_scale_store_palette(ScaleSteps *steps, GPUShape shape)
{
    const Plane to = { ff_gpu_palette_offset(shape), AVPALETTE_COUNT, AVPALETTE_SIZE, 1 };
    Plane from     = to;
    int32_t *words = ff_gpu_steps_add_words(steps, AVPALETTE_COUNT, &from.offset);

    if (!words)
        return;
    avpriv_set_systematic_pal2((uint32_t *)words, AV_PIX_FMT_BGR8);
    ff_gpu_steps_extract(steps, as_bytes(SCALE_DESTINATION, to), as_bytes(SCALE_ABSENT, from),
                         (ExtractParams){ .operation = DEPTH_SHIFT_UP }, NULL);
}

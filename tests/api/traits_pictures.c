/* The frames that the test of traits feeds, and the checksums of those that come out.
 * All pictures lie in one block, so a frame's buffer tells which picture it is.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>
#include <sys/mman.h>

#include "libavutil/channel_layout.h"
#include "libavutil/crc.h"
#include "libavutil/imgutils.h"
#include "libavutil/lfg.h"
#include "libavutil/pixdesc.h"
#include "check.h"
#include "traits.h"

#define FORMAT        AV_PIX_FMT_YUV420P
#define SLOT_SIZE     8192
#define MARGIN        1024 /* before a picture, for filters that read a little past the edges */
#define MAX_PAGE_SIZE 65536

static _Alignas(MAX_PAGE_SIZE) uint8_t slots[MAX_PADS * FED_FRAMES][SLOT_SIZE];

void protect_pictures(enum Pixels pixels)
{
    const int access = are_real(pixels) ? PROT_READ | PROT_WRITE : PROT_NONE;

    CHECK(!mprotect(slots, sizeof(slots), access));
}

int is_fed_pixel(const void *address)
{
    return (uintptr_t)address - (uintptr_t)slots < sizeof(slots);
}

static void leave_slot(void *opaque, uint8_t *data)
{
}

static void fill_with_noise(uint8_t *bytes, size_t size, unsigned seed)
{
    AVLFG rng;

    av_lfg_init(&rng, seed);
    for (size_t i = 0; i < size; i++)
        bytes[i] = av_lfg_get(&rng);
}

static void lay_out(AVFrame *frame, const uint8_t *slot, enum Pixels pixels)
{
    frame->format = FORMAT;
    frame->width  = FED_WIDTH;
    frame->height = FED_HEIGHT;
    if (pixels != NO_PIXELS)
        CHECK(av_image_fill_arrays(frame->data, frame->linesize, slot + MARGIN, FORMAT, FED_WIDTH,
                                   FED_HEIGHT, 1) > 0);
}

AVFrame *make_fed_picture(int input, int index, enum Pixels pixels)
{
    const uint8_t caption[] = { 0xFC, 0x80 + index, 0x80 };
    const int flags         = pixels == REAL_PIXELS ? 0 : AV_BUFFER_FLAG_READONLY;
    const int is_repeat     = pixels == SHARED_PIXELS && index % 2;
    const int picture       = input * FED_FRAMES + index - is_repeat;
    uint8_t *slot           = slots[picture];
    AVFrame *frame          = av_frame_alloc();
    AVFrameSideData *side_data;

    CHECK(frame);
    if (are_real(pixels) && !is_repeat)
        fill_with_noise(slot, SLOT_SIZE, picture);
    lay_out(frame, slot, pixels);
    frame->buf[0] = av_buffer_create(slot, SLOT_SIZE, leave_slot, NULL, flags);
    CHECK(frame->buf[0]);

    frame->pts                 = index;
    frame->duration            = 1;
    frame->sample_aspect_ratio = (AVRational){ 1, 1 };
    frame->repeat_pict         = index % 4 == 1;
    if (index % 8 < 4)
        frame->flags = AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST;
    CHECK(av_dict_set_int(&frame->metadata, "index", index, 0) >= 0);
    side_data = av_frame_new_side_data(frame, AV_FRAME_DATA_A53_CC, sizeof(caption));
    CHECK(side_data);
    memcpy(side_data->data, caption, sizeof(caption));
    return frame;
}

AVFrame *make_fed_sound(int input, int index)
{
    AVFrame *frame = av_frame_alloc();

    CHECK(frame);
    frame->format      = AV_SAMPLE_FMT_S16;
    frame->ch_layout   = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
    frame->sample_rate = FED_SAMPLE_RATE;
    frame->nb_samples  = FED_SAMPLE_RATE / FED_RATE;
    frame->pts         = index * frame->nb_samples;
    CHECK(av_frame_get_buffer(frame, 0) >= 0);
    CHECK(av_dict_set_int(&frame->metadata, "index", index, 0) >= 0);
    fill_with_noise(frame->data[0], frame->linesize[0], input * FED_FRAMES + index);
    return frame;
}

uint32_t add_bytes(uint32_t crc, const void *bytes, size_t size)
{
    return av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~crc, bytes, size);
}

uint32_t add_pixels(uint32_t crc, const AVFrame *frame)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);

    for (int plane = 0; plane < av_pix_fmt_count_planes(frame->format); plane++) {
        const int bytes = av_image_get_linesize(frame->format, frame->width, plane);
        int rows        = frame->height;

        if (plane == 1 || plane == 2)
            rows = AV_CEIL_RSHIFT(rows, desc->log2_chroma_h);
        for (int y = 0; y < rows; y++)
            crc = add_bytes(crc, frame->data[plane] + y * frame->linesize[plane], bytes);
    }
    return crc;
}

static uint32_t add_properties(uint32_t crc, const AVFrame *frame)
{
    /* clang-format off */
    const int64_t numbers[] = {
        frame->format, frame->width, frame->height, frame->nb_samples, frame->pts, frame->duration,
        frame->flags, frame->repeat_pict, frame->color_range, frame->colorspace,
        frame->sample_aspect_ratio.num, frame->sample_aspect_ratio.den,
    };
    /* clang-format on */
    const AVDictionaryEntry *entry = av_dict_iterate(frame->metadata, NULL);

    crc = add_bytes(crc, numbers, sizeof(numbers));
    for (; entry; entry = av_dict_iterate(frame->metadata, entry)) {
        crc = add_bytes(crc, entry->key, strlen(entry->key));
        crc = add_bytes(crc, entry->value, strlen(entry->value));
    }
    for (int i = 0; i < frame->nb_side_data; i++)
        crc = add_bytes(crc, frame->side_data[i]->data, frame->side_data[i]->size);
    return crc;
}

static int is_as_fed(const AVFrame *frame, enum Pixels pixels)
{
    AVFrame fed = { 0 };

    lay_out(&fed, frame->buf[0]->data, pixels);
    if (frame->format != fed.format || frame->width != fed.width || frame->height != fed.height)
        return 0;
    return !memcmp(frame->data, fed.data, sizeof(fed.data)) &&
           !memcmp(frame->linesize, fed.linesize, sizeof(fed.linesize));
}

uint32_t note_frame(uint32_t crc, const AVFrame *frame, enum Pixels pixels, Outcome *outcome)
{
    const uint8_t *buffer = frame->buf[0]->data;

    outcome->nb_frames++;
    crc = add_properties(crc, frame);
    if (frame->nb_samples)
        return crc;
    if (!is_fed_pixel(buffer))
        return add_pixels(crc, frame);

    outcome->nb_kept++;
    outcome->nb_altered += !is_as_fed(frame, pixels);
    return add_bytes(crc, (const void *)&buffer, sizeof(buffer));
}

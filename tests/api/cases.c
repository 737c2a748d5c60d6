/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdarg.h>

#include "libavfilter/filters.h"
#include "libavutil/avstring.h"
#include "libavutil/mastering_display_metadata.h"
#include "cases.h"

unsigned case_below(Case *c, unsigned limit)
{
    return av_lfg_get(&c->rng) % limit;
}

int case_between(Case *c, int least, int most)
{
    return least + (int)case_below(c, most - least + 1);
}

int case_one_in(Case *c, unsigned n)
{
    return !case_below(c, n);
}

const char *case_word(Case *c, const char *list)
{
    static char words[8][64];
    static unsigned turn;
    char *word = words[turn++ % 8];
    int count  = 1;

    for (const char *p = list; *p; p++)
        count += *p == ' ';
    for (unsigned skip = case_below(c, count); skip; skip--)
        list = strchr(list, ' ') + 1;
    av_strlcpy(word, list, FFMIN(strcspn(list, " ") + 1, sizeof(*words)));
    return word;
}

/* Each name draws a lot. So a host that lacks some formats chooses as 9.0 does, unless that chooses
 * one of those. */
enum AVPixelFormat case_format_among(Case *c, const enum AVPixelFormat *taken)
{
    static const char common[] = "yuv420p yuv422p yuv444p yuv420p10 yuv422p10 yuv444p16 gray nv12 "
                                 "p010 uyvy422 yuyv422 nv24 yuva420p";
    enum AVPixelFormat format  = av_get_pix_fmt(case_word(c, common));
    const uint32_t draw        = av_lfg_get(&c->rng);
    uint32_t highest           = 0;

    if (case_one_in(c, 6) && ff_pixfmt_is_in(format, taken))
        return format;
    for (; *taken != AV_PIX_FMT_NONE; taken++) {
        uint32_t lot = (digest_text(0, av_get_pix_fmt_name(*taken)) ^ draw) * 0x9E3779B1U;

        if ((lot = (lot ^ lot >> 15) * 0x85EBCA6BU) >= highest) {
            highest = lot;
            format  = *taken;
        }
    }
    return format;
}

enum AVPixelFormat case_format(Case *c, const char *twin)
{
    return case_format_among(c, formats_of(twin));
}

int case_size(Case *c, int least)
{
    return case_between(c, least, least + (case_one_in(c, 4) ? 8 : case_one_in(c, 6) ? 300 : 70));
}

void case_add(Case *c, const char *format, ...)
{
    char text[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    av_strlcat(c->twin, text, sizeof(c->twin));
    av_strlcat(c->original, with_originals(text), sizeof(c->original));
}

void case_add_timeline(Case *c)
{
    if (case_one_in(c, 5))
        case_add(c, ":enable='%s'", case_word(c, "eq(n,2) not(eq(n,1)) lt(n,2) gt(n,1) mod(n,2)"));
}

void case_maybe_command(Case *c, const char *words)
{
    const char *word = case_word(c, words), *value = strchr(word, '=') + 1;

    if (!case_one_in(c, 3))
        return;
    av_strlcpy(c->command, word, value - word);
    av_strlcpy(c->argument, value, sizeof(c->argument));
}

void case_add_deinterlacer(Case *c, const char *twin)
{
    const int is_w3fdif = !strcmp(twin, "w3fdif_gpu");

    case_add(c, "%s=", twin);
    if (is_w3fdif)
        case_add(c, "%s:", case_word(c, "simple complex"));
    if (is_w3fdif && c->time_base.den == INT_MAX) /* the original would make it 0 */
        c->time_base.den = 1000;
    case_add(c, "%u:", case_below(c, strcmp(twin, "yadif_gpu") ? 2 : 4));
    case_add(c, "%s:", case_word(c, "auto auto tff bff"));
    case_add(c, "%s", case_word(c, "all all interlaced"));
    case_add_timeline(c);
    if (is_w3fdif && case_one_in(c, 3)) {
        av_strlcpy(c->command, case_word(c, "filter mode parity deint"), sizeof(c->command));
        av_strlcpy(c->argument, case_word(c, "0 1"), sizeof(c->argument));
    }
}

static void make_weights(Case *c, char *text, size_t size, int count)
{
    const int reach       = case_one_in(c, 12) ? 1 << 24 : case_one_in(c, 4) ? 300 : 6;
    const char *separator = case_one_in(c, 2) ? " " : "|";

    *text = '\0';
    for (int i = 0; i < count; i++)
        av_strlcatf(text, size, "%s%d", i ? separator : "", case_between(c, -reach / 2, reach));
}

static void add_weights(Case *c, int plane, int count)
{
    char weights[512];

    make_weights(c, weights, sizeof(weights), count);
    case_add(c, "%dm=%s:", plane, weights);
    if (case_one_in(c, 2))
        case_add(c, "%drdiv=%s:", plane, case_word(c, "1 1/9 0.013 1/49 1e-7 3.7 2e9"));
    if (case_one_in(c, 2))
        case_add(c, "%dbias=%s:", plane, case_word(c, "1 1.3 128 0.49 40000"));
}

void case_add_convolution(Case *c)
{
    case_add(c, "convolution_gpu=");
    for (int plane = 0; plane < 4; plane++) {
        const int side = 3 + 2 * (int)case_below(c, 3), row = case_one_in(c, 3);

        if (row)
            case_add(c, "%dmode=row:", plane);
        if (!plane || !case_one_in(c, 4))
            add_weights(c, plane, row ? 1 + 2 * (int)case_below(c, 25) : side * side);
    }
    case_add(c, "3bias=0");
    case_add_timeline(c);
    if (case_one_in(c, 4)) {
        av_strlcpy(c->command, "0m", sizeof(c->command));
        make_weights(c, c->argument, sizeof(c->argument), 25);
    }
}

/** The original's column mode is faulty, so its row mode on the transposed picture stands in. */
static void case_columns(Case *c)
{
    const AVPixFmtDescriptor *desc;

    do
        desc = av_pix_fmt_desc_get(c->format = case_format(c, "convolution_gpu"));
    while (desc->log2_chroma_w != desc->log2_chroma_h);
    av_strlcat(c->original, "transpose,", sizeof(c->original));
    case_add(c, "convolution_gpu=");
    for (int plane = 0; plane < 4; plane++)
        add_weights(c, plane, 1 + 2 * (int)case_below(c, 25));
    av_strlcat(c->twin, "0mode=column:1mode=column:2mode=column:3mode=column", sizeof(c->twin));
    av_strlcat(c->original, "0mode=row:1mode=row:2mode=row:3mode=row,transpose",
               sizeof(c->original));
}

static void case_deinterlacer(Case *c, const char *twin)
{
    c->format = case_format(c, twin);
    /* The originals read outside a plane that has only one row. */
    c->height = case_size(c, (1 << av_pix_fmt_desc_get(c->format)->log2_chroma_h) + 1);
    case_add_deinterlacer(c, twin);
    /* fps shows the timestamp of the stream's end, but would fill the gaps of unknown times. */
    if ((c->timed = case_one_in(c, 8)))
        case_add(c, ",fps=%s", case_word(c, "20 60"));
}

static void case_chain(Case *c)
{
    c->format = av_get_pix_fmt(case_word(c, "yuv420p yuv422p10 yuv444p16 gray"));
    c->width  = case_size(c, 8);
    c->height = case_size(c, 8);
    case_add_deinterlacer(c, case_word(c, "yadif_gpu bwdif_gpu w3fdif_gpu"));
    case_add(c, ",scale_gpu=%d:", case_size(c, 8));
    case_add(c, "%d:flags=lanczos", case_size(c, 8));
    av_strlcat(c->original, "+accurate_rnd+bitexact", sizeof(c->original));
    case_add(c, ",%s", case_one_in(c, 3) ? "negate," : "");
    case_add_convolution(c);
}

void case_make(Case *c, const char *twin, unsigned seed)
{
    static const AVRational timings[][2] = {
        { { 1, 25 }, { 25, 1 } },       { { 1, 30 }, { 30, 1 } },
        { { 1, 90 }, { 30000, 1001 } }, { { 1, 100 }, { 0, 1 } },
        { { 2, 75 }, { 15, 1 } },       { { 1, INT_MAX }, { 30, 1 } }, /* which cannot be halved */
    };
    unsigned kind, timing;

    memset(c, 0, sizeof(*c));
    av_lfg_init(&c->rng, seed);
    timing        = case_below(c, FF_ARRAY_ELEMS(timings));
    c->time_base  = timings[timing][0];
    c->frame_rate = timings[timing][1];
    c->width      = case_size(c, 1);
    c->height     = case_size(c, 1);
    c->content    = case_below(c, RAMPS + 1);
    c->nb_inputs  = case_between(c, !case_one_in(c, 8), CASE_MAX_INPUTS);
    c->command_at = case_between(c, 0, 3);
    c->matrix     = AVCOL_SPC_UNSPECIFIED;
    c->target     = "all";

    kind = case_below(c, 36);
    if (twin) {
        case_of_twin(c, twin);
    } else if (seed >= CASE_FIRST_CONVERSION) {
        case_scale_any(c);
    } else if (kind < 6) {
        case_deinterlacer(c, case_word(c, "yadif_gpu bwdif_gpu w3fdif_gpu"));
    } else if (kind < 8) {
        c->format = case_format(c, "convolution_gpu");
        case_add_convolution(c);
    } else if (kind < 9) {
        case_columns(c);
    } else if (kind < 10) {
        case_chain(c);
    } else if (kind < 16) {
        case_scale(c);
    } else if (kind < 17) {
        case_scale_size(c);
    } else if (kind < 20) {
        case_scale_colour(c);
    } else if (kind < 25) {
        case_neighbourhood(c);
    } else if (kind < 30) {
        case_geometry(c);
    } else if (kind < 33) {
        case_overlay(c);
    } else {
        case_graph(c);
    }
}

static void add_side_data(Case *c, AVFrame *frame, unsigned kinds)
{
    AVFrameSideData *side;

    if (kinds & 1) {
        CHECK(side = av_frame_new_side_data(frame, AV_FRAME_DATA_A53_CC, 12));
        for (int i = 0; i < 12; i++)
            side->data[i] = i % 3 ? av_lfg_get(&c->rng) : 0xFC + i / 3;
    }
    if (kinds & 2) { /* stale after a change of size */
        CHECK(side = av_frame_new_side_data(frame, AV_FRAME_DATA_MOTION_VECTORS, 40));
        memset(side->data, 7, side->size);
    }
    if (kinds & 4) {
        AVMasteringDisplayMetadata *display = av_mastering_display_metadata_create_side_data(frame);
        AVContentLightMetadata *light       = av_content_light_metadata_create_side_data(frame);

        CHECK(display && light);
        light->MaxCLL = 1000;
        CHECK(av_dict_set(&frame->metadata, "key", "value", 0) >= 0);
    }
}

void case_inputs(Case *c, AVFrame *frames[CASE_MAX_INPUTS])
{
    static const AVRational aspects[] = { { 0, 1 }, { 1, 1 }, { 16, 11 }, { 8, 9 } };
    const AVRational aspect           = aspects[case_below(c, FF_ARRAY_ELEMS(aspects))];
    const int is_hdr = case_one_in(c, 4), untimed = !c->timed && case_one_in(c, 8),
              mixed          = case_one_in(c, 2);
    const unsigned side_data = case_below(c, 8), chroma = case_below(c, AVCHROMA_LOC_NB);
    const unsigned still = case_one_in(c, 8);
    int64_t pts          = case_between(c, -5, 50);
    unsigned scan        = case_below(c, 4);

    for (int i = 0; i < FFMAX(c->nb_inputs, 1); i++) {
        const int grow = c->varying_size && i > 1 ? 8 * (i / 2) : 0;
        AVFrame *f = frames[i] = make_frame(c->format, c->width + grow, c->height + 2 * grow,
                                            c->content, still ? 1 : av_lfg_get(&c->rng));

        scan     = mixed ? case_below(c, 4) : scan;
        f->flags = (scan ? AV_FRAME_FLAG_INTERLACED : 0) | (i ? 0 : AV_FRAME_FLAG_KEY);
        f->flags |= scan != 1 ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0;
        f->repeat_pict         = mixed && case_one_in(c, 3);
        f->pict_type           = i ? AV_PICTURE_TYPE_P : AV_PICTURE_TYPE_I;
        f->duration            = case_between(c, 1, 5);
        f->pts                 = untimed && case_one_in(c, 2) ? AV_NOPTS_VALUE : pts;
        f->sample_aspect_ratio = aspect;
        f->color_range         = c->range;
        f->colorspace          = c->matrix;
        f->chroma_location     = chroma;
        f->color_primaries     = is_hdr ? AVCOL_PRI_BT2020 : AVCOL_PRI_UNSPECIFIED;
        f->color_trc           = is_hdr ? AVCOL_TRC_SMPTE2084 : AVCOL_TRC_UNSPECIFIED;
        add_side_data(c, f, side_data);
        pts += f->duration;
    }
}

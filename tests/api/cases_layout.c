/* Random cases for hstack, vstack and xstack.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cases.h"

#define MAX_PIECES 6

/** An input: a part of the case's picture, and its place in the output. */
typedef struct Piece {
    int w, h;
    int x, y;
} Piece;

typedef struct Layout {
    Piece pieces[MAX_PIECES];
    int count;
    int columns; ///< of a grid, or 0 for pieces that lie anywhere
} Layout;

static void make_grid(Case *c, Layout *layout, int columns, int rows)
{
    layout->count   = columns * rows;
    layout->columns = columns;
    for (int i = 0; i < layout->count; i++) {
        Piece *piece = &layout->pieces[i];

        *piece = (Piece){ case_between(c, 1, c->width), case_between(c, 1, c->height) };
        if (i % columns) {
            piece->h = piece[-1].h;
            piece->x = piece[-1].x + piece[-1].w;
        }
        if (i >= columns) {
            piece->w = piece[-columns].w;
            piece->y = piece[-columns].y + piece[-columns].h;
        }
    }
}

/** The pieces may overlap, and leave gaps. */
static void make_collage(Case *c, Layout *layout)
{
    layout->count   = case_between(c, 2, 4);
    layout->columns = 0;
    for (int i = 0; i < layout->count; i++) {
        Piece *piece = &layout->pieces[i];

        piece->w = case_between(c, 1, c->width);
        piece->h = case_between(c, 1, c->height);
        piece->x = case_between(c, 0, c->width);
        piece->y = case_between(c, 0, c->height);
    }
}

/** Chroma is rounded up, so it can end one sample past the output. That is harmless in the original
 * only if its buffer, whose sides are multiples of 8 or more, has room there. */
static int overruns(int position, int size, int shift)
{
    const int end = AV_CEIL_RSHIFT(position, shift) + AV_CEIL_RSHIFT(size, shift);

    return end > FFALIGN(position + size, 8) >> shift;
}

static int suits_original(const Layout *layout, const AVPixFmtDescriptor *desc)
{
    for (const Piece *piece = layout->pieces; piece < layout->pieces + layout->count; piece++)
        if (overruns(piece->x, piece->w, desc->log2_chroma_w) ||
            overruns(piece->y, piece->h, desc->log2_chroma_h))
            return 0;
    return 1;
}

static void choose_layout(Case *c, const char *twin, Layout *layout)
{
    const int count = case_between(c, 2, 4);

    if (!strcmp(twin, "hstack_gpu"))
        make_grid(c, layout, count, 1);
    else if (!strcmp(twin, "vstack_gpu"))
        make_grid(c, layout, 1, count);
    else if (case_one_in(c, 3))
        make_grid(c, layout, case_between(c, 1, 3), count / 2);
    else
        make_collage(c, layout);
}

/** crop refuses packed subsampled pixels. With those, every input is the whole picture. */
static int can_crop(const AVPixFmtDescriptor *desc)
{
    return desc->flags & AV_PIX_FMT_FLAG_PLANAR || !desc->log2_chroma_w;
}

static void add_input(Case *c, const Layout *layout, int index)
{
    const Piece *piece = &layout->pieces[index];

    case_add(c, "[s%d]%s", index, case_word(c, "null vflip"));
    if (can_crop(av_pix_fmt_desc_get(c->format))) {
        const int x = case_between(c, 0, c->width - piece->w) & ~3;

        case_add(c, ",crop=%d:%d:%d:0:exact=1", piece->w, piece->h, x);
    }
    if (case_one_in(c, 4))
        case_add(c, ",%s",
                 case_word(c, "trim=end_frame=1 trim=end_frame=3 trim=start_frame=1 setpts=PTS+3 "
                              "settb=1/7 fps=10"));
    case_add(c, "[i%d];", index);
}

static void add_xstack_options(Case *c, const Layout *layout, int is_filled)
{
    if (layout->columns) {
        case_add(c, ":grid=%dx%d", layout->columns, layout->count / layout->columns);
    } else {
        for (int i = 0; i < layout->count; i++)
            case_add(c, "%s%d_%d", i ? "|" : ":layout=", layout->pieces[i].x, layout->pieces[i].y);
    }
    if (is_filled)
        case_add(c, ":fill=%s", case_word(c, "black red 0x12345678 white@0.5"));
}

void case_layout(Case *c, const char *twin)
{
    const int is_xstack = !strcmp(twin, "xstack_gpu");
    const int is_filled = is_xstack && case_one_in(c, 2);
    const AVPixFmtDescriptor *desc;
    Layout layout;

    /* pad draws in the same formats as the option fill. */
    c->format         = case_format(c, is_filled ? "pad_gpu" : twin);
    c->timed          = 1;
    c->padding_counts = 1;
    c->nb_inputs      = FFMAX(c->nb_inputs, !case_one_in(c, 4));
    desc              = av_pix_fmt_desc_get(c->format);
    /* Pieces of one sample would always overrun. */
    c->width  = FFMAX(c->width, 1 << desc->log2_chroma_w);
    c->height = FFMAX(c->height, 1 << desc->log2_chroma_h);
    if (desc->flags & AV_PIX_FMT_FLAG_BAYER) /* vflip insists */
        c->height = FFALIGN(c->height, 2);
    do
        choose_layout(c, twin, &layout);
    while (!suits_original(&layout, desc));
    if (!can_crop(desc)) {
        c->width = FFALIGN(c->width, 4);
        for (int i = 0; i < layout.count; i++)
            layout.pieces[i].x &= ~3;
    }

    case_add(c, "split=%d", layout.count);
    for (int i = 0; i < layout.count; i++)
        case_add(c, "[s%d]", i);
    case_add(c, ";");
    for (int i = 0; i < layout.count; i++)
        add_input(c, &layout, i);
    for (int i = 0; i < layout.count; i++)
        case_add(c, "[i%d]", i);
    case_add(c, "%s=%d:shortest=%d", twin, FFMAX(layout.count, 2), case_one_in(c, 3));
    if (is_xstack)
        add_xstack_options(c, &layout, is_filled);
}

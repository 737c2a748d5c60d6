/* The reference for the inputs of deinterlace_gpu's network.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "deinterlace_reference.h"

#define PHASES 32
#define TAPS   6
#define PI     3.14159265358979323846

/** A missing sample, and what the terms measure from. */
typedef struct Site {
    const Window *w;
    int x, y;
    int up, down, mean, cubic;
} Site;

/** Where a sample has moved to in a neighbour, in 32nds of a column and of a field's row. */
typedef struct Position {
    int x, y;
    int parity; ///< of the neighbour's rows
} Position;

static double lanczos(double x)
{
    return x == 0 ? 1 : 3 * sin(PI * x) * sin(PI * x / 3) / (PI * PI * x * x);
}

/** Get the weights, in 128ths. The nearest tap takes what rounding leaves over. */
static const int *taps_of(int phase)
{
    static int taps[PHASES][TAPS];
    const int nearest = phase <= PHASES / 2 ? 2 : 3;
    const double at   = 2 + (double)phase / PHASES;
    double total      = 0;
    int left_over     = 128;

    if (taps[phase][nearest])
        return taps[phase];
    for (int i = 0; i < TAPS; i++)
        total += lanczos(i - at);
    for (int i = 0; i < TAPS; i++) {
        taps[phase][i] = (int)lround(128 * lanczos(i - at) / total);
        left_over -= taps[phase][i];
    }
    taps[phase][nearest] += left_over;
    return taps[phase];
}

static int scaled_sample(const Window *w, const uint16_t *frame, int x, int y)
{
    return (legal_sample(w, frame, x, y) << TERM_DEPTH) >> w->depth;
}

static int own(const Site *s, int dx, int dy)
{
    return scaled_sample(s->w, s->w->current, s->x + dx, s->y + dy);
}

static int other(const Site *s, int n, int dy)
{
    return scaled_sample(s->w, s->w->neighbours[n], s->x, s->y + dy);
}

/** Get the mean of the samples above and below along a slope. */
static int across(const Site *s, int dx, int dy)
{
    return (own(s, -dx, -dy) + own(s, dx, dy)) >> 1;
}

/** Four samples side by side share the vector of the block at their middle. */
static Vector vector_of(const Site *s, const Vectors *v)
{
    const int column = (((s->x & ~3) + 2) << s->w->shift_x) / v->side;
    const int row    = (s->y << s->w->shift_y) / v->side;

    return v->blocks[clamp(row, 0, v->rows - 1) * v->columns + clamp(column, 0, v->columns - 1)];
}

static Position follow(const Site *s, int n, Vector v)
{
    const int parity = n < FAR_BEFORE ? !s->w->parity : s->w->parity;
    const int half_x = (1 << s->w->shift_x) >> 1, half_y = (1 << s->w->shift_y) >> 1;

    return (Position){ 32 * s->x + ((2 * v.x + half_x) >> s->w->shift_x),
                       16 * (s->y - parity) + ((v.y + half_y) >> s->w->shift_y), parity };
}

static int warp(const Site *s, int n, Position to, int dy)
{
    const int y           = to.y + 16 * dy;
    const int *horizontal = taps_of(to.x & 31), *vertical = taps_of(y & 31);
    int sum = 0;

    for (int j = 0; j < TAPS; j++) {
        const int row = 2 * ((y >> 5) + j - 2) + to.parity;

        for (int i = 0; i < TAPS; i++)
            sum += vertical[j] * horizontal[i] *
                   scaled_sample(s->w, s->w->neighbours[n], (to.x >> 5) + i - 2, row);
    }
    return clamp((sum + 8192) >> 14, 0, (1 << TERM_DEPTH) - 1);
}

static void add_warped(const Site *s, int n, Position to, int16_t *terms)
{
    terms[0] = warp(s, n, to, -1) - s->up;
    terms[1] = warp(s, n, to, 0) - s->cubic;
    terms[2] = warp(s, n, to, 1) - s->down;
}

static void add_near(const Site *s, int n, Position to, int16_t *terms)
{
    int16_t *own_terms = terms + 4 + 5 * (n - NEAR_BEFORE);

    own_terms[0] = other(s, n, 0) - s->cubic;
    own_terms[1] = other(s, n, 0) - ((other(s, n, -2) + other(s, n, 2)) >> 1);
    add_warped(s, n, to, own_terms + 2);
}

static void add_far(const Site *s, int n, Position to, int nb_terms, int16_t *terms)
{
    const int above = other(s, n, -1) - s->up, below = other(s, n, 1) - s->down;

    terms[14 + n - FAR_BEFORE] = (above + below) >> 1;
    if (nb_terms == BEST_TERMS) {
        int16_t *own_terms = terms + 24 + 4 * (n - FAR_BEFORE);

        own_terms[0] = (above - below) >> 1;
        add_warped(s, n, to, own_terms + 1);
    }
}

static void add_spatial(const Site *s, int nb_terms, int16_t *terms)
{
    terms[0] = (s->up - s->down) >> 1;
    terms[1] = across(s, 0, 3) - s->mean;
    terms[2] = across(s, 1, 1) - s->mean;
    terms[3] = across(s, -1, 1) - s->mean;
    if (nb_terms != BEST_TERMS)
        return;
    terms[16] = across(s, 2, 1) - s->mean;
    terms[17] = across(s, -2, 1) - s->mean;
    terms[18] = across(s, 3, 1) - s->mean;
    terms[19] = across(s, -3, 1) - s->mean;
    terms[20] = (own(s, 0, -3) - own(s, 0, 3)) >> 1;
    terms[21] = across(s, 0, 5) - across(s, 0, 3);
    terms[22] = (own(s, 1, -1) + own(s, 1, 1) - own(s, -1, -1) - own(s, -1, 1)) >> 2;
    terms[23] = (own(s, -1, -1) + own(s, 1, -1) - own(s, -1, 1) - own(s, 1, 1)) >> 2;
}

/** Tell the network how far to trust a vector, and how near to a real row it leads. */
static void describe(const Site *s, Vector v, Position to, uint8_t *side)
{
    const int middle     = (to.x >> 5) - (s->x & 3) + 2;
    const int row        = (to.y >> 4) + to.parity;
    const int is_outside = middle < 0 || middle > s->w->width || row < 0 || row >= s->w->height;

    side[0] = is_outside ? 255 : clamp(v.cost >> 4, 0, 254);
    side[1] = 4 * abs((to.y & 31) - 16);
    side[2] = 4 * abs(((to.y + 8) & 31) - 16);
    side[3] = log_scale(1 + abs(v.x) + abs(v.y)) >> 4;
}

void gather_inputs(const Window *w, const Motion *motion, int nb_terms, int x, int y, Inputs *in)
{
    const int is_fine = nb_terms == BEST_TERMS && !w->shift_x;
    Site s            = { w, x, y };

    s.up    = own(&s, 0, -1);
    s.down  = own(&s, 0, 1);
    s.mean  = across(&s, 0, 1);
    s.cubic = (9 * (s.up + s.down) - own(&s, 0, -3) - own(&s, 0, 3) + 8) >> 4;

    memset(in, 0, sizeof(*in));
    add_spatial(&s, nb_terms, in->terms);
    for (int n = 0; n < NEIGHBOURS; n++) {
        const Vector v    = vector_of(&s, is_fine ? &motion->fine[n] : &motion->coarse[n]);
        const Position to = follow(&s, n, v);
        uint8_t *side     = in->side + 4 * n;

        if (w->is_missing[n]) {
            side[0] = 255;
            continue;
        }
        describe(&s, v, to, side);
        if (n < FAR_BEFORE)
            add_near(&s, n, to, in->terms);
        else
            add_far(&s, n, to, nb_terms, in->terms);
    }
}

int cubic_estimate(const Window *w, int x, int y)
{
    const int inner = legal_sample(w, w->current, x, y - 1) + legal_sample(w, w->current, x, y + 1);
    const int outer = legal_sample(w, w->current, x, y - 3) + legal_sample(w, w->current, x, y + 3);

    return 9 * inner - outer;
}

int is_still(const Window *w, int x, int y)
{
    if (w->is_missing[FAR_BEFORE] && w->is_missing[FAR_AFTER])
        return 0;
    for (int n = FAR_BEFORE; n <= FAR_AFTER; n++)
        for (int row = y - 1; row <= y + 1; row += 2)
            if (field_sample(w, w->neighbours[n], x, row) != field_sample(w, w->current, x, row))
                return 0;
    return field_sample(w, w->neighbours[NEAR_BEFORE], x, y) ==
           field_sample(w, w->neighbours[NEAR_AFTER], x, y);
}

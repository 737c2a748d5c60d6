/* The reference for deinterlace_gpu's motion search. doc/deinterlace.md explains the steps.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>
#include <string.h>

#include "deinterlace_reference.h"

#define AREA_WIDTH      16
#define AREA_ROWS       8
#define LEVELS          5
#define FIRST_RING      1
#define DESCENT_STEPS   2
#define NOISE_FLOOR     32
#define WORST_COST      4095
#define FAR_STIFFNESS   16
#define FINE_STIFFNESS  32
#define LOOSE_STIFFNESS 32
#define RIGID_STIFFNESS 200
#define PAIR_TOLERANCE  160
#define FAR_TOLERANCE   1024

/** A field as a smooth picture of 8 bits. */
typedef struct Guide {
    uint8_t *samples;
    int width, height;
} Guide;

/** A block's surroundings, of which every other row is compared. */
typedef struct Area {
    const Guide *own, *other;
    int left, top, width, rows;
} Area;

/** A value for each sample of an area that is compared, row by row. */
typedef struct Patch {
    int16_t samples[AREA_WIDTH * AREA_ROWS];
} Patch;

/** A search for one block, and the best vector so far. */
typedef struct Search {
    Area area;
    Vector prediction;
    int stiffness;
    Vector best;
    int best_score;
} Search;

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);

    if (!memory)
        abort();
    return memory;
}

static Guide new_guide(int width, int height)
{
    return (Guide){ allocate(height, width), width, height };
}

static int at(const Guide *guide, int x, int y)
{
    x = clamp(x, 0, guide->width - 1);
    y = clamp(y, 0, guide->height - 1);
    return guide->samples[y * guide->width + x];
}

static int top_byte(const Window *w, const uint16_t *frame, int x, int y)
{
    return legal_sample(w, frame, x, y) >> (w->depth - 8);
}

static Guide smooth_field(const Window *w, const uint16_t *frame, int parity)
{
    const Guide guide = new_guide(w->width, w->height);

    for (int y = 0; y < w->height; y++) {
        for (int x = 0; x < w->width; x++) {
            int sum;

            if ((y & 1) == parity)
                sum = top_byte(w, frame, x, y - 2) + 6 * top_byte(w, frame, x, y) +
                      top_byte(w, frame, x, y + 2);
            else
                sum = 4 * (top_byte(w, frame, x, y - 1) + top_byte(w, frame, x, y + 1));
            guide.samples[y * w->width + x] = (sum + 4) >> 3;
        }
    }
    return guide;
}

static Guide halve(const Guide *large)
{
    const Guide small = new_guide((large->width + 1) / 2, (large->height + 1) / 2);

    for (int y = 0; y < small.height; y++) {
        for (int x = 0; x < small.width; x++) {
            const int upper = at(large, 2 * x, 2 * y) + at(large, 2 * x + 1, 2 * y);
            const int lower = at(large, 2 * x, 2 * y + 1) + at(large, 2 * x + 1, 2 * y + 1);

            small.samples[y * small.width + x] = (upper + lower + 2) >> 2;
        }
    }
    return small;
}

static void read_row(const Guide *guide, int x, int y, uint8_t row[AREA_WIDTH + 1])
{
    if (x >= 0 && x + AREA_WIDTH < guide->width) {
        memcpy(row, guide->samples + clamp(y, 0, guide->height - 1) * guide->width + x,
               AREA_WIDTH + 1);
        return;
    }
    for (int i = 0; i <= AREA_WIDTH; i++)
        row[i] = at(guide, x + i, y);
}

/** Get 4 times the bilinear interpolation of a displaced area. */
static void read_area(const Area *area, const Guide *guide, Vector v, Patch *patch)
{
    const int across = v.x & 15, down = v.y & 15;

    for (int row = 0; row < area->rows; row++) {
        const int x = area->left + (v.x >> 4), y = area->top + 2 * row + (v.y >> 4);
        int16_t *out = patch->samples + row * area->width;
        uint8_t upper[AREA_WIDTH + 1], lower[AREA_WIDTH + 1];

        read_row(guide, x, y, upper);
        read_row(guide, x, y + 1, lower);
        for (int i = 0; i < area->width; i++) {
            const int above = (16 - across) * upper[i] + across * upper[i + 1];
            const int below = (16 - across) * lower[i] + across * lower[i + 1];

            out[i] = (int16_t)(((16 - down) * above + down * below + 32) >> 6);
        }
    }
}

/** Subtract the own guide at one offset from another guide at another. */
static Patch difference(const Area *area, Vector own, const Guide *guide, Vector other)
{
    Patch from = { 0 }, to = { 0 };

    read_area(area, area->own, own, &from);
    read_area(area, guide, other, &to);
    for (int i = 0; i < area->width * area->rows; i++)
        to.samples[i] = (int16_t)(to.samples[i] - from.samples[i]);
    return to;
}

/** Get the sum of the products, less what the means explain. That makes the search ignore fades. */
static int covariance(const Area *area, const Patch *a, const Patch *b)
{
    const int count = area->width * area->rows;
    int sum_a = 0, sum_b = 0, products = 0;

    for (int i = 0; i < count; i++) {
        sum_a += a->samples[i];
        sum_b += b->samples[i];
        products += a->samples[i] * b->samples[i];
    }
    return (int)(products - (((int64_t)sum_a * sum_b) >> __builtin_ctz(count)));
}

static int compare(const Area *area, Vector own, Vector other)
{
    const Patch errors = difference(area, own, area->other, other);
    const int weight   = AREA_WIDTH * AREA_ROWS / (area->width * area->rows);
    const int energy   = weight * covariance(area, &errors, &errors);

    return log_scale((energy >> 4) + NOISE_FLOOR) - log_scale(NOISE_FLOOR);
}

/** @return whether the vector is the new best */
static int try_vector(Search *s, int x, int y)
{
    const int distance = abs(x - s->prediction.x) + abs(y - s->prediction.y);
    const int penalty  = s->stiffness * clamp(distance, 0, 32) / 4;
    const int cost     = compare(&s->area, (Vector){ 0 }, (Vector){ x, y });

    if (cost + penalty >= s->best_score)
        return 0;
    s->best       = (Vector){ x, y, cost };
    s->best_score = cost + penalty;
    return 1;
}

static Search start_search(Area area, Vector prediction, int stiffness)
{
    Search s = { area, prediction, stiffness, .best_score = INT32_MAX };

    try_vector(&s, prediction.x, prediction.y);
    return s;
}

static int rounded_step(int numerator, int determinant)
{
    const int size = clamp((8 * abs(numerator) + determinant / 2) / determinant, 0, 24);

    return numerator > 0 ? -size : size;
}

/** Get the differences between the own guide's samples on both sides of each. */
static Patch slopes(const Area *area, int x, int y)
{
    Patch p = difference(area, (Vector){ -16 * x, -16 * y }, area->own, (Vector){ 16 * x, 16 * y });

    for (int i = 0; i < area->width * area->rows; i++)
        p.samples[i] /= 4;
    return p;
}

/** Get the damped Lucas-Kanade step from a vector. */
static Vector descent(const Area *area, Vector from)
{
    const Patch across = slopes(area, 1, 0), down = slopes(area, 0, 1);
    const Patch errors = difference(area, (Vector){ 0 }, area->other, from);
    int a              = covariance(area, &across, &across);
    int c              = covariance(area, &down, &down);
    const int damping  = 64 + (a + c) / 16;
    int b, ex, ey, shift = 0;

    while ((a + c + 2 * damping) >> shift >= 2048)
        shift++;
    a  = (a + damping) >> shift;
    b  = covariance(area, &across, &down) >> shift;
    c  = (c + damping) >> shift;
    ex = clamp(covariance(area, &across, &errors) >> shift, -32768, 32768);
    ey = clamp(covariance(area, &down, &errors) >> shift, -32768, 32768);
    return (Vector){ rounded_step(c * ex - b * ey, a * c - b * b),
                     rounded_step(a * ey - b * ex, a * c - b * b) };
}

static void refine(Search *s)
{
    Vector step   = { 0 };
    int has_moved = 1;

    for (int i = 0; i < DESCENT_STEPS; i++) {
        if (has_moved)
            step = descent(&s->area, s->best);
        else
            step = (Vector){ step.x / 2, step.y / 2 };
        has_moved = try_vector(s, s->best.x + step.x, s->best.y + step.y);
    }
}

static Vectors new_vectors(const Guide *guide, int side)
{
    Vectors v = { NULL, (guide->width + side - 1) / side, (guide->height + side - 1) / side, side };

    v.blocks = allocate((size_t)v.columns * v.rows, sizeof(*v.blocks));
    return v;
}

static Area area_of(const Guide *own, const Guide *other, const Vectors *v, int block, int parity)
{
    const int left = block % v->columns * v->side - v->side / 2;
    const int top  = block / v->columns * v->side - v->side / 2;

    return (Area){ own, other, left, top + parity, 2 * v->side, v->side };
}

/** Get the vector of a block's parent (0), or of the parent next to that in its row (1), in its
 * column (2) or diagonally (3), on the block's side. */
static Vector parent(const Vectors *parents, const Vectors *v, int block, int which)
{
    const int column = block % v->columns, row = block / v->columns;
    int x = column / 2, y = row / 2;

    if (which & 1)
        x = clamp(column & 1 ? x + 1 : x - 1, 0, parents->columns - 1);
    if (which & 2)
        y = clamp(row & 1 ? y + 1 : y - 1, 0, parents->rows - 1);
    return parents->blocks[y * parents->columns + x];
}

static void try_ring(Search *s)
{
    const Vector centre = s->best;

    for (int y = -32; y <= 32; y += 32)
        for (int x = -32; x <= 32; x += 32)
            if (x || y)
                try_vector(s, centre.x + x, centre.y + y);
}

static Vectors search_far(const Guide *own, const Guide *other, int level, int parity)
{
    const Vectors v = new_vectors(own, 8);
    Vectors parents = { 0 };

    if (level + 1 < LEVELS) {
        const Guide small_own = halve(own), small_other = halve(other);

        parents = search_far(&small_own, &small_other, level + 1, parity);
        free(small_own.samples);
        free(small_other.samples);
    }
    for (int block = 0; block < v.columns * v.rows; block++) {
        Vector seeds[4] = { { 0 } };
        Search s;

        for (int i = 0; parents.blocks && i < 3; i++) {
            const Vector found = parent(&parents, &v, block, i);

            seeds[i] = (Vector){ 2 * found.x, 2 * found.y };
        }
        s = start_search(area_of(own, other, &v, block, parity), seeds[0], FAR_STIFFNESS);
        for (int i = 1; i < 4; i++)
            try_vector(&s, seeds[i].x, seeds[i].y);
        if (level >= FIRST_RING)
            try_ring(&s);
        refine(&s);
        v.blocks[block] = s.best;
    }
    free(parents.blocks);
    return v;
}

/** Predict a near vector from the far one on its side, unless the opposite is much surer. */
static Vector predict(Vector far, Vector opposite)
{
    if (far.cost > opposite.cost + FAR_TOLERANCE)
        return (Vector){ (1 - opposite.x) >> 1, (1 - opposite.y) >> 1, opposite.cost };
    return (Vector){ (far.x + 1) >> 1, (far.y + 1) >> 1, far.cost };
}

static int stiffness_of(const Area *pair, Vector far, Vector opposite)
{
    const Vector ahead = predict(far, opposite), behind = predict(opposite, far);
    const int expected     = ahead.cost > behind.cost ? ahead.cost : behind.cost;
    const int acceleration = abs(far.x + opposite.x) + abs(far.y + opposite.y);
    int doubt              = compare(pair, behind, ahead) - expected - PAIR_TOLERANCE;

    if (acceleration > 16)
        doubt += 8 * (acceleration - 16);
    return clamp(RIGID_STIFFNESS - ((doubt * RIGID_STIFFNESS) >> 8), LOOSE_STIFFNESS,
                 RIGID_STIFFNESS);
}

static Vectors search_near(const Guide *own, const Guide *guides, const Motion *motion, int near,
                           int parity)
{
    const Vectors v = new_vectors(own, 8);

    for (int block = 0; block < v.columns * v.rows; block++) {
        const Vector far      = motion->coarse[FAR_BEFORE + near].blocks[block];
        const Vector opposite = motion->coarse[FAR_AFTER - near].blocks[block];
        const Vector ahead = predict(far, opposite), behind = predict(opposite, far);
        const Area pair     = area_of(&guides[!near], &guides[near], &v, block, parity);
        const int stiffness = stiffness_of(&pair, far, opposite);
        Search s = start_search(area_of(own, &guides[near], &v, block, parity), ahead, stiffness);

        try_vector(&s, (3 * far.x - opposite.x + 4) >> 3, (3 * far.y - opposite.y + 4) >> 3);
        try_vector(&s, -behind.x, -behind.y);
        try_vector(&s, 0, 0);
        try_vector(&s, far.x, far.y);
        refine(&s);
        v.blocks[block] = s.best;
    }
    return v;
}

static Vectors split_blocks(const Guide *own, const Guide *other, const Vectors *coarse, int parity)
{
    const Vectors v = new_vectors(own, 4);

    for (int block = 0; block < v.columns * v.rows; block++) {
        const Area area = area_of(own, other, &v, block, parity);
        Search s        = start_search(area, parent(coarse, &v, block, 0), FINE_STIFFNESS);

        for (int i = 1; i < 4; i++)
            try_vector(&s, parent(coarse, &v, block, i).x, parent(coarse, &v, block, i).y);
        v.blocks[block] = s.best;
    }
    return v;
}

static void distrust(const Vectors *v)
{
    for (int block = 0; block < v->columns * v->rows; block++)
        v->blocks[block].cost = WORST_COST;
}

void search_motion(const Window *luma, Motion *motion)
{
    const int parity = luma->parity;
    const Guide own  = smooth_field(luma, luma->current, parity);
    Guide guides[NEIGHBOURS];

    for (int n = 0; n < NEIGHBOURS; n++)
        guides[n] = smooth_field(luma, luma->neighbours[n], n < FAR_BEFORE ? !parity : parity);
    for (int n = FAR_BEFORE; n <= FAR_AFTER; n++) {
        motion->coarse[n] = search_far(&own, &guides[n], 0, parity);
        if (luma->is_missing[n])
            distrust(&motion->coarse[n]);
    }
    for (int n = NEAR_BEFORE; n <= NEAR_AFTER; n++)
        motion->coarse[n] = search_near(&own, guides, motion, n, parity);
    for (int n = 0; n < NEIGHBOURS; n++) {
        motion->fine[n] = split_blocks(&own, &guides[n], &motion->coarse[n], parity);
        free(guides[n].samples);
    }
    free(own.samples);
}

void free_motion(Motion *motion)
{
    for (int n = 0; n < NEIGHBOURS; n++) {
        free(motion->coarse[n].blocks);
        free(motion->fine[n].blocks);
    }
}

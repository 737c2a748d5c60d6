/* deinterlace_gpu: the search for a coarse block's vector. The invocations of a column of the
 * workgroup each compare a row and add up their sums, so they all take the same decisions. No
 * block depends on another of its pass. All functions with a tile have barriers.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "deinterlace_match.h"

#define DESCENT_STEPS 2
#define LONGEST_STEP  24

VARIANTS(1)
WORKGROUP(SEARCH_BLOCKS, SEARCH_ROWS, SEARCH_BLOCKS *SEARCH_ROWS)

/* What is searched for. */
STRUCT(Pattern)
{
    Guides guides;
    int other; /* the guide to search in */
    int2 at;   /* the start of the invocation's row */
    Row samples, slopes_x, slopes_y;
    int2 slope_sums;
    int xx, xy, yy, shift; /* the damped covariances of the slopes, shifted right to 11 bits */
    int2 prediction;
    int stiffness;
};

STRUCT(Match)
{
    Vector vector;
    int score;
    int2 pull; /* the covariances of the slopes with the errors */
};

FUNCTION int4 sum_rows(Tile tile, int4 own)
{
    int4 sum = splat(0);

    TILE(tile, LOCAL_Y * SEARCH_BLOCKS + LOCAL_X) = own;
    tile_barrier();
    FOR_UNROLLED (row, SEARCH_ROWS)
        sum += TILE(tile, row * SEARCH_BLOCKS + LOCAL_X);
    tile_barrier();
    return sum;
}

FUNCTION int sum_of(Row a)
{
    return total(a.quads[0] + a.quads[1] + a.quads[2] + a.quads[3]);
}

FUNCTION int products(Row a, Row b)
{
    int4 sum = splat(0);

    FOR_UNROLLED (i, 4)
        sum += a.quads[i] * b.quads[i];
    return total(sum);
}

FUNCTION Row difference(Row a, Row b)
{
    FOR_UNROLLED (i, 4)
        a.quads[i] -= b.quads[i];
    return a;
}

FUNCTION int2 row_start(Block b)
{
    return b.corner + INT2(0, 2 * LOCAL_Y);
}

FUNCTION Pattern read_pattern(Input guides, Guides g, Block b)
{
    const int2 at   = row_start(b);
    const int word  = guide_word(g, b.own, at.x, at.y);
    const int above = guide_word(g, b.own, at.x, at.y - 1);
    const int below = guide_word(g, b.own, at.x, at.y + 1);
    Pattern s;

    s.guides = g;
    s.other  = b.other;
    s.at     = at;
    FOR_UNROLLED (i, 4) {
        const int4 left   = bytes_of(load(guides, word + i - 1));
        const int4 middle = bytes_of(load(guides, word + i));
        const int4 right  = bytes_of(load(guides, word + i + 1));

        s.samples.quads[i]  = 4 * middle;
        s.slopes_x.quads[i] = slide(left, middle, right, 1) - slide(left, middle, right, -1);
        s.slopes_y.quads[i] = bytes_of(load(guides, below + i)) - bytes_of(load(guides, above + i));
    }
    return s;
}

FUNCTION Pattern new_pattern(Tile tile, Input guides, Guides g, Block b, int2 prediction,
                             int stiffness)
{
    Pattern s       = read_pattern(guides, g, b);
    const int4 sums = sum_rows(tile, INT4(sum_of(s.slopes_x), sum_of(s.slopes_y), 0, 0));
    const int4 moments =
        sum_rows(tile, INT4(products(s.slopes_x, s.slopes_x), products(s.slopes_x, s.slopes_y),
                            products(s.slopes_y, s.slopes_y), 0));
    const int xx      = covariance(moments.x, sums.x, sums.x);
    const int yy      = covariance(moments.z, sums.y, sums.y);
    const int damping = 64 + ((xx + yy) >> 4);

    s.slope_sums = INT2(sums.x, sums.y);
    s.shift      = max((log_scale(xx + yy + 2 * damping) >> 8) - 10, 0);
    s.xx         = (xx + damping) >> s.shift;
    s.xy         = covariance(moments.y, sums.x, sums.y) >> s.shift;
    s.yy         = (yy + damping) >> s.shift;
    s.prediction = prediction;
    s.stiffness  = stiffness;
    return s;
}

FUNCTION Match no_match(void)
{
    Match m;

    m.vector = vector_of(INT2(0, 0), 0);
    m.score  = 0x7FFFFFFF;
    m.pull   = INT2(0, 0);
    return m;
}

/* Returns the match at an offset if that is better than the best so far, and else the best. */
FUNCTION Match try_offset(Tile tile, Input guides, Pattern s, Match best, int2 offset)
{
    const Row found  = displaced_row(guides, s.guides, s.other, s.at, offset, 4);
    const Row errors = difference(found, s.samples);
    const int4 sums =
        sum_rows(tile, INT4(products(s.slopes_x, errors), products(s.slopes_y, errors),
                            products(errors, errors), sum_of(errors)));
    const int cost  = cost_of(covariance(sums.z, sums.w, sums.w));
    const int score = cost + penalty(offset, s.prediction, s.stiffness);

    if (score < best.score) {
        best.vector = vector_of(offset, cost);
        best.score  = score;
        best.pull   = INT2(covariance(sums.x, s.slope_sums.x, sums.w),
                           covariance(sums.y, s.slope_sums.y, sums.w));
    }
    return best;
}

FUNCTION int step_along(int numerator, int determinant, int halvings)
{
    const int size = min((8 * magnitude(numerator) + determinant / 2) / determinant, LONGEST_STEP);

    return numerator > 0 ? -(size >> halvings) : size >> halvings;
}

/* The Lucas-Kanade step: the least-squares move that would explain the errors by the slopes. */
FUNCTION int2 descent(Pattern s, Match from, int halvings)
{
    const int2 pull       = clamp(from.pull >> s.shift, -32768, 32768);
    const int determinant = s.xx * s.yy - s.xy * s.xy;

    return INT2(step_along(s.yy * pull.x - s.xy * pull.y, determinant, halvings),
                step_along(s.xx * pull.y - s.xy * pull.x, determinant, halvings));
}

FUNCTION Vector refine(Tile tile, Input guides, Pattern s, Match best)
{
    int failures = 0;

    for (int i = 0; i < DESCENT_STEPS; i++) {
        const int score = best.score;

        best = try_offset(tile, guides, s, best, best.vector.offset + descent(s, best, failures));
        failures = best.score < score ? 0 : failures + 1;
    }
    return best.vector;
}

FUNCTION void store_result(Output vectors, Blocks blocks, Block b, Vector v)
{
    if (LOCAL_Y == 0 && GLOBAL_X < blocks.columns)
        store_vector(vectors, vector_index(blocks, b.output_number, b.neighbour, b.place), v);
}

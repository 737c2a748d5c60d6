/* deinterlace_gpu: how well a block matches a neighbour's guide at some offset. The area compared
 * is twice as wide and as high as the block, and every other row of it counts.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "deinterlace_common.h"
#include "unaligned.h"

/* A sum of 128 squared errors that is put down to noise. */
#define NOISE_FLOOR 32

/* An invocation's block. The rows of the grid go through the blocks of one search after another. */
STRUCT(Block)
{
    int2 place; /* column and row */
    int output_number, neighbour;
    int own, other; /* guides */
    int2 corner;    /* of its area */
};

FUNCTION int guide_of(int output_number, int neighbour)
{
    const int distance = 1 + (neighbour >> 1);

    return 2 + output_number + ((neighbour & 1) == 0 ? -distance : distance);
}

/* Each output has a search for so many neighbours, from the first given. */
FUNCTION Block find_block(SearchParams p, Blocks blocks, int row, int first, int count)
{
    const int search = row / blocks.rows;
    const int side   = 1 << blocks.log2_side;
    Block b;

    b.place         = INT2(min(GLOBAL_X, blocks.columns - 1), row - search * blocks.rows);
    b.output_number = search / count;
    b.neighbour     = first + search % count;
    b.own           = 2 + b.output_number;
    b.other         = guide_of(b.output_number, b.neighbour);
    b.corner        = b.place * side - side / 2 + INT2(0, p.first_rows ^ b.output_number);
    return b;
}

/* The vector of a block's parent (0), or of the parent next to that in its row (1), in its column
 * (2) or diagonally (3), on the block's side. */
FUNCTION int2 parent_offset(Input parents, Blocks blocks, Block b, int which)
{
    const int2 side  = 2 * (b.place & 1) - 1;
    const int2 place = (b.place >> 1) + side * INT2(which & 1, which >> 1);

    return load_vector(parents, vector_index(blocks, b.output_number, b.neighbour, place)).offset;
}

/* The word with a sample of a guide. Further out than the margins, they would only repeat. */
FUNCTION int guide_word(Guides g, int number, int x, int y)
{
    const int row = number * g.height + clamp(y, 0, g.height - 1);

    return row * g.stride + ((GUIDE_MARGIN + clamp(x, -GUIDE_MARGIN, g.width)) >> 2);
}

STRUCT(Row)
{
    int4 quads[4];
};

/* So many quads from a displaced position, interpolated bilinearly, times 4. */
FUNCTION Row displaced_row(Input guides, Guides g, int number, int2 at, int2 offset, int quads)
{
    const int2 whole    = at + (offset >> 4);
    const int2 fraction = offset & 15;
    const int shift     = 8 * (clamp(whole.x, -GUIDE_MARGIN, g.width) & 3);
    const int upper     = guide_word(g, number, whole.x, whole.y);
    const int lower     = guide_word(g, number, whole.x, whole.y + 1);
    int4 columns[5];
    Row row;

    /* Of the quad after the last, one sample is needed, and that is in its first word. */
    FOR_UNROLLED (i, 5) {
        const int first  = min(i, quads);
        const int second = min(i + 1, quads);
        const int4 above =
            bytes_across(load(guides, upper + first), load(guides, upper + second), shift);
        const int4 below =
            bytes_across(load(guides, lower + first), load(guides, lower + second), shift);

        columns[i] = (16 - fraction.y) * above + fraction.y * below;
    }
    FOR_UNROLLED (i, 4) {
        const int4 right = slide(columns[i], columns[i], columns[i + 1], 1);

        row.quads[i] = ((16 - fraction.x) * columns[i] + fraction.x * right + 32) >> 6;
    }
    return row;
}

FUNCTION int total(int4 v)
{
    return v.x + v.y + v.z + v.w;
}

/* From sums over 128 samples: that of the products, less what the means explain. This makes the
 * search ignore fades. The product of a and b would overflow. */
FUNCTION int covariance(int products, int a, int b)
{
    return products - a * (b >> 7) - ((a * (b & 127)) >> 7);
}

/* Costs are logarithms, so that a preference for the prediction is a ratio of errors. */
FUNCTION int cost_of(int squared_errors)
{
    return log_scale((squared_errors >> 4) + NOISE_FLOOR) - log_scale(NOISE_FLOOR);
}

/* What speaks against leaving the prediction. Beyond two pixels it is another object's motion. */
FUNCTION int penalty(int2 offset, int2 prediction, int stiffness)
{
    return (stiffness * min(length_of(offset - prediction), 32)) >> 2;
}

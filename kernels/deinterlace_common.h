/* What all passes of deinterlace_gpu share: reading fields, logarithms, and stored vectors.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "params/deinterlace.h"
#include "quad.h"

/* 256 times the binary logarithm, with straight lines between the powers of 2. A float's bits are
 * just that, and conversion is exact up to 2^24. */
FUNCTION int4 log_scales(int4 values)
{
    return (float_bits(to_float4(values)) >> 15) - 127 * 256;
}

FUNCTION int log_scale(int value)
{
    return log_scales(splat(value)).x;
}

/* Pack four values of 8 bits. */
FUNCTION int word_of(int4 v)
{
    return v.x | v.y << 8 | v.z << 16 | v.w << 24;
}

FUNCTION int magnitude(int value)
{
    return max(value, -value);
}

FUNCTION int length_of(int2 v)
{
    return magnitude(v.x) + magnitude(v.y);
}

/* Complete a quad that was loaded as near as possible to where it lies, by repeating the edge. */
FUNCTION int4 repeat_edge(int4 nearest, int quad, int width)
{
    if (quad < 0)
        return splat(nearest.x);
    if (4 * quad + 4 <= width)
        return nearest;
    return choose(less(4 * quad + INT4(0, 1, 2, 3), splat(width)), nearest,
                  splat(slide(nearest, nearest, nearest, (width - 1) & 3).x));
}

/* Above and below a frame, each field repeats its own edge. */
FUNCTION int field_row(Plane plane, int y)
{
    const int parity = y & 1;

    return 2 * clamp(y >> 1, 0, (plane.height - 1 - parity) >> 1) + parity;
}

/* A quad in or around a frame. */
FUNCTION int4 field_quad(Input frame, Plane plane, bool wide, int quad, int y)
{
    const int row    = field_row(plane, y);
    const int inside = clamp(quad, 0, quads_in(plane) - 1);

    return repeat_edge(load_quad(frame, plane, wide, inside, row), quad, plane.width);
}

/* The same, without bits beyond the depth. */
FUNCTION int4 legal_quad(Input frame, Plane plane, bool wide, int depth, int quad, int y)
{
    const int4 samples = field_quad(frame, plane, wide, quad, y);

    return wide ? min(samples, (1 << depth) - 1) : samples;
}

/* Where a block is found in a neighbour, in 16ths of a pixel, and how badly it matches there. */
STRUCT(Vector)
{
    int2 offset;
    int cost;
};

FUNCTION Vector vector_of(int2 offset, int cost)
{
    Vector v;

    v.offset = offset;
    v.cost   = cost;
    return v;
}

/* A block beyond the edge is the nearest one. */
FUNCTION int vector_index(Blocks blocks, int output_number, int neighbour, int2 block)
{
    const int first_row = (output_number * NEIGHBOURS + neighbour) * blocks.rows;

    return (first_row + clamp(block.y, 0, blocks.rows - 1)) * blocks.columns +
           clamp(block.x, 0, blocks.columns - 1);
}

FUNCTION Vector load_vector(Input vectors, int index)
{
    const int2 words = load2(vectors, index);

    return vector_of(INT2(words.x, words.y >> 16), words.y & 0xFFFF);
}

FUNCTION void store_vector(Output vectors, int index, Vector v)
{
    store2(vectors, index, INT2(v.offset.x, v.offset.y * 65536 + v.cost));
}

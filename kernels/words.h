/* Quads as they lie in memory: one word, or two if samples are wide. Kernels that load many rows
 * before they use the first keep them so, which takes fewer registers.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "params/plane.h"

FUNCTION int2 load_words(Input src, Plane plane, bool wide, int quad, int y)
{
    const int row = plane.offset + y * plane.stride;

    return wide ? load2(src, (row >> 1) + quad) : INT2(load(src, row + quad), 0);
}

FUNCTION void store_words(Output dst, Plane plane, bool wide, int quad, int y, int2 words)
{
    const int row = plane.offset + y * plane.stride;

    if (wide)
        store2(dst, (row >> 1) + quad, words);
    else
        store(dst, row + quad, words.x);
}

FUNCTION int4 unpacked(int2 words, bool wide)
{
    if (wide)
        return INT4(words.x, words.x >> 16, words.y, words.y >> 16) & 0xFFFF;
    return INT4(words.x, words.x >> 8, words.x >> 16, words.x >> 24) & 0xFF;
}

/* The samples must fit their 8 or 16 bits. */
FUNCTION int2 in_words(int4 v, bool wide)
{
    if (wide)
        return INT2(v.x | v.y << 16, v.z | v.w << 16);
    return INT2(v.x | v.y << 8 | v.z << 16 | v.w << 24, 0);
}

/* A row up to one beyond the plane, reflected about the first and the last. Rows that lie further
 * out give some row of the plane. */
FUNCTION int reflected_row(Plane plane, int y)
{
    const int below_top = max(y, -y);

    return max(min(below_top, 2 * (plane.height - 1) - below_top), 0);
}

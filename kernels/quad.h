/* Access to planes. A quad is four samples side by side, held in an int4 and moved as whole words.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "params/plane.h"

FUNCTION int quads_in(Plane plane)
{
    return (plane.width + 3) >> 2;
}

FUNCTION int4 load_quad(Input src, Plane plane, bool wide, int quad, int y)
{
    const int row = plane.offset + y * plane.stride;

    if (wide) {
        const int2 words = load2(src, (row >> 1) + quad);
        return INT4(words.x, words.x >> 16, words.y, words.y >> 16) & 0xFFFF;
    }
    const int word = load(src, row + quad);
    return INT4(word, word >> 8, word >> 16, word >> 24) & 0xFF;
}

FUNCTION int load_sample(Input src, Plane plane, bool wide, int x, int y)
{
    const int row = plane.offset + y * plane.stride;

    if (wide)
        return (load(src, row + (x >> 1)) >> (16 * (x & 1))) & 0xFFFF;
    return (load(src, row + (x >> 2)) >> (8 * (x & 3))) & 0xFF;
}

/* The samples must fit their 8 or 16 bits. */
FUNCTION void store_quad(Output dst, Plane plane, bool wide, int quad, int y, int4 v)
{
    const int row = plane.offset + y * plane.stride;

    if (wide)
        store2(dst, (row >> 1) + quad, INT2(v.x | v.y << 16, v.z | v.w << 16));
    else
        store(dst, row + quad, v.x | v.y << 8 | v.z << 16 | v.w << 24);
}

/* The quad that begins n samples, -4 to 4, to the right of middle. */
FUNCTION int4 slide(int4 left, int4 middle, int4 right, int n)
{
    const int4 a = n < 0 ? left : middle;
    const int4 b = n < 0 ? middle : right;
    const int k  = n < 0 ? n + 4 : n;

    return k == 0   ? a
           : k == 1 ? INT4(a.y, a.z, a.w, b.x)
           : k == 2 ? INT4(a.z, a.w, b.x, b.y)
           : k == 3 ? INT4(a.w, b.x, b.y, b.z)
                    : b;
}

/* Where a quad lies in a buffer that is laid out like its frame, but has a word for each sample. */
FUNCTION int widened_quad(Plane plane, int log2_bytes, int quad, int y)
{
    return ((plane.offset + y * plane.stride) >> log2_bytes) + quad;
}

/* Truncate to a sample. On x86, what does not fit an int converts to the lowest, and ends as 0. */
FUNCTION int4 to_sample(float4 value, int peak)
{
    const float4 zero = to_float4(splat(0));
    const bool4 fits  = less(value, zero + 2147483648.0f);

    return min(to_int4(choose(fits, max(value, zero), zero)), peak);
}

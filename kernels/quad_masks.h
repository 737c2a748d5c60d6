/* Conditions on the four samples of a quad, as masks with all bits set or none.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

FUNCTION int4 exceeds(int4 value, int limit)
{
    return (limit - value) >> 31;
}

/* The samples of a quad that lie in the columns from left up to, but without, right. */
FUNCTION int4 in_columns(int quad, int left, int right)
{
    const int4 x = INT4(0, 1, 2, 3) + 4 * quad;

    return exceeds(x, left - 1) & ~exceeds(x, right - 1);
}

FUNCTION int sum_of(int4 v)
{
    return v.x + v.y + v.z + v.w;
}

/* Reductions: over a workgroup through its tile, and over a run through atomic additions.
 * Include this after WORKGROUP, whose tile needs a quad for each invocation.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define REDUCE_SUM 0
#define REDUCE_MIN 1
#define REDUCE_MAX 2

/* Each round leaves one value of so many. Rounds are few, because each ends in a barrier. */
#define REDUCE_FAN_IN 16

FUNCTION int4 reduce_pair(int operation, int4 a, int4 b)
{
    if (operation == REDUCE_MIN)
        return min(a, b);
    if (operation == REDUCE_MAX)
        return max(a, b);
    return wrapping_mad(a, 1, b);
}

FUNCTION int4 reduce_group(Tile tile, int operation, int4 own)
{
    const int id = LOCAL_Y * WORKGROUP_WIDTH + LOCAL_X;
    int count    = WORKGROUP_WIDTH * WORKGROUP_HEIGHT;
    int4 value   = own;

    /* The first and the last barrier let the caller use the tile just before and just after. */
    tile_barrier();
    TILE(tile, id) = value;
    tile_barrier();
    while (count > 1) {
        const int remaining = (count + REDUCE_FAN_IN - 1) / REDUCE_FAN_IN;

        if (id < remaining) {
            for (int i = id + remaining; i < count; i += remaining)
                value = reduce_pair(operation, value, TILE(tile, i));
            TILE(tile, id) = value;
        }
        tile_barrier();
        count = remaining;
    }
    value = TILE(tile, 0);
    tile_barrier();
    return value;
}

/* These reduce each of the four elements by itself, and overwrite the tile. Every invocation of the
 * workgroup must make the call, and each gets the result. The sum is modulo 2^32. */
FUNCTION int4 group_sum(Tile tile, int4 value)
{
    return reduce_group(tile, REDUCE_SUM, value);
}

FUNCTION int4 group_min(Tile tile, int4 value)
{
    return reduce_group(tile, REDUCE_MIN, value);
}

FUNCTION int4 group_max(Tile tile, int4 value)
{
    return reduce_group(tile, REDUCE_MAX, value);
}

/* Only a kernel with ENTRY has bindings to update. */
#ifdef ENTRY
/* Add a value that is not negative to the 64-bit total in words i (low) and i + 1 (high). The total
 * is right once the run has ended. */
FUNCTION void atomic_add_total(Update totals, int i, int value)
{
    const int before = atomic_add_word(totals, i, value);

    /* As an int, the low word is negative in its upper half, and it carries when it passes zero. */
    if (before < 0 && before + value >= 0)
        atomic_add_word(totals, i + 1, 1);
}
#endif

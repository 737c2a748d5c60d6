/* What filters of a neighbourhood share: borders, and a tile of samples in shared memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "planes.h"

#define WIDE (VARIANT == 1)

VARIANTS(2) /* 8-bit and wide samples */
/* There is room for a margin of one quad and three rows, or of six quads and no rows. */
WORKGROUP(GROUP_QUADS, GROUP_ROWS, (GROUP_QUADS + 2) * (TILE_ROWS + 6))

/* Bring a position inside: to the nearest sample, or by reflecting it about the first and the last
 * as often as it takes. */
FUNCTION int confine(int i, int size, bool mirrored)
{
    if (!mirrored || (i >= 0 && i < size))
        return clamp(i, 0, size - 1);
    const int period = max(2 * size - 2, 1);
    const int phase  = max(i, -i) % period;
    return min(phase, period - phase);
}

/* A quad anywhere in or around a plane. */
FUNCTION int4 load_confined(Input src, Plane plane, int quad, int y, bool mirrored)
{
    const int x   = 4 * quad;
    const int row = confine(y, plane.height, mirrored);

    if (x >= 0 && x + 4 <= plane.width)
        return load_quad(src, plane, WIDE, quad, row);
    return INT4(load_sample(src, plane, WIDE, confine(x, plane.width, mirrored), row),
                load_sample(src, plane, WIDE, confine(x + 1, plane.width, mirrored), row),
                load_sample(src, plane, WIDE, confine(x + 2, plane.width, mirrored), row),
                load_sample(src, plane, WIDE, confine(x + 3, plane.width, mirrored), row));
}

/* Load the workgroup's samples with a mirrored margin. Call tile_barrier() before reading them. */
FUNCTION void fill_tile(Tile tile, Input src, Place at, int margin_quads, int margin_rows)
{
    const int pitch = GROUP_QUADS + 2 * margin_quads;
    const int left  = at.left - margin_quads;
    const int top   = at.top - margin_rows;
    const int size  = pitch * (TILE_ROWS + 2 * margin_rows);

    for (int i = LOCAL_Y * GROUP_QUADS + LOCAL_X; i < size; i += GROUP_QUADS * GROUP_ROWS) {
        const int quad = left + i % pitch;

        if (quad < quads_in(at.plane) + margin_quads)
            TILE(tile, i) = load_confined(src, at.plane, quad, top + i / pitch, true);
    }
}

/* In a tile with a margin of one quad: the invocation's quad in a row, moved dx to the right. */
FUNCTION int4 tile_quad(Tile tile, int row, int dx)
{
    const int i = row * (GROUP_QUADS + 2) + LOCAL_X;
    return slide(TILE(tile, i), TILE(tile, i + 1), TILE(tile, i + 2), dx);
}

/* Weigh a row of a tile that has so many quads of margin. The weights begin at word first. */
FUNCTION int4 row_sum(Tile tile, Input weights, int first, int row, int radius, int margin)
{
    const int centre = row * (GROUP_QUADS + 2 * margin) + margin + LOCAL_X;
    int4 sum         = splat(0);

    for (int quad = -radius >> 2; quad <= radius >> 2; quad++) {
        const int4 here = TILE(tile, centre + quad);
        const int4 next = TILE(tile, centre + min(quad + 1, margin));

        for (int n = 0; n < 4; n++) {
            const int dx = 4 * quad + n;

            if (dx >= -radius && dx <= radius)
                sum = wrapping_mad(slide(here, here, next, n), load(weights, first + radius + dx),
                                   sum);
        }
    }
    return sum;
}

/* Weigh a column of a plane. It shares nothing with its neighbours, so it needs no tile. */
FUNCTION int4 column_sum(Input src, Plane plane, int quad, int y, bool mirrored, Input weights,
                         int first, int radius)
{
    int4 sum = splat(0);

    for (int dy = -radius; dy <= radius; dy++)
        sum = wrapping_mad(load_confined(src, plane, quad, y + dy, mirrored),
                           load(weights, first + radius + dy), sum);
    return sum;
}

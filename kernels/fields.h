/* What the deinterlacers share. Every row of the current frame is kept in one output and has to be
 * interpolated for the other, so one pass makes both.
 *
 *                 previous     current      next
 *     earlier        .            A           B        output 0 keeps A, and fills in from a and b
 *     later             a            b           .     output 1 keeps b, and fills in from A and B
 *
 * A kernel defines interpolate(), which gets the frames that hold the missing field before and
 * after the output's moment. Neighbours lie above and below, so rows are read whole and a
 * workgroup's invocations share them through the cache.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "params/fields.h"
#include "quad.h"

VARIANTS(2) /* 8-bit and wide samples */
WORKGROUP(GROUP_QUADS, GROUP_ROWS, 1)

FUNCTION int4 row_of(Input frame, Plane plane, int y)
{
    return load_quad(frame, plane, VARIANT == 1, GLOBAL_X, y);
}

/* The rows next to y, mirrored at the borders. */
FUNCTION int row_above(Plane plane, int y)
{
    return y > 0 ? y - 1 : min(1, plane.height - 1);
}

FUNCTION int row_below(Plane plane, int y)
{
    return y + 1 < plane.height ? y + 1 : max(y - 1, 0);
}

FUNCTION int4 interpolate(FieldParams p, Input prev, Input cur, Input next, Input before,
                          Input after, int y, bool alone);

KERNEL(FieldParams, prev, cur, next, unused, earlier, later)
{
    const int quad = GLOBAL_X, y = GLOBAL_Y;
    const bool wide = VARIANT == 1;

    if (quad >= quads_in(p.plane) || y >= p.plane.height)
        return;
    if ((y & 1) != p.first_rows) {
        store_quad(earlier, p.plane, wide, quad, y,
                   interpolate(p, prev, cur, next, prev, cur, y, (p.alone & 1) != 0));
        if (p.nb_outputs > 1)
            store_quad(later, p.plane, wide, quad, y, row_of(cur, p.plane, y));
    } else {
        if (p.nb_outputs > 1)
            store_quad(later, p.plane, wide, quad, y,
                       interpolate(p, prev, cur, next, cur, next, y, (p.alone & 2) != 0));
        store_quad(earlier, p.plane, wide, quad, y, row_of(cur, p.plane, y));
    }
}

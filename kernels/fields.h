/* What yadif and w3fdif share. Every row of the current frame is kept in one output and has to be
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
#include "planes.h"

VARIANTS(2) /* 8-bit and wide samples */
WORKGROUP(GROUP_QUADS, GROUP_ROWS, 1)

FUNCTION int4 row_of(Input frame, Place at, int y)
{
    return load_quad(frame, at.plane, VARIANT == 1, at.quad, y);
}

/* The rows next to y, mirrored at the borders. */
FUNCTION int row_above(Place at, int y)
{
    return y > 0 ? y - 1 : min(1, at.plane.height - 1);
}

FUNCTION int row_below(Place at, int y)
{
    return y + 1 < at.plane.height ? y + 1 : max(y - 1, 0);
}

FUNCTION int4 interpolate(FieldParams p, Place at, Input prev, Input cur, Input next, Input before,
                          Input after, int y, bool alone);

ENTRY(FieldParams, READ(prev), READ(cur), READ(next), WRITE(earlier), WRITE(later))
{
    const Place at           = locate(p.planes, GROUP_ROWS);
    const int y              = at.top + LOCAL_Y;
    const bool wide          = VARIANT == 1;
    const bool earlier_alone = (p.alone & 1) != 0;
    const bool later_alone   = (p.alone & 2) != 0;

    if (!is_inside(at, y))
        return;
    if ((y & 1) != p.first_rows) {
        store_quad(earlier, at.plane, wide, at.quad, y,
                   interpolate(p, at, prev, cur, next, prev, cur, y, earlier_alone));
        if (p.nb_outputs > 1)
            store_quad(later, at.plane, wide, at.quad, y, row_of(cur, at, y));
    } else {
        if (p.nb_outputs > 1)
            store_quad(later, at.plane, wide, at.quad, y,
                       interpolate(p, at, prev, cur, next, cur, next, y, later_alone));
        store_quad(earlier, at.plane, wide, at.quad, y, row_of(cur, at, y));
    }
}

/* How far yadif and bwdif let a spatial guess stray from the temporal mean.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fields.h"

/* How much the kept rows around the missing one differ in a neighbouring frame. */
FUNCTION int4 change_in(Input frame, Place at, int y, int4 up, int4 down)
{
    return absolute(row_of(frame, at, row_above(at, y)) - up) +
           absolute(row_of(frame, at, row_below(at, y)) - down);
}

/* The leeway from motion. flicker is how much the missing row itself changes. */
FUNCTION int4 motion(Input prev, Input next, Place at, int y, int4 up, int4 down, int4 flicker)
{
    const int4 change = max(change_in(prev, at, y, up, down), change_in(next, at, y, up, down));
    return max(flicker, change) >> 1;
}

/* The leeway from combing: by how much the temporal mean sticks out beyond both kept rows, as far
 * as a temporal mean two rows away does the same. */
FUNCTION int4 combing(int4 far_up, int4 up, int4 mean, int4 down, int4 far_down)
{
    const int4 ridge  = min(mean - max(up, down), max(far_up - up, far_down - down));
    const int4 furrow = min(min(up, down) - mean, max(up - far_up, down - far_down));
    return max(ridge, furrow);
}

/* One run for all planes of a frame. Launching a kernel takes about as long as filtering a chroma
 * plane, so the workgroups are numbered through the tiles of one plane after the other.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "quad.h"

/* Where an invocation works. Its quad and its tile's rows may lie beyond the plane. */
STRUCT(Place)
{
    int index; /* of the plane */
    Plane plane;
    int left; /* the first quad of the workgroup's tile */
    int top;  /* its first row */
    int quad;
};

/* An array's element for a plane. An index that is not constant would put the array in memory. */
#define FOR_PLANE(array, index)                                                                    \
    ((index) == 0 ? array[0] : (index) == 1 ? array[1] : (index) == 2 ? array[2] : array[3])

/* Find the invocation's place, for tiles of GROUP_QUADS by rows. The host makes the grid as wide as
 * the first plane in tiles, and just high enough for the tiles of all planes. */
FUNCTION Place locate(Planes planes, int rows)
{
    int column = GROUP_X;
    int row    = GROUP_Y;
    Place at;

    at.index = 0;
    at.plane = planes.luma;
    if (row * rows >= at.plane.height) {
        int tile = row * tiles_across(at.plane) + column;

        while (at.index + 1 < planes.count && tile >= tiles_in(at.plane, rows)) {
            tile -= tiles_in(at.plane, rows);
            at.index++;
            at.plane = plane_of(planes, at.index);
        }
        row    = tile / tiles_across(at.plane);
        column = tile - row * tiles_across(at.plane);
    }
    at.left = column * GROUP_QUADS;
    at.top  = row * rows;
    at.quad = at.left + LOCAL_X;
    return at;
}

/* A loop over an invocation's rows in a tile of TILE_ROWS. It sets row, and y in the plane. */
#define FOR_OWN_ROWS(at, row, y)                                                                   \
    for (int row = LOCAL_Y * (TILE_ROWS / GROUP_ROWS), y = (at).top + row;                         \
         row < (LOCAL_Y + 1) * (TILE_ROWS / GROUP_ROWS) && is_inside(at, y); row++, y++)

FUNCTION bool is_inside(Place at, int y)
{
    return at.quad < quads_in(at.plane) && y < at.plane.height;
}

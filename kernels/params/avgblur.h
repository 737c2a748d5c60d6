/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_AVGBLUR_H
#define KERNELS_PARAMS_AVGBLUR_H

#include "plane.h"

/* The host makes two runs over all planes, with the same parameters but for `across`:
 *
 *     across   src         sums           dst           rows of a tile in the grid
 *     0        the frame   not read       the scratch   GROUP_ROWS * AVGBLUR_RUN
 *     1        the frame   the scratch    the result    GROUP_ROWS
 *
 * In the first, bind the frame as `sums` too. The scratch is laid out like the frame, but with a
 * word for each sample. The grids do not depend on the radii, which are at most 1024. */

/* The pass down has an invocation for so many rows of a quad. */
#define AVGBLUR_RUN 16

STRUCT(AvgblurParams)
{
    Planes planes;
    int selected; /* a bit for each plane; the others are copied */
    int radius_x;
    int radius_y;
    int across; /* 0 for the first pass, 1 for the second */
};

#endif

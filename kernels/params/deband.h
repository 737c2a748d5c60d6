/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_DEBAND_H
#define KERNELS_PARAMS_DEBAND_H

#include "plane.h"

/* A sample is compared with the four corners of a rectangle around it. The table `offsets` holds
 * two planes of the luma's size: half the width of each rectangle, and half its height. Smaller
 * planes use their top left. */
STRUCT(DebandParams)
{
    Planes planes;
    Plane dx, dy;
    int wide_offsets; /* whether those take 16 bits, and not 8 */
    int thresholds[4];
    int blur;    /* compare with the mean of the corners, and not with each */
    int coupled; /* a sample changes only if those of all planes pass; they are of one size */
};

#endif

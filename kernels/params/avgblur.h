/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_AVGBLUR_H
#define KERNELS_PARAMS_AVGBLUR_H

#include "plane.h"

/* An invocation takes so many rows of the pass down. */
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

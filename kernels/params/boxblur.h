/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef KERNELS_PARAMS_BOXBLUR_H
#define KERNELS_PARAMS_BOXBLUR_H

#include "plane.h"

/* One blur of all planes in one direction. An invocation takes a part of a line: `stretch` quads
 * of a row, or so many rows of a quad. Each plane has groups_down rows of workgroups, and a run
 * takes any range of those. */
STRUCT(BoxblurParams)
{
    Planes planes;
    int radius[4];     /* 0 copies the plane */
    int reciprocal[4]; /* of the window's length, with 16 bits of fraction */
    int paired;        /* whether the second plane holds both chroma samples in turn */
    int down;
    int stretch;
    int groups_down;
    int first_group; /* the run's first row of workgroups */
};

#endif

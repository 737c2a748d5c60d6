/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_PLACE_H
#define KERNELS_PARAMS_PLACE_H

#include "plane.h"

/* These say how the source is read: first exchanging the axes, then mirroring its own. */
#define PLACE_TRANSPOSE 1
#define PLACE_MIRROR_X  2
#define PLACE_MIRROR_Y  4

STRUCT(Window)
{
    int step; /* bytes of a pixel */
    int x;    /* and y: where the source begins in the destination, in pixels */
    int y;
    int rows; /* of the source that are used */
};

/* The planes' widths count bytes. */
STRUCT(PlaceParams)
{
    Planes dst;
    Planes src;
    Window luma;
    Window chroma;
    int flags;
    int background[4]; /* a pixel of each plane; that of a sole plane may take two words */
};

#endif

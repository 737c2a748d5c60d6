/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_OVERLAY_H
#define KERNELS_PARAMS_OVERLAY_H

#include "plane.h"

#define BLEND_YUV    0
#define BLEND_GBR    1
#define BLEND_PACKED 2

/* The elements of a pixel are numbered as slots: by their plane, plus their place in it. */
STRUCT(OverlayParams)
{
    Planes planes;
    Planes over;
    int x; /* and y: of the overlay, on the grid of the chroma */
    int y;
    int chroma_shift_x;
    int chroma_shift_y;
    int kind;
    int step;        /* elements of a pixel in the first plane */
    int chroma_step; /* and in the second */
    int sources;     /* four bits for each slot: the overlay's slot with the same component */
    int alpha;       /* the slot of the main picture's alpha, or -1 */
    int over_alpha;
    int main_straight; /* the main picture has alpha that is not premultiplied */
    int over_straight;
};

#endif

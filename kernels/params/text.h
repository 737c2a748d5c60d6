/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_TEXT_H
#define KERNELS_PARAMS_TEXT_H

#include "plane.h"

/* One colour, blended through a mask or over a whole rectangle. In the buffer of layers each begins
 * at a multiple of four words, and its mask follows it: a byte for each pixel, with no gaps.
 *
 * The samples of a pixel are numbered as slots: by their plane, plus their place in it. */
STRUCT(TextLayer)
{
    int left; /* and the next three: its edges, in pixels. It lies within the picture. */
    int top;
    int right;
    int bottom;
    int low_slots;  /* the colour in slots 0 and 1, with 16 bits for each */
    int high_slots; /* and in slots 2 and 3 */
    int opacity;    /* the colour's weight in a rectangle, or for each unit of a mask */
    int flags;      /* a bit for each slot that is blended, and TEXT_HAS_MASK */
};

#define TEXT_LAYER_WORDS 8
#define TEXT_HAS_MASK    16

/* Each tile has a list of the layers that touch it, in the order of drawing. Words n and n + 1 of
 * the buffer of lists tell where in it that of tile n begins and ends. An entry is the number of a
 * layer's first word. */
STRUCT(TextParams)
{
    Planes planes;
    int chroma_shift_x;
    int chroma_shift_y;
    int step;        /* samples of a pixel in the first plane */
    int chroma_step; /* and in the second */
    int first;       /* how many entries of each list the earlier runs have blended */
    int count;       /* the most that this run blends */
};

#endif

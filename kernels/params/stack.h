/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_STACK_H
#define KERNELS_PARAMS_STACK_H

#include "plane.h"

/* Where a plane of an input lies in the output, in bytes and rows. It may reach beyond the output.
 */
STRUCT(StackBox)
{
    int x;
    int y;
    int width;
    int height;
};

STRUCT(StackBackground)
{
    int luma_step; /* bytes of a pixel; 0 to keep what the output holds around the box */
    int chroma_step;
    int pixels[4]; /* one of each plane; that of a sole plane may take two words */
};

/* The planes' widths count bytes. */
STRUCT(StackParams)
{
    Planes dst;
    Planes src;
    StackBox luma;
    StackBox chroma;
    StackBackground background;
};

/* The sizes of what a run writes: the whole output, or the boxes from the word that each begins in.
 */
FUNCTION Planes stack_area(StackParams p)
{
    Planes area = p.dst;

    if (p.background.luma_step == 0) {
        area.luma.width    = (p.luma.x & 3) + p.luma.width;
        area.luma.height   = p.luma.height;
        area.chroma.width  = (p.chroma.x & 3) + p.chroma.width;
        area.chroma.height = p.chroma.height;
    }
    return area;
}

#endif

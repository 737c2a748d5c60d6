/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_LAYOUT_H
#define KERNELS_PARAMS_LAYOUT_H

#include "plane.h"

/* One frame has three planes, and the other has two, with pairs of chroma samples. */
STRUCT(LayoutParams)
{
    Planes dst;
    Planes src;
    int wide;
    int shift;   /* unused low bits of the samples in two planes */
    int v_first; /* of a pair */
};

#endif

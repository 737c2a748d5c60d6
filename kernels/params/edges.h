/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_EDGES_H
#define KERNELS_PARAMS_EDGES_H

#include "plane.h"

#define EDGES_SOBEL   0
#define EDGES_PREWITT 1
#define EDGES_SCHARR  2
#define EDGES_ROBERTS 3
#define EDGES_KIRSCH  4

STRUCT(EdgesParams)
{
    Planes planes;
    int method;
    int selected; /* a bit for each plane; the others are copied */
    int peak;
    float scale;
    float delta;
};

#endif

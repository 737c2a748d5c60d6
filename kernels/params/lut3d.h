/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_LUT3D_H
#define KERNELS_PARAMS_LUT3D_H

#include "rgb.h"

#define LUT3D_NEAREST     0
#define LUT3D_TRILINEAR   1
#define LUT3D_TETRAHEDRAL 2
#define LUT3D_PYRAMID     3
#define LUT3D_PRISM       4

/* How a channel, from 0 to 1, becomes a position in the cube. A shaper is a curve that comes first.
 */
STRUCT(Axis)
{
    float scale;
    float shaper_least;
    float shaper_scale;
};

/* The cube has size ^ 3 points of four floats. Blue changes fastest, and red slowest. */
STRUCT(Lut3dParams)
{
    RgbLayout picture;
    int peak;
    float level; /* 1 / peak */
    int size;
    int shaper_size; /* 0 if there are none */
    int interpolation;
    Axis red;
    Axis green;
    Axis blue;
};

STRUCT(HaldParams)
{
    RgbLayout picture;
    int peak;
    int size; /* of the cube */
    int side; /* of the square at the picture's top left that holds it */
};

#endif

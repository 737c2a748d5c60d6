/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_CONVOLUTION_H
#define KERNELS_PARAMS_CONVOLUTION_H

#include "plane.h"

#define CONVOLUTION_MAX_WEIGHTS 49

/* The rows that a workgroup takes: whole tiles. */
#define CONVOLUTION_ROWS (2 * TILE_ROWS)

#define SHAPE_SQUARE 0
#define SHAPE_ROW    1
#define SHAPE_COLUMN 2
#define SHAPE_COPY   3

/* How one plane is filtered. Its weights begin at word CONVOLUTION_MAX_WEIGHTS * its index. */
STRUCT(Matrix)
{
    int shape;
    int radius;
    float rdiv;
    float bias;
};

STRUCT(ConvolutionParams)
{
    Planes planes;
    Matrix matrices[4];
    int peak;
};

#endif

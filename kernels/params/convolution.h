/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_CONVOLUTION_H
#define KERNELS_PARAMS_CONVOLUTION_H

#include "plane.h"

#define CONVOLUTION_ROWS        16 /* of a workgroup's tile */
#define CONVOLUTION_MAX_WEIGHTS 49

#define SHAPE_SQUARE 0
#define SHAPE_ROW    1
#define SHAPE_COLUMN 2
#define SHAPE_COPY   3

STRUCT(ConvolutionParams)
{
    Plane plane;
    int shape;
    int radius;
    int weights; /* where they begin in their buffer, in words */
    int peak;
    float rdiv;
    float bias;
};

#endif

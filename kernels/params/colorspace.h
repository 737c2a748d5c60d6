/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_COLORSPACE_H
#define KERNELS_PARAMS_COLORSPACE_H

#include "plane.h"

/* An invocation's pixels, which have a whole quad of chroma at any subsampling. */
#define COLORSPACE_COLUMNS 8
#define COLORSPACE_ROWS    2

/* The 16-bit entries of a transfer curve, and the one that stands for 0. */
#define COLORSPACE_CURVE 32768
#define COLORSPACE_ZERO  2048

STRUCT(YuvLayout)
{
    Planes planes;
    int peak;
    int chroma_shift_x;
    int chroma_shift_y;
};

STRUCT(Weights)
{
    int a;
    int b;
    int c;
    int bias;
};

/* A matrix in fixed point, with a row for each channel of its result. */
STRUCT(Transform)
{
    Weights x;
    Weights y;
    Weights z;
    int shift;
};

STRUCT(ColorspaceSteps)
{
    int black; /* of the input's luma */
    int goes_through_rgb;
    int linearises;
    int mixes_primaries;
    Transform to_rgb;
    Transform to_primaries; /* in linear light */
    Transform to_output;    /* from RGB, or else from the input */
};

STRUCT(ColorspaceParams)
{
    YuvLayout src;
    YuvLayout dst;
    ColorspaceSteps steps;
};

#endif

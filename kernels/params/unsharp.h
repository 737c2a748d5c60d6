/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_UNSHARP_H
#define KERNELS_PARAMS_UNSHARP_H

#include "plane.h"

#define UNSHARP_MAX_SIZE 23

/* The weights of a radius begin at word UNSHARP_MAX_SIZE * radius, and add up to 4 ^ radius. */
STRUCT(Sharpening)
{
    int radius_x;
    int radius_y;
    int amount; /* in 65536ths */
};

STRUCT(UnsharpParams)
{
    Planes planes;
    Sharpening each[4];
    int peak;
};

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_RGB_H
#define KERNELS_PARAMS_RGB_H

#include "plane.h"

/* A slot is a plane, or a sample's place in a packed pixel. */
STRUCT(RgbLayout)
{
    Plane plane; /* the first; any others are alike */
    int width;   /* in pixels */
    int log2_bytes;
    int is_packed;
    int nb_slots; /* a fourth holds alpha, or is unused */
    int red;      /* and green and blue: their slots */
    int green;
    int blue;
};

#endif

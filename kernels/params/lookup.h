/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_LOOKUP_H
#define KERNELS_PARAMS_LOOKUP_H

#include "plane.h"

/* Turns and stretches chroma about grey. Both factors have 16 bits of fraction. */
STRUCT(Rotation)
{
    int is_used;
    int cosine;
    int sine;
};

/* A slot is a plane, or a sample's place in a packed pixel. Each has peak + 1 entries of 16 bits.
 */
STRUCT(LookupParams)
{
    Planes planes;
    int peak;
    int step; /* samples of a pixel in a plane */
    Rotation rotation;
};

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_BWDIF_H
#define KERNELS_PARAMS_BWDIF_H

#include "plane.h"

/* The rows that an invocation takes. The number is even, so each strip begins on an even row. */
#define BWDIF_STRIP 8

/* Bit 0 of a set of outputs stands for the one that lacks the even rows, and bit 1 for the other.
 */
STRUCT(BwdifParams)
{
    Planes planes; /* in all five frames */
    int wanted;    /* the outputs to write */
    int alone;     /* those at an end of the stream */
    int peak;      /* the highest sample value */
};

#endif

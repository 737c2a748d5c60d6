/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_FIELDS_H
#define KERNELS_PARAMS_FIELDS_H

#include "plane.h"

/* The parameters of every deinterlacer. */
STRUCT(FieldParams)
{
    Planes planes;  /* in all five frames */
    int first_rows; /* 0 if the even rows are the earlier field, 1 if the odd ones are */
    int nb_outputs; /* 1 for a frame from the earlier field only */
    int alone;      /* bit n: output n is at an end of the stream */
    int peak;       /* the highest sample value */
    int thorough;   /* yadif: make the spatial check; w3fdif: use the complex filter */
};

#endif

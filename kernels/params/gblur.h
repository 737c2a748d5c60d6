/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_GBLUR_H
#define KERNELS_PARAMS_GBLUR_H

#include "plane.h"

/* An invocation takes four rows or four columns. Each row of workgroups takes a plane. */
#define GBLUR_LINES 128

/* One sweep of the recursion. */
STRUCT(GblurParams)
{
    Planes planes;
    int selected; /* a bit for each plane; the last sweep copies the others */
    int along_rows;
    int backwards;
    int is_first; /* it reads the frame, not the sweep before */
    int is_last;  /* it writes the frame */
    float feedback;
    float edge_gain; /* for a line's first sample, which has no feedback */
    float gain;      /* of the last sweep */
    float least;
    float most;
};

#endif

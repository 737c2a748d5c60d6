/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef KERNELS_PARAMS_HQDN3D_H
#define KERNELS_PARAMS_HQDN3D_H

#include "plane.h"

/* The host makes two runs, each with a row of workgroups for each plane. In the first an invocation
 * takes a row, and in the second a column of quads.
 *
 * `changes` carries the first's result to the second, and `history` is the last frame's. Both are
 * laid out like the frame, but with 16 bits for each sample.
 *
 * `tables` has four tables of table_size words: spatial and temporal for luma, then for chroma.
 * Each maps a difference to a correction, and has an extra 0 at either end. */

/* The invocations of a workgroup. */
#define HQDN3D_LINES 32

STRUCT(Hqdn3dParams)
{
    Planes planes;
    int shift;       /* that makes 16 bits of a sample */
    int table_size;  /* with the extra entries */
    int table_shift; /* that makes an index of a difference */
    int has_history; /* otherwise the frame is its own predecessor */
    int down;        /* 0 for the first run, 1 for the second */
};

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_FIELDMATCH_H
#define KERNELS_PARAMS_FIELDMATCH_H

#include "plane.h"

/* A *match* is the current frame with one field replaced. The first three also number the window.
 */
#define MATCH_P     0 /* the rows of the parity `field`, by the previous frame's */
#define MATCH_C     1 /* none */
#define MATCH_N     2 /* those rows, by the next frame's */
#define MATCH_B     3 /* the other rows, by the previous frame's */
#define MATCH_U     4 /* the other rows, by the next frame's */
#define MATCH_COUNT 5

/* The sums of a match's combing where it differs from another: at all, in a large area, and in a
 * thin one. */
#define MATCH_SUMS 3

/* The rows of one field in a tile of field_sums. */
#define FIELD_SUM_ROWS 16

STRUCT(FieldSumParams)
{
    Planes planes; /* those that count */
    int shift_x;   /* and shift_y: of chroma */
    int shift_y;
    int field;
    int band_top; /* and band_bottom: luma rows that do not count, unless the two are equal */
    int band_bottom;
    int luma_pitch; /* and chroma_pitch: of the original's map of differences, in quads */
    int chroma_pitch;
    int first_word; /* of the totals: MATCH_SUMS for one match, and then for the other */
};

STRUCT(CombParams)
{
    Planes planes; /* those that count */
    int field;
    int threshold;
    int pitch; /* of luma in the original's mask, in quads */
};

STRUCT(WeaveParams)
{
    Planes planes; /* whose widths count bytes */
};

#endif

/* The passes of deinterlace_gpu. doc/deinterlace.md explains the method and its words.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_DEINTERLACE_H
#define KERNELS_PARAMS_DEINTERLACE_H

#include "plane.h"

/* The neighbours of a field, of which the near ones have the rows that it lacks. Bit 0 is the
 * direction, and bit 1 the distance. */
#define NEAR_BEFORE 0
#define NEAR_AFTER  1
#define FAR_BEFORE  2
#define FAR_AFTER   3
#define NEIGHBOURS  4

/* The search. Each level has a buffer of guides, one for each field of the three frames, oldest
 * first, and a buffer of vectors. */

#define SEARCH_LEVELS 5
#define GUIDES        6
/* A guide repeats its first and its last column so often. */
#define GUIDE_MARGIN 24
/* The binary logarithms of the sides of blocks. */
#define COARSE_BLOCK 3
#define FINE_BLOCK   2
/* A workgroup searches for so many coarse blocks, with an invocation for each row compared. */
#define SEARCH_BLOCKS 16
#define SEARCH_ROWS   8

/* The guides of a level follow each other. */
STRUCT(Guides)
{
    int stride; /* in words */
    int width;  /* without the margins */
    int height;
};

/* The vectors of a level follow each other by output, neighbour, row and column. */
STRUCT(Blocks)
{
    int columns, rows;
    int log2_side;
};

FUNCTION Blocks blocks_of(Guides guides, int log2_side)
{
    Blocks blocks;

    blocks.columns   = ((guides.width - 1) >> log2_side) + 1;
    blocks.rows      = ((guides.height - 1) >> log2_side) + 1;
    blocks.log2_side = log2_side;
    return blocks;
}

STRUCT(SearchParams)
{
    Guides guides;
    Guides larger;  /* of the level below, for making the guides */
    Plane luma;     /* likewise, for level 0 */
    int depth;      /* of its samples */
    int first_rows; /* 0 if the even rows are the earlier field, 1 if the odd ones are */
    int missing;    /* bit 0: there is no frame before, bit 1: none after */
    int level;
};

/* The network. It takes one plane of one output at a time, in bands of missing rows. A cell is a
 * quad of a band, and they are numbered row by row. */
#define FAST_TERMS 16
#define BEST_TERMS 32
/* The bits of a sample in the terms, whatever the depth of the video. */
#define TERM_DEPTH 14
/* The first terms measure the field's own detail. Two others are the near neighbours' samples. */
#define DETAIL_TERMS  4
#define WARPED_BEFORE 7
#define WARPED_AFTER  12
/* Each layer makes so many values at once, and the weights come in rows of as many. */
#define CHANNELS 16
/* Four numbers describe each neighbour's vector. */
#define SIDE_INPUTS (4 * NEIGHBOURS)

/* The table of the warp has a row of taps for each 32nd of a sample, from 0 to nearly 2. */
#define WARP_PHASES 32
#define WARP_TAPS   8

STRUCT(BandParams)
{
    Plane plane;
    int shift_x, shift_y; /* of a subsampled plane */
    int depth;
    int output_number;
    int parity;  /* of the rows that the output keeps */
    int missing; /* bit n: neighbour n does not exist */
    Blocks blocks;
    int nb_terms;
    int first_row, rows;               /* of the cells, counted in missing rows */
    int first_output_row, output_rows; /* those without the rows that only feed the 3x3 layer */
};

#endif

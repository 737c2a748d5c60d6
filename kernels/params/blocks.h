/* decimate and fieldmatch look for the *block* of a picture with the highest sum. Blocks lie half a
 * block apart, so they overlap. One kernel sums small *cells*, which do not, with a word for each.
 * Another adds those up to blocks, and gives each workgroup's highest sum, its *peak*. Several
 * *layers* of cells, one after another, are treated alike.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_BLOCKS_H
#define KERNELS_PARAMS_BLOCKS_H

#include "plane.h"

/* The sum of a workgroup's cells then fits 31 bits, also with three planes of 16-bit samples. */
#define MAX_CELL_SIZE 8

/* A peak may pass 32 bits. Its first word has so many low bits, and its second the rest. */
#define PEAK_LOW_BITS 16
#define PEAK_WORDS    2

#define TOTAL_WORDS 2 /* of atomic_add_total() */

/* Where block_differences puts its total among the results. */
#define DIFFERENCE_WORD 0

STRUCT(BlockAxis)
{
    int cell_size; /* in samples of luma */
    int nb_cells;
    int spacing; /* of the blocks, in cells */
    int nb_blocks;
};

STRUCT(Blocks)
{
    BlockAxis across;
    BlockAxis down;
    int nb_layers;
    int first_word; /* of the peaks among the results */
};

STRUCT(CellParams)
{
    Planes planes; /* those that count */
    int shift_x;   /* and shift_y: of chroma */
    int shift_y;
    Blocks blocks;
};

FUNCTION int divide_up(int dividend, int divisor)
{
    return (dividend + divisor - 1) / divisor;
}

#endif

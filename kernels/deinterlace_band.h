/* deinterlace_gpu: the cells of a band, and the buffer of the network's inputs. That has 16 bits
 * for each sample of a cell and each term. The side inputs follow, like one term per neighbour.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "deinterlace_common.h"

WORKGROUP(GROUP_QUADS, GROUP_ROWS, 1)

FUNCTION int cell_at(BandParams p, int quad, int row)
{
    return (row - p.first_row) * quads_in(p.plane) + quad;
}

/* The index of a cell in the nth of several arrays of cells. */
FUNCTION int nth_of(BandParams p, int n, int cell)
{
    return n * p.rows * quads_in(p.plane) + cell;
}

/* The row of the frame that is the nth missing one. */
FUNCTION int frame_row(BandParams p, int row)
{
    return 2 * row + 1 - p.parity;
}

FUNCTION bool is_missing(BandParams p, int neighbour)
{
    return ((p.missing >> neighbour) & 1) != 0;
}

FUNCTION void store_term(BandParams p, Output terms, int n, int cell, int4 v)
{
    store2(terms, nth_of(p, n, cell),
           INT2((v.x & 0xFFFF) + v.y * 65536, (v.z & 0xFFFF) + v.w * 65536));
}

FUNCTION int4 load_term(BandParams p, Input terms, int n, int cell)
{
    const int2 words = load2(terms, nth_of(p, n, cell));

    return INT4(words.x << 16, words.x, words.y << 16, words.y) >> 16;
}

/* The same for one sample of the cell, from 0 to 3. */
FUNCTION int sample_term(BandParams p, Input terms, int n, int cell, int lane)
{
    const int word = load(terms, 2 * nth_of(p, n, cell) + (lane >> 1));

    return (word << (16 - 16 * (lane & 1))) >> 16;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_NLMEANS_H
#define KERNELS_PARAMS_NLMEANS_H

#include "plane.h"

/* The luma and the two chroma planes are filtered apart. nlmeans_border first copies them into
 * `padded`, where their borders repeat as far as any patch reaches. There, the patch around the
 * first sample of a quad begins at a word.
 *
 * A workgroup of nlmeans then takes a tile of TILE_ROWS rows by tile_quads quads. The tiles of the
 * planes are numbered row by row, and so are the offsets of the research window without its centre.
 * A run takes a range of each. Unless it takes the last offset, it leaves its sums in a buffer. */

/* The rows of a tile that an invocation takes. */
#define NLMEANS_ROWS (TILE_ROWS / GROUP_ROWS)
/* The quads of a workgroup in the buffer of sums: a weight and a weighted sum for each sample. */
#define NLMEANS_SUMS (2 * GROUP_QUADS * TILE_ROWS)

/* Planes of one size. The others follow the first, in the frame and in `padded`. */
STRUCT(NlmeansGeometry)
{
    Plane plane;
    Plane padded;
    int left, top; /* the place of a plane's first sample in its padded copy */
};

STRUCT(NlmeansParams)
{
    NlmeansGeometry geometry;
    int patch_radius, research_radius;
    int max_distance;  /* the last index of the weights, whose weight is 0 */
    int tile_quads;    /* GROUP_QUADS, less the quads that only a patch reaches */
    int columns, rows; /* of tiles in a plane */
    int first_tile;
    int first_offset, end_offset, nb_offsets;
};

FUNCTION Plane nth_plane(Plane first, int n)
{
    first.offset += n * first.stride * first.height;
    return first;
}

#endif

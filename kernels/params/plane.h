/* The headers in this folder are read by both the kernels and the host. Their structures hold
 * 32-bit scalars only, which C, GLSL and OpenCL C lay out alike.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_PLANE_H
#define KERNELS_PARAMS_PLANE_H

#ifndef STRUCT
#define STRUCT(name)                                                                               \
    typedef struct name name;                                                                      \
    struct name
#define FUNCTION        static inline
#define PARAMS_FOR_HOST /* for what only the host can compile */
#endif

/* Rows of 8-bit or, if wide, 16-bit samples. They begin at multiples of 16 words, so a row can be
 * read and written up to the next such multiple. */
STRUCT(Plane)
{
    int offset; /* of the first row in its buffer, in words */
    int stride; /* in words */
    int width;  /* in samples */
    int height;
};

/* Kernels that need no tile of another shape run workgroups of so many quads by so many rows. */
#define GROUP_QUADS 32
#define GROUP_ROWS  4
/* The rows of a tile in which each invocation takes several. */
#define TILE_ROWS 16

/* A frame's planes, which follow each other in its buffer. */
STRUCT(Planes)
{
    Plane luma;   /* the first, and the shape of the fourth */
    Plane chroma; /* the second, and the shape of the third */
    int count;
};

FUNCTION Plane plane_of(Planes planes, int index)
{
    Plane plane = index == 1 || index == 2 ? planes.chroma : planes.luma;

    if (index > 0)
        plane.offset =
            planes.chroma.offset + (index - 1) * planes.chroma.stride * planes.chroma.height;
    return plane;
}

FUNCTION int tiles_across(Plane plane)
{
    return (plane.width + 4 * GROUP_QUADS - 1) / (4 * GROUP_QUADS);
}

FUNCTION int tiles_in(Plane plane, int rows)
{
    return tiles_across(plane) * ((plane.height + rows - 1) / rows);
}

#endif

/* The method of deinterlace_gpu in plain C, a sample at a time. It shares only the weights and
 * their layout with the filter. The search and the network's inputs need nothing of FFmpeg, and
 * training uses them too.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_DEINTERLACE_REFERENCE_H
#define TESTS_API_DEINTERLACE_REFERENCE_H

#include <stdint.h>

#include "kernels/params/deinterlace.h"

/** One plane of the frames that hold five fields. Rows follow each other without a gap. */
typedef struct Window {
    const uint16_t *current;
    /** Beyond an end of the stream, the frame on the other side stands in, or else the current. */
    const uint16_t *neighbours[NEIGHBOURS];
    int is_missing[NEIGHBOURS];
    int parity; ///< of the current field's rows
    int width, height, depth;
    int shift_x, shift_y; ///< of a subsampled plane
} Window;

/** Where a block is found in a neighbour, in 16ths of a pixel, and how badly it matches there. */
typedef struct Vector {
    int x, y, cost;
} Vector;

typedef struct Vectors {
    Vector *blocks;
    int columns, rows;
    int side; ///< of a block, in pixels
} Vectors;

typedef struct Motion {
    Vectors coarse[NEIGHBOURS], fine[NEIGHBOURS];
} Motion;

/** All that the network gets for a missing sample. */
typedef struct Inputs {
    int16_t terms[BEST_TERMS];
    uint8_t side[SIDE_INPUTS];
} Inputs;

static inline int clamp(int value, int low, int high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

/** Get 256 times the binary logarithm, with straight lines between the powers of 2. */
static inline int log_scale(int value)
{
    const int octave = 31 - __builtin_clz(value);

    return 256 * (octave - 1) + (int)(((int64_t)value << 8) >> octave);
}

/** Read a frame in or around the plane, where each field repeats its own edge. */
static inline int field_sample(const Window *w, const uint16_t *frame, int x, int y)
{
    const int parity = y & 1;
    const int rows   = (w->height + 1 - parity) / 2;

    return frame[(2 * clamp(y >> 1, 0, rows - 1) + parity) * w->width + clamp(x, 0, w->width - 1)];
}

/** The same, without bits beyond the depth. */
static inline int legal_sample(const Window *w, const uint16_t *frame, int x, int y)
{
    return clamp(field_sample(w, frame, x, y), 0, (1 << w->depth) - 1);
}

/** Find the motion in the first plane. Running out of memory aborts the program. */
void search_motion(const Window *luma, Motion *motion);
void free_motion(Motion *motion);

/** @param nb_terms FAST_TERMS or BEST_TERMS */
void gather_inputs(const Window *w, const Motion *motion, int nb_terms, int x, int y, Inputs *in);

/** Get 16 times the cubic interpolation of a missing sample, which the network corrects. */
int cubic_estimate(const Window *w, int x, int y);

/** Tell whether nothing moves at a missing sample, so that it is copied from the near fields. */
int is_still(const Window *w, int x, int y);

/** Make a plane of the output. */
void deinterlace_plane(const Window *w, const Motion *motion, int nb_terms, uint16_t *out);

#endif /* TESTS_API_DEINTERLACE_REFERENCE_H */

/* The parameters of scale_gpu's kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_SCALE_H
#define KERNELS_PARAMS_SCALE_H

#include "plane.h"

#define RESAMPLE_COLUMNS 32 /* of a workgroup's tile of output */
#define RESAMPLE_ROWS    32

/* The weights along one axis. Every output's window is widened with zeros to whole quads:
 *
 *     source   | . . . . | . . . . | . . . . | . . . . |
 *     weights            | 0 0 a b | c d e 0 |              start 1, 2 quads
 */
STRUCT(Axis)
{
    int starts;   /* word in the table of the outputs' first quads, which never decrease */
    int weights;  /* quad in the table of the weights: all outputs' first, all their second, ... */
    int nb_quads; /* in a window */
    int size;     /* outputs in the table */
};

/* One component's resampling. It lies in the table, and read_part() knows its layout. */
STRUCT(ResamplePart)
{
    Plane src;
    Plane dst;
    Axis across;
    Axis down;
    int dst_log2_bytes;

    /* Between the passes: (sum >> across_shift) * gain + offset, from across_floor to across_peak,
     * with the gain and the offset's fraction in 18 bits. */
    int across_shift;
    int across_floor;
    int across_peak;
    int gain;
    int offset;
    int offset_fraction;

    /* At the end: ((sum + rounding) >> down_shift) + lift, from 0 to peak. A result that gets a
     * whole word is not clamped, and its row has a quad of roundings and then one of lifts. */
    int rounding; /* quad in the table of eight values for each row, by column */
    int down_shift;
    int lift;
    int peak;
};

/* One run resamples all components that share their buffers. Its workgroups are numbered through
 * the tiles of one part after the other. */
STRUCT(ResampleParams)
{
    int pitch;    /* workgroups in a row of the run */
    int ends[4];  /* of the parts' tiles; those of absent parts repeat the last */
    int parts[4]; /* quads in the table */
};

/* Exchange the two bytes of 16-bit elements if swapped is 1. A constant shift would become a byte
 * swap of vectors, which Oclgrind runs for the first element only. */
#define IN_ORDER(v, swapped) (((v) << 8 * (swapped) | (v) >> 8 * (swapped)) & 0xFFFF)

#define DEPTH_FILL       0 /* the value of amount */
#define DEPTH_SHIFT_UP   1 /* by amount bits */
#define DEPTH_STRETCH    2 /* likewise, and repeat the top bits below */
#define DEPTH_SHIFT_DOWN 3
#define DEPTH_SQUEEZE    4 /* the inverse of stretching */
#define DEPTH_MULTIPLY   5 /* by amount */

/* How an element of 1, 2 or 4 bytes holds a sample. */
#define ENCODING_WHOLE        0 /* in all its bits above the shift */
#define ENCODING_FIELD        1 /* in some bits, beside the pixel's other samples */
#define ENCODING_FLOAT        2 /* as a number from 0 to 1, in half or single precision */
#define ENCODING_INDEX        3 /* it chooses a word of the palette, which has the sample as a field */
#define ENCODING_BIT          4 /* as one of its eight bits, from the highest on */
#define ENCODING_INVERTED_BIT 5

STRUCT(ExtractParams)
{
    Plane src; /* its width counts the component's samples */
    Plane dst;
    int src_log2_bytes; /* of an element */
    int dst_wide;
    int first; /* sample x of the component is element (first + x * step) ^ reversal of its row */
    int step;
    int reversal;
    int swapped; /* its elements are big-endian */
    int encoding;
    int shift; /* the bits below a sample */
    int src_peak;
    int palette; /* word in src */
    int x_ratio; /* 1: average pairs of samples */
    int y_ratio; /* 1: average pairs of rows; -1: use each row twice */
    int operation;
    int amount;
    int dst_depth;
    int dither; /* quad in the table of 8 by 8 values to add before shifting down */
};

/* One element of the group that repeats along a row. Its source is the input of the same number. */
STRUCT(Slot)
{
    int stride; /* of the source, which begins at its buffer's start; 0 for all ones */
    int first;  /* group g takes the source's sample first + g * step */
    int step;
    int last; /* of a row's samples */
};

STRUCT(InterleaveParams)
{
    Plane dst; /* its width counts elements */
    Slot slot0;
    Slot slot1;
    Slot slot2;
    Slot slot3;
    int nb_slots;
    int wide;
    int shift;
    int swapped;
};

/* One component of a pixel. Its source is the input of the same number. */
STRUCT(Field)
{
    int stride; /* of the source, which begins at its buffer's start; 0 if it is absent */
    int wide;
    int shift; /* the bits of the pixel below it */
};

STRUCT(PackParams)
{
    Plane dst; /* its width counts bytes */
    Field field0;
    Field field1;
    Field field2;
    int last;      /* of a row's pixels */
    int log2_bits; /* of a pixel */
    int inverted;  /* the bits of a pixel that are flipped; unused ones would else be zeros */
    int swapped;   /* pixels are big-endian */
    float unit;    /* unless this is 0, a pixel is a float: its one sample times this */
};

/* Which samples of a term go into output x. */
#define SAMPLE_NONE      0 /* the term is absent */
#define SAMPLE_EACH      1 /* x */
#define SAMPLE_TWICE     2 /* x / 2 */
#define SAMPLE_PAIR_SUM  3 /* 2 * x and the next */
#define SAMPLE_PAIR_MEAN 4 /* likewise, halved and rounded up */
#define SAMPLE_PAIR_HALF 5 /* likewise, halved and rounded down */

STRUCT(Term)
{
    int offset; /* and stride, as in Plane */
    int stride;
    int log2_bytes;
    int sampling;
    int gain;
    int lookup; /* word in the table of what stands in for each sample, or 0 */
};

/* dst = ((first_bias + term0) + (other_bias + term1 + term2) >> shift) + lift, from 0 to peak */
STRUCT(MixParams)
{
    Plane dst;
    Term term0;
    Term term1;
    Term term2;
    int first_bias;
    int other_bias;
    int carries; /* the sum of the two brackets has 33 bits; all else wraps at 32 */
    int shift;
    int lift;
    int peak;
    int dither; /* word in the table of 8 by 8 values to add to other_bias, or 0 */
    int ramp;   /* word in the table of what to store for each result, or 0 */
    int dst_wide;
};

#define CUBE_SIDE          65 /* points along an edge of a table of colours */
#define CUBE_FRACTION_BITS 10 /* of a 16-bit sample, between two points */

STRUCT(CubeParams)
{
    Plane dst;     /* the three sources are of the same shape, and begin at their buffers' starts */
    int stride;    /* of the sources */
    int cube;      /* word in the table of three 16-bit values for each point */
    int component; /* which of the three to write */
};

#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_TONEMAP_H
#define KERNELS_PARAMS_TONEMAP_H

#include "plane.h"

/* A function is stored as straight segments, each a pair of floats: its first value and its slope.
 * Those of a signal divide 0 to 1 evenly. Those of light divide each of 32 octaves evenly, so that
 * a float's upper bits are the segment's number, and its lower bits the place within it. */
#define TONEMAP_SEGMENTS      4096
#define TONEMAP_FRACTION_BITS 16
#define TONEMAP_LEAST_LIGHT   0x33800000 /* the bits of 2 ^ -24 */

/* The steepest slope of the output's transfer. A pure power has no limit at black, where it would
 * turn the rounding errors of floats into whole code values. */
#define TONEMAP_BLACK_SLOPE 128.0f

/* The table of the kernel tonemap begins with rows of four floats: three weights and an offset. */
#define TONEMAP_ROW_DECODE     0 /* three, from samples to the signals R'G'B' */
#define TONEMAP_ROW_SCENE_LUMA 3
#define TONEMAP_ROW_GAMUT      4 /* three, to the output's primaries */
#define TONEMAP_ROW_LUMINANCE  7
#define TONEMAP_ROW_ENCODE     8 /* three, from signals to samples with a fraction */
#define TONEMAP_ROWS           11

/* The segments of these functions follow. */
#define TONEMAP_TO_LIGHT  0 /* of a signal */
#define TONEMAP_OOTF      1 /* HLG's gain, by the scene's luminance */
#define TONEMAP_GAIN      2 /* the tone curve's, by the brightest component */
#define TONEMAP_WHITENING 3 /* the square root of the share of grey, by luminance */
#define TONEMAP_TO_SIGNAL 4
#define TONEMAP_FUNCTIONS 5

/* Bits of an output sample's fraction, before dither. */
#define TONEMAP_DITHER_BITS 8
/* Source chroma is interpolated in quarters, across and down. */
#define TONEMAP_CHROMA_UNIT 16

/* A workgroup's first quads only repeat its neighbour's last, for the chroma filter. */
#define TONEMAP_MARGIN_QUADS 2
#define TONEMAP_OWN_QUADS    (GROUP_QUADS - TONEMAP_MARGIN_QUADS)

/* Flags of a picture. */
#define TONEMAP_WIDE          1
#define TONEMAP_PAIRED        2 /* Cb and Cr share a plane */
#define TONEMAP_HALVED_ACROSS 4
#define TONEMAP_HALVED_DOWN   8

STRUCT(TonemapPicture)
{
    Planes planes;
    int flags;
    int shift; /* unused low bits of a sample */
    int peak;
};

STRUCT(TonemapParams)
{
    TonemapPicture src;
    TonemapPicture dst;
    /* Where source chroma lies between its two luma samples, in halves: 0, 1 or 2. */
    int siting_x;
    int siting_y;
    int by_fields;
    int has_ootf;
    int whitens;
    int dithers;
    float alpha_scale;
};

/* The shapes of a curve above its knee, in the kernel tonemap_linear. */
#define TONEMAP_STRAIGHT 0
#define TONEMAP_RATIONAL 1
#define TONEMAP_POWER                                                                              \
    2 /* the table has segments for the mantissa, then a float for each exponent */
#define TONEMAP_TABULATED 3 /* the table has segments of the gain */

#define TONEMAP_EXPONENTS 256

STRUCT(TonemapQuadratic)
{
    float a;
    float b;
    float c;
};

/* A weight as a sum of two floats, of which the first has only 12 significant bits. */
STRUCT(TonemapWeight)
{
    float high;
    float low;
};

STRUCT(TonemapLinearParams)
{
    Planes planes;

    float desat; /* 0 for none */
    TonemapWeight red;
    TonemapWeight green;
    TonemapWeight blue;

    float knee;
    float slope; /* up to the knee */
    float ceiling;
    int shape;

    /* A rational curve is (dividend / divisor + offset) * scale. */
    TonemapQuadratic dividend;
    TonemapQuadratic divisor;
    float offset;
    float scale;
};

#endif

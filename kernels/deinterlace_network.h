/* deinterlace_gpu: the layers of the network, for a quad of samples.
 *
 * No sum can overflow. Terms stay within 18,432, and factors within 2,047, over 32 terms. Weights
 * have 16 bits, and multiply 49 inputs below 512, or 145 below 256.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "deinterlace_band.h"

/* How many bits of each kind of number are its fraction. */
#define WEIGHT_BITS  12
#define FACTOR_BITS  10 /* the projection's weights, and the network's results */
#define FEATURE_BITS 6  /* side inputs too */
#define HIDDEN_BITS  5
#define MAX_FACTOR   2047

/* A level of 8-bit video, as a term. */
#define LEVEL (1 << (TERM_DEPTH - 8))

STRUCT(Channels)
{
    int4 of[CHANNELS];
};

FUNCTION Channels filled(int value)
{
    Channels c;

    FOR_UNROLLED (i, CHANNELS)
        c.of[i] = splat(value);
    return c;
}

/* Add an input to the sums, with a row of weights. */
FUNCTION Channels weigh(Channels sums, Input weights, int row, int4 value)
{
    FOR_UNROLLED (i, CHANNELS / 8) {
        const int4 pairs = load4(weights, row * (CHANNELS / 8) + i);
        const int4 even  = (pairs << 16) >> 16;
        const int4 odd   = pairs >> 16;

        sums.of[8 * i] += even.x * value;
        sums.of[8 * i + 1] += odd.x * value;
        sums.of[8 * i + 2] += even.y * value;
        sums.of[8 * i + 3] += odd.y * value;
        sums.of[8 * i + 4] += even.z * value;
        sums.of[8 * i + 5] += odd.z * value;
        sums.of[8 * i + 6] += even.w * value;
        sums.of[8 * i + 7] += odd.w * value;
    }
    return sums;
}

/* Begin a layer's sums with its biases, and with what rounds its results. */
FUNCTION Channels biased(Input weights, int row, int input_bits, int result_bits)
{
    const int shift = WEIGHT_BITS + input_bits - result_bits;

    return weigh(filled(1 << (shift - 1)), weights, row, splat(1 << input_bits));
}

FUNCTION Channels activate(Channels sums, int input_bits)
{
    FOR_UNROLLED (i, CHANNELS)
        sums.of[i] = clamp(sums.of[i] >> (WEIGHT_BITS + input_bits - HIDDEN_BITS), 0, 255);
    return sums;
}

/* Make a group of features: the logarithms of the sizes of mixed terms. */
FUNCTION Channels features_of(BandParams p, Input weights, Input terms, int cell, int group)
{
    const int first = PROJECTION_ROW + group * p.nb_terms;
    Channels mixed  = filled(0);

    for (int n = 0; n < p.nb_terms; n++)
        mixed = weigh(mixed, weights, first + n, load_term(p, terms, n, cell));
    FOR_UNROLLED (i, CHANNELS) {
        const int4 size = absolute(mixed.of[i]) >> FACTOR_BITS;

        mixed.of[i] = (log_scales(size + LEVEL) - log_scale(LEVEL) + 4) >> 3;
    }
    return mixed;
}

/* The first hidden layer. */
FUNCTION Channels embed(BandParams p, Input weights, Input terms, int cell)
{
    const int first = EMBEDDING_ROW(p.nb_terms);
    Channels sums   = biased(weights, first, FEATURE_BITS, HIDDEN_BITS);

    /* These are the same for all four samples, which compilers see once the loop is unrolled. */
    FOR_UNROLLED (neighbour, NEIGHBOURS) {
        const int4 side = load_term(p, terms, p.nb_terms + neighbour, cell);
        const int row   = first + 1 + 4 * neighbour;

        sums = weigh(sums, weights, row, splat(side.x));
        sums = weigh(sums, weights, row + 1, splat(side.y));
        sums = weigh(sums, weights, row + 2, splat(side.z));
        sums = weigh(sums, weights, row + 3, splat(side.w));
    }
    for (int group = 0; group < p.nb_terms / CHANNELS; group++) {
        const Channels features = features_of(p, weights, terms, cell, group);
        const int row           = first + 1 + SIDE_INPUTS + group * CHANNELS;

        FOR_UNROLLED (i, CHANNELS)
            sums = weigh(sums, weights, row + i, features.of[i]);
    }
    return activate(sums, FEATURE_BITS);
}

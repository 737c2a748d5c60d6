/* deinterlace_gpu: the layers of the network, for one sample. The weights are literals in the code,
 * so they take neither loads nor registers.
 *
 * No sum can overflow. Terms stay within 18,432, and factors within 2,047, over 32 terms. Weights
 * have 16 bits, and multiply 49 inputs below 512, or 145 below 256.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "deinterlace_band.h"
#include "deinterlace_weights.h"

/* How many bits of each kind of number are its fraction. */
#define WEIGHT_BITS  12
#define FACTOR_BITS  10 /* the projection's weights, and the network's results */
#define FEATURE_BITS 6  /* side inputs too */
#define HIDDEN_BITS  5
#define MAX_FACTOR   2047

/* A level of 8-bit video, as a term. */
#define LEVEL (1 << (TERM_DEPTH - 8))

/* Apply row n of a layer, where the arrays inputs and sums and the macro NB_INPUTS are defined. */
#define WEIGH(n, a, b, c, d)                                                                       \
    sums[(n) / NB_INPUTS] = weigh(sums[(n) / NB_INPUTS], inputs[(n) % NB_INPUTS], a, b, c, d);

/* A group of a layer's outputs. */
STRUCT(Channels)
{
    int4 of[CHANNELS / 4];
};

FUNCTION int element(int4 v, int i)
{
    return i == 0 ? v.x : i == 1 ? v.y : i == 2 ? v.z : v.w;
}

FUNCTION Channels filled(int value)
{
    Channels c;

    FOR_UNROLLED (i, CHANNELS / 4)
        c.of[i] = splat(value);
    return c;
}

/* Add an input to the sums, with a row of weights. */
FUNCTION Channels weigh(Channels sums, int value, int4 a, int4 b, int4 c, int4 d)
{
    sums.of[0] += a * value;
    sums.of[1] += b * value;
    sums.of[2] += c * value;
    sums.of[3] += d * value;
    return sums;
}

/* What a layer's sums begin with, so that its results are rounded. */
FUNCTION Channels rounding(int input_bits, int result_bits)
{
    return filled(1 << (WEIGHT_BITS + input_bits - result_bits - 1));
}

FUNCTION Channels activate(Channels sums, int input_bits)
{
    FOR_UNROLLED (i, CHANNELS / 4)
        sums.of[i] = clamp(sums.of[i] >> (WEIGHT_BITS + input_bits - HIDDEN_BITS), 0, 255);
    return sums;
}

/* The features are the logarithms of the sizes of mixed terms. */
STRUCT(Features)
{
    int4 of[BEST_TERMS / 4];
};

FUNCTION Features features_of(BandParams p, Input terms, int cell, int lane, bool is_best)
{
    int inputs[BEST_TERMS];
    Channels sums[2];
    Features features;

    FOR_UNROLLED (n, BEST_TERMS)
        inputs[n] = is_best || n < FAST_TERMS ? sample_term(p, terms, n, cell, lane) : 0;
    sums[0] = filled(0);
    sums[1] = sums[0];
    if (is_best) {
#define NB_INPUTS BEST_TERMS
        BEST_PROJECTION(WEIGH)
#undef NB_INPUTS
    } else {
#define NB_INPUTS FAST_TERMS
        FAST_PROJECTION(WEIGH)
#undef NB_INPUTS
    }
    FOR_UNROLLED (i, BEST_TERMS / 4) {
        const int4 size = absolute(sums[i / 4].of[i % 4]) >> FACTOR_BITS;

        features.of[i] = (log_scales(size + LEVEL) - log_scale(LEVEL) + 4) >> 3;
    }
    return features;
}

/* The first hidden layer. */
FUNCTION Channels embed(BandParams p, Input terms, int cell, int lane, bool is_best)
{
    const int nb_terms      = is_best ? BEST_TERMS : FAST_TERMS;
    const Features features = features_of(p, terms, cell, lane, is_best);
    int inputs[1 + SIDE_INPUTS + BEST_TERMS];
    Channels sums[1];

    inputs[0] = 1 << FEATURE_BITS;
    /* These are the same for a cell's four samples, so compilers weigh them only once. */
    FOR_UNROLLED (i, SIDE_INPUTS)
        inputs[1 + i] = sample_term(p, terms, nb_terms + i / 4, cell, i % 4);
    FOR_UNROLLED (i, BEST_TERMS)
        inputs[1 + SIDE_INPUTS + i] = element(features.of[i / 4], i % 4);
    sums[0] = rounding(FEATURE_BITS, HIDDEN_BITS);
#define NB_INPUTS (1 + SIDE_INPUTS + BEST_TERMS)
    if (is_best) {
        BEST_EMBEDDING(WEIGH)
    } else {
        FAST_EMBEDDING(WEIGH)
    }
#undef NB_INPUTS
    return activate(sums[0], FEATURE_BITS);
}

/* The reference for deinterlace_gpu's network. Its sums have 64 bits, so an overflow in the filter
 * shows as a difference.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>

#include "kernels/deinterlace_weights.h"
#include "libavutil/common.h"
#include "check.h"
#include "deinterlace_reference.h"

#define INT4(a, b, c, d)        a, b, c, d
#define AS_ARRAY(n, a, b, c, d) { a, b, c, d },

/* The first row of each layer after the projection. */
#define EMBEDDING_ROW(terms) ((terms) * (terms) / CHANNELS)
#define OUTPUT_ROW(terms)    (EMBEDDING_ROW(terms) + 1 + SIDE_INPUTS + (terms))
#define LAYER_ROW(terms)     (OUTPUT_ROW(terms) + (1 + CHANNELS) * (terms) / CHANNELS)

/* clang-format off */
static const int16_t fast_weights[][CHANNELS] = {
    FAST_PROJECTION(AS_ARRAY) FAST_EMBEDDING(AS_ARRAY) FAST_OUTPUT(AS_ARRAY)
};
static const int16_t best_weights[][CHANNELS] = {
    BEST_PROJECTION(AS_ARRAY) BEST_EMBEDDING(AS_ARRAY) BEST_OUTPUT(AS_ARRAY)
    BEST_CONVOLUTION(AS_ARRAY)
};
/* clang-format on */

/** Reads the weights in their order. */
typedef const int16_t (*Rows)[CHANNELS];

/** A missing sample after the first hidden layer. */
typedef struct Embedded {
    Inputs inputs;
    int hidden[CHANNELS];
} Embedded;

static int64_t dot(Rows rows, int channel, const int *inputs, int count)
{
    int64_t sum = 0;

    for (int i = 0; i < count; i++)
        sum += (int64_t)rows[i][channel] * inputs[i];
    return sum;
}

/** Apply a row of biases and then a row for each input. @param one the inputs' unit */
static int neuron(Rows rows, int channel, const int *inputs, int count, int one, int shift)
{
    const int64_t sum = (int64_t)rows[0][channel] * one + dot(rows + 1, channel, inputs, count);

    return (int)((sum + (1 << (shift - 1))) >> shift);
}

static void embed(Rows weights, int nb_terms, Embedded *e)
{
    int terms[BEST_TERMS], inputs[SIDE_INPUTS + BEST_TERMS];

    for (int i = 0; i < nb_terms; i++)
        terms[i] = e->inputs.terms[i];
    for (int i = 0; i < SIDE_INPUTS; i++)
        inputs[i] = e->inputs.side[i];
    for (int i = 0; i < nb_terms; i++) {
        const int first_row = i / CHANNELS * nb_terms;
        const int size =
            (int)(llabs(dot(weights + first_row, i % CHANNELS, terms, nb_terms)) >> 10);

        inputs[SIDE_INPUTS + i] = (log_scale(size + 64) - log_scale(64) + 4) >> 3;
    }
    weights += EMBEDDING_ROW(nb_terms);
    for (int c = 0; c < CHANNELS; c++)
        e->hidden[c] = clamp(neuron(weights, c, inputs, SIDE_INPUTS + nb_terms, 64, 13), 0, 255);
}

static void convolve(const Embedded *all, int width, int rows, int x, int row, int *hidden)
{
    int inputs[9 * CHANNELS], count = 0;

    for (int dy = -1; dy <= 1; dy++) {
        const int start = clamp(row + dy, 0, rows - 1) * width;

        for (int c = 0; c < CHANNELS; c++)
            for (int dx = -1; dx <= 1; dx++)
                inputs[count++] = all[start + clamp(x + dx, 0, width - 1)].hidden[c];
    }
    for (int c = 0; c < CHANNELS; c++) {
        const int sum = neuron(best_weights + LAYER_ROW(BEST_TERMS), c, inputs, count, 32, 12);

        hidden[c] = clamp(sum, 0, 255);
    }
}

static int64_t correction(Rows weights, int nb_terms, const int *hidden, const int16_t *terms)
{
    int64_t evidence = FFMIN(abs(terms[WARPED_BEFORE]), abs(terms[WARPED_AFTER]));
    int64_t sum      = 0;

    for (int i = 0; i < DETAIL_TERMS; i++)
        evidence += abs(terms[i]);
    for (int i = 0; i < nb_terms; i++) {
        const int first_row = OUTPUT_ROW(nb_terms) + i / CHANNELS * (1 + CHANNELS);
        const int factor    = neuron(weights + first_row, i % CHANNELS, hidden, CHANNELS, 32, 7);

        sum += (int64_t)clamp(factor, -2047, 2047) * terms[i];
    }
    return av_clip64(sum, -2048 * evidence, 2048 * evidence);
}

void deinterlace_plane(const Window *w, const Motion *motion, int nb_terms, uint16_t *out)
{
    const int is_best  = nb_terms == BEST_TERMS;
    const Rows weights = is_best ? best_weights : fast_weights;
    const int rows     = (w->height + w->parity) / 2;
    Embedded *all      = calloc((size_t)rows * w->width, sizeof(*all));

    CHECK(all);
    for (int i = 0; i < w->height * w->width; i++)
        out[i] = w->current[i];
    for (int i = 0; i < rows * w->width; i++) {
        gather_inputs(w, motion, nb_terms, i % w->width, i / w->width * 2 + !w->parity,
                      &all[i].inputs);
        embed(weights, nb_terms, &all[i]);
    }
    for (int i = 0; i < rows * w->width; i++) {
        const int x = i % w->width, y = i / w->width * 2 + !w->parity;
        int second[CHANNELS], sixteenths;
        int64_t change;

        if (is_best)
            convolve(all, w->width, rows, x, i / w->width, second);
        change =
            correction(weights, nb_terms, is_best ? second : all[i].hidden, all[i].inputs.terms);
        sixteenths = cubic_estimate(w, x, y) + (int)(change >> (20 - w->depth));
        if (is_still(w, x, y))
            out[y * w->width + x] = field_sample(w, w->neighbours[NEAR_BEFORE], x, y);
        else
            out[y * w->width + x] = clamp((sixteenths + 8) >> 4, 0, (1 << w->depth) - 1);
    }
    free(all);
}

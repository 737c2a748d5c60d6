/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_IDET_H
#define KERNELS_PARAMS_IDET_H

#include "plane.h"

/* The rows of a workgroup's tile. */
#define IDET_ROWS 32

/* The original adds up each row in an int. With samples of 16 bits, a row of over 16384 samples
 * can overflow that, which is undefined there. The kernel's sums stay true at any size. */

/* The binding `sums` holds five totals of two words each, the low one first. The host zeroes them
 * before a run. These are their numbers. */
#define IDET_ALPHA  0 /* two: combing between the current frame and the fields of its neighbours */
#define IDET_GAMMA  2 /* two: each field's difference from the previous frame */
#define IDET_DELTA  4 /* combing within the current frame */
#define IDET_TOTALS 5
#define IDET_WORDS  (2 * IDET_TOTALS)

STRUCT(IdetParams)
{
    Planes planes; /* in all three frames */
};

#ifdef PARAMS_FOR_HOST
#include <stdint.h>

static inline int64_t idet_total(const int32_t *words, int index)
{
    const uint32_t low = (uint32_t)words[2 * index];
    const int64_t high = words[2 * index + 1];

    return (high << 32) + low;
}

/** Turn the IDET_WORDS words that a run leaves in `sums` into the five sums of the original. */
static inline void idet_totals(const int32_t *words, int64_t alpha[2], int64_t *delta,
                               int64_t gamma[2])
{
    for (int field = 0; field < 2; field++) {
        alpha[field] = idet_total(words, IDET_ALPHA + field);
        gamma[field] = idet_total(words, IDET_GAMMA + field);
    }
    *delta = idet_total(words, IDET_DELTA);
}
#endif

#endif

/* The parameters of the kernels that test the dialect. Include kernels/params/plane.h first.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_KERNELS_PARAMS_DIALECT_H
#define TESTS_API_KERNELS_PARAMS_DIALECT_H

/* The largest structure that needs no buffer. */
STRUCT(BindingsParams)
{
    int weights[32];
};

/* The smallest that does. Its members would lie elsewhere in a uniform block. */
STRUCT(SpillParams)
{
    int first;
    Plane plane;
    int table[27];
    float last;
};

STRUCT(CountParams)
{
    int nb_quads;
};

#define TEST_INVOCATIONS 32

/* No power of two, so that the rounds of a reduction are uneven. */
#define REDUCTIONS_WIDTH  23
#define REDUCTIONS_HEIGHT 5

#endif

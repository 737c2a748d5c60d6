/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_PROGRAM_H
#define KERNELS_PARAMS_PROGRAM_H

#include "plane.h"

/* The parameters of every kernel of program_gpu, before its own. */
#define PROGRAM_FIELDS                                                                             \
    Planes planes;                                                                                 \
    int peak;                                                                                      \
    int frame;                                                                                     \
    float time;

#define PROGRAM_MAX_PARAMETERS 20

#endif

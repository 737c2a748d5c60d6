/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_CAS_H
#define KERNELS_PARAMS_CAS_H

#include "plane.h"

STRUCT(CasParams)
{
    Planes planes;
    int selected; /* a bit for each plane; the others are copied */
    int peak;
    float divisor; /* turns an amplitude into the weight of the neighbours; below -4 */
};

#endif

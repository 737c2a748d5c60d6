/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef KERNELS_PARAMS_CHANNEL_MIXER_H
#define KERNELS_PARAMS_CHANNEL_MIXER_H

#include "rgb.h"

/* The measures of a pixel that can be kept as they were before mixing. */
#define PRESERVE_NONE      0
#define PRESERVE_LIGHTNESS 1
#define PRESERVE_MAXIMUM   2
#define PRESERVE_AVERAGE   3
#define PRESERVE_SUM       4
#define PRESERVE_NORM      5

STRUCT(ChannelMixerParams)
{
    RgbLayout picture;
    int peak;
    int has_alpha;
    int preserved;
    float amount;     /* of that correction, from 0 to 1 */
    float half_level; /* 0.5 / peak, which stands in for a measure that is not positive */
};

#endif

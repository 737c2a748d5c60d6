/* Included at the end of FFmpeg's vf_hue.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu/colour/originals.h"

Rotation ff_gpu_hue_rotation(const AVFilterContext *ctx)
{
    const HueContext *s = ctx->priv;

    return (Rotation){ .is_used = 1, .cosine = s->hue_cos, .sine = s->hue_sin };
}

/* Included at the end of FFmpeg's libavfilter/vf_boxblur.c, whose context is private.
 * SPDX-License-Identifier: GPL-2.0-or-later */

#include "gpu/noise/originals.h"

GPUBoxblurSettings ff_gpu_boxblur_settings(const AVFilterContext *ctx)
{
    const BoxBlurContext *s = ctx->priv;
    GPUBoxblurSettings settings;

    for (int i = 0; i < 4; i++) {
        settings.radius[i] = s->radius[i];
        settings.power[i]  = s->power[i];
    }
    return settings;
}

/* Included at the end of FFmpeg's libavfilter/vf_deband.c, whose context is private.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/noise/originals.h"

GPUDebandTables ff_gpu_deband_tables(const AVFilterContext *ctx)
{
    const DebandContext *s = ctx->priv;

    return (GPUDebandTables){ s->planewidth[0], s->planeheight[0], s->x_pos, s->y_pos, s->thr };
}

int ff_gpu_deband_make_tables(AVFilterContext *ctx, int w, int h)
{
    const DebandContext *s = ctx->priv;
    AVFilterLink link      = { .dst = ctx, .format = ctx->inputs[0]->format, .w = w, .h = h };

    /* The original reuses its tables, whatever their size. */
    if (w != s->planewidth[0] || h != s->planeheight[0])
        uninit(ctx);
    return config_input(&link);
}

/* Included at the end of FFmpeg's libavfilter/vf_hqdn3d.c, whose functions are private.
 * SPDX-License-Identifier: GPL-2.0-or-later */

#include "gpu/noise/originals.h"

GPUHqdn3dTables ff_gpu_hqdn3d_make_tables(AVFilterContext *ctx)
{
    const HQDN3DContext *s = ctx->priv;
    const int depth        = s->depth; /* LUT_BITS reads it */

    calc_coefs(ctx);
    return (GPUHqdn3dTables){
        .corrections = { s->coefs[LUMA_SPATIAL], s->coefs[LUMA_TMP], s->coefs[CHROMA_SPATIAL],
                         s->coefs[CHROMA_TMP] },
        .size        = 512 << LUT_BITS,
    };
}

/* Included at the end of FFmpeg's libavfilter/vf_nlmeans.c, whose context is private.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/noise/originals.h"

GPUNlmeansWeights ff_gpu_nlmeans_weights(const AVFilterContext *ctx)
{
    const NLMeansContext *s = ctx->priv;

    return (GPUNlmeansWeights){ s->weight_lut, (int)s->max_meaningful_diff };
}

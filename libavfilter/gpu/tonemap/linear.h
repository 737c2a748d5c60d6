/* The pass for linear light in floats, which does what tonemap does.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TONEMAP_LINEAR_H
#define AVFILTER_GPU_TONEMAP_LINEAR_H

#include "libavfilter/gpu/passes.h"
#include "options.h"

/**
 * Declare the pass for frames like in.
 *
 * @param peak in units of REFERENCE_WHITE
 */
void ff_gpu_tonemap_linear(void *log, GPUPasses *passes, const ToneOptions *options,
                           const AVFrame *in, double peak);

#endif /* AVFILTER_GPU_TONEMAP_LINEAR_H */

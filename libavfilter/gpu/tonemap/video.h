/* The pass from PQ or HLG video to SDR.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TONEMAP_VIDEO_H
#define AVFILTER_GPU_TONEMAP_VIDEO_H

#include "libavfilter/gpu/passes.h"
#include "options.h"

/** Get the format that the pass reads or writes for another: the same, or one that loses nothing.
 */
enum AVPixelFormat ff_gpu_tonemap_working_format(enum AVPixelFormat format);

/**
 * Declare the pass between frames like these two, whose formats are working formats. An input with
 * colours that it cannot read gives a message, and an error in the passes.
 *
 * @param peak in units of REFERENCE_WHITE
 */
void ff_gpu_tonemap_video(void *log, GPUPasses *passes, const ToneOptions *options,
                          const AVFrame *out, const AVFrame *in, double peak);

#endif /* AVFILTER_GPU_TONEMAP_VIDEO_H */

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TONEMAP_OPTIONS_H
#define AVFILTER_GPU_TONEMAP_OPTIONS_H

#include "libavutil/opt.h"

/** The values of tonemap_gpu's options. NAN and -1 stand for a default that depends on the input.
 */
typedef struct ToneOptions {
    int curve; ///< enum ToneCurveKind
    double param, desat;
    double peak; ///< in units of REFERENCE_WHITE, or 0 to follow the frames
    int transfer, matrix, primaries, range, format;
    double threshold; ///< unused
    int dither;
} ToneOptions;

/** For a context that begins with a ToneOptions. */
extern const AVOption ff_gpu_tonemap_options[];

/** Refuse, with a message, values that the table's ranges let through. */
int ff_gpu_tonemap_check_options(void *log, const ToneOptions *options);

#endif /* AVFILTER_GPU_TONEMAP_OPTIONS_H */

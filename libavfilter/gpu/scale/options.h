/* What scale_gpu makes of scale's options, beyond the size.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_OPTIONS_H
#define AVFILTER_GPU_SCALE_OPTIONS_H

#include "libavfilter/gpu/twin.h"

/** The labels that options give to one side of the conversion. Below 0, a label is left alone. */
typedef struct ScaleLabels {
    int matrix, range, chroma_location, primaries, transfer;
} ScaleLabels;

/** Comes first in the filter's context. */
typedef struct ScaleOptions {
    ScaleLabels in, out;
    int by_fields;             ///< -1 if each frame's flag decides
    int reset_sar;             ///< only holds the option's value, in FFmpeg 7.1
    enum AVPixelFormat format; ///< of the output, or AV_PIX_FMT_NONE; unset in a substitute
    SwsContext *sws;           ///< the original's, which only holds options
} ScaleOptions;

/** The options of FFmpeg 9.0's scale that this series lacks, and format. */
extern const AVOption ff_gpu_scale_more_options[];

/** Put those where 9.0 has them, for graphs that give options without their names. */
void ff_gpu_scale_order_options(AVOption *table);

/** Read and check the options of an initialised filter. */
int ff_gpu_scale_read_options(AVFilterContext *ctx, ScaleOptions *options);

/** Make a context with the same options, and with the flags that every conversion implies. */
int ff_gpu_scale_exact_context(SwsContext **sws, const SwsContext *options);

#endif /* AVFILTER_GPU_SCALE_OPTIONS_H */

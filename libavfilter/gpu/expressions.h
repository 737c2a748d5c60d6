/* Options that are expressions of each other, such as a position and a size.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_EXPRESSIONS_H
#define AVFILTER_GPU_EXPRESSIONS_H

#include "libavfilter/avfilter.h"
#include "libavutil/eval.h"

/** The variables of all filters. Those before GPU_NB_RESULTS are also what expressions give. */
enum GPUVariable {
    GPU_X,
    GPU_Y,
    GPU_OUT_W,
    GPU_OUT_H,
    GPU_NB_RESULTS,
    GPU_IN_W = GPU_NB_RESULTS,
    GPU_IN_H,
    GPU_OVER_W,
    GPU_OVER_H,
    GPU_ASPECT,
    GPU_SAR,
    GPU_DAR,
    GPU_HSUB,
    GPU_VSUB,
    GPU_N,
    GPU_T,
    GPU_NB_VARIABLES,
};

/** What a filter calls each variable: by two names, one, or none if it does not have it. */
typedef const char *const GPUVariableNames[GPU_NB_VARIABLES][2];

typedef struct GPUExpressions {
    AVExpr *parsed[GPU_NB_RESULTS];
    double values[GPU_NB_VARIABLES];
} GPUExpressions;

/**
 * Parse texts, of which those that are NULL are skipped, and give the variables their first values:
 * from a picture of w by h on the filter's first input. On failure e is left empty.
 */
int ff_gpu_expressions_init(AVFilterContext *ctx, GPUExpressions *e, GPUVariableNames names,
                            const char *const texts[GPU_NB_RESULTS], int w, int h);

void ff_gpu_expressions_free(GPUExpressions *e);

/** Evaluate one expression into its variable. */
double ff_gpu_evaluate(GPUExpressions *e, enum GPUVariable result);

/** Evaluate first, the one after it, and first again, as that may depend on the other. */
void ff_gpu_evaluate_pair(GPUExpressions *e, enum GPUVariable first);

/** Set the number and the time of the frame that a filter has just got from a link. */
void ff_gpu_expressions_follow(GPUExpressions *e, AVFilterLink *inlink, const AVFrame *frame);

/** Truncate as x86 does: to INT_MIN if the value does not fit. */
int ff_gpu_truncate(double value);

#endif /* AVFILTER_GPU_EXPRESSIONS_H */

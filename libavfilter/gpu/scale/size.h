/* scale_gpu's output size, from its expressions.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_SIZE_H
#define AVFILTER_GPU_SCALE_SIZE_H

#include "libavfilter/gpu/twin.h"
#include "libavutil/eval.h"

enum ScaleAxis {
    SCALE_WIDTH,
    SCALE_HEIGHT,
};

/** Of a frame in its stream. */
typedef struct ScalePosition {
    double number, time;
} ScalePosition;

typedef struct ScaleSize {
    char *text[2]; ///< by enum ScaleAxis
    int keep_aspect;
    int divisor;
    int reset_sar;
    int every_frame;

    AVExpr *expression[2];
    int value[2];  ///< of the expressions: before negative values and keep_aspect are resolved
    int frozen[2]; ///< whether value stands in for the expression
    int varies[2]; ///< whether the expression uses the number or the time of the frame
    ScalePosition main, reference;
} ScaleSize;

/** Read the options, which the original has checked and completed. */
int ff_gpu_size_init(AVFilterContext *ctx, ScaleSize *size);
void ff_gpu_size_uninit(ScaleSize *size);

/** Evaluate for the present state of the input links. Sets link_size only on success. */
int ff_gpu_size_evaluate(AVFilterContext *ctx, ScaleSize *size, GPULinkSize *link_size);

/** Replace an expression and evaluate. Changes nothing if that fails. */
int ff_gpu_size_replace(AVFilterContext *ctx, ScaleSize *size, enum ScaleAxis axis,
                        const char *text, GPULinkSize *link_size);

/**
 * Make the input links describe their frames, and evaluate again if the options ask for that.
 *
 * @param reference may be NULL
 * @return 1 after an evaluation, 0 without one, or an error
 */
int ff_gpu_size_follow(AVFilterContext *ctx, ScaleSize *size, const AVFrame *frame,
                       const AVFrame *reference, GPULinkSize *link_size);

#endif /* AVFILTER_GPU_SCALE_SIZE_H */

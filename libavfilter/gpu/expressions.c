/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavfilter/filters.h"
#include "libavutil/pixdesc.h"
#include "expressions.h"

/** No expression can spell this. */
#define ABSENT "\n"

void ff_gpu_expressions_free(GPUExpressions *e)
{
    for (int i = 0; i < GPU_NB_RESULTS; i++) {
        av_expr_free(e->parsed[i]);
        e->parsed[i] = NULL;
    }
}

int ff_gpu_expressions_init(AVFilterContext *ctx, GPUExpressions *e, GPUVariableNames names,
                            const char *const texts[GPU_NB_RESULTS], int w, int h)
{
    const AVPixFmtDescriptor *desc             = av_pix_fmt_desc_get(ctx->inputs[0]->format);
    const AVRational sar                       = ctx->inputs[0]->sample_aspect_ratio;
    const char *list[2 * GPU_NB_VARIABLES + 1] = { NULL };

    *e                 = (GPUExpressions){ .values = {
                                               [GPU_X]      = NAN,
                                               [GPU_Y]      = NAN,
                                               [GPU_OUT_W]  = NAN,
                                               [GPU_OUT_H]  = NAN,
                                               [GPU_IN_W]   = w,
                                               [GPU_IN_H]   = h,
                                               [GPU_ASPECT] = (double)w / h,
                                               [GPU_SAR]    = sar.num ? av_q2d(sar) : 1,
                                               [GPU_HSUB]   = 1 << desc->log2_chroma_w,
                                               [GPU_VSUB]   = 1 << desc->log2_chroma_h,
                                               [GPU_T]      = NAN,
                           } };
    e->values[GPU_DAR] = e->values[GPU_ASPECT] * e->values[GPU_SAR];

    for (int i = 0; i < 2 * GPU_NB_VARIABLES; i++)
        list[i] = names[i / 2][i % 2] ? names[i / 2][i % 2] : ABSENT;
    for (int i = 0; i < GPU_NB_RESULTS; i++) {
        int ret;

        if (!texts[i])
            continue;
        ret = av_expr_parse(&e->parsed[i], texts[i], list, NULL, NULL, NULL, NULL, 0, ctx);
        if (ret < 0) {
            av_log(ctx, AV_LOG_ERROR, "'%s' is not a valid expression for %s.\n", texts[i],
                   names[i][0]);
            ff_gpu_expressions_free(e);
            return ret;
        }
    }
    return 0;
}

double ff_gpu_evaluate(GPUExpressions *e, enum GPUVariable result)
{
    double by_name[2 * GPU_NB_VARIABLES];

    for (int i = 0; i < 2 * GPU_NB_VARIABLES; i++)
        by_name[i] = e->values[i / 2];
    e->values[result] = av_expr_eval(e->parsed[result], by_name, NULL);
    return e->values[result];
}

void ff_gpu_evaluate_pair(GPUExpressions *e, enum GPUVariable first)
{
    ff_gpu_evaluate(e, first);
    ff_gpu_evaluate(e, first + 1);
    ff_gpu_evaluate(e, first);
}

void ff_gpu_expressions_follow(GPUExpressions *e, AVFilterLink *inlink, const AVFrame *frame)
{
    e->values[GPU_N] = (double)ff_filter_link(inlink)->frame_count_out;
    e->values[GPU_T] =
        frame->pts == AV_NOPTS_VALUE ? NAN : (double)frame->pts * av_q2d(inlink->time_base);
}

int ff_gpu_truncate(double value)
{
    return value > INT_MIN && value < INT_MAX + 1.0 ? (int)value : INT_MIN;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavfilter/scale_eval.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "size.h"

/* clang-format off */
enum Variable {
    IW, IH, IN_W, IN_H, OW, OH, OUT_W, OUT_H, A, SAR, DAR, HSUB, VSUB, OHSUB, OVSUB, N, T,
    RW, RH, RDAR, REF_W, REF_H, REF_A, REF_SAR, REF_DAR, REF_HSUB, REF_VSUB,
    REF_N, REF_T,
};

static const char *const names[] = {
    "iw", "ih", "in_w", "in_h", "ow", "oh", "out_w", "out_h",
    "a", "sar", "dar", "hsub", "vsub", "ohsub", "ovsub", "n", "t",
    "rw", "rh", "rdar", "ref_w", "ref_h", "ref_a", "ref_sar", "ref_dar", "ref_hsub", "ref_vsub",
    "ref_n", "ref_t", "ref_pos",
    NULL,
};
/* clang-format on */

#define NB_VARIABLES ((int)FF_ARRAY_ELEMS(names) - 1)

#define AXIS_NAME(axis) ((axis) == SCALE_WIDTH ? "width" : "height")

static int check_variable(AVFilterContext *ctx, const ScaleSize *size, int axis, int variable)
{
    const char *fault = NULL;

    if (variable >= RW && ctx->nb_inputs < 2)
        fault = "the filter was made without a reference input";
    else if (variable == OW + axis || variable == OUT_W + axis)
        fault = "that is what it defines";
    else if ((variable == N || variable == T) && !size->every_frame)
        fault = "that needs eval=frame";
    if (fault)
        av_log(ctx, AV_LOG_ERROR, "The %s cannot use '%s': %s.\n", AXIS_NAME(axis), names[variable],
               fault);
    return fault ? AVERROR(EINVAL) : 0;
}

static int parse(AVFilterContext *ctx, ScaleSize *size, int axis)
{
    unsigned uses[NB_VARIABLES] = { 0 };
    int ret = av_expr_parse(&size->expression[axis], size->text[axis], names, NULL, NULL, NULL,
                            NULL, 0, ctx);

    if (ret < 0) {
        av_log(ctx, AV_LOG_ERROR, "Cannot parse the %s '%s'.\n", AXIS_NAME(axis), size->text[axis]);
        return ret;
    }
    av_expr_count_vars(size->expression[axis], uses, NB_VARIABLES);
    size->varies[axis] = uses[N] || uses[T];
    for (int i = 0; i < NB_VARIABLES && ret >= 0; i++)
        ret = uses[i] ? check_variable(ctx, size, axis, i) : 0;
    return ret;
}

int ff_gpu_size_init(AVFilterContext *ctx, ScaleSize *size)
{
    int ret = 0;

    size->keep_aspect = ff_gpu_option_int(ctx, "force_original_aspect_ratio");
    size->divisor     = ff_gpu_option_int(ctx, "force_divisible_by");
    size->reset_sar   = ff_gpu_option_int(ctx, "reset_sar");
    size->every_frame = ff_gpu_option_int(ctx, "eval");
    for (int axis = 0; axis < 2 && ret >= 0; axis++) {
        size->text[axis] = av_strdup(ff_gpu_option_string(ctx, AXIS_NAME(axis)));
        if (!size->text[axis])
            return AVERROR(ENOMEM);
        ret = parse(ctx, size, axis);
    }
    return ret;
}

void ff_gpu_size_uninit(ScaleSize *size)
{
    for (int axis = 0; axis < 2; axis++) {
        av_expr_free(size->expression[axis]);
        av_freep(&size->text[axis]);
    }
}

static double aspect_of_pixels(const AVFilterLink *link)
{
    return link->sample_aspect_ratio.num ? av_q2d(link->sample_aspect_ratio) : 1;
}

static void set_reference_variables(const AVFilterLink *link, const ScaleSize *size, double *v)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(link->format);

    v[RW] = v[REF_W] = link->w;
    v[RH] = v[REF_H] = link->h;

    v[REF_A]    = v[RW] / v[RH];
    v[REF_SAR]  = aspect_of_pixels(link);
    v[REF_DAR]  = v[REF_A] * v[REF_SAR];
    v[RDAR]     = v[REF_DAR];
    v[REF_HSUB] = 1 << desc->log2_chroma_w;
    v[REF_VSUB] = 1 << desc->log2_chroma_h;
    v[REF_N]    = size->reference.number;
    v[REF_T]    = size->reference.time;
}

static void set_variables(const AVFilterContext *ctx, const ScaleSize *size, double *v)
{
    const AVFilterLink *in         = ctx->inputs[0];
    const AVPixFmtDescriptor *from = av_pix_fmt_desc_get(in->format);
    const AVPixFmtDescriptor *to   = av_pix_fmt_desc_get(ctx->outputs[0]->format);

    v[IW] = v[IN_W] = in->w;
    v[IH] = v[IN_H] = in->h;
    v[OW] = v[OH] = v[OUT_W] = v[OUT_H] = NAN;

    v[A]     = v[IW] / v[IH];
    v[SAR]   = aspect_of_pixels(in);
    v[DAR]   = v[A] * v[SAR];
    v[HSUB]  = 1 << from->log2_chroma_w;
    v[VSUB]  = 1 << from->log2_chroma_h;
    v[OHSUB] = 1 << to->log2_chroma_w;
    v[OVSUB] = 1 << to->log2_chroma_h;
    v[N]     = size->main.number;
    v[T]     = size->main.time;
    if (ctx->nb_inputs > 1)
        set_reference_variables(ctx->inputs[1], size, v);
}

int ff_gpu_size_evaluate(AVFilterContext *ctx, ScaleSize *size, GPULinkSize *link_size)
{
    AVFilterLink *in       = ctx->inputs[0];
    double v[NB_VARIABLES] = { 0 };
    GPULinkSize result     = { .sample_aspect_ratio = in->sample_aspect_ratio };
    int ret;

    /* The width may depend on the height, so it gets a second turn. */
    set_variables(ctx, size, v);
    for (int turn = 0; turn < 3; turn++) {
        const int axis = turn % 2;
        const double x = size->frozen[axis] ? size->value[axis]
                                            : trunc(av_expr_eval(size->expression[axis], v, NULL));

        if (turn && !(fabs(x) <= INT_MAX)) {
            av_log(ctx, AV_LOG_ERROR, "The %s '%s' gives %g.\n", AXIS_NAME(axis), size->text[axis],
                   x);
            return AVERROR(EINVAL);
        }
        v[OW + axis] = v[OUT_W + axis] = x != 0 ? x : v[IW + axis];
    }
    size->value[SCALE_WIDTH]  = (int)v[OW];
    size->value[SCALE_HEIGHT] = (int)v[OH];
    result.w                  = size->value[SCALE_WIDTH];
    result.h                  = size->value[SCALE_HEIGHT];

    ret = ff_scale_adjust_dimensions(in, &result.w, &result.h, size->keep_aspect, size->divisor,
                                     size->reset_sar ? v[SAR] : 1);
    if (ret < 0) {
        av_log(ctx, AV_LOG_ERROR, "Cannot make a size of %dx%d.\n", result.w, result.h);
        return ret;
    }
    ret = av_gpu_frame_check_size(ff_gpu_device(ctx), ctx->outputs[0]->format, result.w, result.h,
                                  ctx);
    if (ret < 0)
        return ret;

    if (size->reset_sar)
        result.sample_aspect_ratio = av_make_q(1, 1);
    else if (in->sample_aspect_ratio.num)
        result.sample_aspect_ratio =
            av_mul_q(av_div_q(av_make_q(in->w, in->h), av_make_q(result.w, result.h)),
                     in->sample_aspect_ratio);
    *link_size = result;
    return 0;
}

int ff_gpu_size_replace(AVFilterContext *ctx, ScaleSize *size, enum ScaleAxis axis,
                        const char *text, GPULinkSize *link_size)
{
    ScaleSize other = *size;
    int ret;

    other.expression[axis] = NULL;
    other.frozen[axis]     = 0;
    other.text[axis]       = av_strdup(text ? text : "");
    ret                    = other.text[axis] ? parse(ctx, &other, axis) : AVERROR(ENOMEM);
    if (ret >= 0)
        ret = ff_gpu_size_evaluate(ctx, &other, link_size);
    if (ret >= 0)
        FFSWAP(ScaleSize, *size, other);
    av_expr_free(other.expression[axis]);
    av_free(other.text[axis]);
    return ret;
}

/** Make a link describe a frame. @return whether that has changed it */
static int update_link(AVFilterLink *link, const AVFrame *frame)
{
    const int changed = frame->width != link->w || frame->height != link->h ||
                        frame->format != link->format || frame->colorspace != link->colorspace ||
                        frame->color_range != link->color_range ||
                        frame->sample_aspect_ratio.num != link->sample_aspect_ratio.num ||
                        frame->sample_aspect_ratio.den != link->sample_aspect_ratio.den;

    link->w                   = frame->width;
    link->h                   = frame->height;
    link->format              = frame->format;
    link->colorspace          = frame->colorspace;
    link->color_range         = frame->color_range;
    link->sample_aspect_ratio = frame->sample_aspect_ratio;
    return changed;
}

static ScalePosition position_of(AVFilterLink *link, const AVFrame *frame)
{
    ScalePosition position = { (double)ff_filter_link(link)->frame_count_out, NAN };

    if (frame->pts != AV_NOPTS_VALUE)
        position.time = (double)frame->pts * av_q2d(link->time_base);
    return position;
}

/** As in the original, ref_n and ref_t cause no evaluation, and are set after this one. */
static int follow_reference(AVFilterContext *ctx, ScaleSize *size, const AVFrame *frame,
                            GPULinkSize *link_size)
{
    const int changed = update_link(ctx->inputs[1], frame);
    const int ret     = changed ? ff_gpu_size_evaluate(ctx, size, link_size) : 0;

    if (size->every_frame)
        size->reference = position_of(ctx->inputs[1], frame);
    return ret < 0 ? ret : changed;
}

int ff_gpu_size_follow(AVFilterContext *ctx, ScaleSize *size, const AVFrame *frame,
                       const AVFrame *reference, GPULinkSize *link_size)
{
    const int varies = size->varies[SCALE_WIDTH] || size->varies[SCALE_HEIGHT];
    int ret          = reference ? follow_reference(ctx, size, reference, link_size) : 0;

    if (ret < 0)
        return ret;
    if (!update_link(ctx->inputs[0], frame) && !varies)
        return ret;
    size->frozen[0] = size->frozen[1] = !size->every_frame;

    size->main = position_of(ctx->inputs[0], frame);
    ret        = ff_gpu_size_evaluate(ctx, size, link_size);
    return ret < 0 ? ret : 1;
}

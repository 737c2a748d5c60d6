/* The twin of pad.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>
#include <string.h>

#include "drawutils.h"
#include "gpu/expressions.h"
#include "gpu/place.h"
#include "gpu/traits.h"

typedef struct PadGPU {
    int every_frame;
    int is_in_place;                ///< as in GPUPlacement
    AVRational sample_aspect_ratio; ///< of the output
    GPULinkSize input;              ///< what placement was made for
    GPUPlacement placement;
} PadGPU;

/* clang-format off */
static GPUVariableNames names = {
    [GPU_IN_W]  = { "in_w", "iw" },  [GPU_IN_H]  = { "in_h", "ih" },
    [GPU_OUT_W] = { "out_w", "ow" }, [GPU_OUT_H] = { "out_h", "oh" },
    [GPU_X] = { "x" }, [GPU_Y] = { "y" }, [GPU_HSUB] = { "hsub" }, [GPU_VSUB] = { "vsub" },
    [GPU_ASPECT] = { "a" }, [GPU_SAR] = { "sar" }, [GPU_DAR] = { "dar" },
};
/* clang-format on */

/** @param axis 0 for the width, 1 for the height, of which 0 means the input's */
static int evaluate_size(GPUExpressions *e, int axis)
{
    if (!ff_gpu_truncate(ff_gpu_evaluate(e, GPU_OUT_W + axis)))
        e->values[GPU_OUT_W + axis] = e->values[GPU_IN_W + axis];
    return ff_gpu_truncate(e->values[GPU_OUT_W + axis]);
}

/** An offset that is out of range centres the picture, unless it overflows, which is refused. */
static int offset(double wanted, int inner, int outer)
{
    const int64_t position = ff_gpu_truncate(wanted);
    const int64_t end      = position + inner;

    if (end > INT_MAX || (position >= 0 && end <= outer))
        return (int)position;
    return (int)(((int64_t)outer - inner) / 2);
}

static void grow_to_aspect(AVRational aspect, AVRational sar, GPUPlacement *p)
{
    int64_t height;

    if (!aspect.num || !aspect.den)
        return;
    if (sar.num)
        aspect = av_div_q(aspect, sar);
    height = av_rescale(p->w, aspect.den, aspect.num);
    if (p->h < height)
        p->h = ff_gpu_truncate((double)height);
    else
        p->w = ff_gpu_truncate((double)av_rescale(p->h, aspect.num, aspect.den));
}

static void evaluate(AVFilterContext *ctx, GPUExpressions *e, GPULinkSize in, GPUPlacement *p)
{
    const AVRational *aspect = ff_gpu_option_data(ctx, "aspect", AV_OPT_TYPE_RATIONAL);
    const int grid_x = (int)e->values[GPU_HSUB], grid_y = (int)e->values[GPU_VSUB];
    GPUPlacement asked;

    ff_gpu_evaluate(e, GPU_OUT_W);
    p->h  = evaluate_size(e, 1);
    p->w  = evaluate_size(e, 0);
    asked = *p;
    grow_to_aspect(*aspect, in.sample_aspect_ratio, p);
    if (p->h != asked.h)
        e->values[GPU_OUT_H] = p->h;
    else if (aspect->num && aspect->den)
        e->values[GPU_OUT_W] = p->w;

    ff_gpu_evaluate_pair(e, GPU_X);
    p->x = offset(e->values[GPU_X], in.w, p->w) & -grid_x;
    p->y = offset(e->values[GPU_Y], in.h, p->h) & -grid_y;
    p->w &= -grid_x;
    p->h &= -grid_y;
    p->cut_x = in.w % grid_x;
    p->cut_y = in.h % grid_y;
}

static int choose_geometry(AVFilterContext *ctx, GPULinkSize in, GPUPlacement *p)
{
    const char *const texts[GPU_NB_RESULTS] = {
        [GPU_X]     = ff_gpu_option_string(ctx, "x"),
        [GPU_Y]     = ff_gpu_option_string(ctx, "y"),
        [GPU_OUT_W] = ff_gpu_option_string(ctx, "w"),
        [GPU_OUT_H] = ff_gpu_option_string(ctx, "h"),
    };
    GPUExpressions e;
    const int ret = ff_gpu_expressions_init(ctx, &e, names, texts, in.w, in.h);

    if (ret < 0)
        return ret;
    evaluate(ctx, &e, in, p);
    ff_gpu_expressions_free(&e);
    if (isnan(e.values[GPU_X]) || isnan(e.values[GPU_Y])) {
        av_log(ctx, AV_LOG_ERROR, "x and y must be numbers, not %g and %g.\n", e.values[GPU_X],
               e.values[GPU_Y]);
        return AVERROR(EINVAL);
    }
    if (p->w < in.w || p->h < in.h || p->x > p->w - in.w || p->y > p->h - in.h) {
        av_log(ctx, AV_LOG_ERROR, "%dx%d at %d,%d does not fit into %dx%d.\n", in.w, in.h, p->x,
               p->y, p->w, p->h);
        return AVERROR(EINVAL);
    }
    return 0;
}

static int choose_background(AVFilterContext *ctx, GPUPlacement *p)
{
    const AVFilterLink *inlink = ctx->inputs[0];
    FFDrawContext draw;
    FFDrawColor colour;
    const int ret = ff_draw_init2(&draw, inlink->format, inlink->colorspace, inlink->color_range,
                                  GPU_ALPHA_MODE(inlink), 0);

    if (ret < 0) {
        av_log(ctx, AV_LOG_ERROR, "Cannot draw in the input's colour space.\n");
        return ret;
    }
    ff_draw_color(&draw, &colour, ff_gpu_option_data(ctx, "color", AV_OPT_TYPE_COLOR));
    for (unsigned i = 0; i < draw.nb_planes; i++)
        memcpy(&p->background[i], colour.comp[i].u8, draw.pixelstep[i]);
    return 0;
}

/** Make the placement for the present size of the input link. */
static int follow_input(AVFilterContext *ctx)
{
    const GPULinkSize in = ff_gpu_link_size(ctx->inputs[0]);
    PadGPU *s            = ff_gpu_priv(ctx);
    GPUPlacement p       = { 0 };
    int ret              = choose_background(ctx, &p);

    if (ret >= 0)
        ret = choose_geometry(ctx, in, &p);
    if (ret < 0)
        return ret;
    p.is_in_place = s->is_in_place;
    /* The original paints over rows beyond the chroma's grid. If it cannot pad in place, it copies
     * the picture in afterwards. */
    if (!p.is_in_place)
        p.cut_y = 0;
    /* If nothing of the picture is left, it may as well lie outside. */
    if (p.cut_x == in.w || p.cut_y == in.h) {
        p.cut_x = 0;
        p.cut_y = 0;
        p.x     = p.w;
    }
    s->input     = in;
    s->placement = p;
    ff_gpu_set_output_size(ctx, (GPULinkSize){ p.w, p.h, s->sample_aspect_ratio });
    return 0;
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    PadGPU *s            = ff_gpu_priv(ctx);

    s->every_frame         = ff_gpu_option_int(ctx, "eval");
    s->is_in_place         = ff_gpu_uses_given_buffers(ctx->inputs[0]);
    s->sample_aspect_ratio = ctx->inputs[0]->sample_aspect_ratio;
    return follow_input(ctx);
}

static int submit(AVFilterContext *ctx, AVFrame *const *in)
{
    const GPULinkSize size = { in[0]->width, in[0]->height, in[0]->sample_aspect_ratio };
    const PadGPU *s        = ff_gpu_priv(ctx);
    GPUPlacement placement;

    if (s->every_frame && memcmp(&size, &s->input, sizeof(size)) != 0) {
        int ret;

        ff_gpu_set_link_size(ctx->inputs[0], size);
        ret = follow_input(ctx);
        if (ret < 0)
            return ret;
    }
    placement = s->placement;
    /* With eval=init, the border stays where it is, and covers what a larger frame has there. */
    if (size.w != s->input.w || size.h != s->input.h) {
        placement.cut_x = FFMAX(size.w - (s->input.w - placement.cut_x), 0);
        placement.cut_y = FFMAX(size.h - (s->input.h - placement.cut_y), 0);
        if (!s->is_in_place || size.h > s->input.h)
            placement.cut_y = 0;
    }
    return ff_gpu_place(ctx, in[0], &placement);
}

GPU_TWIN(pad, "Add borders", .flags = GPU_ANY_SIZE, .priv_size = sizeof(PadGPU),
         .config_output = config_output, .configure = ff_gpu_place_configure, .submit = submit,
         .cost = 0.1f);

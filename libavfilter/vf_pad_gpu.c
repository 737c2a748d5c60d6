/* The twin of pad.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <float.h>
#include <math.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "drawutils.h"
#include "gpu/expressions.h"
#include "gpu/place.h"

typedef struct PadGPU {
    GPUTwin twin;
    char *texts[GPU_NB_RESULTS];
    uint8_t rgba[4];
    int every_frame;
    AVRational aspect;

    GPULinkShape input; ///< what placement was made for
    GPUPlacement placement;
} PadGPU;

#define GPU_CONTEXT PadGPU
/* clang-format off */
#define TEXT(name, help, result, value) GPU_OPTION(name, help, texts[result], STRING, { .str = (value) }, 0, 0, GPU_FLAGS)

static const AVOption pad_gpu_options[] = {
    TEXT("width",  "output width",  GPU_OUT_W, "iw"),
    TEXT("w",      "output width",  GPU_OUT_W, "iw"),
    TEXT("height", "output height", GPU_OUT_H, "ih"),
    TEXT("h",      "output height", GPU_OUT_H, "ih"),
    TEXT("x", "the input's first column; out of range centres it", GPU_X, "0"),
    TEXT("y", "the input's first row; out of range centres it",    GPU_Y, "0"),
    GPU_OPTION("color", "colour of the border", rgba, COLOR, { .str = "black" }, 0, 0, GPU_FLAGS),
    GPU_OPTION("eval", "when to evaluate", every_frame, INT, { .i64 = 0 }, 0, 1, GPU_FLAGS, .unit = "eval"),
    GPU_CHOICE("init",  "once",                       0, GPU_FLAGS, "eval"),
    GPU_CHOICE("frame", "whenever the input changes", 1, GPU_FLAGS, "eval"),
    GPU_OPTION("aspect", "grow to this display aspect ratio", aspect, RATIONAL, { .dbl = 0 }, 0, DBL_MAX, GPU_FLAGS),
    GPU_OPTIONS_END
};

static GPUVariableNames names = {
    [GPU_IN_W]  = { "in_w", "iw" },  [GPU_IN_H]  = { "in_h", "ih" },
    [GPU_OUT_W] = { "out_w", "ow" }, [GPU_OUT_H] = { "out_h", "oh" },
    [GPU_X] = { "x" }, [GPU_Y] = { "y" }, [GPU_HSUB] = { "hsub" }, [GPU_VSUB] = { "vsub" },
    [GPU_ASPECT] = { "a" }, [GPU_SAR] = { "sar" }, [GPU_DAR] = { "dar" },
};
/* clang-format on */

AVFILTER_DEFINE_CLASS(pad_gpu);

/** @param axis 0 for the width, 1 for the height, of which 0 means the input's */
static int evaluate_size(GPUExpressions *e, int axis)
{
    if (!ff_gpu_truncate(ff_gpu_evaluate(e, GPU_OUT_W + axis)))
        e->values[GPU_OUT_W + axis] = e->values[GPU_IN_W + axis];
    return ff_gpu_truncate(e->values[GPU_OUT_W + axis]);
}

static int offset(double wanted, int inner, int outer)
{
    const int64_t position = ff_gpu_truncate(wanted);

    if (position + inner > INT_MAX) /* the original refuses these, and centres the others */
        return (int)position;
    return (int)(position >= 0 && position + inner <= outer ? position
                                                            : ((int64_t)outer - inner) / 2);
}

static void evaluate(const PadGPU *s, GPUExpressions *e, const GPULinkShape *in, GPUPlacement *p)
{
    ff_gpu_evaluate(e, GPU_OUT_W);
    p->h = evaluate_size(e, 1);
    p->w = evaluate_size(e, 0);
    if (s->aspect.num && s->aspect.den) {
        const AVRational ratio =
            in->sample_aspect_ratio.num ? av_div_q(s->aspect, in->sample_aspect_ratio) : s->aspect;
        const int64_t height = av_rescale(p->w, ratio.den, ratio.num);

        if (p->h < height)
            e->values[GPU_OUT_H] = p->h = ff_gpu_truncate((double)height);
        else
            e->values[GPU_OUT_W] = p->w =
                ff_gpu_truncate((double)av_rescale(p->h, ratio.num, ratio.den));
    }
    ff_gpu_evaluate_pair(e, GPU_X);
    p->x = offset(e->values[GPU_X], in->w, p->w) & -(int)e->values[GPU_HSUB];
    p->y = offset(e->values[GPU_Y], in->h, p->h) & -(int)e->values[GPU_VSUB];
    p->w &= -(int)e->values[GPU_HSUB];
    p->h &= -(int)e->values[GPU_VSUB];
    p->cut_x = in->w % (int)e->values[GPU_HSUB];
    p->cut_y = in->h % (int)e->values[GPU_VSUB];
}

/** The original paints over rows beyond the chroma's grid only if the filter before it has drawn
 * into its buffer. Otherwise it copies the picture in afterwards. */
static int original_copies(const AVFilterLink *link)
{
    while (!strcmp(link->src->filter->name, "format"))
        link = link->src->inputs[0];
    return av_match_name(link->src->filter->name, "buffer,crop,crop_gpu") ||
           link->src->filter->flags & AVFILTER_FLAG_METADATA_ONLY;
}

static int apply_options(AVFilterContext *ctx)
{
    const AVFilterLink *inlink = ctx->inputs[0];
    const GPULinkShape in      = { inlink->w, inlink->h, inlink->sample_aspect_ratio };
    PadGPU *s                  = ctx->priv;
    GPUPlacement p             = { 0 };
    GPUExpressions e;
    FFDrawContext draw;
    FFDrawColor colour;
    int ret;

    if ((ret = ff_draw_init2(&draw, ff_gpu_format(ctx), inlink->colorspace, inlink->color_range,
                             GPU_ALPHA_MODE(inlink), 0)) < 0) {
        av_log(ctx, AV_LOG_ERROR, "Cannot draw in the input's colour space.\n");
        return ret;
    }
    if ((ret = ff_gpu_expressions_init(ctx, &e, names, s->texts, in.w, in.h)) < 0)
        return ret;
    evaluate(s, &e, &in, &p);
    ff_gpu_expressions_free(&e);
    if (isnan(e.values[GPU_X]) || isnan(e.values[GPU_Y])) {
        av_log(ctx, AV_LOG_ERROR, "x and y must be numbers, not %g and %g.\n", e.values[GPU_X],
               e.values[GPU_Y]);
        return AVERROR(EINVAL);
    }
    if (p.w < in.w || p.h < in.h || p.x > p.w - in.w || p.y > p.h - in.h) {
        av_log(ctx, AV_LOG_ERROR, "%dx%d at %d,%d does not fit into %dx%d.\n", in.w, in.h, p.x, p.y,
               p.w, p.h);
        return AVERROR(EINVAL);
    }

    ff_draw_color(&draw, &colour, s->rgba);
    for (unsigned i = 0; i < draw.nb_planes; i++)
        memcpy(&p.background[i], colour.comp[i].u8, draw.pixelstep[i]);
    p.cut_y = original_copies(inlink) ? 0 : p.cut_y;
    /* If nothing of the picture is left, it may as well lie outside. */
    if (p.cut_x == in.w || p.cut_y == in.h) {
        p.cut_x = p.cut_y = 0;
        p.x               = p.w;
    }
    s->input     = in;
    s->placement = p;
    ff_gpu_reshape(ctx, (GPULinkShape){ p.w, p.h,
                                        s->twin.configured ? s->twin.shape.sample_aspect_ratio
                                                           : in.sample_aspect_ratio });
    return 0;
}

static int filter_frame(AVFilterLink *inlink, AVFrame *in)
{
    const GPULinkShape shape = { in->width, in->height, in->sample_aspect_ratio };
    const PadGPU *s          = inlink->dst->priv;
    GPUPlacement placement;
    int ret;

    if (s->every_frame && memcmp(&shape, &s->input, sizeof(shape)) != 0) {
        inlink->w                   = shape.w;
        inlink->h                   = shape.h;
        inlink->sample_aspect_ratio = shape.sample_aspect_ratio;
        if ((ret = apply_options(inlink->dst)) < 0)
            return ff_gpu_send_unless(ret, inlink->dst, in);
    }
    placement = s->placement;
    /* With eval=init, a frame of another size lies at the same place, as far as it fits. */
    if (shape.w != s->input.w || shape.h != s->input.h)
        placement.cut_x = placement.cut_y = 0;
    return ff_gpu_place(inlink, in, &placement);
}

static int config_output(AVFilterLink *outlink)
{
    ((GPUTwin *)outlink->src->priv)->apply_options = apply_options;
    return ff_gpu_place_configure(outlink);
}

static const AVFilterPad inputs[]  = { GPU_INPUT_PAD(filter_frame) };
static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_pad_gpu = {
    GPU_FILTER(pad, "Add borders as pad does, on a GPU.", 0),
    GPU_CLASS(&pad_gpu_class),
    .priv_size = sizeof(PadGPU),
    .uninit    = ff_gpu_uninit,
    FILTER_INPUTS(inputs),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_gpu_query_formats),
};

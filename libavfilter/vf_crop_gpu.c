/* The twin of crop.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "gpu/expressions.h"
#include "gpu/place.h"

typedef struct CropGPU {
    GPUTwin twin;
    char *texts[GPU_NB_RESULTS];
    int keep_aspect;
    int exact;

    GPUExpressions e;
    int corner[2]; ///< x and y, which stay as they are while their expressions give no number
} CropGPU;

#define GPU_CONTEXT CropGPU
/* clang-format off */
#define TEXT(name, help, result, value) GPU_OPTION(name, help, texts[result], STRING, { .str = (value) }, 0, 0, GPU_RUNTIME_FLAGS)

static const AVOption crop_gpu_options[] = {
    TEXT("out_w", "output width",  GPU_OUT_W, "iw"),
    TEXT("w",     "output width",  GPU_OUT_W, "iw"),
    TEXT("out_h", "output height", GPU_OUT_H, "ih"),
    TEXT("h",     "output height", GPU_OUT_H, "ih"),
    TEXT("x", "first column to keep", GPU_X, "(in_w-out_w)/2"),
    TEXT("y", "first row to keep",    GPU_Y, "(in_h-out_h)/2"),
    GPU_OPTION("keep_aspect", "keep the display aspect ratio", keep_aspect, BOOL, { .i64 = 0 }, 0, 1, GPU_FLAGS),
    GPU_OPTION("exact", "do not round to the chroma's grid", exact, BOOL, { .i64 = 0 }, 0, 1, GPU_FLAGS),
    GPU_OPTIONS_END
};

static GPUVariableNames names = {
    [GPU_IN_W]  = { "in_w", "iw" },  [GPU_IN_H]  = { "in_h", "ih" },
    [GPU_OUT_W] = { "out_w", "ow" }, [GPU_OUT_H] = { "out_h", "oh" },
    [GPU_X] = { "x" }, [GPU_Y] = { "y" }, [GPU_N] = { "n" }, [GPU_T] = { "t" },
    [GPU_ASPECT] = { "a" }, [GPU_SAR] = { "sar" }, [GPU_DAR] = { "dar" },
    [GPU_HSUB] = { "hsub" }, [GPU_VSUB] = { "vsub" },
};
/* clang-format on */

AVFILTER_DEFINE_CLASS(crop_gpu);

/** @param axis 0 for x, 1 for y */
static int snap(const CropGPU *s, const GPUExpressions *e, int axis, int value)
{
    return s->exact ? value : value & -(int)e->values[GPU_HSUB + axis];
}

static int apply_options(AVFilterContext *ctx)
{
    const AVFilterLink *inlink = ctx->inputs[0];
    CropGPU *s                 = ctx->priv;
    GPULinkShape shape         = { .sample_aspect_ratio = inlink->sample_aspect_ratio };
    GPUExpressions e;
    int ret;

    if ((ret = ff_gpu_expressions_init(ctx, &e, names, s->texts, inlink->w, inlink->h)) < 0)
        return ret;
    e.values[GPU_ASPECT] = (float)inlink->w / (float)inlink->h; /* the original's precision */
    e.values[GPU_DAR]    = e.values[GPU_ASPECT] * e.values[GPU_SAR];
    ff_gpu_evaluate_pair(&e, GPU_OUT_W);
    shape.w = snap(s, &e, 0, ff_gpu_truncate(rint(e.values[GPU_OUT_W])));
    shape.h = snap(s, &e, 1, ff_gpu_truncate(rint(e.values[GPU_OUT_H])));
    if (shape.w < 1 || shape.h < 1 || shape.w > inlink->w || shape.h > inlink->h) {
        av_log(ctx, AV_LOG_ERROR, "Cannot crop %gx%g out of %dx%d.\n", e.values[GPU_OUT_W],
               e.values[GPU_OUT_H], inlink->w, inlink->h);
        ff_gpu_expressions_free(&e);
        return AVERROR(EINVAL);
    }
    if (s->keep_aspect) {
        const AVRational dar =
            av_mul_q(inlink->sample_aspect_ratio, av_make_q(inlink->w, inlink->h));
        shape.sample_aspect_ratio = av_mul_q(dar, av_make_q(shape.h, shape.w));
    }

    ff_gpu_expressions_free(&s->e);
    s->e         = e;
    s->corner[0] = (inlink->w - shape.w) / 2;
    s->corner[1] = (inlink->h - shape.h) / 2;
    ff_gpu_reshape(ctx, shape);
    return 0;
}

static int filter_frame(AVFilterLink *inlink, AVFrame *in)
{
    CropGPU *s  = inlink->dst->priv;
    const int w = s->twin.shape.w, h = s->twin.shape.h, room[2] = { in->width - w, in->height - h };

    if (room[0] < 0 || room[1] < 0) {
        av_log(inlink->dst, AV_LOG_ERROR, "Cannot crop %dx%d out of a frame of %dx%d.\n", w, h,
               in->width, in->height);
        return ff_gpu_send_unless(AVERROR(EINVAL), inlink->dst, in);
    }
    ff_gpu_expressions_follow(&s->e, inlink, in);
    s->e.values[GPU_N]--; /* from 0, unlike overlay's */
    ff_gpu_evaluate_pair(&s->e, GPU_X);
    for (int axis = 0; axis < 2; axis++) {
        const double value =
            isnan(s->e.values[GPU_X + axis]) ? s->corner[axis] : s->e.values[GPU_X + axis];
        s->corner[axis] = snap(s, &s->e, axis, (int)rint(av_clipd(value, 0, room[axis])));
    }
    return ff_gpu_place(inlink, in, &(GPUPlacement){ w, h, -s->corner[0], -s->corner[1] });
}

static int config_output(AVFilterLink *outlink)
{
    ((GPUTwin *)outlink->src->priv)->apply_options = apply_options;
    return ff_gpu_place_configure(outlink);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    ff_gpu_expressions_free(&((CropGPU *)ctx->priv)->e);
    ff_gpu_uninit(ctx);
}

static const AVFilterPad inputs[]  = { GPU_INPUT_PAD(filter_frame) };
static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_crop_gpu = {
    GPU_FILTER(crop, "Crop as crop does, on a GPU.", 0),
    GPU_CLASS(&crop_gpu_class),
    .priv_size       = sizeof(CropGPU),
    .uninit          = uninit,
    .process_command = ff_gpu_process_command,
    FILTER_INPUTS(inputs),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_gpu_query_formats),
};

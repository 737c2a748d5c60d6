/* The twin of crop.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "gpu/expressions.h"
#include "gpu/place.h"

typedef struct CropGPU {
    int exact;
    GPUExpressions e;
    int size[2];
    int corner[2]; ///< x and y, which stay as they are while their expressions give no number
} CropGPU;

/* clang-format off */
static GPUVariableNames names = {
    [GPU_IN_W]  = { "in_w", "iw" },  [GPU_IN_H]  = { "in_h", "ih" },
    [GPU_OUT_W] = { "out_w", "ow" }, [GPU_OUT_H] = { "out_h", "oh" },
    [GPU_X] = { "x" }, [GPU_Y] = { "y" }, [GPU_N] = { "n" }, [GPU_T] = { "t" },
    [GPU_ASPECT] = { "a" }, [GPU_SAR] = { "sar" }, [GPU_DAR] = { "dar" },
    [GPU_HSUB] = { "hsub" }, [GPU_VSUB] = { "vsub" },
};
/* clang-format on */

/** Round down to the chroma's grid. @param axis 0 for x, 1 for y */
static int snap(const CropGPU *s, const GPUExpressions *e, int axis, int value)
{
    return s->exact ? value : value & -(int)e->values[GPU_HSUB + axis];
}

static int parse_expressions(AVFilterContext *ctx, GPUExpressions *e)
{
    const AVFilterLink *inlink              = ctx->inputs[0];
    const char *const texts[GPU_NB_RESULTS] = {
        [GPU_X]     = ff_gpu_option_string(ctx, "x"),
        [GPU_Y]     = ff_gpu_option_string(ctx, "y"),
        [GPU_OUT_W] = ff_gpu_option_string(ctx, "w"),
        [GPU_OUT_H] = ff_gpu_option_string(ctx, "h"),
    };
    const int ret = ff_gpu_expressions_init(ctx, e, names, texts, inlink->w, inlink->h);

    e->values[GPU_ASPECT] = (float)inlink->w / (float)inlink->h; /* the original's precision */
    e->values[GPU_DAR]    = e->values[GPU_ASPECT] * e->values[GPU_SAR];
    return ret;
}

/** Changes nothing if it fails. */
static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx       = outlink->src;
    const AVFilterLink *inlink = ctx->inputs[0];
    CropGPU *s                 = ff_gpu_priv(ctx);
    GPULinkSize size           = ff_gpu_link_size(inlink);
    GPUExpressions e;
    const int ret = parse_expressions(ctx, &e);

    if (ret < 0)
        return ret;
    s->exact = ff_gpu_option_int(ctx, "exact");
    ff_gpu_evaluate_pair(&e, GPU_OUT_W);
    size.w = snap(s, &e, 0, ff_gpu_truncate(rint(e.values[GPU_OUT_W])));
    size.h = snap(s, &e, 1, ff_gpu_truncate(rint(e.values[GPU_OUT_H])));
    if (size.w < 1 || size.h < 1 || size.w > inlink->w || size.h > inlink->h) {
        av_log(ctx, AV_LOG_ERROR, "Cannot crop %gx%g out of %dx%d.\n", e.values[GPU_OUT_W],
               e.values[GPU_OUT_H], inlink->w, inlink->h);
        ff_gpu_expressions_free(&e);
        return AVERROR(EINVAL);
    }
    if (ff_gpu_option_int(ctx, "keep_aspect")) {
        const AVRational dar = av_mul_q(size.sample_aspect_ratio, av_make_q(inlink->w, inlink->h));

        size.sample_aspect_ratio = av_mul_q(dar, av_make_q(size.h, size.w));
    }

    ff_gpu_expressions_free(&s->e);
    s->e         = e;
    s->size[0]   = size.w;
    s->size[1]   = size.h;
    s->corner[0] = (inlink->w - size.w) / 2;
    s->corner[1] = (inlink->h - size.h) / 2;
    ff_gpu_set_output_size(ctx, size);
    return 0;
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    ff_gpu_place_configure(ctx, passes);
    return config_output(ctx->outputs[0]);
}

static int submit(AVFilterContext *ctx, AVFrame *const *in)
{
    AVFilterLink *inlink   = ctx->inputs[0];
    CropGPU *s             = ff_gpu_priv(ctx);
    const GPUShape assumed = { inlink->format, inlink->w, inlink->h };
    const GPUShape shape   = ff_gpu_working_size(ctx, in[0], assumed);
    const int room[2]      = { shape.w - s->size[0], shape.h - s->size[1] };

    if (room[0] < 0 || room[1] < 0) {
        av_log(ctx, AV_LOG_ERROR, "Cannot crop %dx%d out of a frame of %dx%d.\n", s->size[0],
               s->size[1], shape.w, shape.h);
        return AVERROR(EINVAL);
    }
    ff_gpu_expressions_follow(&s->e, inlink, in[0]);
    ff_gpu_evaluate_pair(&s->e, GPU_X);
    for (int axis = 0; axis < 2; axis++) {
        double position = s->e.values[GPU_X + axis];

        if (isnan(position))
            position = s->corner[axis];
        s->corner[axis] = snap(s, &s->e, axis, (int)rint(av_clipd(position, 0, room[axis])));
    }
    return ff_gpu_place(
        ctx, in[0],
        &(GPUPlacement){ s->size[0], s->size[1], -s->corner[0], -s->corner[1], .is_in_place = 1 });
}

static void uninit(AVFilterContext *ctx)
{
    CropGPU *s = ff_gpu_priv(ctx);

    ff_gpu_expressions_free(&s->e);
}

GPU_TWIN(crop, "Crop", .flags = GPU_ANY_SIZE, .priv_size = sizeof(CropGPU),
         .config_output = config_output, .configure = configure, .submit = submit,
         .uninit = uninit);

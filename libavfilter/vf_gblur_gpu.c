/* The twin of gblur.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <float.h>
#include <math.h>

#include "kernels/params/gblur.h"
#include "gpu/twin.h"

/** One loop covers a line. After 65,535 turns lavapipe ends it, and does not say so. */
#define MAX_LINE 1000000

typedef struct GblurGPU {
    GPUTwin twin;
    float sigma_x, sigma_y;
    int steps;
    int selected;
} GblurGPU;

#define GPU_CONTEXT GblurGPU
/* clang-format off */
static const AVOption gblur_gpu_options[] = {
    GPU_OPTION("sigma", "standard deviation across", sigma_x, FLOAT, { .dbl = 0.5 }, 0, 1024, GPU_RUNTIME_FLAGS),
    GPU_OPTION("steps", "passes; more come closer to a Gaussian", steps, INT, { .i64 = 1 }, 1, 6, GPU_RUNTIME_FLAGS),
    GPU_OPTION("planes", "a bit for each plane to filter", selected, INT, { .i64 = 15 }, 0, 15, GPU_RUNTIME_FLAGS),
    GPU_OPTION("sigmaV", "standard deviation down; below 0 for sigma", sigma_y, FLOAT, { .dbl = -1 }, -1, 1024, GPU_RUNTIME_FLAGS),
    GPU_OPTIONS_END
};
/* clang-format on */

AVFILTER_DEFINE_CLASS(gblur_gpu);

typedef struct Recursion {
    float feedback, edge_gain, gain;
} Recursion;

static float normal_or(double value, float otherwise)
{
    return isnormal((float)value) ? (float)value : otherwise;
}

/** Alvarez and Mazorra's: each step is an implicit step of the heat equation, factored in two. */
static Recursion design(float sigma, int steps)
{
    const double time = (double)(sigma * sigma) / (2 * steps);
    const double pole = (1 + 2 * time - sqrt(1 + 4 * time)) / (2 * time);

    return (Recursion){ normal_or(pole, 0), normal_or(1 / (1 - pole), 1),
                        normal_or(pow(pole / time, steps), 1) };
}

static int check_size(AVFilterContext *ctx, int w, int h)
{
    if (FFMAX(w, h) <= MAX_LINE)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "%dx%d is too large: the limit is %d either way.\n", w, h, MAX_LINE);
    return AVERROR(ERANGE);
}

static int render(AVFilterContext *ctx, AVFrame *out, const AVFrame *in)
{
    GblurGPU *s            = ctx->priv;
    const Recursion across = design(s->sigma_x, s->steps), down = design(s->sigma_y, s->steps);
    const int is_float = ff_gpu_log2_bytes(in->format) == 2, nb_sweeps = 4 * s->steps;
    GblurParams p = {
        .planes   = ff_gpu_planes(in),
        .selected = s->selected,
        .gain     = across.gain * down.gain,
        .least    = is_float ? -FLT_MAX : 0,
        .most     = is_float ? FLT_MAX : (float)ff_gpu_peak(in->format),
    };
    int ret = check_size(ctx, in->width, in->height);

    if (ret >= 0)
        ret = ff_gpu_fit_scratch(&s->twin, in->width, in->height);
    for (int i = 0; i < nb_sweeps && ret >= 0; i++) {
        AVBufferRef *const inputs[2] = { in->buf[0], s->twin.scratch[(i + 1) % 2] };

        p.along_rows = i < nb_sweeps / 2;
        p.backwards  = i % 2;
        p.is_first   = i == 0;
        p.is_last    = i == nb_sweeps - 1;
        p.feedback   = p.along_rows ? across.feedback : down.feedback;
        p.edge_gain  = p.along_rows ? across.edge_gain : down.edge_gain;
        ret          = av_gpu_run(s->twin.programs[0], inputs, 2,
                         p.is_last ? out->buf : &s->twin.scratch[i % 2], 1, &p, sizeof(p),
                                  ((p.along_rows ? in->height : in->width) + GBLUR_LINES - 1) / GBLUR_LINES,
                                  p.planes.count);
    }
    return ret;
}

static int config_output(AVFilterLink *outlink)
{
    const AVFilterLink *inlink = outlink->src->inputs[0];
    GblurGPU *s                = outlink->src->priv;
    const int ret              = check_size(outlink->src, inlink->w, inlink->h);

    if (ret < 0)
        return ret;

    /* Once only, so that a command for sigma leaves it alone, as in the original. */
    if (s->sigma_y < 0)
        s->sigma_y = s->sigma_x;
    s->twin.nb_scratch = 2;
    s->twin.render     = render;
    return ff_gpu_configure(outlink->src, "gblur", ff_gpu_log2_bytes(ff_gpu_format(outlink->src)));
}

static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_gblur_gpu = {
    GPU_FILTER(gblur, "Blur with a Gaussian as gblur does, on a GPU.", GPU_TIMELINE),
    GPU_CLASS(&gblur_gpu_class),
    .priv_size       = sizeof(GblurGPU),
    .uninit          = ff_gpu_uninit,
    .process_command = ff_gpu_process_command,
    FILTER_INPUTS(ff_gpu_default_input),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_gpu_query_formats),
};

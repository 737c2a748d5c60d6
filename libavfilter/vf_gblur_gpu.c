/* The twin of gblur.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <float.h>
#include <math.h>

#include "kernels/params/gblur.h"
#include "gpu/twin.h"

/** One loop covers a line. After 65,535 turns lavapipe ends it, and does not say so. */
#define MAX_LINE 1000000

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

static int supports(AVFilterContext *ctx)
{
    return ff_gpu_check_sides(ctx, ff_gpu_input(ctx), MAX_LINE);
}

/** sigmaV follows sigma only here, so that a command for sigma leaves it alone, as in the original.
 */
static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;

    if (ff_gpu_option_double(ctx, "sigmaV") >= 0)
        return 0;
    return av_opt_set_double(ctx->priv, "sigmaV", ff_gpu_option_double(ctx, "sigma"), 0);
}

/** Each step sweeps forwards and backwards: first all steps along the rows, then down the columns.
 */
static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const GPUShape shape   = ff_gpu_input(ctx);
    const int steps        = ff_gpu_option_int(ctx, "steps");
    const Recursion across = design((float)ff_gpu_option_double(ctx, "sigma"), steps);
    const Recursion down   = design((float)ff_gpu_option_double(ctx, "sigmaV"), steps);
    const int variant      = ff_gpu_log2_bytes(shape.format);
    const int is_float     = variant == 2;
    const int nb_sweeps    = 4 * steps;
    int source             = GPU_INPUT(0);
    GblurParams params     = {
            .planes   = ff_gpu_planes(shape),
            .selected = ff_gpu_option_int(ctx, "planes"),
            .gain     = across.gain * down.gain,
            .least    = is_float ? -FLT_MAX : 0,
            .most     = is_float ? FLT_MAX : (float)ff_gpu_peak(shape.format),
    };

    for (int i = 0; i < nb_sweeps; i++) {
        const int along_rows      = i < nb_sweeps / 2;
        const Recursion recursion = along_rows ? across : down;
        const int nb_lines        = along_rows ? shape.h : shape.w;
        const GPUGrid grid = { (nb_lines + GBLUR_LINES - 1) / GBLUR_LINES, params.planes.count };
        int result         = GPU_OUTPUT(0);

        params.along_rows = along_rows;
        params.backwards  = i % 2;
        params.is_first   = i == 0;
        params.is_last    = i == nb_sweeps - 1;
        params.feedback   = recursion.feedback;
        params.edge_gain  = recursion.edge_gain;
        if (!params.is_last)
            result = ff_gpu_add_scratch(passes, ff_gpu_widened_bytes(shape));
        ff_gpu_add_pass(passes,
                        &(GPUPass){ "gblur", variant, GPU_BUFFERS(GPU_INPUT(0), source, result),
                                    GPU_PARAMS(params), grid });
        source = result;
    }
    return 0;
}

GPU_TWIN(gblur, "Blur with a Gaussian", .config_output = config_output, .supports = supports,
         .configure = configure, .cost = 3.2f);

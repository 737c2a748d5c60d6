/* The twin of boxblur.
 * SPDX-License-Identifier: GPL-2.0-or-later */

#include "kernels/params/boxblur.h"
#include "libavutil/pixdesc.h"
#include "gpu/noise/originals.h"
#include "gpu/twin.h"

/** Each repeat is a pass in either direction, and all are queued at once. */
#define MAX_POWER 1000

/** The fewest rows that an invocation takes on its way down. */
#define MIN_ROWS 8

#define WORK_PER_SAMPLE 60

/** Get the most repeats that any plane needs. Even a copy takes one. */
static int count_repeats(const AVFilterContext *ctx)
{
    const GPUBoxblurSettings settings = ff_gpu_boxblur_settings(ctx);
    const int nb_planes               = av_pix_fmt_count_planes(ff_gpu_input(ctx).format);
    int repeats                       = 1;

    for (int i = 0; i < nb_planes; i++)
        if (settings.radius[i])
            repeats = FFMAX(repeats, settings.power[i]);
    return repeats;
}

/** The original checks twice the radius against the plane's size, which overflows for these. */
static int check_radii(AVFilterContext *ctx)
{
    const GPUBoxblurSettings settings = ff_gpu_boxblur_settings(ctx);

    for (size_t i = 0; i < FF_ARRAY_ELEMS(settings.radius); i++) {
        if (settings.radius[i] > INT_MAX / 2) {
            av_log(ctx, AV_LOG_ERROR, "A radius of %d does not fit the picture.\n",
                   settings.radius[i]);
            return AVERROR(ERANGE);
        }
    }
    return 0;
}

static int supports(AVFilterContext *ctx)
{
    const int ret = check_radii(ctx);

    if (ret < 0)
        return ret;
    if (count_repeats(ctx) <= MAX_POWER)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "luma_power, chroma_power and alpha_power must be at most %d.\n",
           MAX_POWER);
    return AVERROR(ERANGE);
}

static int divide_up(int dividend, int divisor)
{
    return (dividend + divisor - 1) / divisor;
}

/** Set the windows of one repeat. @return the largest radius */
static int set_windows(BoxblurParams *params, GPUBoxblurSettings settings, int repeat)
{
    int largest = 0;

    for (int i = 0; i < params->planes.count; i++) {
        const int radius = repeat < settings.power[i] ? settings.radius[i] : 0;

        params->radius[i]     = radius;
        params->reciprocal[i] = ROUNDED_DIV(1 << 16, 2 * radius + 1);
        largest               = FFMAX(largest, radius);
    }
    return largest;
}

/** Declare one blur, in as many runs as its work asks for. */
static void add_blur(GPUPasses *passes, BoxblurParams params, int variant, int radius, int src,
                     int dst)
{
    /* A plane of pairs can be wider than the luma. */
    const int width = FFMAX(params.planes.luma.width, params.planes.chroma.width);
    int columns     = divide_up(width, 4);
    int rows        = params.planes.luma.height;
    int64_t work_per_group;
    int nb_groups, groups_per_run;

    if (params.down) {
        params.stretch = FFMAX(radius, MIN_ROWS);
        rows           = divide_up(rows, params.stretch);
    } else {
        params.stretch = 1 + radius / 4;
        columns        = divide_up(columns, params.stretch);
    }
    params.groups_down = divide_up(rows, GROUP_ROWS);
    nb_groups          = params.groups_down * params.planes.count;
    work_per_group     = (int64_t)columns * GROUP_ROWS * params.stretch * 4 * WORK_PER_SAMPLE;
    groups_per_run     = (int)av_clip64(ff_gpu_work_limit(passes) / work_per_group, 1, UINT16_MAX);

    for (int first = 0; first < nb_groups; first += groups_per_run) {
        const GPUGrid grid = { divide_up(columns, GROUP_QUADS),
                               FFMIN(groups_per_run, nb_groups - first) };

        params.first_group = first;
        ff_gpu_add_pass(passes, &(GPUPass){ "boxblur", variant, GPU_BUFFERS(src, dst),
                                            GPU_PARAMS(params), grid, grid.y * work_per_group });
    }
}

/** All repeats go across, and then all go down. Their number is even, so they can write to one
 * scratch buffer and to the output in turn. */
static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const GPUShape shape              = ff_gpu_input(ctx);
    const GPUBoxblurSettings settings = ff_gpu_boxblur_settings(ctx);
    const int repeats                 = count_repeats(ctx);
    const int variant                 = ff_gpu_log2_bytes(shape.format);
    const int scratch                 = ff_gpu_add_scratch(passes, ff_gpu_picture_bytes(shape));
    BoxblurParams params              = { ff_gpu_planes(shape) };
    int src                           = GPU_INPUT(0);

    params.paired = params.planes.count == 2;
    for (int i = 0; i < 2 * repeats; i++) {
        const int radius = set_windows(&params, settings, i % repeats);
        const int dst    = i % 2 ? GPU_OUTPUT(0) : scratch;

        params.down = i >= repeats;
        add_blur(passes, params, variant, radius, src, dst);
        src = dst;
    }
    return 0;
}

GPU_TWIN(boxblur, "Blur with repeated boxes", .supports = supports, .configure = configure,
         .cost = 3.6f);

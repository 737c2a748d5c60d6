/* The twin of nlmeans. kernels/params/nlmeans.h describes how the work is divided.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/nlmeans.h"
#include "gpu/noise/originals.h"
#include "gpu/twin.h"

/** After 65,535 turns in all, lavapipe ends an invocation's loops, and does not say so. */
#define MAX_TURNS 60000

/* The most tiles of a run: one row of a grid, or 32 MiB of sums if it has to save them. */
#define MAX_TILES       65535
#define MAX_SAVED_TILES 2048

/** The work on the luma, or on both chroma planes. */
typedef struct Job {
    NlmeansParams params;
    int nb_planes;
    int padded, weights; ///< buffers
} Job;

static int divide_up(int dividend, int divisor)
{
    return (dividend + divisor - 1) / divisor;
}

/** Get the size of the fewest equal parts of a count that are no larger than a limit. */
static int part_size(int count, int limit)
{
    return divide_up(count, divide_up(count, limit));
}

/** Divide a plane into tiles, and pad it as far as their invocations read. */
static void lay_out(NlmeansParams *params)
{
    NlmeansGeometry *geometry = &params->geometry;
    const int patch           = params->patch_radius;
    const int research        = params->research_radius;
    const int research_quads  = divide_up(research, 4);
    int quads, rows;

    params->tile_quads = GROUP_QUADS - divide_up(2 * patch, 4);
    params->columns    = divide_up(geometry->plane.width, 4 * params->tile_quads);
    params->rows       = divide_up(geometry->plane.height, TILE_ROWS);

    /* A quad that does not begin at a word is read from two. */
    quads = (params->columns - 1) * params->tile_quads + GROUP_QUADS + 2 * research_quads + 1;
    rows  = params->rows * TILE_ROWS + 2 * (patch + research);

    geometry->left   = patch + 4 * research_quads;
    geometry->top    = patch + research;
    geometry->padded = (Plane){ 0, FFALIGN(quads, 16), 4 * quads, FFALIGN(rows, TILE_ROWS) };
}

static void add_padding(GPUPasses *passes, Job *job)
{
    const Plane padded = job->params.geometry.padded;
    const int rows     = job->nb_planes * padded.height;
    const GPUGrid grid = { tiles_across(padded), rows / TILE_ROWS };

    job->padded = ff_gpu_add_scratch(passes, (int64_t)rows * padded.stride * 4);
    ff_gpu_add_pass(passes, &(GPUPass){ "nlmeans_border", 0, GPU_BUFFERS(GPU_INPUT(0), job->padded),
                                        GPU_PARAMS(job->params.geometry), grid });
}

/** Count the loop turns of an invocation for one offset, as if no loop were unrolled. */
static int turns_per_offset(int patch_radius)
{
    const int down   = 2 * patch_radius + 2 * NLMEANS_ROWS + 2;
    const int across = NLMEANS_ROWS * (patch_radius / 2 + 2);

    return down + across + 2;
}

/** Estimate the operations of a workgroup for one offset. */
static int64_t work_per_offset(int patch_radius)
{
    return GROUP_QUADS * GROUP_ROWS * (400 + 60 * patch_radius);
}

static void add_means(GPUPasses *passes, const Job *job)
{
    NlmeansParams params = job->params;
    const int nb_tiles   = job->nb_planes * params.columns * params.rows;
    /* A window without offsets takes a run too. */
    const int nb_offsets      = FFMAX(params.nb_offsets, 1);
    const int most_offsets    = MAX_TURNS / turns_per_offset(params.patch_radius);
    const int offsets_per_run = part_size(nb_offsets, most_offsets);
    const int saves_sums      = offsets_per_run < nb_offsets;
    const int64_t tile_work   = offsets_per_run * work_per_offset(params.patch_radius);
    const int most_tiles      = (int)av_clip64(ff_gpu_work_limit(passes) / tile_work, 1,
                                          saves_sums ? MAX_SAVED_TILES : MAX_TILES);
    const int tiles_per_run   = part_size(nb_tiles, most_tiles);
    const int saved_tiles     = saves_sums ? tiles_per_run : 1;
    const int saved = ff_gpu_add_scratch(passes, saved_tiles * sizeof(float[NLMEANS_SUMS][4]));

    for (int tile = 0; tile < nb_tiles; tile += tiles_per_run) {
        const GPUGrid grid = { FFMIN(tiles_per_run, nb_tiles - tile), 1 };

        for (int offset = 0; offset < nb_offsets; offset += offsets_per_run) {
            params.first_tile   = tile;
            params.first_offset = offset;
            params.end_offset   = FFMIN(offset + offsets_per_run, params.nb_offsets);
            ff_gpu_add_pass(
                passes, &(GPUPass){ "nlmeans", 0,
                                    GPU_BUFFERS(job->padded, job->weights, saved, GPU_OUTPUT(0)),
                                    GPU_PARAMS(params), grid, grid.x * tile_work });
        }
    }
}

/** The sizes are odd: the original's init has seen to that, and has filled in those of chroma. */
static void add_planes(GPUPasses *passes, Job job, Plane first, int patch_size, int research_size)
{
    job.params.geometry.plane  = first;
    job.params.patch_radius    = patch_size / 2;
    job.params.research_radius = research_size / 2;
    job.params.nb_offsets      = research_size * research_size - 1;
    lay_out(&job.params);
    add_padding(passes, &job);
    add_means(passes, &job);
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const Planes planes             = ff_gpu_planes(ff_gpu_input(ctx));
    const GPUNlmeansWeights weights = ff_gpu_nlmeans_weights(ctx);
    Job job                         = { .params.max_distance = weights.last, .nb_planes = 1 };

    job.weights = ff_gpu_add_table(passes, weights.by_distance, (weights.last + 1) * sizeof(float));
    add_planes(passes, job, planes.luma, ff_gpu_option_int(ctx, "p"), ff_gpu_option_int(ctx, "r"));

    job.nb_planes = planes.count - 1;
    if (job.nb_planes)
        add_planes(passes, job, planes.chroma, ff_gpu_option_int(ctx, "pc"),
                   ff_gpu_option_int(ctx, "rc"));
    return 0;
}

GPU_TWIN(nlmeans, "Denoise with non-local means", .config_output = ff_gpu_config_like_input,
         .configure = configure, .cost = 875.0f);

/* The passes of deinterlace_gpu's motion search. Each serves both outputs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/common.h"
#include "libavutil/pixdesc.h"
#include "job.h"

/* Estimates of the operations for a block. */
#define COARSE_WORK 20000
#define FINE_WORK   2500

typedef struct Level {
    SearchParams params;
    int guides; ///< a buffer
} Level;

static Guides guides_of(GPUShape shape, int level)
{
    const int width = AV_CEIL_RSHIFT(shape.w, level);

    return (Guides){ FFALIGN(width + 2 * GUIDE_MARGIN, 64) / 4, width,
                     AV_CEIL_RSHIFT(shape.h, level) };
}

static Level new_level(GPUPasses *passes, const DeinterlaceJob *job, int number)
{
    const SearchParams params = {
        .guides     = guides_of(job->shape, number),
        .larger     = guides_of(job->shape, FFMAX(number - 1, 0)),
        .luma       = ff_gpu_planes(job->shape).luma,
        .depth      = av_pix_fmt_desc_get(job->shape.format)->comp[0].depth,
        .first_rows = job->first_rows,
        .missing    = job->missing,
        .level      = number,
    };
    const int64_t words = (int64_t)GUIDES * params.guides.height * params.guides.stride;

    return (Level){ params, ff_gpu_add_scratch(passes, 4 * words) };
}

static void add_guides(GPUPasses *passes, const DeinterlaceJob *job, Level *levels)
{
    for (int i = 0; i < SEARCH_LEVELS; i++) {
        const Level level = new_level(passes, job, i);
        const Guides made = level.params.guides;

        levels[i] = level;
        if (i == 0)
            ff_gpu_add_pass(passes,
                            &(GPUPass){ "deinterlace_guide", ff_gpu_log2_bytes(job->shape.format),
                                        GPU_BUFFERS(job->prev, job->cur, job->next, level.guides),
                                        GPU_PARAMS(level.params),
                                        ff_gpu_grid_of(made.stride, made.height) });
        else
            ff_gpu_add_pass(passes,
                            &(GPUPass){ "deinterlace_halve", 0,
                                        GPU_BUFFERS(levels[i - 1].guides, level.guides),
                                        GPU_PARAMS(level.params),
                                        ff_gpu_grid_of(made.stride, GUIDES * made.height) });
    }
}

/** Count the blocks of all outputs in one neighbour. */
static int64_t count_blocks(const DeinterlaceJob *job, Blocks blocks)
{
    return (int64_t)job->nb_outputs * blocks.rows * blocks.columns;
}

static DeinterlaceVectors new_vectors(GPUPasses *passes, const DeinterlaceJob *job,
                                      const Level *level, int log2_side)
{
    const Blocks blocks = blocks_of(level->params.guides, log2_side);
    const int64_t count = NEIGHBOURS * count_blocks(job, blocks);

    return (DeinterlaceVectors){ ff_gpu_add_scratch(passes, count * sizeof(int32_t[2])), blocks };
}

/** Add a pass that searches in both directions. */
static void add_search(GPUPasses *passes, const DeinterlaceJob *job, const Level *level,
                       GPUPass pass)
{
    const Blocks blocks = blocks_of(level->params.guides, COARSE_BLOCK);

    pass.params      = &level->params;
    pass.params_size = sizeof(level->params);
    pass.grid.x      = (blocks.columns + SEARCH_BLOCKS - 1) / SEARCH_BLOCKS;
    pass.grid.y      = 2 * job->nb_outputs * blocks.rows;
    pass.work        = 2 * count_blocks(job, blocks) * COARSE_WORK;
    ff_gpu_add_pass(passes, &pass);
}

static DeinterlaceVectors add_split(GPUPasses *passes, const DeinterlaceJob *job,
                                    const Level *level, int coarse)
{
    const DeinterlaceVectors fine = new_vectors(passes, job, level, FINE_BLOCK);
    const int rows                = job->nb_outputs * NEIGHBOURS * fine.blocks.rows;

    ff_gpu_add_pass(
        passes, &(GPUPass){ "deinterlace_split", 0, GPU_BUFFERS(level->guides, coarse, fine.buffer),
                            GPU_PARAMS(level->params), ff_gpu_grid_of(fine.blocks.columns, rows),
                            NEIGHBOURS * count_blocks(job, fine.blocks) * FINE_WORK });
    return fine;
}

DeinterlaceMotion ff_gpu_deinterlace_search(GPUPasses *passes, const DeinterlaceJob *job)
{
    Level levels[SEARCH_LEVELS];
    DeinterlaceVectors found;

    add_guides(passes, job, levels);
    /* The smallest level has no parents to read, so any buffer will do for them. */
    found.buffer = levels[SEARCH_LEVELS - 1].guides;
    for (int i = SEARCH_LEVELS - 1; i >= 0; i--) {
        const int parents = found.buffer;

        found = new_vectors(passes, job, &levels[i], COARSE_BLOCK);
        add_search(
            passes, job, &levels[i],
            (GPUPass){ "deinterlace_far", GPU_BUFFERS(levels[i].guides, parents, found.buffer) });
    }
    add_search(passes, job, &levels[0],
               (GPUPass){ "deinterlace_near", GPU_BUFFERS(levels[0].guides, found.buffer) });
    if (!job->is_best)
        return (DeinterlaceMotion){ found, found };
    return (DeinterlaceMotion){ found, add_split(passes, job, &levels[0], found.buffer) };
}

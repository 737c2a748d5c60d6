/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/pixdesc.h"
#include "blocks.h"
#include "matches.h"

/* The words of the results: the change, the sums of each pair of matches, and the blocks' peaks. */
#define SUMS_WORD  (DIFFERENCE_WORD + TOTAL_WORDS)
#define PAIR_WORDS (2 * MATCH_SUMS * TOTAL_WORDS)
#define NB_PAIRS   3
#define PEAKS_WORD (SUMS_WORD + NB_PAIRS * PAIR_WORDS)

static const int pairs[NB_PAIRS][2] = {
    { MATCH_C, MATCH_P },
    { MATCH_C, MATCH_N },
    { MATCH_P, MATCH_N },
};

void ff_gpu_matches_use_kernels(GPUPasses *passes, const GPUMatchOptions *options, int measures)
{
    if (measures & GPU_MEASURE_SUMS)
        ff_gpu_use_kernel(passes, "field_sums", 0);
    if (measures & GPU_MEASURE_CHANGE)
        ff_gpu_use_kernel(passes, "block_differences", 0);
    if (!(measures & GPU_MEASURE_COMBING))
        return;
    ff_gpu_use_kernel(passes, "comb_mask", 0);
    ff_gpu_use_kernel(passes, "comb_counts", 0);
    ff_gpu_use_kernel(passes, "block_peaks", 0);
    if (options->combs_chroma)
        ff_gpu_use_kernel(passes, "comb_chroma", 0);
}

static Planes planes_of(GPUShape shape, int with_chroma)
{
    Planes planes = ff_gpu_planes(shape);

    if (!with_chroma)
        planes.count = 1;
    return planes;
}

static Blocks comb_blocks(GPUShape shape, const GPUMatchOptions *options)
{
    return ff_gpu_blocks(shape, options->block_width, options->block_height, MATCH_COUNT,
                         PEAKS_WORD);
}

static void add_sums(GPUPasses *passes, GPUShape shape, const GPUMatchOptions *options,
                     const GPUMatchJob *job, int results)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(shape.format);
    FieldSumParams params          = {
                 .planes       = planes_of(shape, options->sums_chroma),
                 .shift_x      = desc->log2_chroma_w,
                 .shift_y      = desc->log2_chroma_h,
                 .field        = job->field,
                 .band_top     = options->band_top,
                 .band_bottom  = options->band_bottom,
                 .luma_pitch   = job->luma_pitch / 4,
                 .chroma_pitch = FFMAX(job->chroma_pitch / 4, 1),
    };

    for (int i = 0; i < NB_PAIRS; i++) {
        const int first = pairs[i][0], second = pairs[i][1];

        if (!job->is_three_way && (first != MATCH_C || second != job->rival))
            continue;
        params.first_word = SUMS_WORD + i * PAIR_WORDS;
        ff_gpu_add_pass(passes, &(GPUPass){
                                    .kernel = "field_sums",
                                    GPU_BUFFERS(GPU_INPUT(MATCH_C), GPU_INPUT(first),
                                                GPU_INPUT(second), results),
                                    GPU_PARAMS(params),
                                    .grid = ff_gpu_grid(params.planes, 2 * FIELD_SUM_ROWS),
                                });
    }
}

/** @return a buffer like a picture, whose luma has a bit for each match that is combed there */
static int add_comb_mask(GPUPasses *passes, GPUShape shape, const GPUMatchOptions *options,
                         const GPUMatchJob *job)
{
    const CombParams params = {
        .planes    = planes_of(shape, options->combs_chroma),
        .field     = job->field,
        .threshold = options->threshold,
        .pitch     = job->comb_map_pitch / 4,
    };
    const int mask = ff_gpu_add_scratch(passes, ff_gpu_picture_bytes(shape));

    ff_gpu_add_pass(
        passes, &(GPUPass){
                    .kernel = "comb_mask",
                    GPU_BUFFERS(GPU_INPUT(MATCH_P), GPU_INPUT(MATCH_C), GPU_INPUT(MATCH_N), mask),
                    GPU_PARAMS(params),
                    .grid = ff_gpu_grid(params.planes, GROUP_ROWS),
                });
    if (options->combs_chroma)
        ff_gpu_add_pass(passes, &(GPUPass){ "comb_chroma", 0, GPU_BUFFERS(mask), GPU_PARAMS(params),
                                            ff_gpu_grid(planes_of(shape, 0), GROUP_ROWS) });
    return mask;
}

static void add_combing(GPUPasses *passes, GPUShape shape, const GPUMatchOptions *options,
                        const GPUMatchJob *job, int results)
{
    const CellParams params = { .planes = planes_of(shape, 0),
                                .blocks = comb_blocks(shape, options) };
    const int mask          = add_comb_mask(passes, shape, options, job);
    const int cells         = ff_gpu_add_cells(passes, params.blocks);

    ff_gpu_add_pass(passes, &(GPUPass){ "comb_counts", 0, GPU_BUFFERS(mask, cells),
                                        GPU_PARAMS(params), ff_gpu_cell_grid(params.blocks) });
    ff_gpu_add_peaks(passes, params.blocks, cells, results);
}

void ff_gpu_matches_declare(GPUPasses *passes, GPUShape shape, const GPUMatchOptions *options,
                            const GPUMatchJob *job, int measures)
{
    size_t size = PEAKS_WORD * sizeof(int32_t);
    int results;

    if (measures & GPU_MEASURE_COMBING)
        size = ff_gpu_peaks_end(comb_blocks(shape, options));
    results = ff_gpu_add_results(passes, size);

    if (measures & GPU_MEASURE_SUMS)
        add_sums(passes, shape, options, job, results);
    if (measures & GPU_MEASURE_CHANGE) {
        /* Only the total is read, so any size of block will do. */
        const Blocks blocks = ff_gpu_blocks(shape, 2 * MAX_CELL_SIZE, 2 * MAX_CELL_SIZE, 1, 0);

        ff_gpu_add_differences(passes, shape, 0, blocks, MATCH_C, results);
    }
    if (measures & GPU_MEASURE_COMBING)
        add_combing(passes, shape, options, job, results);
}

static void read_sums(const AVBufferRef *results, GPUMatchNumbers *numbers)
{
    int word = SUMS_WORD;

    for (int pair = 0; pair < NB_PAIRS; pair++) {
        for (int side = 0; side < 2; side++) {
            int64_t *sums = numbers->sums[pairs[pair][side]][pairs[pair][!side]];

            for (int i = 0; i < MATCH_SUMS; i++, word += TOTAL_WORDS)
                sums[i] = ff_gpu_read_total(results, word);
        }
    }
}

void ff_gpu_matches_read(const AVBufferRef *results, GPUShape shape, const GPUMatchOptions *options,
                         int measures, GPUMatchNumbers *numbers)
{
    if (measures & GPU_MEASURE_SUMS)
        read_sums(results, numbers);
    if (measures & GPU_MEASURE_CHANGE)
        numbers->change = ff_gpu_read_total(results, DIFFERENCE_WORD);
    if (measures & GPU_MEASURE_COMBING)
        for (int i = 0; i < MATCH_COUNT; i++)
            numbers->combing[i] = (int)ff_gpu_read_peak(results, comb_blocks(shape, options), i);
}

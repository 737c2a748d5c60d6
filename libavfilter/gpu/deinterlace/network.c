/* The passes of deinterlace_gpu's network. A plane is taken in bands, so that the
 * network's inputs need the same memory at any size.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/common.h"
#include "libavutil/pixdesc.h"
#include "job.h"

/** The luma of 1080i is one band. */
#define MAX_CELLS (1 << 18)
/** An estimate of a pass's operations for each cell and term. */
#define WORK_PER_TERM 400

#define LANCZOS_TAPS 6

/** Lanczos in 128ths, from the third tap to halfway to the fourth. The rest are mirror images. */
static const int16_t lanczos[WARP_PHASES / 2 + 1][LANCZOS_TAPS] = {
    { 0, 0, 128, 0, 0, 0 },      { 1, -3, 128, 3, -1, 0 },    { 1, -6, 128, 7, -2, 0 },
    { 2, -9, 127, 11, -3, 0 },   { 3, -11, 125, 15, -4, 0 },  { 3, -13, 123, 20, -5, 0 },
    { 3, -15, 120, 25, -6, 1 },  { 4, -16, 116, 30, -7, 1 },  { 4, -17, 114, 35, -9, 1 },
    { 4, -18, 111, 40, -10, 1 }, { 4, -18, 107, 45, -11, 1 }, { 4, -19, 102, 51, -12, 2 },
    { 4, -19, 99, 56, -14, 2 },  { 4, -19, 94, 62, -15, 2 },  { 4, -19, 89, 67, -16, 3 },
    { 3, -18, 84, 73, -17, 3 },  { 3, -17, 78, 78, -17, 3 },
};

typedef struct Network {
    GPUPasses *passes;
    const DeinterlaceJob *job;
    int taps, terms, hidden; ///< buffers
    int max_cells;
} Network;

static int add_taps(GPUPasses *passes)
{
    int32_t taps[2 * WARP_PHASES][WARP_TAPS] = { { 0 } };

    for (int phase = 0; phase < WARP_PHASES; phase++) {
        for (int i = 0; i < LANCZOS_TAPS; i++) {
            if (phase <= WARP_PHASES / 2)
                taps[phase][i] = lanczos[phase][i];
            else
                taps[phase][i] = lanczos[WARP_PHASES - phase][LANCZOS_TAPS - 1 - i];
            taps[WARP_PHASES + phase][i + 1] = taps[phase][i];
        }
    }
    return ff_gpu_add_table(passes, taps, sizeof(taps));
}

static int cells_per_row(Plane plane)
{
    return AV_CEIL_RSHIFT(plane.width, 2);
}

static void add_band(const Network *n, BandParams band, int vectors)
{
    const DeinterlaceJob *job = n->job;
    const int before          = band.output_number ? job->cur : job->prev;
    const int after           = band.output_number ? job->next : job->cur;
    const int columns         = cells_per_row(band.plane);
    const GPUGrid grid        = ff_gpu_grid_of(columns, band.rows);
    const int64_t work        = (int64_t)columns * band.rows * band.nb_terms * WORK_PER_TERM;

    ff_gpu_add_pass(n->passes, &(GPUPass){ "deinterlace_terms", band.depth > 8,
                                           GPU_BUFFERS(job->prev, before, job->cur, after,
                                                       job->next, vectors, n->taps, n->terms),
                                           GPU_PARAMS(band), grid, work });
    if (job->is_best)
        ff_gpu_add_pass(n->passes,
                        &(GPUPass){ "deinterlace_embed", 0, GPU_BUFFERS(n->terms, n->hidden),
                                    GPU_PARAMS(band), grid, work });
    ff_gpu_add_pass(
        n->passes, &(GPUPass){ "deinterlace_blend", job->is_best,
                               GPU_BUFFERS(job->prev, before, job->cur, after, job->next, n->terms,
                                           n->hidden, GPU_OUTPUT(band.output_number)),
                               GPU_PARAMS(band), ff_gpu_grid_of(columns, band.output_rows), work });
}

/** @param band all but its rows */
static void add_plane(const Network *n, BandParams band, int vectors)
{
    const int rows      = (band.plane.height + band.parity) / 2;
    const int margin    = n->job->is_best; /* for the 3x3 layer */
    const int band_rows = n->max_cells / cells_per_row(band.plane) - 2 * margin;

    for (int row = 0; row < rows; row += band_rows) {
        band.first_output_row = row;
        band.output_rows      = FFMIN(band_rows, rows - row);
        band.first_row        = FFMAX(row - margin, 0);
        band.rows             = FFMIN(row + band_rows + margin, rows) - band.first_row;
        add_band(n, band, vectors);
    }
}

/** One of a field's near neighbours is in its own frame. */
static int missing_neighbours(const DeinterlaceJob *job, int output_number)
{
    return (job->missing << FAR_BEFORE) | (job->missing & (1 << output_number));
}

static void add_output(const Network *n, DeinterlaceMotion motion, int nb_terms, int number)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(n->job->shape.format);
    const Planes planes            = ff_gpu_planes(n->job->shape);

    for (int i = 0; i < planes.count; i++) {
        const int is_chroma = i == 1 || i == 2;
        const int shift_x   = is_chroma ? desc->log2_chroma_w : 0;
        /* A subsampled quad is at least as wide as a coarse block. */
        const DeinterlaceVectors vectors = shift_x ? motion.coarse : motion.fine;
        const BandParams band            = {
                       .plane         = plane_of(planes, i),
                       .shift_x       = shift_x,
                       .shift_y       = is_chroma ? desc->log2_chroma_h : 0,
                       .depth         = desc->comp[0].depth,
                       .output_number = number,
                       .parity        = n->job->first_rows ^ number,
                       .missing       = missing_neighbours(n->job, number),
                       .blocks        = vectors.blocks,
                       .nb_terms      = nb_terms,
        };

        add_plane(n, band, vectors.buffer);
    }
}

static int choose_max_cells(const GPUPasses *passes, GPUShape shape, int nb_terms)
{
    const int columns    = cells_per_row(ff_gpu_planes(shape).luma);
    const int64_t wanted = (int64_t)columns * ((shape.h + 1) / 2 + 2);
    const int64_t quick  = ff_gpu_work_limit(passes) / nb_terms / WORK_PER_TERM;

    /* The least band is a row with its margins. */
    return (int)av_clip64(FFMIN(wanted, quick), 3 * (int64_t)columns, MAX_CELLS);
}

void ff_gpu_deinterlace_network(GPUPasses *passes, const DeinterlaceJob *job,
                                DeinterlaceMotion motion)
{
    const int nb_terms  = job->is_best ? BEST_TERMS : FAST_TERMS;
    const int64_t cells = choose_max_cells(passes, job->shape, nb_terms);
    Network n           = { passes, job, .max_cells = (int)cells };

    n.taps  = add_taps(passes);
    n.terms = ff_gpu_add_scratch(passes, cells * (nb_terms + NEIGHBOURS) * sizeof(int16_t[4]));
    if (job->is_best)
        n.hidden = ff_gpu_add_scratch(passes, cells * CHANNELS * sizeof(uint8_t[4]));
    else
        n.hidden = n.terms; /* never read */
    for (int i = 0; i < job->nb_outputs; i++)
        add_output(&n, motion, nb_terms, i);
}

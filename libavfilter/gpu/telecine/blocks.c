/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avassert.h"
#include "libavutil/pixdesc.h"
#include "blocks.h"

static BlockAxis divide_axis(int samples, int block_size)
{
    const int half = block_size / 2;
    BlockAxis axis;

    av_assert0(half >= 2 && half <= 256);
    axis.cell_size = FFMIN(half, MAX_CELL_SIZE);
    axis.nb_cells  = divide_up(samples, axis.cell_size);
    axis.spacing   = half / axis.cell_size;
    axis.nb_blocks = FFMAX(divide_up(samples, half) - 1, 1);
    return axis;
}

Blocks ff_gpu_blocks(GPUShape shape, int width, int height, int nb_layers, int first_word)
{
    return (Blocks){ divide_axis(shape.w, width), divide_axis(shape.h, height), nb_layers,
                     first_word };
}

int ff_gpu_add_cells(GPUPasses *passes, Blocks blocks)
{
    const int64_t count = (int64_t)blocks.across.nb_cells * blocks.down.nb_cells * blocks.nb_layers;

    return ff_gpu_add_scratch(passes, count * (int)sizeof(int32_t));
}

GPUGrid ff_gpu_cell_grid(Blocks blocks)
{
    return (GPUGrid){ divide_up(blocks.across.nb_cells, GROUP_QUADS),
                      divide_up(blocks.down.nb_cells, GROUP_ROWS) * blocks.nb_layers };
}

static GPUGrid block_grid(Blocks blocks)
{
    return (GPUGrid){ divide_up(blocks.across.nb_blocks, GROUP_QUADS),
                      divide_up(blocks.down.nb_blocks, GROUP_ROWS) * blocks.nb_layers };
}

int ff_gpu_add_differences(GPUPasses *passes, GPUShape shape, int with_chroma, Blocks blocks,
                           int input, int results)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(shape.format);
    const int cells                = ff_gpu_add_cells(passes, blocks);
    CellParams params = { ff_gpu_planes(shape), desc->log2_chroma_w, desc->log2_chroma_h, blocks };

    params.planes.count = FFMIN(params.planes.count, with_chroma ? 3 : 1);
    ff_gpu_add_pass(passes, &(GPUPass){
                                .kernel  = "block_differences",
                                .variant = ff_gpu_log2_bytes(shape.format),
                                GPU_BUFFERS(GPU_INPUT(input), GPU_INPUT(input + 1), cells, results),
                                GPU_PARAMS(params),
                                .grid = ff_gpu_cell_grid(blocks),
                            });
    return cells;
}

void ff_gpu_add_peaks(GPUPasses *passes, Blocks blocks, int cells, int results)
{
    ff_gpu_add_pass(passes, &(GPUPass){ "block_peaks", 0, GPU_BUFFERS(cells, results),
                                        GPU_PARAMS(blocks), block_grid(blocks) });
}

size_t ff_gpu_peaks_end(Blocks blocks)
{
    const GPUGrid grid = block_grid(blocks);

    return (blocks.first_word + (size_t)PEAK_WORDS * grid.x * grid.y) * sizeof(int32_t);
}

int64_t ff_gpu_read_peak(const AVBufferRef *results, Blocks blocks, int layer)
{
    const GPUGrid grid   = block_grid(blocks);
    const int nb_words   = PEAK_WORDS * grid.x * (grid.y / blocks.nb_layers);
    const int first_word = blocks.first_word + layer * nb_words;
    const int32_t *words = (const int32_t *)results->data + first_word;
    int64_t highest      = 0;

    for (int i = 0; i < nb_words; i += PEAK_WORDS) {
        const int64_t peak = words[i] + ((int64_t)words[i + 1] << PEAK_LOW_BITS);

        highest = FFMAX(highest, peak);
    }
    return highest;
}

int64_t ff_gpu_read_total(const AVBufferRef *results, int word)
{
    const uint32_t *words = (const uint32_t *)results->data + word;

    return words[0] + ((int64_t)words[1] << 32);
}

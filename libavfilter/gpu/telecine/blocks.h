/* Finding the block of a picture with the highest sum. kernels/params/blocks.h has the terms.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TELECINE_BLOCKS_H
#define AVFILTER_GPU_TELECINE_BLOCKS_H

#include "kernels/params/blocks.h"
#include "libavfilter/gpu/passes.h"

/** @param width, height of a block: powers of two, from 4 to 512 */
Blocks ff_gpu_blocks(GPUShape shape, int width, int height, int nb_layers, int first_word);

/** Declare a scratch buffer for the cells. */
int ff_gpu_add_cells(GPUPasses *passes, Blocks blocks);

/** Get the grid for a kernel with an invocation for each cell of each layer. */
GPUGrid ff_gpu_cell_grid(Blocks blocks);

/**
 * Declare the pass that sums the absolute differences between two inputs. Their total goes to
 * DIFFERENCE_WORD of the results.
 *
 * @param input the number of the first; the other follows it
 * @return the cells
 */
int ff_gpu_add_differences(GPUPasses *passes, GPUShape shape, int with_chroma, Blocks blocks,
                           int input, int results);

/** Declare the pass that makes the peaks from the cells. */
void ff_gpu_add_peaks(GPUPasses *passes, Blocks blocks, int cells, int results);

/** Get the size of results that end with the peaks. */
size_t ff_gpu_peaks_end(Blocks blocks);

/** Get the highest sum of a block in a layer. */
int64_t ff_gpu_read_peak(const AVBufferRef *results, Blocks blocks, int layer);

/** Get a total of atomic_add_total(). */
int64_t ff_gpu_read_total(const AVBufferRef *results, int word);

#endif /* AVFILTER_GPU_TELECINE_BLOCKS_H */

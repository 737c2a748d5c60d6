/* The passes of deinterlace_gpu for a frame: first the search, then the network.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_DEINTERLACE_JOB_H
#define AVFILTER_GPU_DEINTERLACE_JOB_H

#include "kernels/params/deinterlace.h"
#include "libavfilter/gpu/passes.h"

/** All that the passes depend on. It has no padding, so that memcmp() compares it. */
typedef struct DeinterlaceJob {
    GPUShape shape;
    int is_best;
    int first_rows, nb_outputs; ///< as in FieldParams
    int missing;                ///< as in SearchParams
    int prev, cur, next;        ///< the buffers of the frames
} DeinterlaceJob;

/** A buffer of vectors. */
typedef struct DeinterlaceVectors {
    int buffer;
    Blocks blocks;
} DeinterlaceVectors;

typedef struct DeinterlaceMotion {
    DeinterlaceVectors coarse;
    DeinterlaceVectors fine; ///< the coarse ones again, unless the quality is the best
} DeinterlaceMotion;

/** Get the grid with at least so many invocations, for workgroups of the usual size. */
static inline GPUGrid ff_gpu_grid_of(int columns, int rows)
{
    return (GPUGrid){ (columns + GROUP_QUADS - 1) / GROUP_QUADS,
                      (rows + GROUP_ROWS - 1) / GROUP_ROWS };
}

DeinterlaceMotion ff_gpu_deinterlace_search(GPUPasses *passes, const DeinterlaceJob *job);

void ff_gpu_deinterlace_network(GPUPasses *passes, const DeinterlaceJob *job,
                                DeinterlaceMotion motion);

#endif /* AVFILTER_GPU_DEINTERLACE_JOB_H */

/* What the filters of geometry share: each moves, mirrors or turns its input onto its output.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_PLACE_H
#define AVFILTER_GPU_PLACE_H

#include "kernels/params/place.h"
#include "twin.h"

typedef struct GPUPlacement {
    int w, h;          ///< of the output
    int x, y;          ///< where the input's corner lies in the output; may be negative
    int flags;         ///< PLACE_*
    int cut_x, cut_y;  ///< columns and rows at the input's end that give way to the background
    int background[4]; ///< as in PlaceParams
    /** Whether a mirror moves pairs of columns or rows, which keeps the order of a Bayer pattern.
     * The number of such rows must be even. An odd last column gives way to the background. */
    int mirrors_pairs;
    /** Whether the original sends its input frame on. A new frame of another size loses pan-scan.
     */
    int is_in_place;
} GPUPlacement;

/** Declare the passes that place an input of a shape, and carry its palette over. */
void ff_gpu_add_placement(GPUPasses *passes, GPUShape in, const GPUPlacement *placement);

/** Send the placed form of a frame, for a twin whose placement may change from frame to frame. */
int ff_gpu_place(AVFilterContext *ctx, AVFrame *in, const GPUPlacement *placement);

/** The configure of such a twin. */
int ff_gpu_place_configure(AVFilterContext *ctx, GPUPasses *passes);

#endif /* AVFILTER_GPU_PLACE_H */

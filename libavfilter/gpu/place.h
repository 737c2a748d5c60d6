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
} GPUPlacement;

/** Send the placed form of a frame. Takes the frame over, whatever the result. */
int ff_gpu_place(AVFilterLink *inlink, AVFrame *in, const GPUPlacement *placement);

/** The config_props of an output that needs nothing else. */
int ff_gpu_place_configure(AVFilterLink *outlink);

#endif /* AVFILTER_GPU_PLACE_H */

/* What the deinterlacers share: making a frame from each field of one, with its two neighbours.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_FIELDS_H
#define AVFILTER_GPU_FIELDS_H

#include "kernels/params/fields.h"
#include "twin.h"

/** A deinterlacer's kernel, and the smallest picture that it takes. */
typedef struct GPUDeinterlacer {
    const char *kernel; ///< it has a variant for each size of sample
    int min_width, min_height;
    int min_in_chroma; ///< whether the least size holds for every plane, or only for the picture
    /**
     * See to it that the filter's passes suit a frame. Without this, the kernel is the one pass, as
     * kernels/fields.h defines it.
     *
     * @param missing bit 0 or 1 is set if the frame stands in for the one before or after it
     */
    int (*declare)(AVFilterContext *ctx, GPUShape shape, FieldParams params, int missing);
} GPUDeinterlacer;

/** Check the input's size, and ask for the kernel. */
int ff_gpu_fields_configure(AVFilterContext *ctx, GPUPasses *passes, const GPUDeinterlacer *kind);

/**
 * Interpolate one or both fields of a frame.
 *
 * @param window the frame before, the frame, and the one after; NULL beyond the stream's ends
 * @param params without planes and peak, which are filled in
 * @param out    params.nb_outputs frames without pixels, in the size that the original would give.
 *               They become handles, of the size that ff_gpu_working_size() chooses.
 */
int ff_gpu_fields_run(AVFilterContext *ctx, const GPUDeinterlacer *kind, AVFrame *const window[3],
                      FieldParams params, AVFrame *const *out);

#endif /* AVFILTER_GPU_FIELDS_H */

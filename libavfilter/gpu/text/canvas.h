/* Recording what FFmpeg's ff_blend_mask() and ff_blend_rectangle() would do.
 *
 * A *canvas* is a frame with properties but no pixels. As in a hardware frame, data[0] is NULL and
 * data[3] points to something else: the *drawing*, to which those functions then add a *layer*.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TEXT_CANVAS_H
#define AVFILTER_GPU_TEXT_CANVAS_H

#include "config_components.h"
#include "libavfilter/drawutils.h"

/** Layers in their order, as kernels/params/text.h lays them out. All zeros is an empty one. */
typedef struct GPUDrawing {
    uint8_t *data;
    unsigned allocated;
    int size;  ///< in bytes
    int w, h;  ///< of the picture
    int error; ///< the first that recording has met
} GPUDrawing;

/** Empty a drawing, and make a canvas for it with the properties of a handle. @return it, or NULL
 */
AVFrame *ff_gpu_new_canvas(GPUDrawing *drawing, const AVFrame *handle);

/** Get the offset of the layer that follows the one at an offset, in bytes. */
int ff_gpu_next_layer(const GPUDrawing *drawing, int offset);

/** One blend, once it has been clipped to the picture and found not to be empty. */
typedef struct GPULayer {
    const FFDrawContext *draw;
    const FFDrawColor *color;
    unsigned nb_components; ///< that are blended
    unsigned opacity;
    int x, y, w, h;
    const uint8_t *mask; ///< NULL for a rectangle
    int mask_linesize;
    int log2_mask_depth;
} GPULayer;

/**
 * The hook in FFmpeg's drawutils.c: record a layer, if the planes are those of a canvas.
 *
 * @return 0 for planes with pixels, onto which the caller has to blend
 */
int ff_gpu_record_layer(uint8_t *const planes[], const GPULayer *layer);

#if !CONFIG_ASS_GPU_FILTER && !CONFIG_DRAWTEXT_GPU_FILTER && !CONFIG_SUBTITLES_GPU_FILTER
#define ff_gpu_record_layer(...) 0
#endif

#endif /* AVFILTER_GPU_TEXT_CANVAS_H */

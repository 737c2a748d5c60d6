/* Where the samples of each pixel format lie, and the steps that put them there.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_LAYOUT_H
#define AVFILTER_GPU_SCALE_LAYOUT_H

#include "conversion.h"

/* In the following, field is 0 or 1, or -1 for the whole frame. */

/** Describe a frame in a buffer. Floats have a depth of 16, and XYZ is described like rgb48. */
Picture ff_gpu_scale_describe(const AVFrame *frame, int buffer, int field);

/** Tell whether writing a format takes the kernel SCALE_PACK. */
int ff_gpu_scale_needs_packing(enum AVPixelFormat format);

/**
 * Write those components of the destination that are not plain, from the conversion's planes.
 *
 * @param target      describes the destination
 * @param unused_bits what the two unused bits of a 32-bit pixel are: 0 or 1
 */
void ff_gpu_scale_store(const Conversion *conversion, const Picture *target, int field,
                        int unused_bits);

/** Copy all bytes, to the source's format in either byte order. */
void ff_gpu_scale_copy(const Conversion *conversion, int field);

/** Give a destination of pal8 the palette that makes it look like bgr8. */
void ff_gpu_scale_store_palette(ScaleSteps *steps, GPUShape shape);

#endif /* AVFILTER_GPU_SCALE_LAYOUT_H */

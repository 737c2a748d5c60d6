/* Describing pictures to kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_PLANES_H
#define AVFILTER_GPU_PLANES_H

#include "kernels/params/plane.h"
#include "libavutil/frame.h"

/** What the layout of a picture on the device follows from. */
typedef struct GPUShape {
    enum AVPixelFormat format;
    int w, h;
} GPUShape;

/** The number of workgroups of a run. */
typedef struct GPUGrid {
    int x, y;
} GPUGrid;

static inline GPUShape ff_gpu_shape_of(const AVFrame *frame)
{
    return (GPUShape){ frame->format, frame->width, frame->height };
}

static inline int ff_gpu_same_shape(GPUShape a, GPUShape b)
{
    return a.format == b.format && a.w == b.w && a.h == b.h;
}

/** Get the size of a picture on the device, or an error if there can be no such picture. */
int64_t ff_gpu_picture_bytes(GPUShape shape);

/** Get the size of a buffer that is laid out like a picture, but has a word for each sample. */
int64_t ff_gpu_widened_bytes(GPUShape shape);

/** Get 0, 1 or 2 for samples of 8, 16 or 32 bits: the variant of most kernels. */
int ff_gpu_log2_bytes(enum AVPixelFormat format);

/** Get the highest value of a format's samples. */
int ff_gpu_peak(enum AVPixelFormat format);

/** Get the planar format with the samples of a format of two planes. Others stay as they are. */
enum AVPixelFormat ff_gpu_planar(enum AVPixelFormat format);

int ff_gpu_has_palette(enum AVPixelFormat format);

/** Find the 256 words of a picture's palette, as a number of words from the start of its buffer. */
int ff_gpu_palette_offset(GPUShape shape);

/** Describe a picture's planes, with widths that count samples. A palette is not among them. */
Planes ff_gpu_planes(GPUShape shape);

/** The same, with widths that count bytes. */
Planes ff_gpu_byte_planes(GPUShape shape);

/**
 * Get the grid for a kernel that finds its place with locate().
 *
 * @param rows of a workgroup's tile
 */
GPUGrid ff_gpu_grid(Planes planes, int rows);

#endif /* AVFILTER_GPU_PLANES_H */

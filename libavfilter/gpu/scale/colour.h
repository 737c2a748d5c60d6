/* The two ends of a pass that reads or writes RGB. libswscale scales everything as YUV.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SCALE_COLOUR_H
#define AVFILTER_GPU_SCALE_COLOUR_H

#include "conversion.h"

/** Get the YUV that is scaled in place of an RGB picture. Without with_chroma, it is gray. */
Picture ff_gpu_scale_from_rgb(ScaleSteps *steps, const SwsGPUPass *pass, const Picture *rgb,
                              int with_chroma);

/** Scale YUV or gray, and make RGB of it. */
int ff_gpu_scale_to_rgb(ScaleSteps *steps, const SwsGPUPass *pass, const Picture *rgb,
                        const Picture *yuv);

/* libswscale counts the 1-bit formats as RGB. */
Picture ff_gpu_scale_from_mono(ScaleSteps *steps, Component bits);
int ff_gpu_scale_to_mono(ScaleSteps *steps, const SwsGPUPass *pass, Component bits, Component luma);

/** libswscale's ways to make a row of output. The short cuts are for packed formats. */
enum RowKind {
    ROW_GENERAL,
    ROW_SINGLE,        ///< from one row of every plane
    ROW_CHROMA_BLENDS, ///< from one row of luma and two of chroma
    ROW_ALL_BLEND,     ///< from two rows of every plane
};

enum RowKind ff_gpu_scale_row_kind(const SwsGPUPass *pass, ptrdiff_t y);

#endif /* AVFILTER_GPU_SCALE_COLOUR_H */

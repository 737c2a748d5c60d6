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

#endif /* AVFILTER_GPU_SCALE_COLOUR_H */

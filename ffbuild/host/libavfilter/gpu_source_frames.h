/* Reading a buffer source's private context. gpu_buffersrc.h has the code.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SOURCE_FRAMES_H
#define AVFILTER_GPU_SOURCE_FRAMES_H

#include "avfilter.h"

/** Get the hardware frames context of a filter "buffer", or NULL. Works before negotiation. */
const AVBufferRef *ff_gpu_source_frames(const AVFilterContext *ctx);

#endif /* AVFILTER_GPU_SOURCE_FRAMES_H */

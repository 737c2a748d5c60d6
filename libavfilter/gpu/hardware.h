/* Twins on links of Vulkan or OpenCL frames. Private to the shared layer.
 *
 * A twin copies such a frame into a device frame as soon as it gets it. If it does not take the
 * format inside, such as nv12, it works on the planar format of the same samples.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HARDWARE_H
#define AVFILTER_GPU_HARDWARE_H

#include "twin.h"

static inline int ff_gpu_is_hardware(int format)
{
    return format == AV_PIX_FMT_VULKAN || format == AV_PIX_FMT_OPENCL;
}

/* negotiation.c */

/** Get the planar format with the samples of a format of two planes. Others stay as they are. */
enum AVPixelFormat ff_gpu_planar(enum AVPixelFormat format);

/* hardware.c */

/** Give the output its frames context if it needs one, and start building what hardware needs. */
int ff_gpu_hardware_configure(AVFilterContext *ctx);

/** Turn a frame from a link of hardware frames into a device frame in the working format. */
int ff_gpu_import(AVFilterLink *inlink, AVFrame *frame);

/** Give a device frame the layout that the output link promises. */
int ff_gpu_match_output(AVFilterContext *ctx, AVFrame *frame);

/** Start turning a device frame into a hardware frame, which is ready at fence. */
int ff_gpu_export(AVFilterContext *ctx, AVFrame *frame, uint64_t *fence);

/* frames.c */

/** Give frame the pixels, the format and the size of *other, and free that with the old ones. */
void ff_gpu_take_pixels(AVFrame *frame, AVFrame **other);

#endif /* AVFILTER_GPU_HARDWARE_H */

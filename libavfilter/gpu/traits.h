/* What is known about FFmpeg's filters. No filter's name is compared anywhere else.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TRAITS_H
#define AVFILTER_GPU_TRAITS_H

#include "libavfilter/avfilter.h"

enum GPUTrait {
    /** Sends the video frames that it gets, or references to them, and never looks at their data
     * pointers, strides or pixels. So its frames may stay on the device. */
    GPU_PASSES_FRAMES = 1 << 0,
    /** What it does depends on when frames pass it or other filters, so none may be held back. */
    GPU_DEPENDS_ON_TIMING = 1 << 1,
    /** Draws again on a frame that it has sent, or on its input although others share that. */
    GPU_REUSES_FRAMES = 1 << 2,
    /** Can change the size of its output link while frames flow. */
    GPU_RESIZES_LINK = 1 << 3,
    /** Has its own activation, in which the time of an input's end changes no frame. */
    GPU_IGNORES_END_TIME = 1 << 4,
    /** Can close its input, or stop taking frames from it, before that ends. All joins count. */
    GPU_ENDS_EARLY = 1 << 5,
    /** Logs or writes down something about the frames that it has seen. */
    GPU_REPORTS = 1 << 6,
    /** Sends pixels in the buffer that they came in, not in one from the next filter. */
    GPU_KEEPS_BUFFERS = 1 << 7,
    /** Gives the filter before it buffers from the filter after it. */
    GPU_FORWARDS_BUFFER_REQUESTS = 1 << 8,
    /** Is the source through which an application feeds video. */
    GPU_IS_BUFFER_SOURCE = 1 << 9,
    /** Copies each frame to a buffer from the next filter, despite AVFILTER_FLAG_METADATA_ONLY. */
    GPU_COPIES_FRAMES = 1 << 10,
    /** Gives the filter before it buffers with margins. Its result depends on getting them back. */
    GPU_GIVES_MARGINS = 1 << 11,
};

/** Tell whether an initialised filter has any of a set of traits. A twin has its original's. */
int ff_gpu_has_trait(const AVFilterContext *ctx, int traits);

/** Tell whether, among originals, a link's frames would lie in buffers that the next filter gave.
 */
int ff_gpu_uses_given_buffers(const AVFilterLink *link);

/** Tell whether a filter is a scale that libavfilter or ffmpeg has inserted on its own account. */
int ff_gpu_is_inserted_conversion(const AVFilterContext *ctx);

/** Tell whether a filter only sets the crop fields of hardware frames, and leaves its link's size.
 */
int ff_gpu_crops_by_fields(const AVFilterContext *ctx);

/** Tell whether a filter is a tonemap with a zscale before it, whose work tonemap_gpu can do. */
int ff_gpu_is_tone_mapping_chain(const AVFilterContext *ctx);

/**
 * Read a row of the table, for its test.
 *
 * @param conditional_traits those that depend on the filter's options
 * @return the filter's name, or NULL past the last row
 */
const char *ff_gpu_traits_row(size_t index, int *traits, int *conditional_traits);

#endif /* AVFILTER_GPU_TRAITS_H */

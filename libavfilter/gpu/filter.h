/* Making an FFFilter from a definition and its original.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_FILTER_H
#define AVFILTER_GPU_FILTER_H

#include "libavfilter/filters.h"
#include "instance.h"

/**
 * Get the filter that a stub of GPU_FILTER() stands for. This is the hook in av_filter_iterate().
 *
 * @param stub returned as it is if it is NULL, or no stub
 * @param list all filters, among which the original is found
 */
const FFFilter *ff_gpu_complete_filter(const FFFilter *stub, const FFFilter *const *list);

/** @return what a filter of FFmpeg's list was made from; NULL for NULL and for FFmpeg's own */
const GPUFilter *ff_gpu_filter_of(const AVFilter *filter);

/** Give a context the state of a twin. @return that, or NULL */
GPUTwin *ff_gpu_twin_alloc(AVFilterContext *ctx, const GPUFilter *filter, enum GPUOrigin origin);

/** Take that state away again, and leave the original's. */
void ff_gpu_twin_free(GPUTwin *twin);

/** Make a named twin go by the name of its original, or by its own again. Other filters stay as
 * they are.
 */
void ff_gpu_use_original_name(AVFilterContext *ctx, int use);

/** Give a new filter the graph's options for scalers, if it is scale_gpu. A hook in the parser. */
int ff_gpu_apply_scaler_options(AVFilterContext *ctx);

#endif /* AVFILTER_GPU_FILTER_H */

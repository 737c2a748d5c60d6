/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Moving the filters of a graph to the GPU, and letting them work on several frames at once.
 *
 * The switch makes _gpu filters of ordinary ones during avfilter_graph_config(). Its mode is off,
 * auto or all. It is read from the graph's option gpu_filters, or else from
 * avfilter_gpu_set_default_mode(), or else from the variable AVGPU_FILTERS. Such a *substitute*
 * keeps its AVFilterContext and its names. It takes the device of a _gpu filter beside it, or else
 * the context of the graph, or else the hw_device_ctx of any filter in the graph.
 *
 * By default a _gpu filter gives its output as soon as its original would, so the device idles
 * between frames. Overlap needs the last filter of a run to hold a few frames back, and an
 * application that asks for them whenever it would otherwise lose them or keep someone waiting.
 * Like all calls on a graph, these must not run at the same time as another on the same graph.
 */

#ifndef AVFILTER_GPU_H
#define AVFILTER_GPU_H

#include "libavutil/gpu.h"
#include "avfilter.h"

/** Get the NULL-terminated list of the kernels of all built-in filters, for av_gpu_register(). */
const AVGPUKernel *const *avfilter_gpu_kernels(void);

/**
 * Set the mode of the switch for all graphs of the process that have none of their own.
 *
 * @param mode    off, auto or all; or NULL to follow AVGPU_FILTERS again
 * @param log_ctx receives the reason of a failure; may be NULL
 */
int avfilter_gpu_set_default_mode(const char *mode, void *log_ctx);

/** Get the mode of graphs that have none of their own, or "" if AVGPU_FILTERS spells no mode. */
const char *avfilter_gpu_get_default_mode(void);

/**
 * Say how long a job will be, so that the mode auto opens no device for a short one. Without this
 * it expects a long one. Call it before avfilter_graph_config().
 *
 * @param duration  at most, in AV_TIME_BASE units; 0 if unknown
 * @param nb_frames that each sink will get at most; 0 if unknown
 */
void avfilter_graph_gpu_expect_length(AVFilterGraph *graph, int64_t duration, int64_t nb_frames);

/**
 * Describe for people which filters of a configured graph run on a device, where frames cross the
 * bus, and why each of the other filters stays on the CPU.
 *
 * @return lines of text, to be freed with av_free(); an empty string if the graph has no video
 *         filter; or NULL on failure
 */
char *avfilter_graph_gpu_explain(AVFilterGraph *graph);

/**
 * Make the _gpu filters that are in the graph now, and that have no option device, use a context,
 * and so the substitutes. Each takes a reference. Call it after adding the filters and before
 * avfilter_graph_config().
 */
int avfilter_graph_gpu_set_context(AVFilterGraph *graph, AVGPUContext *gpu);

/**
 * Make the _gpu filters that are in the graph now turn hardware frames into software frames for a
 * sink that takes either. By default such a sink gets hardware frames. Call it after adding the
 * filters and before avfilter_graph_config().
 */
void avfilter_graph_gpu_prefer_software(AVFilterGraph *graph);

/**
 * Say that the frames for a buffer source lie on a hardware device, although it is configured for
 * software frames of their sw_format. The _gpu filters behind it then prefer that GPU, and the
 * graph gives the same results as with downloaded frames. Call it before avfilter_graph_config().
 *
 * @param device an AVHWDeviceContext, to which the source takes a reference
 */
int avfilter_gpu_expect_hardware_frames(AVFilterContext *source, const AVBufferRef *device);

/**
 * Spare a hardware frame for such a source its download, if _gpu filters take the source's frames.
 *
 * @return 1 if the frame now stands for its software form. It has no data pointers, and must be
 *         given to this source or unreferenced before any other call on the graph.
 *         0 if it is unchanged, and has to be downloaded. Or a negative error code.
 */
int avfilter_gpu_import_frame(AVFilterContext *source, AVFrame *frame);

/**
 * Find the context to which a configured graph uploads the frames of a buffer source, so that a
 * decoder can write them to its pinned memory. See avcodec_gpu_get_buffer().
 *
 * @return no new reference, so valid as long as the graph; or NULL if no _gpu filter gets the
 * frames as they are
 */
AVGPUContext *avfilter_gpu_source_context(AVFilterContext *source);

/**
 * Say that the frames for a buffer source will lie in the pinned memory of the context that
 * avfilter_gpu_source_context() finds. The mode auto then counts no host copy for their upload.
 * Call it before avfilter_graph_config().
 */
void avfilter_gpu_expect_pinned_frames(AVFilterContext *source);

/**
 * Allow the _gpu filters that are in the graph now, and whose async_depth is auto, to hold frames,
 * and so the substitutes. Call it after adding the filters and before avfilter_graph_config().
 *
 * Held frames come out by themselves as more input arrives, and at the end of the stream. Use
 * avfilter_graph_gpu_release() before freeing the graph without an end, and when input pauses.
 * avfilter_graph_send_command() releases them all first; avfilter_process_command() does not.
 */
void avfilter_graph_gpu_allow_holding(AVFilterGraph *graph);

/** Count the frames that avfilter_graph_gpu_release() could release now. */
int avfilter_graph_gpu_held(const AVFilterGraph *graph);

/** Get the microseconds for which the oldest of those has been held, or 0 if there is none. */
int64_t avfilter_graph_gpu_held_time(const AVFilterGraph *graph);

/**
 * Wait for the oldest held frame and pass it on through the graph. Take what arrives at the sinks
 * before calling again. A deinterlacer keeps its look-ahead, just as its original does.
 *
 * @return 1 if a frame was released, 0 if none is held, or a negative error code
 */
int avfilter_graph_gpu_release(AVFilterGraph *graph);

#endif /* AVFILTER_GPU_H */

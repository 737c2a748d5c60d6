/* What the callbacks of a GPUDefinition can ask for and do.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TWIN_H
#define AVFILTER_GPU_TWIN_H

#include "definition.h"

/** Get the definition's own context, which starts as zeros. */
void *ff_gpu_priv(const AVFilterContext *ctx);

/** Get the device. It is NULL before configure. */
AVGPUContext *ff_gpu_device(const AVFilterContext *ctx);

/* The present value of an option, which must exist. A string belongs to the filter. */
int ff_gpu_option_int(const AVFilterContext *ctx, const char *name);
double ff_gpu_option_double(const AVFilterContext *ctx, const char *name);
const char *ff_gpu_option_string(const AVFilterContext *ctx, const char *name);

/** Get the address of the value of an option, which must exist and have a type. */
const void *ff_gpu_option_data(const AVFilterContext *ctx, const char *name,
                               enum AVOptionType type);

/** Find an object that holds more of the original's options, by its class. @return it, or NULL */
void *ff_gpu_option_child(const AVFilterContext *ctx, const AVClass *class);

/* The original's callbacks, for a definition that replaces them and builds on them. */
int ff_gpu_original_config(AVFilterContext *ctx);
int ff_gpu_original_filter_frame(AVFilterContext *ctx, AVFrame *frame);
int ff_gpu_original_request_frame(AVFilterContext *ctx);
int ff_gpu_original_command(AVFilterContext *ctx, const char *name, const char *value);

/**
 * Leave nothing but the original's context in AVFilterContext.priv, so that the original may
 * replace it. The twin's own context moves, and its options can no longer be read by name.
 */
int ff_gpu_detach_settings(AVFilterContext *ctx);

/** A config_output for a twin whose output is like its input, and that needs nothing else. */
int ff_gpu_config_like_input(AVFilterLink *outlink);

/** Get the shape of the first input for which configure declares the passes. */
GPUShape ff_gpu_input(const AVFilterContext *ctx);

/** Get the shape that the first input had when the graph was configured. */
GPUShape ff_gpu_configured_input(const AVFilterContext *ctx);

/** Check that a frame has the configured format, and log if it has not. */
int ff_gpu_check_format(AVFilterContext *ctx, const AVFrame *frame);

/** Check that neither side of a picture is longer than a limit, and log if one is. */
int ff_gpu_check_sides(AVFilterContext *ctx, GPUShape shape, int limit);

/**
 * Choose the size at which to filter a frame. Most originals go by a link and not by the frame:
 * they take the top left of a larger one, and read beyond a smaller one. A twin does the same,
 * with zeros there. But a smaller frame from the graph's own source is filtered as it is.
 *
 * @param assumed the size that the original would take the frame to have
 */
GPUShape ff_gpu_working_size(const AVFilterContext *ctx, const AVFrame *frame, GPUShape assumed);

/** Make a handle with a frame's properties and its pixels at a size, as ff_gpu_resize() does. */
int ff_gpu_fitted_clone(const AVFrame *frame, GPUShape shape, AVFrame **fitted);

/** Set the size of the output link, now and before each frame. */
void ff_gpu_set_output_size(AVFilterContext *ctx, GPULinkSize size);

/** Empty the twin's passes, for a submit that declares them anew. */
GPUPasses *ff_gpu_redeclare(AVFilterContext *ctx);

/** Make another list of passes, which the caller frees. */
GPUPasses *ff_gpu_new_passes(const AVFilterContext *ctx);

/** Make a frame without pixels in the output's format, with the properties of model. */
int ff_gpu_new_frame(AVFilterContext *ctx, const AVFrame *model, int w, int h, AVFrame **frame);

/** The same for the one output of an input, whose metadata moves over and need not be copied. */
int ff_gpu_new_successor(AVFilterContext *ctx, AVFrame *input, int w, int h, AVFrame **frame);

/** The pictures of one run of passes. */
typedef struct GPURun {
    GPUPasses *passes;  ///< NULL for the twin's own
    AVFrame *const *in; ///< handles
    int nb_in;
    AVFrame *const *out; ///< frames without pixels, which become handles
    int nb_out;
    AVBufferRef *results; ///< set if the passes declare any, and then the caller's
} GPURun;

int ff_gpu_run(AVFilterContext *ctx, GPURun *run);

/** Wait until the results of a run can be read. That stalls the device: prefer ff_gpu_defer(). */
int ff_gpu_wait_for_results(AVFilterContext *ctx, const AVBufferRef *results);

/** Turn a frame without pixels into a handle, and get its device frame, to write without passes. */
int ff_gpu_new_output(AVFilterContext *ctx, AVFrame *frame, AVFrame **device);

/** Send a frame to the next filter. Takes it over, whatever the result. */
int ff_gpu_send(AVFilterContext *ctx, AVFrame *frame);

/** Send an input as it is. */
int ff_gpu_forward(AVFilterContext *ctx, const AVFrame *frame);

/** Run the twin's passes, and send their one output as the successor of in[0]. */
int ff_gpu_render(AVFilterContext *ctx, AVFrame *const *in, int nb_in, int w, int h);

/** The same, into a frame of ff_gpu_new_frame(), which is taken over whatever the result. */
int ff_gpu_render_into(AVFilterContext *ctx, AVFrame *const *in, int nb_in, AVFrame *out);

/**
 * Queue a task for finish, which is called when its results are there and a fence is reached.
 *
 * @param frame, results taken over, whatever the result; results may be NULL
 * @param fence          may be 0
 */
int ff_gpu_defer(AVFilterContext *ctx, AVFrame *frame, AVBufferRef *results, uint64_t fence);

/** Finish all deferred tasks now. */
int ff_gpu_drain(AVFilterContext *ctx);

/** End the graph's run with an error, from a callback of the original that cannot return one. */
void ff_gpu_fail(AVFilterContext *ctx, int error);

#endif /* AVFILTER_GPU_TWIN_H */

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avassert.h"
#include "libavutil/pixdesc.h"
#include "fields.h"

static int check_size(AVFilterContext *ctx, const GPUDeinterlacer *kind, GPUShape shape)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(shape.format);
    int w = shape.w, h = shape.h;

    if (kind->min_in_chroma) {
        w = AV_CEIL_RSHIFT(w, desc->log2_chroma_w);
        h = AV_CEIL_RSHIFT(h, desc->log2_chroma_h);
    }
    if (w >= kind->min_width && h >= kind->min_height)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "%dx%d %s is too small: %s must be at least %dx%d.\n", shape.w,
           shape.h, desc->name, kind->min_in_chroma ? "every plane" : "the picture",
           kind->min_width, kind->min_height);
    return AVERROR(EINVAL);
}

int ff_gpu_fields_configure(AVFilterContext *ctx, GPUPasses *passes, const GPUDeinterlacer *kind)
{
    const GPUShape shape = ff_gpu_input(ctx);

    if (kind->kernel)
        ff_gpu_use_kernel(passes, kind->kernel, ff_gpu_log2_bytes(shape.format));
    return check_size(ctx, kind, shape);
}

/**
 * At the ends of the stream, and across a change of the size at which frames are filtered, the
 * current frame is its own neighbour.
 *
 * @param resized receives those of the fitted frames that are new, for the caller to free
 * @param missing receives the bits of GPUDeinterlacer.declare
 */
static int fit_window(AVFilterContext *ctx, AVFrame *const window[3], GPUShape assumed,
                      AVFrame *fitted[3], AVFrame *resized[3], int *missing)
{
    const GPUShape shape = ff_gpu_working_size(ctx, window[1], assumed);
    int ret              = 0;

    av_assert0(window[1]);
    for (int i = 0; i < 3 && ret >= 0; i++) {
        AVFrame *frame = window[i] ? window[i] : window[1];

        ret = ff_gpu_check_format(ctx, frame);
        if (!ff_gpu_same_shape(ff_gpu_working_size(ctx, frame, assumed), shape))
            frame = window[1];
        if (frame != window[i])
            *missing |= 1 << (i / 2);
        if (ret >= 0 && !ff_gpu_same_shape(ff_gpu_shape_of(frame), shape))
            ret = ff_gpu_fitted_clone(frame, shape, &resized[i]);
        fitted[i] = resized[i] ? resized[i] : frame;
    }
    return ret;
}

static void declare_kernel(AVFilterContext *ctx, const GPUDeinterlacer *kind, GPUShape shape,
                           FieldParams params)
{
    const int later = GPU_OUTPUT(params.nb_outputs - 1);

    ff_gpu_add_pass(ff_gpu_redeclare(ctx),
                    &(GPUPass){
                        .kernel  = kind->kernel,
                        .variant = ff_gpu_log2_bytes(shape.format),
                        GPU_BUFFERS(GPU_INPUT(0), GPU_INPUT(1), GPU_INPUT(2), GPU_OUTPUT(0), later),
                        GPU_PARAMS(params),
                        .grid = ff_gpu_grid(params.planes, GROUP_ROWS),
                    });
}

static int interpolate(AVFilterContext *ctx, const GPUDeinterlacer *kind, AVFrame *const in[3],
                       int missing, FieldParams params, AVFrame *const *out)
{
    const GPUShape shape = ff_gpu_shape_of(in[1]);
    int ret              = check_size(ctx, kind, shape);

    if (ret < 0)
        return ret;
    for (int i = 0; i < params.nb_outputs; i++) {
        out[i]->width  = shape.w;
        out[i]->height = shape.h;
    }
    params.planes = ff_gpu_planes(shape);
    params.peak   = ff_gpu_peak(shape.format);
    if (kind->declare)
        ret = kind->declare(ctx, shape, params, missing);
    else
        declare_kernel(ctx, kind, shape, params);
    if (ret < 0)
        return ret;
    return ff_gpu_run(ctx,
                      &(GPURun){ .in = in, .nb_in = 3, .out = out, .nb_out = params.nb_outputs });
}

int ff_gpu_fields_run(AVFilterContext *ctx, const GPUDeinterlacer *kind, AVFrame *const window[3],
                      FieldParams params, AVFrame *const *out)
{
    AVFrame *fitted[3]  = { window[1], window[1], window[1] };
    AVFrame *resized[3] = { NULL };
    int missing         = 0;
    int ret = fit_window(ctx, window, ff_gpu_shape_of(out[0]), fitted, resized, &missing);

    if (ret >= 0)
        ret = interpolate(ctx, kind, fitted, missing, params, out);
    for (int i = 0; i < 3; i++)
        av_frame_free(&resized[i]);
    return ret;
}

/* The twin of scale: negotiation, and the properties of its frames. The size, the options and the
 * pixels are in gpu/scale/.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/pixdesc.h"
#include "formats.h"
#include "framesync.h"
#include "gpu/memory.h"
#include "gpu/scale/host.h"
#include "gpu/scale/options.h"
#include "gpu/scale/plan.h"
#include "gpu/scale/size.h"

typedef struct ScaleGPU {
    ScaleOptions options;
    ScaleSize size;
    GPULinkSize output;
    ScalePlan plans[2]; ///< for whole frames and for fields, which may alternate
    ScaleHost host;
} ScaleGPU;

static int init(AVFilterContext *ctx)
{
    ScaleGPU *s   = ff_gpu_priv(ctx);
    const int ret = ff_gpu_size_init(ctx, &s->size);

    if (ret < 0)
        return ret;
    return ff_gpu_scale_read_options(ctx, &s->options);
}

static int is_offered(enum AVPixelFormat format, int is_output)
{
    /* Nothing is left to the host in FFmpeg 7.1. */
    if (GPU_HOST < 8)
        return ff_gpu_scale_supports(format);
    if (is_output)
        return sws_test_format(ff_gpu_scale_written_format(format), 1);
    return sws_test_format(format, 0);
}

/** @param only the one to offer, unless it is AV_PIX_FMT_NONE */
static int offer_formats(AVFilterFormatsConfig *cfg, int is_output, enum AVPixelFormat only)
{
    const AVPixFmtDescriptor *desc = NULL;
    AVFilterFormats *formats       = NULL;

    if (only != AV_PIX_FMT_NONE)
        return ff_formats_ref(ff_make_formats_list_singleton(only), &cfg->formats);
    while ((desc = av_pix_fmt_desc_next(desc))) {
        const enum AVPixelFormat format = av_pix_fmt_desc_get_id(desc);
        const int ret = is_offered(format, is_output) ? ff_add_format(&formats, format) : 0;

        if (ret < 0)
            return ret;
    }
    return ff_formats_ref(formats, &cfg->formats);
}

/** @param matrix the only one to offer, unless it is unspecified */
static int offer_matrices(AVFilterFormatsConfig *cfg, int is_output, int matrix)
{
    AVFilterFormats *list = matrix == AVCOL_SPC_UNSPECIFIED
                                ? ff_all_color_spaces()
                                : ff_make_formats_list_singleton(matrix);
    const int ret         = ff_formats_ref(list, &cfg->color_spaces);
    unsigned count        = 0;

    if (ret < 0)
        return ret;
    for (unsigned i = 0; i < list->nb_formats; i++)
        if (sws_test_colorspace(list->formats[i], is_output))
            list->formats[count++] = list->formats[i];
    list->nb_formats = count;
    return 0;
}

static int offer(AVFilterFormatsConfig *cfg, int is_output, int format, int matrix, int range)
{
    int ret = offer_formats(cfg, is_output, format);

    if (ret >= 0)
        ret = offer_matrices(cfg, is_output, matrix);
    if (ret < 0)
        return ret;
    if (range == AVCOL_RANGE_UNSPECIFIED)
        return ff_formats_ref(ff_all_color_ranges(), &cfg->color_ranges);
    return ff_formats_ref(ff_make_formats_list_singleton(range), &cfg->color_ranges);
}

/** The lists are the original's. Its own function crashes if it cannot allocate one. */
static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out)
{
    const ScaleGPU *s = ff_gpu_priv(ctx);
    const int format  = s->options.format;
    int ret;

    if (format != AV_PIX_FMT_NONE && !is_offered(format, 1)) {
        av_log((void *)ctx, AV_LOG_ERROR,
               "format=%s is not a software format that scale can write.\n",
               av_get_pix_fmt_name(format));
        return AVERROR(EINVAL);
    }
    ret = offer(cfg_in[0], 0, AV_PIX_FMT_NONE, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED);
    if (ret >= 0)
        ret = offer(cfg_out[0], 1, format, s->options.out.matrix, s->options.out.range);
#if GPU_HOST >= 8
    if (ret >= 0 && s->options.sws->alpha_blend)
        ret = ff_formats_ref(ff_make_formats_list_singleton(AVALPHA_MODE_STRAIGHT),
                             &cfg_in[0]->alpha_modes);
#endif
    return ret;
}

/** The original sets up its framesync and the link's side data. The size is always 9.0's. */
static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    ScaleGPU *s          = ff_gpu_priv(ctx);
    int ret              = ff_gpu_size_evaluate(ctx, &s->size, &s->output);

    if (ret >= 0)
        ret = ff_gpu_original_config(ctx);
    if (ret >= 0)
        ff_gpu_set_output_size(ctx, s->output);
    return ret;
}

/** Tell whether libswscale disregards the primaries of a link's frames, and assumes others. */
static int implies_primaries(const AVFilterLink *link)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(link->format);

    return desc->flags & AV_PIX_FMT_FLAG_XYZ ||
           (desc->nb_components == 1 && desc->comp[0].depth == 1);
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const ScaleGPU *s  = ff_gpu_priv(ctx);
    const int relabels = s->options.out.primaries >= 0 || s->options.out.transfer >= 0;
    const int implies  = implies_primaries(ctx->inputs[0]) || implies_primaries(ctx->outputs[0]);

    ff_gpu_scale_use_kernels(passes, ctx->outputs[0]->format, relabels || implies);
    return 0;
}

static void label_input(const ScaleOptions *s, AVFrame *in)
{
    if (s->in.matrix >= 0)
        in->colorspace = s->in.matrix;
    if (s->in.primaries >= 0)
        in->color_primaries = s->in.primaries;
    if (s->in.transfer >= 0)
        in->color_trc = s->in.transfer;
    if (s->in.range != AVCOL_RANGE_UNSPECIFIED)
        in->color_range = s->in.range;
    /* The original disregards the frame's own, too. */
    in->chroma_location = s->in.chroma_location;
    if (s->by_fields > 0)
        in->flags |= AV_FRAME_FLAG_INTERLACED;
    else if (!s->by_fields)
        in->flags &= ~AV_FRAME_FLAG_INTERLACED;
}

static void label_output(const AVFilterContext *ctx, AVFrame *out, const AVFrame *in)
{
    const AVFilterLink *outlink = ctx->outputs[0];
    const ScaleGPU *s           = ff_gpu_priv(ctx);
    const AVRational sar        = in->sample_aspect_ratio;

    out->color_range = outlink->color_range;
    out->colorspace  = outlink->colorspace;
    GPU_SINCE_8(out->alpha_mode = outlink->alpha_mode);
    if (s->options.out.chroma_location != AVCHROMA_LOC_UNSPECIFIED)
        out->chroma_location = s->options.out.chroma_location;
    if (s->options.out.primaries >= 0)
        out->color_primaries = s->options.out.primaries;
    if (s->options.out.transfer >= 0)
        out->color_trc = s->options.out.transfer;

    if (out->width != in->width || out->height != in->height)
        av_frame_side_data_remove_by_props(&out->side_data, &out->nb_side_data,
                                           AV_SIDE_DATA_PROP_SIZE_DEPENDENT);
    if (out->color_primaries != in->color_primaries || out->color_trc != in->color_trc)
        av_frame_side_data_remove_by_props(&out->side_data, &out->nb_side_data,
                                           AV_SIDE_DATA_PROP_COLOR_DEPENDENT);
    if (s->size.reset_sar)
        out->sample_aspect_ratio = av_make_q(1, 1);
    else
        av_reduce(&out->sample_aspect_ratio.num, &out->sample_aspect_ratio.den,
                  (int64_t)sar.num * in->width * out->height,
                  (int64_t)sar.den * in->height * out->width, INT_MAX);
}

/** Make a frame without pixels that is like those of a link. */
static AVFrame *model_of(const AVFilterLink *link)
{
    AVFrame *frame = ff_gpu_blank_frame((GPUShape){ link->format, link->w, link->h });

    if (!frame)
        return NULL;
    frame->colorspace  = link->colorspace;
    frame->color_range = link->color_range;
    return frame;
}

static const char *reason_for_models(const AVFilterContext *ctx, AVFrame *out, AVFrame *in)
{
    const ScaleGPU *s = ff_gpu_priv(ctx);

    label_input(&s->options, in);
    if (av_frame_copy_props(out, in) < 0)
        return NULL;
    label_output(ctx, out, in);
    if (sws_is_noop(out, in))
        return NULL;
    out->format = ff_gpu_scale_written_format(out->format);
    return ff_gpu_scale_host_reason(s->options.sws, out, in);
}

static const char *host_reason(AVFilterContext *ctx)
{
    AVFrame *in        = model_of(ctx->inputs[0]);
    AVFrame *out       = model_of(ctx->outputs[0]);
    const char *reason = NULL;

    if (in && out)
        reason = reason_for_models(ctx, out, in);
    av_frame_free(&in);
    av_frame_free(&out);
    return reason;
}

/** @param out a frame without pixels, which gets some or becomes a handle */
static int convert(AVFilterContext *ctx, AVFrame *out, AVFrame *in)
{
    ScaleGPU *s         = ff_gpu_priv(ctx);
    const int by_fields = (in->flags & AV_FRAME_FLAG_INTERLACED) != 0;
    ScalePlan *plan     = &s->plans[by_fields];
    const int ret       = ff_gpu_scale_plan(ctx, plan, s->options.sws, out, in);

    if (ret < 0)
        return ret;
    if (plan->host_reason)
        return ff_gpu_scale_on_host(ctx, &s->host, s->options.sws, plan->host_reason, out, in);
    return ff_gpu_run(ctx,
                      &(GPURun){ plan->passes, .in = &in, .nb_in = 1, .out = &out, .nb_out = 1 });
}

/**
 * The original restarts its framesync whenever it evaluates the size. That drops the references
 * that framesync holds, and so decides which of them the next frames meet.
 */
static int restart_framesync(FFFrameSync *sync)
{
    const FFFrameSyncIn before[2] = { sync->in[0], sync->in[1] };
    int ret;

    ff_framesync_uninit(sync);
    ret = ff_framesync_init(sync, sync->parent, 2);
    if (ret < 0)
        return ret;
    for (int i = 0; i < 2; i++) {
        sync->in[i].time_base = before[i].time_base;
        sync->in[i].before    = before[i].before;
        sync->in[i].after     = before[i].after;
    }
    sync->in[0].sync = 1;
    return ff_framesync_configure(sync);
}

/** Only the properties of a reference are read, so it is never uploaded. */
static int follow_inputs(AVFilterContext *ctx, AVFrame *const *frames)
{
    const int has_reference = ctx->nb_inputs > 1;
    FFFrameSync *sync       = ff_gpu_option_child(ctx, &ff_framesync_class);
    ScaleGPU *s             = ff_gpu_priv(ctx);
    int ret;

    /* With two inputs, framesync has turned an unknown time into a number. */
    if (has_reference && sync->pts == AV_NOPTS_VALUE)
        frames[0]->pts = AV_NOPTS_VALUE;
    ret =
        ff_gpu_size_follow(ctx, &s->size, frames[0], has_reference ? frames[1] : NULL, &s->output);
    ff_gpu_set_output_size(ctx, s->output);
    if (ret > 0 && has_reference)
        return restart_framesync(sync);
    return ret;
}

static int submit(AVFilterContext *ctx, AVFrame *const *frames)
{
    const ScaleGPU *s = ff_gpu_priv(ctx);
    AVFrame *in       = frames[0];
    const int flags   = in->flags;
    AVFrame *out;
    int ret = follow_inputs(ctx, frames);

    if (ret < 0)
        return ret;
    label_input(&s->options, in);
    ret = ff_gpu_new_successor(ctx, in, s->output.w, s->output.h, &out);
    if (ret < 0)
        return ret;
    label_output(ctx, out, in);

    if (sws_is_noop(out, in)) {
        FFSWAP(AVDictionary *, in->metadata, out->metadata);
        av_frame_free(&out);
        in->flags = flags;
        return ff_gpu_forward(ctx, in);
    }
    ret = convert(ctx, out, in);
    if (ret < 0) {
        av_frame_free(&out);
        return ret;
    }
    out->flags = flags;
    return ff_gpu_send(ctx, out);
}

static int command(AVFilterContext *ctx, const char *name, const char *value)
{
    const int is_width  = !strcmp(name, "w") || !strcmp(name, "width");
    const int is_height = !strcmp(name, "h") || !strcmp(name, "height");
    ScaleGPU *s         = ff_gpu_priv(ctx);
    int ret;

    if ((!is_width && !is_height) || !s->output.w)
        return AVERROR(ENOSYS);
    ret = ff_gpu_size_replace(ctx, &s->size, is_width ? SCALE_WIDTH : SCALE_HEIGHT, value,
                              &s->output);
    ff_gpu_set_output_size(ctx, s->output);
    return ret;
}

static void uninit(AVFilterContext *ctx)
{
    ScaleGPU *s = ff_gpu_priv(ctx);

    ff_gpu_scale_plan_uninit(&s->plans[0]);
    ff_gpu_scale_plan_uninit(&s->plans[1]);
    ff_gpu_scale_host_uninit(&s->host);
    ff_gpu_size_uninit(&s->size);
}

GPU_TWIN(scale, "Resize and convert", .flags = GPU_ANY_SIZE | GPU_ANY_FORMAT | GPU_SCALER,
         .priv_size = sizeof(ScaleGPU), .options = ff_gpu_scale_more_options,
         .adjust_options = ff_gpu_scale_order_options, .init = init, .query_formats = query_formats,
         .config_output = config_output, .host_reason = host_reason, .configure = configure,
         .submit = submit, .command = command, .uninit = uninit, .cost = 0.8f, .input_cost = 0.7f);

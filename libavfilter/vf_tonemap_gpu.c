/* Turns HDR video into SDR. It is not the twin of tonemap, though it takes that filter's frames
 * too. Here is the way that each frame takes; the options and the passes are in gpu/tonemap/.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>
#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/pixdesc.h"
#include "colorspace.h"
#include "gpu/memory.h"
#include "gpu/scale/plan.h"
#include "gpu/tonemap/curves.h"
#include "gpu/tonemap/formats.h"
#include "gpu/tonemap/linear.h"
#include "gpu/tonemap/metadata.h"
#include "gpu/tonemap/video.h"

/** What the declared pass depends on, besides the options and the links. */
typedef struct PassKind {
    int width, height, interlaced;
    int transfer, primaries, matrix, range, chroma_location;
} PassKind;

typedef struct TonemapGPU {
    ToneOptions options; ///< first, for the offsets in their table

    LightLevels levels;
    PassKind kind;
    double peak; ///< of the declared pass, or 0 if there is none
    int has_warned;

    /* For conversions of format before and after the pass, which are those of scale_gpu. */
    SwsContext *sws;
    ScalePlan before, after;
} TonemapGPU;

static int init(AVFilterContext *ctx)
{
    TonemapGPU *s = ff_gpu_priv(ctx);
    const int ret = ff_gpu_tonemap_check_options(ctx, &s->options);

    if (ret < 0)
        return ret;
    s->sws = sws_alloc_context();
    return s->sws ? 0 : AVERROR(ENOMEM);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out)
{
    const TonemapGPU *s = ff_gpu_priv(ctx);

    return ff_gpu_tonemap_query(ctx, &s->options, cfg_in[0], cfg_out[0]);
}

/** Encoders and muxers describe a stream by its link's side data. A link does not tell whether its
 * frames are HDR, so what SDR may have stays. So does all that tonemap leaves on floats. */
static int config_output(AVFilterLink *outlink)
{
    const AVFilterLink *inlink = outlink->src->inputs[0];
    AVFrameSideData ***list    = &outlink->side_data;
    int *count                 = &outlink->nb_side_data;

    if (ff_gpu_is_float_rgb(inlink->format) && ff_gpu_is_float_rgb(outlink->format))
        return 0;
    if (inlink->colorspace == AVCOL_SPC_BT2020_NCL)
        ff_gpu_remove_hdr_data(list, count);
    av_frame_side_data_remove(list, count, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    av_frame_side_data_remove(list, count, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    return 0;
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const enum AVPixelFormat in = ctx->inputs[0]->format, out = ctx->outputs[0]->format;

    ff_gpu_use_kernel(passes, ff_gpu_is_float_rgb(in) ? "tonemap_linear" : "tonemap", 0);
    if (in != out &&
        (ff_gpu_tonemap_working_format(in) != in || ff_gpu_tonemap_working_format(out) != out))
        ff_gpu_scale_use_kernels(passes, out, 0);
    return 0;
}

static int is_yuv(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);

    return !(desc->flags & AV_PIX_FMT_FLAG_RGB) && desc->nb_components >= 3;
}

/** Make a frame without pixels that is like another but for its format. */
static int new_like(AVFrame **frame, const AVFrame *model, enum AVPixelFormat format)
{
    *frame = ff_gpu_blank_frame((GPUShape){ format, model->width, model->height });
    if (!*frame)
        return AVERROR(ENOMEM);
    return av_frame_copy_props(*frame, model);
}

static int run(AVFilterContext *ctx, GPUPasses *passes, AVFrame *out, AVFrame *in)
{
    return ff_gpu_run(ctx, &(GPURun){ passes, .in = &in, .nb_in = 1, .out = &out, .nb_out = 1 });
}

/** Describe a frame without its transfer and side data, so that libswscale maps no colours. */
static AVFrame samples_of(const AVFrame *frame)
{
    return (AVFrame){
        .format          = frame->format,
        .width           = frame->width,
        .height          = frame->height,
        .flags           = frame->flags,
        .colorspace      = frame->colorspace,
        .color_range     = frame->color_range,
        .chroma_location = frame->chroma_location,
        .color_primaries = AVCOL_PRI_UNSPECIFIED,
        .color_trc       = AVCOL_TRC_UNSPECIFIED,
    };
}

static int convert(AVFilterContext *ctx, ScalePlan *plan, AVFrame *out, AVFrame *in)
{
    const TonemapGPU *s = ff_gpu_priv(ctx);
    const AVFrame src   = samples_of(in);
    AVFrame dst         = samples_of(out);
    const int ret       = ff_gpu_scale_plan(ctx, plan, s->sws, &dst, &src);

    if (ret < 0)
        return ret;
    /* Only formats that the device converts are offered. */
    av_assert0(!plan->host_reason);
    return run(ctx, plan->passes, out, in);
}

/** Run the pass that maps the tones, and declare it first if the frames have changed. */
static int map(AVFilterContext *ctx, AVFrame *out, AVFrame *in, double peak)
{
    TonemapGPU *s       = ff_gpu_priv(ctx);
    const PassKind kind = {
        in->width,       in->height,          in->flags & AV_FRAME_FLAG_INTERLACED,
        in->color_trc,   in->color_primaries, in->colorspace,
        in->color_range, in->chroma_location
    };
    int ret;

    if (peak != s->peak || memcmp(&kind, &s->kind, sizeof(kind)) != 0) {
        av_log(ctx, AV_LOG_VERBOSE, "Mapping from a peak of %g nits.\n", peak * REFERENCE_WHITE);
        if (ff_gpu_is_hdr(in))
            ff_gpu_tonemap_video(ctx, ff_gpu_redeclare(ctx), &s->options, out, in, peak);
        else
            ff_gpu_tonemap_linear(ctx, ff_gpu_redeclare(ctx), &s->options, in, peak);
    }
    ret     = run(ctx, NULL, out, in);
    s->kind = kind;
    s->peak = ret < 0 ? 0 : peak;
    return ret;
}

/** Map into a frame of a format that the pass can write, and convert that if out has another. */
static int map_through(AVFilterContext *ctx, enum AVPixelFormat format, AVFrame *out, AVFrame *in,
                       double peak)
{
    TonemapGPU *s = ff_gpu_priv(ctx);
    AVFrame *mapped;
    int ret;

    if (format == out->format)
        return map(ctx, out, in, peak);
    ret = new_like(&mapped, out, format);
    if (ret >= 0 && is_yuv(format) && !is_yuv(out->format))
        mapped->colorspace = AVCOL_SPC_BT709; /* for gray */
    if (ret >= 0)
        ret = map(ctx, mapped, in, peak);
    if (ret >= 0)
        ret = convert(ctx, &s->after, out, mapped);
    av_frame_free(&mapped);
    return ret;
}

static int value_or(int value, int fallback)
{
    return value >= 0 ? value : fallback;
}

static void label_as_sdr(const AVFilterContext *ctx, AVFrame *out)
{
    const TonemapGPU *s         = ff_gpu_priv(ctx);
    const AVFilterLink *outlink = ctx->outputs[0];

    out->color_trc       = value_or(s->options.transfer, AVCOL_TRC_BT709);
    out->color_primaries = value_or(s->options.primaries, AVCOL_PRI_BT709);
    out->colorspace      = outlink->colorspace;
    out->color_range     = outlink->color_range;
    out->chroma_location = AVCHROMA_LOC_UNSPECIFIED;
    if (is_yuv(out->format)) {
        out->colorspace = value_or(s->options.matrix, AVCOL_SPC_BT709);
        if (out->color_range != AVCOL_RANGE_JPEG)
            out->color_range = AVCOL_RANGE_MPEG;
        if (av_pix_fmt_desc_get(out->format)->log2_chroma_w)
            out->chroma_location = AVCHROMA_LOC_LEFT;
    }
    ff_gpu_remove_hdr_data(&out->side_data, &out->nb_side_data);
}

static int render_hdr(AVFilterContext *ctx, AVFrame *out, AVFrame *in)
{
    TonemapGPU *s                    = ff_gpu_priv(ctx);
    const enum AVPixelFormat read    = ff_gpu_tonemap_working_format(in->format);
    const enum AVPixelFormat written = ff_gpu_tonemap_working_format(out->format);
    double peak                      = s->options.peak;
    AVFrame *source;
    int ret;

    if (peak == 0)
        peak = ff_gpu_follow_peak(ctx, &s->levels, in) / REFERENCE_WHITE;
    label_as_sdr(ctx, out);
    if (read == in->format)
        return map_through(ctx, written, out, in, peak);

    ret = new_like(&source, in, read);
    if (ret >= 0)
        ret = convert(ctx, &s->before, source, in);
    if (ret >= 0)
        ret = map_through(ctx, written, out, source, peak);
    av_frame_free(&source);
    return ret;
}

/** Label the result of a mere conversion. YUV keeps its matrix. */
static void label_like_link(const AVFilterLink *outlink, AVFrame *out, const AVFrame *in)
{
    if (!is_yuv(in->format) || !is_yuv(out->format))
        out->colorspace = outlink->colorspace;
    out->color_range = outlink->color_range;
}

static int render_linear(AVFilterContext *ctx, AVFrame *out, AVFrame *in)
{
    const TonemapGPU *s = ff_gpu_priv(ctx);
    double peak         = s->options.peak;

    if (peak == 0)
        peak = ff_determine_signal_peak(in);
    if (!(peak > 0) || isinf(peak))
        peak = HLG_PEAK_NITS / REFERENCE_WHITE;
    out->color_trc = AVCOL_TRC_LINEAR;
    ff_update_hdr_metadata(out, fmin(peak, INT_MAX / REFERENCE_WHITE));
    if (out->format != in->format)
        label_like_link(ctx->outputs[0], out, in);
    return map_through(ctx, in->format, out, in, peak);
}

/** As in tonemap, floats without a transfer are taken for linear light. */
static int is_linear_light(const AVFrame *frame)
{
    return ff_gpu_is_float_rgb(frame->format) &&
           (frame->color_trc == AVCOL_TRC_LINEAR || frame->color_trc == AVCOL_TRC_UNSPECIFIED);
}

static int changes_samples(const AVFilterLink *inlink, const AVFilterLink *outlink)
{
    return inlink->format != outlink->format ||
           (inlink->color_range == AVCOL_RANGE_JPEG) != (outlink->color_range == AVCOL_RANGE_JPEG);
}

/** @return what may surprise about the treatment of a frame, or NULL */
static const char *caveat(const AVFilterContext *ctx, const AVFrame *in)
{
    if (in->color_trc == AVCOL_TRC_LINEAR && !is_linear_light(in))
        return "Linear light in integers passes unchanged. Put format=gbrpf32le before this filter";
    if (ff_gpu_is_hdr(in) && is_yuv(in->format) && in->colorspace == AVCOL_SPC_UNSPECIFIED)
        return "The HDR input names no matrix, so it is taken for bt2020nc";
    if (in->color_trc == AVCOL_TRC_UNSPECIFIED && in->colorspace == AVCOL_SPC_BT2020_NCL &&
        !is_linear_light(in))
        return "The input names no transfer, so it passes as SDR. setparams=color_trc can name one";
    return NULL;
}

static int submit(AVFilterContext *ctx, AVFrame *const *frames)
{
    TonemapGPU *s      = ff_gpu_priv(ctx);
    AVFrame *in        = frames[0];
    const int is_sdr   = !ff_gpu_is_hdr(in) && !is_linear_light(in);
    const char *remark = caveat(ctx, in);
    AVFrame *out;
    int ret;

    if (ff_gpu_needs_reshaping(in)) {
        av_log(
            ctx, AV_LOG_ERROR,
            "Dolby Vision profile 5 is not supported: it has no HDR10, HLG or SDR base layer.\n");
        return AVERROR(ENOSYS);
    }
    if (remark)
        av_log_once(ctx, AV_LOG_WARNING, AV_LOG_TRACE, &s->has_warned, "%s.\n", remark);
    if (is_sdr && !changes_samples(ctx->inputs[0], ctx->outputs[0]))
        return ff_gpu_forward(ctx, in);

    ret = ff_gpu_new_successor(ctx, in, in->width, in->height, &out);
    if (ret < 0)
        return ret;
    out->alpha_mode = ctx->outputs[0]->alpha_mode;
    if (is_sdr) {
        label_like_link(ctx->outputs[0], out, in);
        ret = convert(ctx, &s->after, out, in);
    } else if (ff_gpu_is_hdr(in)) {
        ret = render_hdr(ctx, out, in);
    } else {
        ret = render_linear(ctx, out, in);
    }
    if (ret < 0) {
        av_frame_free(&out);
        return ret;
    }
    return ff_gpu_send(ctx, out);
}

static void uninit(AVFilterContext *ctx)
{
    TonemapGPU *s = ff_gpu_priv(ctx);

    ff_gpu_scale_plan_uninit(&s->before);
    ff_gpu_scale_plan_uninit(&s->after);
    sws_free_context(&s->sws);
}

GPU_FILTER(tonemap, "Turn HDR video into SDR on a GPU.", .flags = GPU_ANY_SIZE | GPU_NAMES_FORMAT,
           .priv_size = sizeof(TonemapGPU), .options = ff_gpu_tonemap_options, .init = init,
           .query_formats = query_formats, .config_output = config_output, .configure = configure,
           .submit = submit, .uninit = uninit);

/* The twin of scale: negotiation, and the properties of its frames. The size, the options and the
 * pixels are in gpu/scale/.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <float.h>
#include <string.h>

#include "libavutil/pixdesc.h"
#include "formats.h"
#include "gpu/scale/options.h"

static av_cold int preinit(AVFilterContext *ctx)
{
    ScaleGPU *s = ctx->priv;

    s->twin.converts = 1;
    ff_framesync_preinit(&s->sync);
    return (s->sws = sws_alloc_context()) ? 0 : AVERROR(ENOMEM);
}

static int check_labels(AVFilterContext *ctx, const ScaleLabels *labels, int output)
{
    const char *option = NULL;

    if (labels->matrix >= 0 && !sws_test_colorspace(labels->matrix, output))
        option = "color_matrix";
    else if (labels->primaries >= 0 && !sws_test_primaries(labels->primaries, output))
        option = "primaries";
    else if (labels->transfer >= 0 && !sws_test_transfer(labels->transfer, output))
        option = "transfer";
    if (option)
        av_log(ctx, AV_LOG_ERROR, "That value of %s_%s is not supported.\n", output ? "out" : "in",
               option);
    return option ? AVERROR(EINVAL) : 0;
}

/** @param name of the algorithm as an FFmpeg that has the option scaler spells it */
static int uses(SwsContext *sws, int flag, const char *name)
{
    const AVOption *choice = av_opt_find(sws, name, "sws_scaler", 0, 0);
    int64_t flags = 0, luma = 0, chroma = 0;

    av_opt_get_int(sws, "sws_flags", 0, &flags);
    av_opt_get_int(sws, "scaler", 0, &luma);
    av_opt_get_int(sws, "scaler_sub", 0, &chroma);
    return (!luma && flags & flag) ||
           (choice && (luma == choice->default_val.i64 || chroma == choice->default_val.i64));
}

/** On these values libswscale aborts, or overflows. */
static int check_parameter(AVFilterContext *ctx, SwsContext *sws)
{
    const char *rule = NULL;
    double value;

    if (av_opt_get_double(sws, "param0", 0, &value) < 0 || value == SWS_PARAM_DEFAULT)
        return 0;
    if (uses(sws, SWS_LANCZOS, "lanczos") && !(value > 0 && value <= 25))
        rule = "lanczos, param0 must be above 0 and at most 25";
    else if (uses(sws, SWS_GAUSS, "gaussian") && !(value >= 0))
        rule = "gauss, param0 must be at least 0";
    if (rule)
        av_log(ctx, AV_LOG_ERROR, "For %s, not %g.\n", rule, value);
    return rule ? AVERROR(EINVAL) : 0;
}

static av_cold int init(AVFilterContext *ctx)
{
    ScaleGPU *s = ctx->priv;
    int ret;

    if ((ret = ff_gpu_size_init(ctx, &s->size)) < 0 || (ret = check_labels(ctx, &s->in, 0)) < 0 ||
        (ret = check_labels(ctx, &s->out, 1)) < 0)
        return ret;
    for (int i = 0; i < 2; i++)
        if (s->param[i] != DBL_MAX &&
            (ret = av_opt_set_double(s->sws, i ? "param1" : "param0", s->param[i], 0)) < 0)
            return ret;
    av_opt_set_int(s->sws, "src_h_chr_pos", s->in.chroma_x, 0);
    av_opt_set_int(s->sws, "src_v_chr_pos", s->in.chroma_y, 0);
    av_opt_set_int(s->sws, "dst_h_chr_pos", s->out.chroma_x, 0);
    av_opt_set_int(s->sws, "dst_v_chr_pos", s->out.chroma_y, 0);
    if (s->flags && *s->flags && (ret = av_opt_set(s->sws, "sws_flags", s->flags, 0)) < 0)
        return ret;
    return check_parameter(ctx, s->sws);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    ScaleGPU *s = ctx->priv;

    ff_gpu_steps_reset(&s->plans[0].steps);
    ff_gpu_steps_reset(&s->plans[1].steps);
    ff_gpu_size_uninit(&s->size);
    sws_free_context(&s->sws);
    ff_gpu_uninit(ctx);
}

/** @param matrix, range the only ones to offer, unless they are unspecified */
static int offer(AVFilterFormatsConfig *cfg, int output, int matrix, int range)
{
    AVFilterFormats *formats = NULL, *matrices;
    unsigned count           = 0;
    int ret;

    for (const AVPixFmtDescriptor *desc = NULL; (desc = av_pix_fmt_desc_next(desc));)
        if (ff_gpu_scale_supports(av_pix_fmt_desc_get_id(desc)) &&
            (ret = ff_add_format(&formats, av_pix_fmt_desc_get_id(desc))) < 0)
            return ret;
    if ((ret = ff_formats_ref(formats, &cfg->formats)) < 0)
        return ret;

    matrices = matrix == AVCOL_SPC_UNSPECIFIED ? ff_all_color_spaces()
                                               : ff_make_formats_list_singleton(matrix);
    if ((ret = ff_formats_ref(matrices, &cfg->color_spaces)) < 0)
        return ret;
    for (unsigned i = 0; i < matrices->nb_formats; i++)
        if (sws_test_colorspace(matrices->formats[i], output))
            matrices->formats[count++] = matrices->formats[i];
    matrices->nb_formats = count;

    return ff_formats_ref(range == AVCOL_RANGE_UNSPECIFIED ? ff_all_color_ranges()
                                                           : ff_make_formats_list_singleton(range),
                          &cfg->color_ranges);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out)
{
    const ScaleGPU *s = ctx->priv;
    int ret           = offer(cfg_in[0], 0, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED);

    if (ret < 0 || (ret = offer(cfg_out[0], 1, s->out.matrix, s->out.range)) < 0)
        return ret;
    return ff_gpu_allow_hardware(ctx, cfg_in, cfg_out);
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx       = outlink->src;
    const AVFilterLink *inlink = ctx->inputs[0];
    ScaleGPU *s                = ctx->priv;
    int ret;

    if ((ret = ff_gpu_size_evaluate(ctx, &s->size, &s->twin.shape)) < 0)
        return ret;
    ff_gpu_reshape(ctx, s->twin.shape);

    if (outlink->w != inlink->w || outlink->h != inlink->h)
        GPU_SINCE_8(av_frame_side_data_remove_by_props(&outlink->side_data, &outlink->nb_side_data,
                                                       AV_SIDE_DATA_PROP_SIZE_DEPENDENT));
    if (s->in.primaries != s->out.primaries || s->in.transfer != s->out.transfer)
        GPU_SINCE_8(av_frame_side_data_remove_by_props(&outlink->side_data, &outlink->nb_side_data,
                                                       AV_SIDE_DATA_PROP_COLOR_DEPENDENT));
    return ff_gpu_configure(ctx, SCALE_KERNELS, 0);
}

static void label_input(const ScaleGPU *s, AVFrame *in)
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
    if (s->by_fields >= 0)
        in->flags =
            (in->flags & ~AV_FRAME_FLAG_INTERLACED) | s->by_fields * AV_FRAME_FLAG_INTERLACED;
}

static void label_output(const AVFilterContext *ctx, AVFrame *out, const AVFrame *in)
{
    const AVFilterLink *outlink = ctx->outputs[0];
    const ScaleGPU *s           = ctx->priv;
    const AVRational sar        = in->sample_aspect_ratio;

    out->color_range = outlink->color_range;
    out->colorspace  = outlink->colorspace;
    GPU_SINCE_8(out->alpha_mode = outlink->alpha_mode);
    if (s->out.chroma_location != AVCHROMA_LOC_UNSPECIFIED)
        out->chroma_location = s->out.chroma_location;
    if (s->out.primaries >= 0)
        out->color_primaries = s->out.primaries;
    if (s->out.transfer >= 0)
        out->color_trc = s->out.transfer;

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

/** Replace *frame by its scaled form, unless that is the same. */
static int scale(AVFilterContext *ctx, AVFrame **frame)
{
    ScaleGPU *s = ctx->priv;
    AVFrame *in = *frame, *out;
    ScalePlan *plan;
    int ret;

    if (!ff_gpu_scale_supports(in->format)) {
        av_log(ctx, AV_LOG_ERROR, "The format changed to %s; that needs a new graph.\n",
               av_get_pix_fmt_name(in->format));
        return AVERROR(EINVAL);
    }
    if ((ret = ff_gpu_size_follow(ctx, &s->size, in, &s->twin.shape)) < 0)
        return ret;
    label_input(s, in);
    if ((ret = ff_gpu_new_frame(ctx, in, s->twin.shape.w, s->twin.shape.h, &out)) < 0)
        return ret;
    label_output(ctx, out, in);

    plan = &s->plans[(in->flags & AV_FRAME_FLAG_INTERLACED) != 0];
    if (!sws_is_noop(out, in) && (ret = ff_gpu_scale_plan(ctx, plan, s->sws, out, in)) >= 0 &&
        (ret = ff_gpu_upload(ctx->inputs[0], in)) >= 0 &&
        (ret = ff_gpu_steps_run(&plan->steps, out, in)) >= 0)
        FFSWAP(AVFrame *, *frame, out);
    av_frame_free(&out);
    return ret;
}

static int filter_frame(AVFilterLink *inlink, AVFrame *frame)
{
    const int flags = frame->flags;
    int ret         = scale(inlink->dst, &frame);

    frame->flags = flags;
    return ff_gpu_send_unless(ret, inlink->dst, frame);
}

static int process_command(AVFilterContext *ctx, const char *command, const char *value,
                           char *reply, int reply_size, int flags)
{
    const int is_width  = !strcmp(command, "w") || !strcmp(command, "width");
    const int is_height = !strcmp(command, "h") || !strcmp(command, "height");
    ScaleGPU *s         = ctx->priv;
    int ret;

    if ((!is_width && !is_height) || !s->twin.configured)
        return AVERROR(ENOSYS);
    ret = ff_gpu_size_replace(ctx, &s->size, is_width ? SCALE_WIDTH : SCALE_HEIGHT, value,
                              &s->twin.shape);
    ff_gpu_reshape(ctx, s->twin.shape);
    return ret;
}

static const AVFilterPad inputs[]  = { GPU_INPUT_PAD(filter_frame) };
static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_scale_gpu = {
    GPU_FILTER(scale, "Resize and convert as scale does, on a GPU.", 0),
    GPU_CLASS(&ff_gpu_scale_class),
    .priv_size       = sizeof(ScaleGPU),
    .preinit         = preinit,
    .init            = init,
    .uninit          = uninit,
    .process_command = process_command,
    FILTER_INPUTS(inputs),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(query_formats),
};

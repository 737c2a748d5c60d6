/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "conversion.h"
#include "libavfilter/gpu/options.h"
#include "options.h"

/* clang-format off */
#define LABEL(name, help, field, count, group)                                                     \
    { name, help, offsetof(ScaleOptions, field), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, (count) - 1,  \
      GPU_FLAGS, .unit = (group) }

const AVOption ff_gpu_scale_more_options[] = {
#if GPU_HOST < 8
    GPU_CHOICE("bt470bg",  AVCOL_SPC_BT470BG, "color"),
    GPU_CHOICE("bt2020nc", AVCOL_SPC_BT2020_NCL, "color"),

    LABEL("in_primaries",  "the input's primaries",  in.primaries,  AVCOL_PRI_NB, "primaries"),
    LABEL("out_primaries", "the output's primaries", out.primaries, AVCOL_PRI_NB, "primaries"),
    GPU_CHOICE("auto",      -1, "primaries"),
    GPU_CHOICE("bt709",     AVCOL_PRI_BT709, "primaries"),
    GPU_CHOICE("bt470m",    AVCOL_PRI_BT470M, "primaries"),
    GPU_CHOICE("bt470bg",   AVCOL_PRI_BT470BG, "primaries"),
    GPU_CHOICE("smpte170m", AVCOL_PRI_SMPTE170M, "primaries"),
    GPU_CHOICE("smpte240m", AVCOL_PRI_SMPTE240M, "primaries"),
    GPU_CHOICE("film",      AVCOL_PRI_FILM, "primaries"),
    GPU_CHOICE("bt2020",    AVCOL_PRI_BT2020, "primaries"),
    GPU_CHOICE("smpte428",  AVCOL_PRI_SMPTE428, "primaries"),
    GPU_CHOICE("smpte431",  AVCOL_PRI_SMPTE431, "primaries"),
    GPU_CHOICE("smpte432",  AVCOL_PRI_SMPTE432, "primaries"),
    GPU_CHOICE("jedec-p22", AVCOL_PRI_JEDEC_P22, "primaries"),
    GPU_CHOICE("ebu3213",   AVCOL_PRI_EBU3213, "primaries"),

    LABEL("in_transfer",  "the input's transfer function",  in.transfer,  AVCOL_TRC_NB, "transfer"),
    LABEL("out_transfer", "the output's transfer function", out.transfer, AVCOL_TRC_NB, "transfer"),
    GPU_CHOICE("auto",         -1, "transfer"),
    GPU_CHOICE("bt709",        AVCOL_TRC_BT709, "transfer"),
    GPU_CHOICE("bt470m",       AVCOL_TRC_GAMMA22, "transfer"),
    GPU_CHOICE("gamma22",      AVCOL_TRC_GAMMA22, "transfer"),
    GPU_CHOICE("bt470bg",      AVCOL_TRC_GAMMA28, "transfer"),
    GPU_CHOICE("gamma28",      AVCOL_TRC_GAMMA28, "transfer"),
    GPU_CHOICE("smpte170m",    AVCOL_TRC_SMPTE170M, "transfer"),
    GPU_CHOICE("smpte240m",    AVCOL_TRC_SMPTE240M, "transfer"),
    GPU_CHOICE("linear",       AVCOL_TRC_LINEAR, "transfer"),
    GPU_CHOICE("iec61966-2-1", AVCOL_TRC_IEC61966_2_1, "transfer"),
    GPU_CHOICE("srgb",         AVCOL_TRC_IEC61966_2_1, "transfer"),
    GPU_CHOICE("iec61966-2-4", AVCOL_TRC_IEC61966_2_4, "transfer"),
    GPU_CHOICE("xvycc",        AVCOL_TRC_IEC61966_2_4, "transfer"),
    GPU_CHOICE("bt1361e",      AVCOL_TRC_BT1361_ECG, "transfer"),
    GPU_CHOICE("bt2020-10",    AVCOL_TRC_BT2020_10, "transfer"),
    GPU_CHOICE("bt2020-12",    AVCOL_TRC_BT2020_12, "transfer"),
    GPU_CHOICE("smpte2084",    AVCOL_TRC_SMPTE2084, "transfer"),
    GPU_CHOICE("smpte428",     AVCOL_TRC_SMPTE428, "transfer"),
    GPU_CHOICE("arib-std-b67", AVCOL_TRC_ARIB_STD_B67, "transfer"),

    { "reset_sar", "make the pixels square", offsetof(ScaleOptions, reset_sar), AV_OPT_TYPE_BOOL,
      { .i64 = 0 }, 0, 1, GPU_FLAGS },
#endif
    { "format", "the output's pixel format, also inside hardware frames", offsetof(ScaleOptions, format),
      AV_OPT_TYPE_PIXEL_FMT, { .i64 = AV_PIX_FMT_NONE }, AV_PIX_FMT_NONE, INT_MAX, GPU_FLAGS },
    { NULL }
};
/* clang-format on */

void ff_gpu_scale_order_options(AVOption *table)
{
    ff_gpu_move_option(table, "in_primaries", "in_v_chr_pos");
    ff_gpu_move_option(table, "out_primaries", "in_v_chr_pos");
    ff_gpu_move_option(table, "in_transfer", "in_v_chr_pos");
    ff_gpu_move_option(table, "out_transfer", "in_v_chr_pos");
    ff_gpu_move_option(table, "reset_sar", "param0");
    /* These two had their positions before there was a format. */
    ff_gpu_move_option(table, "device", "format");
    ff_gpu_move_option(table, "async_depth", "format");
}

static int check_labels(AVFilterContext *ctx, const ScaleLabels *labels, int is_output)
{
    const char *option = NULL;

    if (labels->matrix >= 0 && !sws_test_colorspace(labels->matrix, is_output))
        option = "color_matrix";
    else if (labels->primaries >= 0 && !sws_test_primaries(labels->primaries, is_output))
        option = "primaries";
    else if (labels->transfer >= 0 && !sws_test_transfer(labels->transfer, is_output))
        option = "transfer";
    if (!option)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "That value of %s_%s is not supported.\n", is_output ? "out" : "in",
           option);
    return AVERROR(EINVAL);
}

/** @param name of the algorithm as an FFmpeg that has the option scaler spells it */
static int uses_algorithm(SwsContext *sws, int flag, const char *name)
{
    const AVOption *choice = av_opt_find(sws, name, "sws_scaler", 0, 0);
    const int64_t luma     = ff_gpu_sws_option(sws, "scaler");
    const int64_t chroma   = ff_gpu_sws_option(sws, "scaler_sub");

    if (!luma && ff_gpu_sws_option(sws, "sws_flags") & flag)
        return 1;
    return choice && (luma == choice->default_val.i64 || chroma == choice->default_val.i64);
}

/** On these values libswscale aborts, or overflows. */
static int check_parameter(AVFilterContext *ctx, SwsContext *sws)
{
    const char *rule = NULL;
    double value     = SWS_PARAM_DEFAULT;

    av_opt_get_double(sws, "param0", 0, &value);
    if (value == SWS_PARAM_DEFAULT)
        return 0;
    if (uses_algorithm(sws, SWS_LANCZOS, "lanczos") && !(value > 0 && value <= 25))
        rule = "lanczos, param0 must be above 0 and at most 25";
    else if (uses_algorithm(sws, SWS_GAUSS, "gaussian") && !(value >= 0))
        rule = "gauss, param0 must be at least 0";
    if (!rule)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "For %s, not %g.\n", rule, value);
    return AVERROR(EINVAL);
}

/** FFmpeg 7.1's scale hands these to libswscale only when it converts. */
static void copy_chroma_positions(const AVFilterContext *ctx, SwsContext *sws)
{
    av_opt_set_int(sws, "src_h_chr_pos", ff_gpu_option_int(ctx, "in_h_chr_pos"), 0);
    av_opt_set_int(sws, "src_v_chr_pos", ff_gpu_option_int(ctx, "in_v_chr_pos"), 0);
    av_opt_set_int(sws, "dst_h_chr_pos", ff_gpu_option_int(ctx, "out_h_chr_pos"), 0);
    av_opt_set_int(sws, "dst_v_chr_pos", ff_gpu_option_int(ctx, "out_v_chr_pos"), 0);
}

int ff_gpu_scale_read_options(AVFilterContext *ctx, ScaleOptions *options)
{
    int ret;

    options->in = (ScaleLabels){
        .matrix          = ff_gpu_option_int(ctx, "in_color_matrix"),
        .range           = ff_gpu_option_int(ctx, "in_range"),
        .chroma_location = ff_gpu_option_int(ctx, "in_chroma_loc"),
        .primaries       = ff_gpu_option_int(ctx, "in_primaries"),
        .transfer        = ff_gpu_option_int(ctx, "in_transfer"),
    };
    options->out = (ScaleLabels){
        .matrix          = ff_gpu_option_int(ctx, "out_color_matrix"),
        .range           = ff_gpu_option_int(ctx, "out_range"),
        .chroma_location = ff_gpu_option_int(ctx, "out_chroma_loc"),
        .primaries       = ff_gpu_option_int(ctx, "out_primaries"),
        .transfer        = ff_gpu_option_int(ctx, "out_transfer"),
    };
    options->by_fields = ff_gpu_option_int(ctx, "interl");
    options->sws       = ff_gpu_option_child(ctx, sws_get_class());
    copy_chroma_positions(ctx, options->sws);

    ret = check_labels(ctx, &options->in, 0);
    if (ret >= 0)
        ret = check_labels(ctx, &options->out, 1);
    if (ret >= 0)
        ret = check_parameter(ctx, options->sws);
    return ret;
}

int ff_gpu_scale_exact_context(SwsContext **sws, const SwsContext *options)
{
    int64_t flags = ff_gpu_sws_option(options, "sws_flags") | SWS_ACCURATE_RND | SWS_BITEXACT;
    int ret;

    /* The original's fast_bilinear depends on the CPU, so there is nothing to be equal to. */
    if (flags & SWS_FAST_BILINEAR)
        flags ^= SWS_FAST_BILINEAR | SWS_BILINEAR;
    *sws = sws_alloc_context();
    if (!*sws)
        return AVERROR(ENOMEM);
    ret = av_opt_copy(*sws, options);
    if (ret >= 0)
        ret = av_opt_set_int(*sws, "sws_flags", flags, 0);
    if (ret < 0)
        sws_free_context(sws);
    return ret;
}

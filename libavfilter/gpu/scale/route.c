/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/pixdesc.h"
#include "conversion.h"
#include "route.h"

int ff_gpu_scale_supports(enum AVPixelFormat format)
{
    const uint64_t known =
        AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_BE;
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    const int depth                = desc->comp[0].depth;
    const int is_planar            = (desc->flags & AV_PIX_FMT_FLAG_PLANAR) != 0;

    if (desc->flags & ~known || depth < 8 || depth > 16 || !sws_test_format(format, 0) ||
        !sws_test_format(format, 1))
        return 0;
    if (desc->flags & AV_PIX_FMT_FLAG_RGB && !is_planar)
        return depth == 8 || depth == 16;
    if (desc->flags & AV_PIX_FMT_FLAG_BE)
        return 0;
    if (is_planar || desc->nb_components == 1)
        return 1;
    return format == AV_PIX_FMT_YUYV422 || format == AV_PIX_FMT_UYVY422;
}

/** Tell whether the device knows a format that libswscale knows, in this series of FFmpeg. */
static int knows_format(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);

    if (GPU_HOST < 9)
        return ff_gpu_scale_supports(format);
    if (desc->flags & AV_PIX_FMT_FLAG_BITSTREAM)
        return is_mono(format);
    return !(desc->flags & AV_PIX_FMT_FLAG_BAYER) && format != AV_PIX_FMT_UYYVYY411;
}

static const char *reason_in_options(const SwsContext *sws, const AVFrame *dst, const AVFrame *src)
{
    const int64_t flags    = ff_gpu_sws_option(sws, "sws_flags");
    const int64_t backends = ff_gpu_sws_option(sws, "sws_backends");
    const int resizes      = src->width != dst->width || src->height != dst->height;

    if (ff_gpu_sws_option(sws, "gamma") && resizes)
        return "gamma";
    if (ff_gpu_sws_option(sws, "alphablend") && has_alpha(src->format) && !has_alpha(dst->format))
        return "alphablend";
    if (flags & SWS_UNSTABLE)
        return "the flag unstable";
    if (flags & SWS_SRC_V_CHR_DROP_MASK)
        return "flags that drop chroma rows";
    if (backends && !(backends & SWS_BACKEND_LEGACY))
        return "sws_backends without legacy";
    return NULL;
}

const char *ff_gpu_scale_reason_in_request(const SwsContext *sws, const AVFrame *dst,
                                           const AVFrame *src)
{
    if (!knows_format(src->format))
        return "this input format";
    if (!knows_format(dst->format))
        return "this output format";
    return reason_in_options(sws, dst, src);
}

int ff_gpu_scale_recipe_matters(const AVFrame *dst, const AVFrame *src)
{
    const SwsGPUScaler steepest = { .across.taps = SWS_GPU_MAX_TAPS, .down.size = dst->height / 4 };

    if (av_get_bits_per_pixel(av_pix_fmt_desc_get(dst->format)) <= 8 &&
        dst->format != AV_PIX_FMT_GRAY8)
        return 1;
    if (dst->color_primaries != src->color_primaries || dst->color_trc != src->color_trc)
        return 1;
    return ff_gpu_steps_is_too_steep(&steepest, src->height);
}

static const char *reason_in_pass(const SwsGPUPass *pass)
{
    if (pass->direct)
        return NULL;
    if (pass->to_rgb.has_other_dither)
        return "this kind of dither";
    /* libswscale places the bits of such a byte in several ways. */
    if (is_mono(pass->dst_format) && pass->dst_w % 8)
        return "1-bit rows that end within a byte";
    if (ff_gpu_steps_is_too_steep(&pass->luma, pass->src_h) ||
        ff_gpu_steps_is_too_steep(&pass->chroma, pass->src_chroma_h))
        return "so steep a reduction";
    return NULL;
}

const char *ff_gpu_scale_reason_in_recipe(const SwsContext *sws, const SwsGPURecipe *recipe)
{
    const char *reason = NULL;

    if (recipe->is_dynamic)
        return "tone mapping by HDR10+ data";
    if (!recipe->nb_passes)
        return "a conversion of primaries or transfer";
    /* The table's result has alpha, whatever the source. */
    if (recipe->maps_colours && ff_gpu_sws_option(sws, "alphablend") &&
        !has_alpha(recipe->passes[recipe->nb_passes - 1].dst_format))
        return "alphablend";
    for (int n = 0; n < recipe->nb_passes && !reason; n++)
        reason = reason_in_pass(&recipe->passes[n]);
    return reason;
}

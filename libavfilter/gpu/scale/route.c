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
    if (!ff_gpu_scale_supports(src->format))
        return "this input format";
    if (!ff_gpu_scale_supports(dst->format))
        return "this output format";
    return reason_in_options(sws, dst, src);
}

static const char *reason_in_pass(const SwsGPUPass *pass)
{
    if (pass->direct)
        return NULL;
    if (ff_gpu_steps_is_too_steep(&pass->luma, pass->src_h) ||
        ff_gpu_steps_is_too_steep(&pass->chroma, pass->src_chroma_h))
        return "so steep a reduction";
    return NULL;
}

const char *ff_gpu_scale_reason_in_recipe(const SwsGPURecipe *recipe)
{
    const char *reason = NULL;

    if (recipe->maps_colours)
        return "a conversion of primaries or transfer";
    for (int n = 0; n < recipe->nb_passes && !reason; n++)
        reason = reason_in_pass(&recipe->passes[n]);
    return reason;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/formats.h"
#include "libavfilter/gpu/scale/route.h"
#include "libavfilter/gpu/traits.h"
#include "libavutil/opt.h"
#include "libavutil/pixdesc.h"
#include "formats.h"

int ff_gpu_tonemap_supports(enum AVPixelFormat format)
{
    return ff_gpu_is_float_rgb(format) || ff_gpu_scale_supports(format);
}

static int offer_only(int value, AVFilterFormats **list)
{
    return ff_formats_ref(ff_make_formats_list_singleton(value), list);
}

/** @param only the one to offer, unless it is AV_PIX_FMT_NONE */
static int offer_formats(AVFilterFormatsConfig *cfg, enum AVPixelFormat only)
{
    const AVPixFmtDescriptor *desc = NULL;
    AVFilterFormats *formats       = NULL;

    if (only != AV_PIX_FMT_NONE)
        return offer_only(only, &cfg->formats);
    while ((desc = av_pix_fmt_desc_next(desc))) {
        const enum AVPixelFormat format = av_pix_fmt_desc_get_id(desc);
        const int ret = ff_gpu_tonemap_supports(format) ? ff_add_format(&formats, format) : 0;

        if (ret < 0)
            return ret;
    }
    return ff_formats_ref(formats, &cfg->formats);
}

/** Find the matrix that the input will negotiate: that of the nearest filter before it which
 * allows only one. @return it, or -1 */
static int64_t coming_matrix(const AVFilterContext *ctx)
{
    const AVFilterLink *link = ctx->inputs[0];
    int64_t matrix           = -1;

    for (unsigned steps = ctx->graph->nb_filters; steps && link && link->src; steps--) {
        const AVFilterFormats *list = link->incfg.color_spaces;

        if (list && list->nb_formats == 1)
            return list->formats[0];
        /* A source may be asked for its lists only after this filter. */
        if (ff_gpu_has_trait(link->src, GPU_IS_BUFFER_SOURCE))
            av_opt_get_int(link->src->priv, "colorspace", 0, &matrix);
        link = link->src->nb_inputs ? link->src->inputs[0] : NULL;
    }
    return matrix;
}

/** Links do not tell HDR from SDR, but their matrix nearly does. SDR frames keep theirs, and a
 * scaler further on would convert them if the link had another. */
static int output_matrix(const AVFilterContext *ctx, const ToneOptions *options)
{
    const int coming = (int)coming_matrix(ctx);

    if (options->matrix >= 0)
        return options->matrix;
    switch (coming) {
    case AVCOL_SPC_UNSPECIFIED:
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
    case AVCOL_SPC_SMPTE240M:
        return coming;
    default:
        return AVCOL_SPC_BT709;
    }
}

int ff_gpu_tonemap_query(const AVFilterContext *ctx, const ToneOptions *options,
                         AVFilterFormatsConfig *in, AVFilterFormatsConfig *out)
{
    int ret = offer_formats(in, AV_PIX_FMT_NONE);

    if (ret >= 0)
        ret = ff_formats_ref(ff_all_color_spaces(), &in->color_spaces);
    if (ret >= 0)
        ret = ff_formats_ref(ff_all_color_ranges(), &in->color_ranges);
    if (ret >= 0)
        ret = offer_formats(out, options->format);
    if (ret >= 0)
        ret = offer_only(output_matrix(ctx, options), &out->color_spaces);
    if (ret < 0)
        return ret;
    if (options->range > AVCOL_RANGE_UNSPECIFIED)
        return offer_only(options->range, &out->color_ranges);
    return ff_formats_ref(ff_all_color_ranges(), &out->color_ranges);
}

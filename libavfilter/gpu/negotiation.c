/* Negotiating with hardware frames.
 *
 * FFmpeg does not negotiate the format inside a hardware frame. Left alone, it would compare output
 * formats with one that has no components, and pick gray or monow. So a twin with such input offers
 * one output format only: the same hardware, if everything downstream takes that, and otherwise one
 * that loses nothing, which it learns from the source or from a format filter.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/formats.h"
#include "libavutil/avstring.h"
#include "libavutil/hwcontext.h"
#include "libavutil/pixdesc.h"
#include "hardware.h"
#include "residency.h"
#include "source_frames.h"

/** What a link will carry. */
typedef struct Cargo {
    enum AVPixelFormat hardware; ///< or none, for software frames
    enum AVPixelFormat inside;   ///< none if unknown
} Cargo;

static const Cargo software = { AV_PIX_FMT_NONE, AV_PIX_FMT_NONE };

enum AVPixelFormat ff_gpu_planar(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format), *other = NULL;

    if (av_pix_fmt_count_planes(format) != 2 || desc->flags != AV_PIX_FMT_FLAG_PLANAR)
        return format;
    while ((other = av_pix_fmt_desc_next(other)))
        if (other->flags == desc->flags && other->nb_components == 3 && other->comp[2].plane == 2 &&
            other->comp[0].depth == desc->comp[0].depth && !other->comp[0].shift &&
            other->log2_chroma_w == desc->log2_chroma_w &&
            other->log2_chroma_h == desc->log2_chroma_h)
            return av_pix_fmt_desc_get_id(other);
    return format;
}

static enum AVPixelFormat sole(const AVFilterFormats *list)
{
    return list && list->nb_formats == 1 ? list->formats[0] : AV_PIX_FMT_NONE;
}

static int knows_hardware(const AVFilterContext *ctx)
{
    return fffilter(ctx->filter)->flags_internal & FF_FILTER_FLAG_HWFRAME_AWARE;
}

/** Tell whether a filter leaves the format alone, inside hardware frames too, as far as is known.
 */
static int keeps_format(const AVFilterContext *ctx)
{
    if (ff_gpu_is_harmless(ctx))
        return 1;
    if (ctx->nb_inputs != 1 || !ctx->nb_outputs || knows_hardware(ctx))
        return 0;
    return fffilter(ctx->filter)->formats_state == FF_FILTER_FORMATS_PASSTHROUGH ||
           (ctx->inputs[0]->outcfg.formats &&
            ctx->inputs[0]->outcfg.formats == ctx->outputs[0]->incfg.formats);
}

/**
 * Tell whether all that follows a link takes a format. Twins pass the question on if it is about
 * hardware. Like the functions below, this gives AVERROR(EAGAIN) if a filter has yet to answer.
 *
 * @param steps ends the search in a graph with a loop
 */
static int is_wanted(const GPUTwin *asker, const AVFilterLink *link, enum AVPixelFormat format,
                     unsigned steps)
{
    const int passes = ff_gpu_as_twin(link->dst) && ff_gpu_is_hardware(format);
    int wanted       = 1;

    if (!steps)
        return 0;
    if (passes && link != link->dst->inputs[0])
        return 1;
    if (!passes && !link->outcfg.formats)
        return AVERROR(EAGAIN);
    if (asker->prefers_software && !link->dst->nb_outputs && ff_gpu_is_hardware(format))
        return sole(link->outcfg.formats) == format;
    for (unsigned i = 0; !passes && i < link->outcfg.formats->nb_formats; i++)
        if ((wanted = link->outcfg.formats->formats[i] == format))
            break;
    for (unsigned i = 0;
         wanted > 0 && (passes || keeps_format(link->dst)) && i < link->dst->nb_outputs; i++)
        wanted = is_wanted(asker, link->dst->outputs[i], format, steps - 1);
    return wanted;
}

/** A guess, which is checked when the link is configured. */
static enum AVPixelFormat find_inside(const AVFilterLink *link)
{
    for (;; link = link->src->inputs[0]) {
        const enum AVPixelFormat format = sole(link->incfg.formats);
        const AVBufferRef *frames       = av_match_name(link->src->filter->name, "buffer")
                                              ? ff_gpu_source_frames(link->src)
                                              : NULL;

        if (frames)
            return ((const AVHWFramesContext *)frames->data)->sw_format;
        if (format != AV_PIX_FMT_NONE &&
            !(av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_HWACCEL))
            return format;
        if (!keeps_format(link->src) && !av_match_name(link->src->filter->name, "hwupload,hwmap"))
            return AV_PIX_FMT_NONE;
    }
}

/** An unknown format is left for the last twin of a run to settle. */
static int gives_hardware(const AVFilterContext *ctx, Cargo input)
{
    if (input.inside == AV_PIX_FMT_NONE && ff_gpu_as_twin(ctx->outputs[0]->dst))
        return 1;
    return is_wanted(ctx->priv, ctx->outputs[0], input.hardware, ctx->graph->nb_filters);
}

static int find_cargo(const AVFilterLink *link, Cargo *cargo, unsigned steps)
{
    const AVFilterContext *src = link->src;
    const AVBufferRef *frames =
        av_match_name(src->filter->name, "buffer") ? ff_gpu_source_frames(src) : NULL;
    enum AVPixelFormat format =
        frames ? ((const AVHWFramesContext *)frames->data)->format : sole(link->incfg.formats);
    int ret;

    *cargo = software;
    if (!steps)
        return 0;
    if (ff_gpu_as_twin(src)) {
        if ((ret = find_cargo(src->inputs[0], cargo, steps - 1)) >= 0 &&
            cargo->hardware != AV_PIX_FMT_NONE && !(ret = gives_hardware(src, *cargo)))
            *cargo = software;
        return ret;
    }
    if (keeps_format(src) && (ret = find_cargo(src->inputs[0], cargo, steps - 1)) < 0)
        return ret;
    if (cargo->hardware == AV_PIX_FMT_NONE && ff_gpu_is_hardware(format))
        *cargo = (Cargo){ format, find_inside(link) };
    if (!link->incfg.formats && !frames && !keeps_format(src) && src->nb_inputs &&
        knows_hardware(src))
        return AVERROR(EAGAIN);
    return 0;
}

/** Choose the software format of the output of a twin whose input is hardware. */
static int choose_output(const AVFilterContext *ctx, enum AVPixelFormat inside)
{
    const GPUTwin *twin             = ctx->priv;
    const enum AVPixelFormat planar = inside == AV_PIX_FMT_NONE ? inside : ff_gpu_planar(inside);
    enum AVPixelFormat best         = AV_PIX_FMT_NONE;
    int count                       = 0;

    for (int format = 0; format < AV_PIX_FMT_NB; format++) {
        const enum AVPixelFormat same = ff_gpu_planar(format);
        int wanted                    = (twin->takes[0][format] || twin->takes[0][same]) &&
                     (twin->converts || planar == AV_PIX_FMT_NONE || same == planar);

        if (wanted &&
            (wanted = is_wanted(ctx->priv, ctx->outputs[0], format, ctx->graph->nb_filters)) < 0)
            return wanted;
        if (wanted && (!count++ || (planar != AV_PIX_FMT_NONE && best != planar)))
            best = count == 1 || format == planar
                       ? format
                       : av_find_best_pix_fmt_of_2(
                             best, format, planar,
                             av_pix_fmt_desc_get(planar)->nb_components % 2 == 0, NULL);
    }
    if (planar != AV_PIX_FMT_NONE)
        return count ? best : planar;
    if (count == 1)
        return best;
    av_log((void *)ctx, AV_LOG_ERROR,
           "The format inside the hardware frames is not known yet, so add a filter such as "
           "format=yuv420p or format=yuv420p10 after this one to name it.\n");
    return AVERROR(EINVAL);
}

static int offer_only(AVFilterFormatsConfig *cfg, int format)
{
    ff_formats_unref(&cfg->formats);
    return ff_formats_ref(ff_make_formats_list_singleton(format), &cfg->formats);
}

static void take_back(AVFilterFormatsConfig *cfg)
{
    ff_formats_unref(&cfg->formats);
    ff_formats_unref(&cfg->color_spaces);
    ff_formats_unref(&cfg->color_ranges);
    GPU_SINCE_8(ff_formats_unref(&cfg->alpha_modes));
}

int ff_gpu_allow_hardware(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                          AVFilterFormatsConfig **cfg_out)
{
    GPUTwin *twin               = ctx->priv;
    Cargo cargo[GPU_MAX_INPUTS] = { software, software };
    int ret                     = 0;

    for (unsigned i = 0; i < ctx->nb_inputs && ret >= 0; i++) {
        for (unsigned n = 0; n < cfg_in[i]->formats->nb_formats; n++)
            if (cfg_in[i]->formats->formats[n] < AV_PIX_FMT_NB)
                twin->takes[i][cfg_in[i]->formats->formats[n]] = 1;
        if (ctx->inputs[i])
            ret = find_cargo(ctx->inputs[i], &cargo[i], ctx->graph->nb_filters);
    }
    if (ret >= 0 && cargo->hardware != AV_PIX_FMT_NONE &&
        (ret = gives_hardware(ctx, *cargo)) >= 0 &&
        (ret = ret ? cargo->hardware : choose_output(ctx, cargo->inside)) >= 0)
        ret = offer_only(cfg_out[0], ret);
    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        if (ret == AVERROR(EAGAIN))
            take_back(cfg_in[i]);
        else if (ret >= 0 && cargo[i].hardware != AV_PIX_FMT_NONE)
            ret = offer_only(cfg_in[i], cargo[i].hardware);
    }
    if (ret == AVERROR(EAGAIN))
        take_back(cfg_out[0]);
    return ret;
}

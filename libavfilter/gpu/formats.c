/* Negotiating as the original does, by asking it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavfilter/formats.h"
#include "libavutil/avstring.h"
#include "libavutil/pixdesc.h"
#include "twin.h"

/** Leave out the formats whose pixels are not plain bytes in rows. FFmpeg converts those. */
static void prune(AVFilterFormats *formats)
{
    const uint64_t odd = AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM |
                         AV_PIX_FMT_FLAG_BAYER;
    unsigned count = 0;

    for (unsigned i = 0; i < formats->nb_formats; i++)
        if (!(av_pix_fmt_desc_get(formats->formats[i])->flags & odd))
            formats->formats[count++] = formats->formats[i];
    formats->nb_formats = count;
}

static void move(AVFilterFormats **from, AVFilterFormats **to)
{
    if (*from)
        ff_formats_changeref(from, to);
}

/** Call a query function of the older kind, which writes into the filter's links. */
static int query_links(AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                       AVFilterFormatsConfig **cfg_out)
{
    AVFilterLink inputs[GPU_MAX_INPUTS] = { 0 }, output = { .type = AVMEDIA_TYPE_VIDEO };
    int ret;

    for (unsigned i = 0; i < ctx->nb_inputs; i++)
        ctx->inputs[i] = &inputs[i];
    ctx->outputs[0] = &output;
    ret             = fffilter(ctx->filter)->formats.query_func(ctx);
    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        move(&inputs[i].outcfg.formats, &cfg_in[i]->formats);
        ctx->inputs[i] = NULL;
    }
    move(&output.incfg.formats, &cfg_out[0]->formats);
    ctx->outputs[0] = NULL;
    return ret;
}

/** Let an instance of the original answer, with the twin's integer options. */
static int ask(const AVFilterContext *ctx, const AVFilter *original, AVFilterFormatsConfig **cfg_in,
               AVFilterFormatsConfig **cfg_out)
{
    AVFilterGraph *graph      = avfilter_graph_alloc();
    AVFilterContext *stand_in = NULL;
    int ret                   = AVERROR(ENOMEM);
    int64_t value;

    if (graph) {
        graph->thread_type = 0;
        stand_in           = avfilter_graph_alloc_filter(graph, original, ctx->name);
    }
    if (stand_in) {
        for (const AVOption *o = NULL;
             original->priv_class && (o = av_opt_next(stand_in->priv, o));)
            if (o->type == AV_OPT_TYPE_INT && av_opt_get_int(ctx->priv, o->name, 0, &value) >= 0 &&
                (double)value <= o->max)
                av_opt_set_int(stand_in->priv, o->name, value, 0);
        ret = fffilter(original)->formats_state == FF_FILTER_FORMATS_QUERY_FUNC
                  ? query_links(stand_in, cfg_in, cfg_out)
                  : fffilter(original)->formats.query_func2(stand_in, cfg_in, cfg_out);
    }
    avfilter_graph_free(&graph);
    return ret;
}

int ff_gpu_query_formats_of(const AVFilterContext *ctx, const char *name,
                            AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    const AVFilter *original = avfilter_get_by_name(name);
    int ret;

    if (!original)
        return AVERROR_BUG;
    if (fffilter(original)->formats_state == FF_FILTER_FORMATS_PIXFMT_LIST)
        ret = ff_set_pixel_formats_from_list2(ctx, cfg_in, cfg_out,
                                              fffilter(original)->formats.pixels_list);
    else if (fffilter(original)->formats_state == FF_FILTER_FORMATS_QUERY_FUNC ||
             fffilter(original)->formats_state == FF_FILTER_FORMATS_QUERY_FUNC2)
        ret = ask(ctx, original, cfg_in, cfg_out);
    else
        ret = ff_set_common_formats2(ctx, cfg_in, cfg_out, ff_all_formats(AVMEDIA_TYPE_VIDEO));
    if (ret < 0)
        return ret;
    prune(cfg_in[0]->formats);
    return ff_gpu_allow_hardware(ctx, cfg_in, cfg_out);
}

int ff_gpu_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out)
{
    const char *name = ctx->filter->name;
    char stem[64];

    av_strlcpy(stem, name, FFMIN(strlen(name) - strlen("_gpu") + 1, sizeof(stem)));
    return ff_gpu_query_formats_of(ctx, stem, cfg_in, cfg_out);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/pixdesc.h"
#include "formats.h"

/** Leave out the formats whose pixels are not plain bytes in rows. FFmpeg converts those. */
static void keep_plain_formats(AVFilterFormats *list)
{
    const uint64_t not_plain = AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_PAL |
                               AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_BAYER;
    unsigned count = 0;

    for (unsigned i = 0; i < list->nb_formats; i++)
        if (!(av_pix_fmt_desc_get(list->formats[i])->flags & not_plain))
            list->formats[count++] = list->formats[i];
    list->nb_formats = count;
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out)
{
    const FFFilter *original = ff_gpu_twin(ctx)->filter->original;
    int ret;

    if (original->formats_state == FF_FILTER_FORMATS_QUERY_FUNC2)
        ret = original->formats.query_func2(ctx, cfg_in, cfg_out);
    else
        ret = ff_set_common_formats2(ctx, cfg_in, cfg_out, ff_all_formats(AVMEDIA_TYPE_VIDEO));
    if (ret >= 0)
        keep_plain_formats(cfg_in[0]->formats);
    return ret;
}

/** For an original whose query function is of the older kind, which writes into the links. */
static int query_links(AVFilterContext *ctx)
{
    const int ret = ff_gpu_twin(ctx)->filter->original->formats.query_func(ctx);

    if (ret >= 0)
        keep_plain_formats(ctx->inputs[0]->outcfg.formats);
    return ret;
}

void ff_gpu_choose_query(const GPUFilter *filter, FFFilter *completed)
{
    if (filter->definition->query_formats) {
        completed->formats_state       = FF_FILTER_FORMATS_QUERY_FUNC2;
        completed->formats.query_func2 = filter->definition->query_formats;
    } else if (completed->formats_state == FF_FILTER_FORMATS_QUERY_FUNC) {
        completed->formats.query_func = query_links;
    } else if (completed->formats_state != FF_FILTER_FORMATS_PIXFMT_LIST) {
        completed->formats_state       = FF_FILTER_FORMATS_QUERY_FUNC2;
        completed->formats.query_func2 = query_formats;
    }
}

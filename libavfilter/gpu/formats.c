/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/pixdesc.h"
#include "formats.h"

/** Hardware frames reach a twin through a bridge, which offers the format inside them. */
static void keep_software_formats(AVFilterFormats *list)
{
    unsigned count = 0;

    for (unsigned i = 0; i < list->nb_formats; i++)
        if (!(av_pix_fmt_desc_get(list->formats[i])->flags & AV_PIX_FMT_FLAG_HWACCEL))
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
        keep_software_formats(cfg_in[0]->formats);
    return ret;
}

/** For an original whose query function is of the older kind, which writes into the links. */
static int query_links(AVFilterContext *ctx)
{
    const int ret = ff_gpu_twin(ctx)->filter->original->formats.query_func(ctx);

    if (ret >= 0)
        keep_software_formats(ctx->inputs[0]->outcfg.formats);
    return ret;
}

void ff_gpu_choose_query(const GPUFilter *filter, FFFilter *completed)
{
    if (filter->definition->query_formats) {
        completed->formats_state       = FF_FILTER_FORMATS_QUERY_FUNC2;
        completed->formats.query_func2 = filter->definition->query_formats;
    } else if (completed->formats_state == FF_FILTER_FORMATS_QUERY_FUNC) {
        completed->formats.query_func = query_links;
    } else if (completed->formats_state == FF_FILTER_FORMATS_QUERY_FUNC2 ||
               completed->formats_state == FF_FILTER_FORMATS_PASSTHROUGH) {
        completed->formats_state       = FF_FILTER_FORMATS_QUERY_FUNC2;
        completed->formats.query_func2 = query_formats;
    }
}

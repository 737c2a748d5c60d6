/* Negotiating as the original does.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavfilter/formats.h"
#include "libavutil/avstring.h"
#include "twin.h"

int ff_gpu_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out)
{
    const char *name = ctx->filter->name;
    const AVFilter *original;
    char stem[64];

    av_strlcpy(stem, name, FFMIN(strlen(name) - strlen("_gpu") + 1, sizeof(stem)));
    original = avfilter_get_by_name(stem);
    if (!original || fffilter(original)->formats_state != FF_FILTER_FORMATS_PIXFMT_LIST)
        return AVERROR_BUG;
    return ff_set_pixel_formats_from_list2(ctx, cfg_in, cfg_out,
                                           fffilter(original)->formats.pixels_list);
}

/* Included in FFmpeg's libavfilter/graphparser.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/filter.h"

/** Give a new twin the graph's options for scalers. If they are bad, it is freed, as scale is. */
static int gpu_apply_scaler_options(AVFilterContext **ctx)
{
    const int ret = ff_gpu_apply_scaler_options(*ctx);

    if (ret >= 0)
        return 0;
    avfilter_free(*ctx);
    *ctx = NULL;
    return ret;
}

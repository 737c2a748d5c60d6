/* Reading the lists of formats that links have during negotiation. A list may be NULL.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HARDWARE_LISTS_H
#define AVFILTER_GPU_HARDWARE_LISTS_H

#include "libavfilter/formats.h"
#include "libavutil/pixdesc.h"

static inline int ff_gpu_list_has(const AVFilterFormats *list, int format)
{
    for (unsigned i = 0; list && i < list->nb_formats; i++)
        if (list->formats[i] == format)
            return 1;
    return 0;
}

static inline int ff_gpu_lists_overlap(const AVFilterFormats *a, const AVFilterFormats *b)
{
    for (unsigned i = 0; a && i < a->nb_formats; i++)
        if (ff_gpu_list_has(b, a->formats[i]))
            return 1;
    return 0;
}

static inline int ff_gpu_list_has_hardware(const AVFilterFormats *list)
{
    for (unsigned i = 0; list && i < list->nb_formats; i++)
        if (av_pix_fmt_desc_get(list->formats[i])->flags & AV_PIX_FMT_FLAG_HWACCEL)
            return 1;
    return 0;
}

static inline int ff_gpu_list_is_all_hardware(const AVFilterFormats *list)
{
    for (unsigned i = 0; list && i < list->nb_formats; i++)
        if (!(av_pix_fmt_desc_get(list->formats[i])->flags & AV_PIX_FMT_FLAG_HWACCEL))
            return 0;
    return list && list->nb_formats;
}

#endif /* AVFILTER_GPU_HARDWARE_LISTS_H */

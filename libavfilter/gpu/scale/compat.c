/* What scale_gpu needs and FFmpeg 7.1 lacks. ../compat.h gives these their later names.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavfilter/gpu/compat.h"

#if GPU_HOST < 8
#undef ff_scale_adjust_dimensions

int ff_gpu_knows_matrix(enum AVColorSpace matrix)
{
    return matrix <= AVCOL_SPC_BT2020_NCL && matrix != AVCOL_SPC_RESERVED &&
           matrix != AVCOL_SPC_YCGCO;
}

int ff_gpu_is_label(const char *name)
{
    return name && strcmp(name, "reserved") != 0;
}

static int depends_on(enum AVFrameSideDataType type)
{
    switch (type) {
    case AV_FRAME_DATA_DETECTION_BBOXES:
    case AV_FRAME_DATA_LCEVC:
    case AV_FRAME_DATA_MOTION_VECTORS:
    case AV_FRAME_DATA_PANSCAN:
    case AV_FRAME_DATA_REGIONS_OF_INTEREST:
    case AV_FRAME_DATA_SPHERICAL:
    case AV_FRAME_DATA_VIDEO_HINT:
        return AV_SIDE_DATA_PROP_SIZE_DEPENDENT;
    case AV_FRAME_DATA_CONTENT_LIGHT_LEVEL:
    case AV_FRAME_DATA_DOVI_METADATA:
    case AV_FRAME_DATA_DOVI_RPU_BUFFER:
    case AV_FRAME_DATA_DYNAMIC_HDR_PLUS:
    case AV_FRAME_DATA_DYNAMIC_HDR_VIVID:
    case AV_FRAME_DATA_ICC_PROFILE:
    case AV_FRAME_DATA_MASTERING_DISPLAY_METADATA:
        return AV_SIDE_DATA_PROP_COLOR_DEPENDENT;
    default:
        return 0;
    }
}

void ff_gpu_remove_side_data(AVFrameSideData ***list, int *count, int props)
{
    for (int i = *count - 1; i >= 0; i--)
        if (i < *count && depends_on((*list)[i]->type) & props)
            av_frame_side_data_remove(list, count, (*list)[i]->type);
}

/** Adjust for a picture of the stretched shape, whose width is whole once it is n times as large.
 */
static int adjust(const AVFilterLink *link, double stretch, double n, int *w, int *h,
                  int keep_aspect, int divisor)
{
    AVFilterLink shape = { .dst = link->dst };

    n = stretch == 1 ? 1 : n;
    if (!(link->w * stretch * n <= INT_MAX) || link->h * n > INT_MAX)
        return AVERROR(EINVAL);
    shape.w = (int)(link->w * stretch * n);
    shape.h = (int)(link->h * n);
    return ff_scale_adjust_dimensions(&shape, w, h, keep_aspect, divisor);
}

/* 7.1's helper cannot stretch. The later one truncates the stretched width at once where it derives
 * a width, but where it derives a height, only after multiplying by the height's divisor. */
int ff_gpu_adjust_dimensions(const AVFilterLink *link, int *w, int *h, int keep_aspect, int divisor,
                             double stretch)
{
    int ret     = adjust(link, stretch, *w >= 0 && *h < 0 ? -(double)*h : 1, w, h, 0, 1);
    int other_w = *w, other_h = *h;

    if (ret >= 0)
        ret = adjust(link, stretch, 1, w, &other_h, keep_aspect, divisor);
    if (ret < 0)
        return ret;
    return adjust(link, stretch, divisor, &other_w, h, keep_aspect, divisor);
}

#endif

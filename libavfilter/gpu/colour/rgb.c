/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/pixdesc.h"
#include "rgb.h"

static int slot_of(enum AVPixelFormat format, int component)
{
    const AVComponentDescriptor *found = &av_pix_fmt_desc_get(format)->comp[component];

    return found->plane + (found->offset >> ff_gpu_log2_bytes(format));
}

RgbLayout ff_gpu_rgb_layout(GPUShape shape)
{
    const Planes planes  = ff_gpu_planes(shape);
    const int log2_bytes = ff_gpu_log2_bytes(shape.format);
    const int step       = av_pix_fmt_desc_get(shape.format)->comp[0].step >> log2_bytes;

    return (RgbLayout){
        .plane      = planes.luma,
        .width      = shape.w,
        .log2_bytes = log2_bytes,
        .is_packed  = step > 1,
        .nb_slots   = planes.count * step,
        .red        = slot_of(shape.format, 0),
        .green      = slot_of(shape.format, 1),
        .blue       = slot_of(shape.format, 2),
    };
}

GPUGrid ff_gpu_rgb_grid(int w, int h)
{
    return (GPUGrid){ (w - 1) / (4 * GROUP_QUADS) + 1, (h - 1) / GROUP_ROWS + 1 };
}

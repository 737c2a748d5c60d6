/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/gpu.h"
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "planes.h"

int64_t ff_gpu_picture_bytes(GPUShape shape)
{
    size_t offset[4];
    int linesize[4];

    return av_gpu_frame_layout(shape.format, shape.w, shape.h, offset, linesize);
}

int64_t ff_gpu_widened_bytes(GPUShape shape)
{
    const int samples_per_word = 4 >> ff_gpu_log2_bytes(shape.format);

    return ff_gpu_picture_bytes(shape) * samples_per_word;
}

int ff_gpu_log2_bytes(enum AVPixelFormat format)
{
    const int depth = av_pix_fmt_desc_get(format)->comp[0].depth;

    return (depth > 8) + (depth > 16);
}

int ff_gpu_peak(enum AVPixelFormat format)
{
    return (1 << av_pix_fmt_desc_get(format)->comp[0].depth) - 1;
}

static int is_planar_form_of(const AVPixFmtDescriptor *planar, const AVPixFmtDescriptor *paired)
{
    if (planar->flags != paired->flags || planar->nb_components != 3 || planar->comp[2].plane != 2)
        return 0;
    if (planar->comp[0].depth != paired->comp[0].depth || planar->comp[0].shift)
        return 0;
    return planar->log2_chroma_w == paired->log2_chroma_w &&
           planar->log2_chroma_h == paired->log2_chroma_h;
}

enum AVPixelFormat ff_gpu_planar(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *desc  = av_pix_fmt_desc_get(format);
    const AVPixFmtDescriptor *other = NULL;

    if (av_pix_fmt_count_planes(format) != 2 || desc->flags != AV_PIX_FMT_FLAG_PLANAR)
        return format;
    while ((other = av_pix_fmt_desc_next(other)))
        if (is_planar_form_of(other, desc))
            return av_pix_fmt_desc_get_id(other);
    return format;
}

/** @param log2_unit of the bytes that the widths count */
static Planes describe(GPUShape shape, int log2_unit)
{
    const int chroma_shift = av_pix_fmt_desc_get(shape.format)->log2_chroma_h;
    int linesize[4], row_bytes[4];
    size_t offset[4];

    if (av_gpu_frame_layout(shape.format, shape.w, shape.h, offset, linesize) < 0)
        return (Planes){ 0 };
    av_image_fill_linesizes(row_bytes, shape.format, shape.w);
    return (Planes){
        .luma   = { 0, linesize[0] / 4, row_bytes[0] >> log2_unit, shape.h },
        .chroma = { (int)(offset[1] / 4), linesize[1] / 4, row_bytes[1] >> log2_unit,
                    AV_CEIL_RSHIFT(shape.h, chroma_shift) },
        .count  = av_pix_fmt_count_planes(shape.format),
    };
}

Planes ff_gpu_planes(GPUShape shape)
{
    return describe(shape, ff_gpu_log2_bytes(shape.format));
}

Planes ff_gpu_byte_planes(GPUShape shape)
{
    return describe(shape, 0);
}

int ff_gpu_has_palette(enum AVPixelFormat format)
{
    return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_PAL) != 0;
}

int ff_gpu_palette_offset(GPUShape shape)
{
    return ff_gpu_byte_planes(shape).chroma.offset;
}

GPUGrid ff_gpu_grid(Planes planes, int rows)
{
    const int across = FFMAX(tiles_across(planes.luma), 1);
    int tiles        = 0;

    for (int i = 0; i < planes.count; i++)
        tiles += tiles_in(plane_of(planes, i), rows);
    return (GPUGrid){ across, (tiles + across - 1) / across };
}

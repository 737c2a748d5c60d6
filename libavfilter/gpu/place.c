/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "place.h"

/** Chroma begins at the sample that covers the first luma sample, in the input and the output. */
static int to_chroma(int position, int shift)
{
    return position < 0 ? -(-position >> shift) : position >> shift;
}

static void add_pass(GPUPasses *passes, const PlaceParams *params)
{
    ff_gpu_add_pass(passes, &(GPUPass){ "place", 0, GPU_BUFFERS(GPU_INPUT(0), GPU_OUTPUT(0)),
                                        GPU_PARAMS(*params), ff_gpu_grid(params->dst, TILE_ROWS) });
}

static void pair_columns(PlaceParams *params)
{
    const int has_pair = params->src.luma.width >= 2 * params->luma.step;

    if (has_pair)
        params->luma.step *= 2;
    else
        params->luma.x = 1; /* the sole column lies outside */
}

/** Describe two rows, with the padding between them, as one. */
static void join_rows(Plane *plane)
{
    plane->width += 4 * plane->stride;
    plane->stride *= 2;
    plane->height /= 2;
}

static void pair_rows(PlaceParams *params)
{
    av_assert0(params->luma.rows % 2 == 0);
    join_rows(&params->src.luma);
    join_rows(&params->dst.luma);
    params->luma.rows /= 2;
}

/** Describe a picture's palette as a picture of one row of bytes. */
static Planes palette_of(GPUShape shape)
{
    return (Planes){
        .luma  = { ff_gpu_palette_offset(shape), AVPALETTE_COUNT, AVPALETTE_SIZE, 1 },
        .count = 1,
    };
}

static void add_palette_copy(GPUPasses *passes, GPUShape in, GPUShape out)
{
    const PlaceParams params = {
        .dst  = palette_of(out),
        .src  = palette_of(in),
        .luma = { .step = 1, .rows = 1 },
    };

    add_pass(passes, &params);
}

void ff_gpu_add_placement(GPUPasses *passes, GPUShape in, const GPUPlacement *p)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(in.format);
    const int shift_x = desc->log2_chroma_w, shift_y = desc->log2_chroma_h;
    const int columns = in.w - p->cut_x, rows = in.h - p->cut_y;
    const GPUShape out = { in.format, p->w, p->h };
    PlaceParams params = {
        .dst   = ff_gpu_byte_planes(out),
        .src   = ff_gpu_byte_planes(in),
        .flags = p->flags,
    };
    int steps[4];

    av_image_fill_max_pixsteps(steps, NULL, desc);
    /* The steps of these formats count bits, so only their whole rows can move. */
    if (desc->flags & AV_PIX_FMT_FLAG_BITSTREAM) {
        av_assert0(p->w == in.w && !p->x && !p->cut_x && !(p->flags & ~PLACE_MIRROR_Y));
        steps[0] = 1;
    }
    params.luma   = (Window){ steps[0], p->x, p->y, rows };
    params.chroma = (Window){ steps[1], to_chroma(p->x, shift_x), to_chroma(p->y, shift_y),
                              AV_CEIL_RSHIFT(rows, shift_y) };
    if (p->cut_x) {
        params.src.luma.width   = columns * steps[0];
        params.src.chroma.width = AV_CEIL_RSHIFT(columns, shift_x) * steps[1];
    }
    if (p->mirrors_pairs && p->flags & PLACE_MIRROR_X)
        pair_columns(&params);
    if (p->mirrors_pairs && p->flags & PLACE_MIRROR_Y)
        pair_rows(&params);
    memcpy(params.background, p->background, sizeof(params.background));
    add_pass(passes, &params);
    if (ff_gpu_has_palette(in.format))
        add_palette_copy(passes, in, out);
}

int ff_gpu_place(AVFilterContext *ctx, AVFrame *in, const GPUPlacement *p)
{
    AVFrame *out;
    int ret;

    if (p->w == in->width && p->h == in->height && !p->x && !p->y && !p->flags)
        return ff_gpu_forward(ctx, in);
    ff_gpu_add_placement(ff_gpu_redeclare(ctx), ff_gpu_shape_of(in), p);
    if (!p->is_in_place)
        return ff_gpu_render(ctx, &in, 1, p->w, p->h);

    ret = ff_gpu_new_frame(ctx, in, in->width, in->height, &out);
    if (ret < 0)
        return ret;
    out->width  = p->w;
    out->height = p->h;
    return ff_gpu_render_into(ctx, &in, 1, out);
}

int ff_gpu_place_configure(AVFilterContext *ctx, GPUPasses *passes)
{
    ff_gpu_use_kernel(passes, "place", 0);
    return 0;
}

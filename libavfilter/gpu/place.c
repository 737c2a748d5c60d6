/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "place.h"

/** Chroma begins at the sample that covers the first luma sample, in the input and the output. */
static int to_chroma(int position, int shift)
{
    return position < 0 ? -(-position >> shift) : position >> shift;
}

void ff_gpu_add_placement(GPUPasses *passes, GPUShape in, const GPUPlacement *p)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(in.format);
    const int shift_x = desc->log2_chroma_w, shift_y = desc->log2_chroma_h;
    const int columns = in.w - p->cut_x, rows = in.h - p->cut_y;
    PlaceParams params = {
        .dst   = ff_gpu_byte_planes((GPUShape){ in.format, p->w, p->h }),
        .src   = ff_gpu_byte_planes(in),
        .flags = p->flags,
    };
    int steps[4];

    av_image_fill_max_pixsteps(steps, NULL, desc);
    params.luma   = (Window){ steps[0], p->x, p->y, rows };
    params.chroma = (Window){ steps[1], to_chroma(p->x, shift_x), to_chroma(p->y, shift_y),
                              AV_CEIL_RSHIFT(rows, shift_y) };
    if (p->cut_x) {
        params.src.luma.width   = columns * steps[0];
        params.src.chroma.width = AV_CEIL_RSHIFT(columns, shift_x) * steps[1];
    }
    memcpy(params.background, p->background, sizeof(params.background));
    ff_gpu_add_pass(passes, &(GPUPass){ "place", 0, GPU_BUFFERS(GPU_INPUT(0), GPU_OUTPUT(0)),
                                        GPU_PARAMS(params), ff_gpu_grid(params.dst, TILE_ROWS) });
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

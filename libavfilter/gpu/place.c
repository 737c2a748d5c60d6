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

static int run_kernel(const GPUTwin *twin, AVFrame *out, const AVFrame *in, const GPUPlacement *p)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(in->format);
    const int shift_x = desc->log2_chroma_w, shift_y = desc->log2_chroma_h;
    const int rows     = in->height - p->cut_y;
    PlaceParams params = { ff_gpu_planes_of(out, 0), ff_gpu_planes_of(in, 0), .flags = p->flags };
    int steps[4];

    av_image_fill_max_pixsteps(steps, NULL, desc);
    params.luma   = (Window){ steps[0], p->x, p->y, rows };
    params.chroma = (Window){ steps[1], to_chroma(p->x, shift_x), to_chroma(p->y, shift_y),
                              AV_CEIL_RSHIFT(rows, shift_y) };
    if (p->cut_x) {
        params.src.luma.width   = (in->width - p->cut_x) * steps[0];
        params.src.chroma.width = AV_CEIL_RSHIFT(in->width - p->cut_x, shift_x) * steps[1];
    }
    memcpy(params.background, p->background, sizeof(params.background));
    return ff_gpu_run_planes(twin->programs[0], in->buf, 1, out->buf, 1, &params.dst,
                             sizeof(params), TILE_ROWS);
}

int ff_gpu_place(AVFilterLink *inlink, AVFrame *in, const GPUPlacement *p)
{
    AVFilterContext *ctx = inlink->dst;
    AVFrame *out         = NULL;
    int ret;

    if (ctx->is_disabled ||
        (p->w == in->width && p->h == in->height && !p->x && !p->y && !p->flags))
        return ff_gpu_send(ctx, in);
    if ((ret = ff_gpu_upload(inlink, in)) >= 0 &&
        (ret = ff_gpu_new_frame(ctx, in, p->w, p->h, &out)) >= 0)
        ret = run_kernel(ctx->priv, out, in, p);
    av_frame_free(&in);
    return ff_gpu_send_unless(ret, ctx, out);
}

int ff_gpu_place_configure(AVFilterLink *outlink)
{
    return ff_gpu_configure(outlink->src, "place", 0);
}

/* The twin of avgblur.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/avgblur.h"
#include "libavutil/pixdesc.h"
#include "gpu/twin.h"

typedef struct AvgblurGPU {
    GPUTwin twin;
    AvgblurParams params;
} AvgblurGPU;

#define GPU_CONTEXT AvgblurGPU
/* clang-format off */
static const AVOption avgblur_gpu_options[] = {
    GPU_OPTION("sizeX", "radius across", params.radius_x, INT, { .i64 = 1 }, 1, 1024, GPU_RUNTIME_FLAGS),
    GPU_OPTION("planes", "a bit for each plane to filter", params.selected, INT, { .i64 = 15 }, 0, 15, GPU_RUNTIME_FLAGS),
    GPU_OPTION("sizeY", "radius down; 0 for sizeX", params.radius_y, INT, { .i64 = 0 }, 0, 1024, GPU_RUNTIME_FLAGS),
    GPU_OPTIONS_END
};
/* clang-format on */

AVFILTER_DEFINE_CLASS(avgblur_gpu);

/** In every plane, the radii are limited to half the size of the chroma. */
static int apply_options(AVFilterContext *ctx)
{
    const AVFilterLink *inlink     = ctx->inputs[0];
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(ff_gpu_format(ctx));
    AvgblurParams *p               = &((AvgblurGPU *)ctx->priv)->params;

    p->radius_y = FFMIN(p->radius_y ? p->radius_y : p->radius_x,
                        AV_CEIL_RSHIFT(inlink->h, desc->log2_chroma_h) / 2);
    p->radius_x = FFMIN(p->radius_x, AV_CEIL_RSHIFT(inlink->w, desc->log2_chroma_w) / 2);
    return 0;
}

static int render(AVFilterContext *ctx, AVFrame *out, const AVFrame *in)
{
    AvgblurGPU *s = ctx->priv;
    int ret       = ff_gpu_fit_scratch(&s->twin, in->width, in->height);

    s->params.planes = ff_gpu_planes(in);
    for (int across = 0; across < 2 && ret >= 0; across++) {
        AVBufferRef *const inputs[2] = { in->buf[0], s->twin.scratch[0] };

        s->params.across = across;
        ret              = ff_gpu_run_planes(s->twin.programs[0], inputs, 1 + across,
                                across ? out->buf : s->twin.scratch, 1, &s->params.planes,
                                             sizeof(s->params), GROUP_ROWS * (across ? 1 : AVGBLUR_RUN));
    }
    return ret;
}

static int config_output(AVFilterLink *outlink)
{
    GPUTwin *twin = outlink->src->priv;

    twin->nb_scratch    = 1;
    twin->render        = render;
    twin->apply_options = apply_options;
    return ff_gpu_configure(outlink->src, "avgblur",
                            ff_gpu_log2_bytes(ff_gpu_format(outlink->src)));
}

static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_avgblur_gpu = {
    GPU_FILTER(avgblur, "Blur with a box as avgblur does, on a GPU.", GPU_TIMELINE),
    GPU_CLASS(&avgblur_gpu_class),
    .priv_size       = sizeof(AvgblurGPU),
    .uninit          = ff_gpu_uninit,
    .process_command = ff_gpu_process_command,
    FILTER_INPUTS(ff_gpu_default_input),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_gpu_query_formats),
};

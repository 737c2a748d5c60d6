/* The twin of transpose.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "transpose.h"
#include "gpu/place.h"

/** A bit of dir: the old way to spell passthrough=landscape. */
#define DIR_LANDSCAPE 4

typedef struct TransposeGPU {
    GPUTwin twin;
    int dir;
    int passthrough;
    int passes; ///< whether that applies to the input
} TransposeGPU;

#define GPU_CONTEXT TransposeGPU
/* clang-format off */
static const AVOption transpose_gpu_options[] = {
    GPU_OPTION("dir", "how to turn", dir, INT, { .i64 = TRANSPOSE_CCLOCK_FLIP }, 0, 7, GPU_FLAGS, .unit = "dir"),
    GPU_CHOICE("cclock_flip", "left, and upside down",  TRANSPOSE_CCLOCK_FLIP, GPU_FLAGS, "dir"),
    GPU_CHOICE("clock",       "right",                  TRANSPOSE_CLOCK,       GPU_FLAGS, "dir"),
    GPU_CHOICE("cclock",      "left",                   TRANSPOSE_CCLOCK,      GPU_FLAGS, "dir"),
    GPU_CHOICE("clock_flip",  "right, and upside down", TRANSPOSE_CLOCK_FLIP,  GPU_FLAGS, "dir"),
    GPU_OPTION("passthrough", "which input to leave alone", passthrough, INT,
               { .i64 = TRANSPOSE_PT_TYPE_NONE }, 0, INT_MAX, GPU_FLAGS, .unit = "passthrough"),
    GPU_CHOICE("none",      "none",               TRANSPOSE_PT_TYPE_NONE,      GPU_FLAGS, "passthrough"),
    GPU_CHOICE("portrait",  "upright and square", TRANSPOSE_PT_TYPE_PORTRAIT,  GPU_FLAGS, "passthrough"),
    GPU_CHOICE("landscape", "wide and square",    TRANSPOSE_PT_TYPE_LANDSCAPE, GPU_FLAGS, "passthrough"),
    GPU_OPTIONS_END
};
/* clang-format on */

AVFILTER_DEFINE_CLASS(transpose_gpu);

static int filter_frame(AVFilterLink *inlink, AVFrame *in)
{
    const TransposeGPU *s = inlink->dst->priv;
    const int flags =
        PLACE_TRANSPOSE | (s->dir & 1 ? PLACE_MIRROR_Y : 0) | (s->dir & 2 ? PLACE_MIRROR_X : 0);

    if (s->passes)
        return ff_gpu_send(inlink->dst, in);
    if (in->sample_aspect_ratio.num)
        in->sample_aspect_ratio = av_inv_q(in->sample_aspect_ratio);
    return ff_gpu_place(inlink, in, &(GPUPlacement){ in->height, in->width, .flags = flags });
}

static int config_output(AVFilterLink *outlink)
{
    const AVFilterLink *inlink = outlink->src->inputs[0];
    const AVRational sar       = inlink->sample_aspect_ratio;
    TransposeGPU *s            = outlink->src->priv;

    if (s->dir & DIR_LANDSCAPE || s->passthrough == TRANSPOSE_PT_TYPE_LANDSCAPE)
        s->passes = inlink->w >= inlink->h;
    else
        s->passes = s->passthrough == TRANSPOSE_PT_TYPE_PORTRAIT && inlink->w <= inlink->h;
    if (!s->passes) {
        outlink->w                   = inlink->h;
        outlink->h                   = inlink->w;
        outlink->sample_aspect_ratio = sar.num ? av_div_q(av_make_q(1, 1), sar) : sar;
    }
    return ff_gpu_place_configure(outlink);
}

static const AVFilterPad inputs[]  = { GPU_INPUT_PAD(filter_frame) };
static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_transpose_gpu = {
    GPU_FILTER(transpose, "Turn as transpose does, on a GPU.", 0),
    GPU_CLASS(&transpose_gpu_class),
    .priv_size = sizeof(TransposeGPU),
    .uninit    = ff_gpu_uninit,
    FILTER_INPUTS(inputs),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_gpu_query_formats),
};

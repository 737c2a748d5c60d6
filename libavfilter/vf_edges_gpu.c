/* The twins of sobel, prewitt, roberts, scharr and kirsch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/edges.h"
#include "gpu/twin.h"

typedef struct EdgesGPU {
    GPUTwin twin;
    EdgesParams params;
} EdgesGPU;

#define GPU_CONTEXT EdgesGPU
/* clang-format off */
static const AVOption options[] = {
    GPU_OPTION("planes", "a bit for each plane to filter", params.selected, INT, { .i64 = 15 }, 0, 15, GPU_RUNTIME_FLAGS),
    GPU_OPTION("scale", "factor of the result", params.scale, FLOAT, { .dbl = 1 }, 0, 65535, GPU_RUNTIME_FLAGS),
    GPU_OPTION("delta", "value to add to it", params.delta, FLOAT, { .dbl = 0 }, -65535, 65535, GPU_RUNTIME_FLAGS),
    GPU_OPTIONS_END
};
/* clang-format on */

static int render(AVFilterContext *ctx, AVFrame *out, const AVFrame *in)
{
    EdgesGPU *s = ctx->priv;

    s->params.planes = ff_gpu_planes(in);
    s->params.peak   = ff_gpu_peak(in->format);
    return ff_gpu_run_planes(s->twin.programs[0], in->buf, 1, out->buf, 1, &s->params.planes,
                             sizeof(s->params), TILE_ROWS);
}

static int configure(AVFilterLink *outlink, int method)
{
    EdgesGPU *s = outlink->src->priv;

    s->twin.render   = render;
    s->params.method = method;
    return ff_gpu_configure(outlink->src, "edges", ff_gpu_log2_bytes(ff_gpu_format(outlink->src)));
}

#define EDGES_FILTER(stem, method)                                                                 \
    static int config_##stem(AVFilterLink *outlink)                                                \
    {                                                                                              \
        return configure(outlink, method);                                                         \
    }                                                                                              \
    static const AVFilterPad stem##_outputs[] = { GPU_OUTPUT_PAD(config_##stem) };                 \
    AVFILTER_DEFINE_CLASS_EXT(stem##_gpu, #stem "_gpu", options);                                  \
    const FFFilter ff_vf_##stem##_gpu = {                                                          \
        GPU_FILTER(stem, "Find edges as " #stem " does, on a GPU.", GPU_TIMELINE),                 \
        GPU_CLASS(&stem##_gpu_class),                                                              \
        .priv_size       = sizeof(EdgesGPU),                                                       \
        .uninit          = ff_gpu_uninit,                                                          \
        .process_command = ff_gpu_process_command,                                                 \
        FILTER_INPUTS(ff_gpu_default_input),                                                       \
        FILTER_OUTPUTS(stem##_outputs),                                                            \
        FILTER_QUERY_FUNC2(ff_gpu_query_formats),                                                  \
    }

EDGES_FILTER(sobel, EDGES_SOBEL);
EDGES_FILTER(prewitt, EDGES_PREWITT);
EDGES_FILTER(roberts, EDGES_ROBERTS);
EDGES_FILTER(scharr, EDGES_SCHARR);
EDGES_FILTER(kirsch, EDGES_KIRSCH);

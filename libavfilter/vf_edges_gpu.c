/* The twins of sobel, prewitt, roberts, scharr and kirsch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/edges.h"
#include "gpu/twin.h"

static int configure(AVFilterContext *ctx, GPUPasses *passes, int method)
{
    const GPUShape shape     = ff_gpu_input(ctx);
    const EdgesParams params = {
        .planes   = ff_gpu_planes(shape),
        .method   = method,
        .selected = ff_gpu_option_int(ctx, "planes"),
        .peak     = ff_gpu_peak(shape.format),
        .scale    = (float)ff_gpu_option_double(ctx, "scale"),
        .delta    = (float)ff_gpu_option_double(ctx, "delta"),
    };

    ff_gpu_add_pass(passes,
                    &(GPUPass){ "edges", ff_gpu_log2_bytes(shape.format),
                                GPU_BUFFERS(GPU_INPUT(0), GPU_OUTPUT(0)), GPU_PARAMS(params),
                                ff_gpu_grid(params.planes, TILE_ROWS) });
    return 0;
}

#define EDGES_TWIN(stem, method, original_cost)                                                    \
    static int configure_##stem(AVFilterContext *ctx, GPUPasses *passes)                           \
    {                                                                                              \
        return configure(ctx, passes, method);                                                     \
    }                                                                                              \
    GPU_TWIN(stem, "Find edges", .configure = configure_##stem, .cost = (original_cost))

EDGES_TWIN(sobel, EDGES_SOBEL, 6.9f);
EDGES_TWIN(prewitt, EDGES_PREWITT, 5.5f);
EDGES_TWIN(roberts, EDGES_ROBERTS, 4.8f);
EDGES_TWIN(scharr, EDGES_SCHARR, 6.0f);
EDGES_TWIN(kirsch, EDGES_KIRSCH, 16.7f);

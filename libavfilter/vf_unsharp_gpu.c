/* The twin of unsharp.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/unsharp.h"
#include "gpu/twin.h"

/** The original has checked the sizes. Those of alpha may be even, and then count as the next. */
static Sharpening read_plane(AVFilterContext *ctx, const char *size_x, const char *size_y,
                             const char *amount)
{
    return (Sharpening){
        .radius_x = ff_gpu_option_int(ctx, size_x) / 2,
        .radius_y = ff_gpu_option_int(ctx, size_y) / 2,
        .amount   = (int)(ff_gpu_option_double(ctx, amount) * 65536),
    };
}

/** Row r of the table holds the binomial weights of the radius r. */
static int add_weights(GPUPasses *passes)
{
    int32_t weights[UNSHARP_MAX_SIZE / 2 + 1][UNSHARP_MAX_SIZE] = { { 0 } };

    for (int radius = 1; radius <= UNSHARP_MAX_SIZE / 2; radius++) {
        weights[radius][0] = 1;
        for (int k = 1; k <= 2 * radius; k++)
            weights[radius][k] = weights[radius][k - 1] * (2 * radius + 1 - k) / k;
    }
    return ff_gpu_add_table(passes, weights, sizeof(weights));
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const GPUShape shape       = ff_gpu_input(ctx);
    const int weights          = add_weights(passes);
    const Sharpening chroma    = read_plane(ctx, "cx", "cy", "ca");
    const UnsharpParams params = {
        .planes = ff_gpu_planes(shape),
        .each   = { read_plane(ctx, "lx", "ly", "la"), chroma, chroma,
                    read_plane(ctx, "ax", "ay", "aa") },
        .peak   = ff_gpu_peak(shape.format),
    };

    ff_gpu_add_pass(passes,
                    &(GPUPass){ "unsharp", ff_gpu_log2_bytes(shape.format),
                                GPU_BUFFERS(GPU_INPUT(0), weights, GPU_OUTPUT(0)),
                                GPU_PARAMS(params), ff_gpu_grid(params.planes, TILE_ROWS) });
    return 0;
}

GPU_TWIN(unsharp, "Sharpen or blur", .configure = configure, .cost = 6.1f);

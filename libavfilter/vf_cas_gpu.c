/* The twin of cas.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/cas.h"
#include "gpu/twin.h"

/* The divisors at the strengths 0 and 1. */
#define WEAKEST   (-16.0f)
#define STRONGEST (-4.01f)

#define WORK_PER_SAMPLE 250

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const GPUShape shape   = ff_gpu_input(ctx);
    const int variant      = ff_gpu_log2_bytes(shape.format);
    const int64_t samples  = ff_gpu_picture_bytes(shape) >> variant;
    const float strength   = (float)ff_gpu_option_double(ctx, "strength");
    const float increase   = (STRONGEST - WEAKEST) * strength;
    const CasParams params = {
        .planes   = ff_gpu_planes(shape),
        .selected = ff_gpu_option_int(ctx, "planes"),
        .peak     = ff_gpu_peak(shape.format),
        .divisor  = WEAKEST + increase,
    };

    ff_gpu_add_pass(passes, &(GPUPass){ "cas", variant, GPU_BUFFERS(GPU_INPUT(0), GPU_OUTPUT(0)),
                                        GPU_PARAMS(params), ff_gpu_grid(params.planes, TILE_ROWS),
                                        .work = samples * WORK_PER_SAMPLE });
    return 0;
}

GPU_TWIN(cas, "Sharpen by local contrast", .configure = configure, .cost = 8.1f);

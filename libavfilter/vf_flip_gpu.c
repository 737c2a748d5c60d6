/* The twins of hflip and vflip.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/place.h"

static int configure_hflip(AVFilterContext *ctx, GPUPasses *passes)
{
    const GPUShape shape = ff_gpu_input(ctx);

    ff_gpu_add_placement(passes, shape,
                         &(GPUPlacement){ shape.w, shape.h, .flags = PLACE_MIRROR_X });
    return 0;
}

GPU_TWIN(hflip, "Mirror", .config_output = ff_gpu_config_like_input, .configure = configure_hflip,
         .cost = 0.3f);

/** The original only turns the strides round, so each frame keeps its size. */
static int submit_vflip(AVFilterContext *ctx, AVFrame *const *in)
{
    return ff_gpu_place(ctx, in[0],
                        &(GPUPlacement){ in[0]->width, in[0]->height, .flags = PLACE_MIRROR_Y });
}

GPU_TWIN(vflip, "Mirror", .flags = GPU_ANY_SIZE, .config_output = ff_gpu_config_like_input,
         .configure = ff_gpu_place_configure, .submit = submit_vflip);

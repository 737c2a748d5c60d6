/* The twin of avgblur.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/avgblur.h"
#include "libavutil/pixdesc.h"
#include "gpu/twin.h"

/** In every plane, the radii are limited to half the size of the chroma. The limit sticks. */
static void read_radii(AVFilterContext *ctx, AvgblurParams *params)
{
    const GPUShape shape           = ff_gpu_configured_input(ctx);
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(shape.format);
    const int across               = ff_gpu_option_int(ctx, "sizeX");
    const int down                 = ff_gpu_option_int(ctx, "sizeY");

    params->radius_x = FFMIN(across, AV_CEIL_RSHIFT(shape.w, desc->log2_chroma_w) / 2);
    params->radius_y =
        FFMIN(down ? down : across, AV_CEIL_RSHIFT(shape.h, desc->log2_chroma_h) / 2);
    if (params->radius_x)
        av_opt_set_int(ctx->priv, "sizeX", params->radius_x, 0);
    av_opt_set_int(ctx->priv, "sizeY", params->radius_y, 0);
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const GPUShape shape = ff_gpu_input(ctx);
    const int variant    = ff_gpu_log2_bytes(shape.format);
    const int sums       = ff_gpu_add_scratch(passes, ff_gpu_widened_bytes(shape));
    AvgblurParams params = { ff_gpu_planes(shape), .selected = ff_gpu_option_int(ctx, "planes") };

    read_radii(ctx, &params);
    ff_gpu_add_pass(passes,
                    &(GPUPass){ "avgblur", variant, GPU_BUFFERS(GPU_INPUT(0), GPU_INPUT(0), sums),
                                GPU_PARAMS(params),
                                ff_gpu_grid(params.planes, GROUP_ROWS * AVGBLUR_RUN) });
    params.across = 1;
    ff_gpu_add_pass(passes,
                    &(GPUPass){ "avgblur", variant, GPU_BUFFERS(GPU_INPUT(0), sums, GPU_OUTPUT(0)),
                                GPU_PARAMS(params), ff_gpu_grid(params.planes, GROUP_ROWS) });
    return 0;
}

GPU_TWIN(avgblur, "Blur with a box", .config_output = ff_gpu_config_like_input,
         .configure = configure, .cost = 2.2f);

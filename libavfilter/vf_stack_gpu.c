/* The twins of hstack, vstack and xstack. The originals lay the inputs out and synchronise them,
 * and call back for the pixels. SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avassert.h"
#include "gpu/twin.h"
#include "vf_stack_gpu.h"

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    ff_gpu_use_kernel(passes, "stack", 0);
    return 0;
}

/** Without a colour, the background is zeros. */
static StackBackground background_of(const FFDrawContext *draw, const FFDrawColor *colour)
{
    StackBackground background = {
        .luma_step   = FFMAX(draw->pixelstep[0], 1),
        .chroma_step = FFMAX(draw->pixelstep[1], 1),
    };

    for (unsigned i = 0; i < draw->nb_planes; i++) {
        av_assert0(draw->pixelstep[i] <= (draw->nb_planes == 1 ? 8 : 4));
        memcpy(&background.pixels[i], colour->comp[i].u8, draw->pixelstep[i]);
    }
    return background;
}

/** The first pass paints the whole output. The others follow in order, so later inputs lie on top.
 */
static void declare(AVFilterContext *ctx, AVFrame *const *in, const AVFrame *out,
                    StackBackground background)
{
    GPUPasses *passes = ff_gpu_redeclare(ctx);

    for (int i = 0; i < (int)ctx->nb_inputs; i++) {
        StackParams params = {
            .dst    = ff_gpu_byte_planes(ff_gpu_shape_of(out)),
            .src    = ff_gpu_byte_planes(ff_gpu_shape_of(in[i])),
            .luma   = ff_gpu_stack_box(ctx, i, 0),
            .chroma = ff_gpu_stack_box(ctx, i, 1),
        };

        if (i == 0)
            params.background = background;
        ff_gpu_add_pass(passes, &(GPUPass){ "stack", 0, GPU_BUFFERS(GPU_INPUT(i), GPU_OUTPUT(0)),
                                            GPU_PARAMS(params),
                                            ff_gpu_grid(stack_area(params), TILE_ROWS) });
    }
}

int ff_gpu_stack_send(AVFilterContext *ctx, AVFrame *const *in, AVFrame *out,
                      const FFDrawContext *draw, const FFDrawColor *colour)
{
    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        const int ret = ff_gpu_check_format(ctx, in[i]);

        if (ret < 0) {
            av_frame_free(&out);
            return ret;
        }
    }
    declare(ctx, in, out, background_of(draw, colour));
    return ff_gpu_render_into(ctx, in, (int)ctx->nb_inputs, out);
}

GPU_TWIN(hstack, "Stack pictures side by side", .flags = GPU_KEEPS_ACTIVATION,
         .configure = configure, .cost = 0.28f);

GPU_TWIN(vstack, "Stack pictures one above another", .flags = GPU_KEEPS_ACTIVATION,
         .configure = configure, .cost = 0.28f);

GPU_TWIN(xstack, "Stack pictures in any layout", .flags = GPU_KEEPS_ACTIVATION,
         .configure = configure, .cost = 0.28f);

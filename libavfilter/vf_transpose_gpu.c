/* The twin of transpose.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/place.h"

typedef struct TransposeGPU {
    int flags; ///< PLACE_*, or 0 if frames are left alone
} TransposeGPU;

/** The original has cleared passthrough unless it applies to the input, and reduced dir to 0 to 3.
 */
static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const int dir   = ff_gpu_option_int(ctx, "dir");
    TransposeGPU *s = ff_gpu_priv(ctx);

    if (ff_gpu_option_int(ctx, "passthrough"))
        return 0;
    s->flags = PLACE_TRANSPOSE;
    if (dir & 1)
        s->flags |= PLACE_MIRROR_Y;
    if (dir & 2)
        s->flags |= PLACE_MIRROR_X;
    return ff_gpu_place_configure(ctx, passes);
}

static int submit(AVFilterContext *ctx, AVFrame *const *in)
{
    const TransposeGPU *s = ff_gpu_priv(ctx);
    const GPUShape shape  = ff_gpu_working_size(ctx, in[0], ff_gpu_configured_input(ctx));
    AVFrame *fitted;
    int ret;

    if (!s->flags)
        return ff_gpu_forward(ctx, in[0]);
    /* The original mirrors columns within its link's width, but rows within the frame's height. */
    ret = ff_gpu_fitted_clone(in[0], (GPUShape){ shape.format, shape.w, in[0]->height }, &fitted);
    if (ret < 0)
        return ret;
    if (fitted->sample_aspect_ratio.num)
        fitted->sample_aspect_ratio = av_inv_q(fitted->sample_aspect_ratio);
    ret = ff_gpu_place(ctx, fitted, &(GPUPlacement){ shape.h, shape.w, .flags = s->flags });
    av_frame_free(&fitted);
    return ret;
}

GPU_TWIN(transpose, "Turn", .flags = GPU_ANY_SIZE, .priv_size = sizeof(TransposeGPU),
         .configure = configure, .submit = submit, .cost = 0.7f);

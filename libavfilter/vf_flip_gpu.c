/* The twins of hflip and vflip.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/pixdesc.h"
#include "gpu/place.h"

static int is_bayer(enum AVPixelFormat format)
{
    return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_BAYER) != 0;
}

static int configure_hflip(AVFilterContext *ctx, GPUPasses *passes)
{
    const GPUShape shape         = ff_gpu_input(ctx);
    const GPUPlacement placement = { shape.w, shape.h, .flags = PLACE_MIRROR_X,
                                     .mirrors_pairs = is_bayer(shape.format) };

    ff_gpu_add_placement(passes, shape, &placement);
    return 0;
}

GPU_TWIN(hflip, "Mirror", .config_output = ff_gpu_config_like_input, .configure = configure_hflip,
         .cost = 0.3f);

/** The original copies these pictures into a new frame, of its link's size. */
static int vflip_bayer(AVFilterContext *ctx, const AVFrame *in)
{
    const GPUShape shape         = ff_gpu_working_size(ctx, in, ff_gpu_configured_input(ctx));
    const GPUPlacement placement = { shape.w, shape.h, .flags = PLACE_MIRROR_Y,
                                     .mirrors_pairs = 1 };
    AVFrame *fitted;
    int ret;

    if (shape.h % 2) {
        av_log(ctx, AV_LOG_ERROR, "A Bayer picture needs an even height to be flipped, not %d.\n",
               shape.h);
        return AVERROR_INVALIDDATA;
    }
    ret = ff_gpu_fitted_clone(in, shape, &fitted);
    if (ret < 0)
        return ret;
    ret = ff_gpu_place(ctx, fitted, &placement);
    av_frame_free(&fitted);
    return ret;
}

/** For other pictures the original only turns the strides round, so each frame keeps its size. */
static int submit_vflip(AVFilterContext *ctx, AVFrame *const *in)
{
    if (is_bayer(in[0]->format))
        return vflip_bayer(ctx, in[0]);
    return ff_gpu_place(ctx, in[0],
                        &(GPUPlacement){ in[0]->width, in[0]->height, .flags = PLACE_MIRROR_Y });
}

GPU_TWIN(vflip, "Mirror", .flags = GPU_ANY_SIZE, .config_output = ff_gpu_config_like_input,
         .configure = ff_gpu_place_configure, .submit = submit_vflip);

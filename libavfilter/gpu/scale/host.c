/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu/picture.h"
#include "libavfilter/video.h"
#include "libavutil/imgutils_internal.h"
#include "libavutil/internal.h"
#include "conversion.h"
#include "host.h"
#include "options.h"
#include "route.h"

static int start(AVFilterContext *ctx, ScaleHost *host, const SwsContext *options,
                 const char *reason, const AVFrame *dst, const AVFrame *src)
{
    /* Its libswscale gives other bytes than 9.0's, and knows nothing of labels and fields. */
    if (GPU_HOST < 8) {
        av_log(ctx, AV_LOG_ERROR, "The device cannot do %s. Use scale for that.\n", reason);
        return AVERROR(ENOSYS);
    }
    av_log(ctx, AV_LOG_WARNING,
           "The device cannot do %s exactly, so libswscale converts %s to %s on the CPU.\n", reason,
           av_get_pix_fmt_name(src->format), av_get_pix_fmt_name(dst->format));
    return ff_gpu_scale_exact_context(&host->sws, options);
}

/** Give dst the pixels that the original would get, from the link's own pool. */
static int add_pixels(AVFilterContext *ctx, AVFrame *dst)
{
    AVFrame *pixels = ff_default_get_video_buffer(ctx->outputs[0], dst->width, dst->height);

    if (!pixels)
        return AVERROR(ENOMEM);
    ff_gpu_take_pixels(dst, &pixels);
    return 0;
}

/** Slices change the results of gamma and of demosaicing, and the reference has one thread. */
static int needs_one_thread(const SwsContext *sws, const AVFrame *src)
{
    const int is_mosaic = (av_pix_fmt_desc_get(src->format)->flags & AV_PIX_FMT_FLAG_BAYER) != 0;

    return is_mosaic || ff_gpu_sws_option(sws, "gamma");
}

static int convert(SwsContext *sws, AVFrame *dst, const AVFrame *src)
{
    const enum AVPixelFormat format = dst->format;
    int ret;

    if (needs_one_thread(sws, src))
        av_opt_set_int(sws, "threads", 1, 0);
    dst->format = ff_gpu_scale_written_format(format);
    if (ff_gpu_has_palette(format))
        avpriv_set_systematic_pal2((uint32_t *)dst->data[1], dst->format);
    ret         = sws_scale_frame(sws, dst, src);
    dst->format = format;
    return ret;
}

int ff_gpu_scale_on_host(AVFilterContext *ctx, ScaleHost *host, const SwsContext *options,
                         const char *reason, AVFrame *dst, const AVFrame *src)
{
    int ret = host->sws ? 0 : start(ctx, host, options, reason, dst, src);
    AVFrame *pixels;

    if (ret < 0)
        return ret;
    pixels = av_frame_clone(src);
    if (!pixels)
        return AVERROR(ENOMEM);
    ret = ff_gpu_unwrap(pixels);
    if (ret >= 0)
        ret = add_pixels(ctx, dst);
    if (ret >= 0)
        ret = convert(host->sws, dst, pixels);
    av_frame_free(&pixels);
    if (ret < 0)
        return ret;
    av_gpu_count_host_frame(ff_gpu_device(ctx));
    return 0;
}

void ff_gpu_scale_host_uninit(ScaleHost *host)
{
    sws_free_context(&host->sws);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavfilter/gpu/filter.h"
#include "libavfilter/gpu/twin.h"
#include "libavutil/pixdesc.h"
#include "copies.h"
#include "links.h"
#include "transfers.h"

static int submit_download(AVFilterContext *ctx, AVFrame *const *in)
{
    const AVBufferRef *configured = ff_filter_link(ctx->inputs[0])->hw_frames_ctx;
    AVFrame *frame;
    int ret;

    if (!in[0]->hw_frames_ctx || in[0]->hw_frames_ctx->data != configured->data) {
        av_log(ctx, AV_LOG_ERROR,
               "A frame is of another frames context; that needs a new graph.\n");
        return AVERROR(EINVAL);
    }
    frame = av_frame_clone(in[0]);
    if (!frame)
        return AVERROR(ENOMEM);
    /* The original goes by its link, and leaves cropping to others. */
    frame->width  = ctx->outputs[0]->w;
    frame->height = ctx->outputs[0]->h;

    ret = ff_gpu_import(ff_gpu_twin(ctx), frame, 0);
    if (ret < 0) {
        av_frame_free(&frame);
        return ret;
    }
    return ff_gpu_send(ctx, frame);
}

static int submit_upload(AVFilterContext *ctx, AVFrame *const *in)
{
    AVFrame *frame = av_frame_clone(in[0]);

    if (!frame)
        return AVERROR(ENOMEM);
    return ff_gpu_export(ff_gpu_twin(ctx), frame);
}

static int finish_upload(AVFilterContext *ctx, GPUTask *task)
{
    AVFrame *frame = task->frame;

    task->frame = NULL;
    return ff_filter_frame(ctx->outputs[0], frame);
}

extern const FFFilter ff_vf_hwdownload_gpu, ff_vf_hwupload_gpu, ff_vf_hwupload_cuda_gpu;

GPU_TWIN(hwdownload, "Take hardware frames", .flags = GPU_HARDWARE_INPUT | GPU_ANY_SIZE,
         .submit = submit_download);
GPU_TWIN(hwupload, "Give hardware frames", .flags = GPU_HARDWARE_OUTPUT | GPU_ANY_SIZE,
         .submit = submit_upload, .finish = finish_upload);
GPU_TWIN(hwupload_cuda, "Give CUDA frames", .flags = GPU_HARDWARE_OUTPUT | GPU_ANY_SIZE,
         .submit = submit_upload, .finish = finish_upload);

static int suits_links(const AVFilterContext *ctx, int uploads)
{
    const AVFilterLink *software    = uploads ? ctx->inputs[0] : ctx->outputs[0];
    const AVHWFramesContext *frames = ff_gpu_frames_on(uploads ? ctx->outputs[0] : ctx->inputs[0]);
    const AVPixFmtDescriptor *desc  = av_pix_fmt_desc_get(software->format);

    if (!frames || frames->sw_format != software->format)
        return 0;
    /* A twin holds frames, for which a pool of a fixed size has no room. */
    if (uploads && frames->initial_pool_size)
        return 0;
    /* A device cannot copy images of packed 4:2:2, or with pixels of 3, 6 or 12 bytes. */
    if (av_pix_fmt_count_planes(software->format) == 1 &&
        (desc->log2_chroma_w || av_popcount(desc->comp[0].step) != 1))
        return 0;
    /* Images of an odd size lack their last chroma samples. */
    return frames->width % (1 << desc->log2_chroma_w) == 0 &&
           frames->height % (1 << desc->log2_chroma_h) == 0;
}

const GPUFilter *ff_gpu_find_transfer_twin(const AVFilterContext *ctx)
{
    static const FFFilter *const stubs[] = { &ff_vf_hwdownload_gpu, &ff_vf_hwupload_gpu,
                                             &ff_vf_hwupload_cuda_gpu };
    const FFFilter *const originals[]    = { fffilter(ctx->filter), NULL };

    for (size_t i = 0; i < FF_ARRAY_ELEMS(stubs); i++) {
        const GPUFilter *filter = (const GPUFilter *)ff_gpu_public_filter(stubs[i])->priv_class;

        if (strcmp(filter->definition->original, ctx->filter->name) != 0)
            continue;
        if (!suits_links(ctx, filter->definition->flags & GPU_HARDWARE_OUTPUT))
            return NULL;
        ff_gpu_complete_filter(stubs[i], originals);
        return filter;
    }
    return NULL;
}

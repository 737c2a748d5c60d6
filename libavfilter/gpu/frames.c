/* A twin's frames, and moving them between host and device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/video.h"
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "twin.h"

/* Pinned memory cannot be swapped, and Vulkan drivers may allow only 4096 allocations, so there is
 * a limit to how much of it other filters and encoders get to keep. */
#define PINNED_BYTES (1 << 30)
#define PINNED_COUNT 256

int ff_gpu_is_wide(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->comp[0].depth > 8;
}

int ff_gpu_peak(enum AVPixelFormat format)
{
    return (1 << av_pix_fmt_desc_get(format)->comp[0].depth) - 1;
}

Planes ff_gpu_planes(const AVFrame *frame)
{
    const int shift = av_pix_fmt_desc_get(frame->format)->log2_chroma_h;
    const int wide  = ff_gpu_is_wide(frame->format);
    int linesize[4], row_bytes[4];
    size_t offset[4];

    if (av_gpu_frame_layout(frame->format, frame->width, frame->height, offset, linesize) < 0 ||
        av_image_fill_linesizes(row_bytes, frame->format, frame->width) < 0)
        return (Planes){ 0 };
    return (Planes){
        .luma   = { 0, linesize[0] / 4, row_bytes[0] >> wide, frame->height },
        .chroma = { (int)(offset[1] / 4), linesize[1] / 4, row_bytes[1] >> wide,
                    AV_CEIL_RSHIFT(frame->height, shift) },
        .count  = av_pix_fmt_count_planes(frame->format),
    };
}

int ff_gpu_run_planes(AVGPUProgram *program, AVBufferRef *const *inputs, int nb_inputs,
                      AVBufferRef *const *outputs, int nb_outputs, const Planes *params,
                      size_t params_size, int rows)
{
    const int across = FFMAX(tiles_across(params->luma), 1);
    int tiles        = 0;

    for (int i = 0; i < params->count; i++)
        tiles += tiles_in(plane_of(*params, i), rows);
    return av_gpu_run(program, inputs, nb_inputs, outputs, nb_outputs, params, params_size, across,
                      (tiles + across - 1) / across);
}

static int allocate(const GPUTwin *twin, enum AVGPUMemory memory, enum AVPixelFormat format, int w,
                    int h, AVFrame **frame)
{
    int ret;

    if (!(*frame = av_frame_alloc()))
        return AVERROR(ENOMEM);
    (*frame)->format = format;
    (*frame)->width  = w;
    (*frame)->height = h;
    if ((ret = av_gpu_frame_get_buffer(twin->gpu, memory, *frame)) < 0)
        av_frame_free(frame);
    return ret;
}

int ff_gpu_new_frame(AVFilterContext *ctx, const AVFrame *model, int w, int h, AVFrame **frame)
{
    int ret = allocate(ctx->priv, AV_GPU_MEMORY_DEVICE, ctx->outputs[0]->format, w, h, frame);

    if (ret >= 0 && (ret = av_frame_copy_props(*frame, model)) < 0)
        av_frame_free(frame);
    return ret;
}

/** Give frame the pixels of *other, and free that with the old ones. */
static void take_pixels(AVFrame *frame, AVFrame **other)
{
    for (int i = 0; i < AV_NUM_DATA_POINTERS; i++) {
        FFSWAP(AVBufferRef *, frame->buf[i], (*other)->buf[i]);
        FFSWAP(uint8_t *, frame->data[i], (*other)->data[i]);
        FFSWAP(int, frame->linesize[i], (*other)->linesize[i]);
    }
    av_frame_free(other);
}

static int move(AVFilterContext *ctx, AVFrame *frame, enum AVGPUMemory memory,
                int (*transfer)(AVFrame *dst, const AVFrame *src))
{
    AVFrame *moved;
    int ret = allocate(ctx->priv, memory, frame->format, frame->width, frame->height, &moved);

    if (ret >= 0 && (ret = transfer(moved, frame)) >= 0)
        take_pixels(frame, &moved);
    av_frame_free(&moved);
    return ret;
}

int ff_gpu_upload(AVFilterContext *ctx, AVFrame *frame)
{
    if (frame->format != ctx->inputs[0]->format) {
        av_log(ctx, AV_LOG_ERROR, "The format changed from %s to %s; that needs a new graph.\n",
               av_get_pix_fmt_name(ctx->inputs[0]->format), av_get_pix_fmt_name(frame->format));
        return AVERROR(EINVAL);
    }
    if (av_gpu_frame_on_device(frame))
        return 0;
    return move(ctx, frame, AV_GPU_MEMORY_DEVICE, av_gpu_frame_upload);
}

int ff_gpu_download(AVFilterContext *ctx, AVFrame *frame)
{
    if (!av_gpu_frame_on_device(frame))
        return 0;
    return move(ctx, frame, AV_GPU_MEMORY_PINNED, av_gpu_frame_download);
}

static int is_pinned_scarce(const GPUTwin *twin)
{
    return av_gpu_total(twin->gpu, AV_GPU_TOTAL_PINNED_BYTES) > PINNED_BYTES ||
           av_gpu_total(twin->gpu, AV_GPU_TOTAL_PINNED_COUNT) > PINNED_COUNT;
}

int ff_gpu_limit_pinned(AVFilterContext *ctx, AVFrame *frame)
{
    AVFrame *copy;
    int ret;

    if (!is_pinned_scarce(ctx->priv))
        return 0;
    if (!(copy = ff_default_get_video_buffer(ctx->outputs[0], frame->width, frame->height)))
        return AVERROR(ENOMEM);
    copy->width  = frame->width;
    copy->height = frame->height;
    if ((ret = av_frame_copy(copy, frame)) >= 0)
        take_pixels(frame, &copy);
    av_frame_free(&copy);
    return ret;
}

AVFrame *ff_gpu_get_pinned_buffer(AVFilterLink *inlink, int w, int h)
{
    const GPUTwin *twin = inlink->dst->priv;
    AVFrame *frame;

    /* NULL makes the caller take ordinary memory. */
    if (!twin->gpu || is_pinned_scarce(twin) ||
        allocate(twin, AV_GPU_MEMORY_PINNED, inlink->format, w, h, &frame) < 0)
        return NULL;
    frame->sample_aspect_ratio = inlink->sample_aspect_ratio;
    frame->colorspace          = inlink->colorspace;
    frame->color_range         = inlink->color_range;
    frame->alpha_mode          = inlink->alpha_mode;
    return frame;
}

/* A twin's frames, and moving them between host and device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "hardware.h"
#include "memory.h"
#include "residency.h"

int ff_gpu_log2_bytes(enum AVPixelFormat format)
{
    const int depth = av_pix_fmt_desc_get(format)->comp[0].depth;
    return (depth > 8) + (depth > 16);
}

int ff_gpu_peak(enum AVPixelFormat format)
{
    return (1 << av_pix_fmt_desc_get(format)->comp[0].depth) - 1;
}

Planes ff_gpu_planes(const AVFrame *frame)
{
    return ff_gpu_planes_of(frame, ff_gpu_log2_bytes(frame->format));
}

Planes ff_gpu_planes_of(const AVFrame *frame, int log2_bytes)
{
    const int shift = av_pix_fmt_desc_get(frame->format)->log2_chroma_h;
    int linesize[4], row_bytes[4];
    size_t offset[4];

    if (av_gpu_frame_layout(frame->format, frame->width, frame->height, offset, linesize) < 0 ||
        av_image_fill_linesizes(row_bytes, frame->format, frame->width) < 0)
        return (Planes){ 0 };
    return (Planes){
        .luma   = { 0, linesize[0] / 4, row_bytes[0] >> log2_bytes, frame->height },
        .chroma = { (int)(offset[1] / 4), linesize[1] / 4, row_bytes[1] >> log2_bytes,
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

int ff_gpu_new_buffer(const GPUTwin *twin, const void *data, size_t size, AVBufferRef **buffer)
{
    int ret;

    do {
        ret = data ? av_gpu_buffer_create(twin->gpu, data, size, buffer)
                   : av_gpu_buffer_alloc(twin->gpu, AV_GPU_MEMORY_DEVICE, size, buffer);
    } while (ff_gpu_make_room(twin, ret));
    return ret;
}

int ff_gpu_set_table(GPUTwin *twin, const void *data, size_t size)
{
    AVBufferRef *table;
    int ret = ff_gpu_new_buffer(twin, data, size, &table);

    if (ret >= 0)
        FFSWAP(AVBufferRef *, twin->table, table);
    av_buffer_unref(&table);
    return ret;
}

int ff_gpu_fit_scratch(GPUTwin *twin, int w, int h)
{
    size_t offset[4];
    int linesize[4];
    const int64_t size = av_gpu_frame_layout(twin->formats[0], w, h, offset, linesize) *
                         (4 >> ff_gpu_log2_bytes(twin->formats[0]));
    int ret = size < 0 ? AVERROR(EINVAL) : 0;

    for (int i = 0; i < twin->nb_scratch && ret >= 0; i++) {
        if (!twin->scratch[i] || twin->scratch[i]->size < size) {
            av_buffer_unref(&twin->scratch[i]);
            ret = ff_gpu_new_buffer(twin, NULL, size, &twin->scratch[i]);
        }
    }
    return ret;
}

int ff_gpu_new_frame(AVFilterContext *ctx, const AVFrame *model, int w, int h, AVFrame **frame)
{
    int ret = ff_gpu_allocate(ctx->priv, AV_GPU_MEMORY_DEVICE,
                              ((const GPUTwin *)ctx->priv)->output_format, w, h, frame);

    if (ret >= 0 && (ret = av_frame_copy_props(*frame, model)) < 0)
        av_frame_free(frame);
    return ret;
}

void ff_gpu_take_pixels(AVFrame *frame, AVFrame **other)
{
    for (int i = 0; i < AV_NUM_DATA_POINTERS; i++) {
        FFSWAP(AVBufferRef *, frame->buf[i], (*other)->buf[i]);
        FFSWAP(uint8_t *, frame->data[i], (*other)->data[i]);
        FFSWAP(int, frame->linesize[i], (*other)->linesize[i]);
    }
    FFSWAP(AVBufferRef *, frame->hw_frames_ctx, (*other)->hw_frames_ctx);
    frame->format = (*other)->format;
    frame->width  = (*other)->width;
    frame->height = (*other)->height;
    av_frame_free(other);
}

int ff_gpu_format_changed(AVFilterContext *ctx, enum AVPixelFormat from, enum AVPixelFormat to)
{
    av_log(ctx, AV_LOG_ERROR, "The format changed from %s to %s; that needs a new graph.\n",
           av_get_pix_fmt_name(from), av_get_pix_fmt_name(to));
    return AVERROR(EINVAL);
}

int ff_gpu_admit(AVFilterLink *inlink, AVFrame *frame)
{
    return ff_gpu_is_hardware(inlink->format) ? ff_gpu_import(inlink, frame) : 0;
}

static int start_upload(const GPUTwin *twin, AVFrame *dst, const AVFrame *src)
{
    int ret;

    while (ff_gpu_make_room(twin, ret = av_gpu_frame_upload(dst, src)))
        continue;
    return ret;
}

int ff_gpu_upload(AVFilterLink *inlink, AVFrame *frame)
{
    GPUTwin *twin = inlink->dst->priv;
    AVBufferRef *offered;
    AVFrame *moved;
    int ret;

    if (frame->format != twin->formats[FF_INLINK_IDX(inlink)])
        return ff_gpu_format_changed(inlink->dst, twin->formats[FF_INLINK_IDX(inlink)],
                                     frame->format);
    if (av_gpu_frame_on_device(frame))
        return 0;

    if ((offered = ff_gpu_take_offer(twin, frame))) {
        if (!(moved = av_frame_alloc())) {
            av_buffer_unref(&offered);
            return AVERROR(ENOMEM);
        }
        moved->buf[0] = offered;
        moved->format = frame->format;
        moved->width  = frame->width;
        moved->height = frame->height;
    } else if ((ret = ff_gpu_allocate(twin, AV_GPU_MEMORY_DEVICE, frame->format, frame->width,
                                      frame->height, &moved)) < 0 ||
               (ret = start_upload(twin, moved, frame)) < 0) {
        av_frame_free(&moved);
        return ret;
    } else {
        ff_gpu_offer(&twin->siblings[FF_INLINK_IDX(inlink)], frame, moved->buf[0]);
    }
    ff_gpu_take_pixels(frame, &moved);
    return 0;
}

int ff_gpu_download(AVFilterContext *ctx, AVFrame *frame)
{
    AVFrame *moved;
    int ret = ff_gpu_allocate(ctx->priv, AV_GPU_MEMORY_PINNED, frame->format, frame->width,
                              frame->height, &moved);

    if (ret >= 0 && (ret = av_gpu_frame_download(moved, frame)) >= 0)
        ff_gpu_take_pixels(frame, &moved);
    av_frame_free(&moved);
    return ret;
}

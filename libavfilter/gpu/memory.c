/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/common.h"
#include "memory.h"

/** FFmpeg's own frames have so many spare rows, and some of its code reads them. */
#define SPARE_ROWS 32
/** Ordinary memory may be less aligned than the widest vector code needs. */
#define ALIGNMENT 64

int ff_gpu_should_retry(GPUMemory *memory, AVGPUContext *gpu, int result)
{
    int changed;

    if (result != AVERROR(ENOMEM) || !memory)
        return 0;
    changed               = !memory->has_run_short;
    memory->has_run_short = 1;
    changed |= memory->reclaim(memory->owner);
    if (!changed)
        av_log(gpu, AV_LOG_ERROR, "%s has no memory for even one frame at a time.\n",
               av_gpu_device_name(gpu));
    return changed;
}

int ff_gpu_pinned_is_scarce(const GPUMemory *memory, AVGPUContext *gpu)
{
    return memory->has_run_short || av_gpu_budget_left(gpu, AV_GPU_BUDGET_PINNED) <= 0;
}

int ff_gpu_alloc_buffer(GPUMemory *memory, AVGPUContext *gpu, enum AVGPUMemory kind, size_t size,
                        AVBufferRef **buffer)
{
    int ret;

    do {
        ret = av_gpu_buffer_alloc(gpu, kind, size, buffer);
    } while (ff_gpu_should_retry(memory, gpu, ret));
    return ret;
}

int ff_gpu_upload_buffer(GPUMemory *memory, AVGPUContext *gpu, const void *data, size_t size,
                         AVBufferRef **buffer)
{
    int ret;

    do {
        ret = av_gpu_buffer_create(gpu, data, size, buffer);
    } while (ff_gpu_should_retry(memory, gpu, ret));
    return ret;
}

AVFrame *ff_gpu_blank_frame(GPUShape shape)
{
    AVFrame *frame = av_frame_alloc();

    if (!frame)
        return NULL;
    frame->format = shape.format;
    frame->width  = shape.w;
    frame->height = shape.h;
    return frame;
}

int ff_gpu_alloc_frame(GPUMemory *memory, AVGPUContext *gpu, enum AVGPUMemory kind, GPUShape shape,
                       AVFrame **frame)
{
    int ret;

    *frame = ff_gpu_blank_frame(shape);
    if (!*frame)
        return AVERROR(ENOMEM);
    do {
        ret = av_gpu_frame_get_buffer(gpu, kind, *frame);
    } while (ff_gpu_should_retry(memory, gpu, ret));
    if (ret < 0)
        av_frame_free(frame);
    return ret;
}

int64_t ff_gpu_host_bytes(GPUShape shape)
{
    size_t offset[4];
    int linesize[4];
    const int64_t size = av_gpu_frame_layout(shape.format, shape.w, shape.h, offset, linesize);

    if (size < 0)
        return size;
    return size + (int64_t)SPARE_ROWS * linesize[0] + ALIGNMENT;
}

AVFrame *ff_gpu_host_frame(GPUShape shape, AVBufferRef *buffer)
{
    AVFrame *frame = ff_gpu_blank_frame(shape);
    size_t offset[4];
    uint8_t *start;
    int64_t size;

    if (!frame || !buffer) {
        av_buffer_unref(&buffer);
        av_frame_free(&frame);
        return NULL;
    }
    frame->buf[0] = buffer;
    start         = buffer->data + (-(uintptr_t)buffer->data & (ALIGNMENT - 1));
    size          = av_gpu_frame_layout(shape.format, shape.w, shape.h, offset, frame->linesize);
    for (int i = 0; i < 4 && size > 0 && offset[i] < size; i++)
        frame->data[i] = start + offset[i];
    return frame;
}

AVFrame *ff_gpu_ordinary_frame(GPUShape shape)
{
    const int64_t size = ff_gpu_host_bytes(shape);

    if (size < 0)
        return NULL;
    return ff_gpu_host_frame(shape, av_buffer_allocz(size));
}

void ff_gpu_swap_pixels(AVFrame *a, AVFrame *b)
{
    for (int i = 0; i < AV_NUM_DATA_POINTERS; i++) {
        FFSWAP(AVBufferRef *, a->buf[i], b->buf[i]);
        FFSWAP(uint8_t *, a->data[i], b->data[i]);
        FFSWAP(int, a->linesize[i], b->linesize[i]);
    }
    FFSWAP(AVBufferRef **, a->extended_buf, b->extended_buf);
    FFSWAP(int, a->nb_extended_buf, b->nb_extended_buf);
    FFSWAP(AVBufferRef *, a->hw_frames_ctx, b->hw_frames_ctx);
    FFSWAP(int, a->format, b->format);
    FFSWAP(int, a->width, b->width);
    FFSWAP(int, a->height, b->height);
}

void ff_gpu_take_pixels(AVFrame *frame, AVFrame **other)
{
    ff_gpu_swap_pixels(frame, *other);
    av_frame_free(other);
}

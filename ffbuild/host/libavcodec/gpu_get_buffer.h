/* A decoder's frames in pinned memory. Included at the end of FFmpeg's libavcodec/get_buffer.c.
 * No lock is needed, since the calls to a decoder's get_buffer2 never overlap.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavcodec/gpu.h"

#define GPU_PLANE_ALIGNMENT 64

/** Half of the buffers that the budget allows. */
#define GPU_MAX_PINNED_COUNT 128

/** Decoders never give their buffers back, so they must leave room for the filters' outputs. */
static int gpu_has_room(AVGPUContext *gpu, size_t size)
{
    const int64_t left = av_gpu_budget_left(gpu, AV_GPU_BUDGET_PINNED);
    const int64_t used = av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_BYTES);

    if (av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT) >= GPU_MAX_PINNED_COUNT)
        return 0;
    return left - (int64_t)size >= (left + used) / 4;
}

/**
 * An AVBufferPool calls this under its lock, and allocating pinned memory may free frames of that
 * very pool. So the buffer is allocated beforehand, once the pool has turned out to be empty.
 */
static AVBufferRef *gpu_take_new_buffer(void *opaque, size_t size)
{
    FramePool *pool     = opaque;
    AVBufferRef *buffer = pool->gpu_new_buffer;

    pool->gpu_new_buffer = NULL;
    return buffer;
}

/** @return NULL if there is no pinned memory to be had */
static AVBufferRef *gpu_get_pinned(FramePool *pool, AVGPUContext *gpu, size_t size)
{
    AVBufferRef *buffer;

    if (!pool->gpu_buffers)
        pool->gpu_buffers = av_buffer_pool_init2(size, pool, gpu_take_new_buffer, NULL);
    if (!pool->gpu_buffers)
        return NULL;
    buffer = av_buffer_pool_get(pool->gpu_buffers);
    if (buffer || !gpu_has_room(gpu, size))
        return buffer;

    if (av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, size, &pool->gpu_new_buffer) < 0)
        return NULL;
    /* A damaged stream leaves parts of a frame unwritten. They must not show another's pictures. */
    memset(pool->gpu_new_buffer->data, 0, size);
    buffer = av_buffer_pool_get(pool->gpu_buffers);
    av_buffer_unref(&pool->gpu_new_buffer);
    return buffer;
}

static void gpu_free_plane(void *opaque, uint8_t *data)
{
    AVBufferRef *whole = opaque;

    av_buffer_unref(&whole);
}

/** Each plane gets a buffer of its usual size, because filters such as pad look at those. */
static AVBufferRef *gpu_wrap_plane(const AVBufferRef *whole, size_t offset, size_t size)
{
    AVBufferRef *ref = av_buffer_ref(whole);
    AVBufferRef *plane;

    if (!ref)
        return NULL;
    plane = av_buffer_create(ref->data + offset, size, gpu_free_plane, ref, 0);
    if (!plane)
        av_buffer_unref(&ref);
    return plane;
}

/** Exchange the buffers of a frame that is still blank, if there is pinned memory for it. */
static int gpu_pin_frame(FramePool *pool, AVGPUContext *gpu, AVFrame *frame)
{
    size_t offsets[AV_VIDEO_MAX_PLANES + 1] = { 0 };
    AVBufferRef *whole;
    int nb_planes = 0;
    int ret       = 0;

    while (nb_planes < AV_VIDEO_MAX_PLANES && frame->buf[nb_planes]) {
        const size_t size = FFALIGN(frame->buf[nb_planes]->size, GPU_PLANE_ALIGNMENT);

        offsets[nb_planes + 1] = offsets[nb_planes] + size;
        nb_planes++;
    }
    whole = gpu_get_pinned(pool, gpu, offsets[nb_planes]);
    if (!whole)
        return 0;

    for (int i = 0; i < nb_planes; i++) {
        AVBufferRef *plane = gpu_wrap_plane(whole, offsets[i], frame->buf[i]->size);

        if (!plane) {
            av_frame_unref(frame);
            ret = AVERROR(ENOMEM);
            break;
        }
        av_buffer_unref(&frame->buf[i]);
        frame->buf[i]  = plane;
        frame->data[i] = plane->data;
    }
    av_buffer_unref(&whole);
    return ret;
}

int avcodec_gpu_get_buffer(AVCodecContext *avctx, AVFrame *frame, int flags, AVGPUContext *gpu)
{
    const int ret = avcodec_default_get_buffer2(avctx, frame, flags);
    FramePool *pool;

    if (ret < 0 || avctx->codec_type != AVMEDIA_TYPE_VIDEO || avctx->hw_frames_ctx)
        return ret;
    pool = avctx->internal->pool;
    if (pool->gpu != gpu)
        av_buffer_pool_uninit(&pool->gpu_buffers);
    pool->gpu = gpu;

    if (!gpu || !(avctx->codec->capabilities & AV_CODEC_CAP_DR1))
        return 0;
    return gpu_pin_frame(pool, gpu, frame);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/imgutils_internal.h"
#include "frame_pool.h"

static AVBufferRef *alloc_buffer(const GPUFramePool *pool, size_t size)
{
    AVBufferRef *buffer;

    if (ff_gpu_pinned_is_scarce(pool->memory, pool->gpu))
        return av_buffer_allocz(size);
    if (av_gpu_buffer_alloc(pool->gpu, AV_GPU_MEMORY_PINNED, size, &buffer) < 0)
        return av_buffer_allocz(size);
    memset(buffer->data, 0, size);
    return buffer;
}

/**
 * An AVBufferPool calls this under its lock, and allocating pinned memory may free frames of that
 * very pool. So the buffer is allocated beforehand, once the pool has turned out to be empty.
 */
static AVBufferRef *take_new_buffer(void *opaque, size_t size)
{
    GPUFramePool *pool  = opaque;
    AVBufferRef *buffer = pool->new_buffer;

    pool->new_buffer = NULL;
    return buffer;
}

static AVBufferRef *get_buffer(GPUFramePool *pool)
{
    AVBufferRef *buffer = av_buffer_pool_get(pool->buffers);

    if (buffer)
        return buffer;
    pool->new_buffer = alloc_buffer(pool, ff_gpu_host_bytes(pool->shape));
    buffer           = av_buffer_pool_get(pool->buffers);
    av_buffer_unref(&pool->new_buffer);
    return buffer;
}

AVFrame *ff_gpu_frame_pool_get(GPUFramePool *pool, GPUShape shape)
{
    AVFrame *frame;

    if (!pool->buffers || !ff_gpu_same_shape(shape, pool->shape)) {
        const int64_t size = ff_gpu_host_bytes(shape);

        ff_gpu_frame_pool_uninit(pool);
        if (size < 0)
            return NULL;
        pool->shape   = shape;
        pool->buffers = av_buffer_pool_init2(size, pool, take_new_buffer, NULL);
        if (!pool->buffers)
            return NULL;
    }
    frame = ff_gpu_host_frame(shape, get_buffer(pool));
    /* FFmpeg's own pools start each frame with this palette, and libswscale converts to it. */
    if (frame && ff_gpu_has_palette(shape.format))
        avpriv_set_systematic_pal2((uint32_t *)frame->data[1], AV_PIX_FMT_BGR8);
    return frame;
}

void ff_gpu_frame_pool_uninit(GPUFramePool *pool)
{
    av_buffer_pool_uninit(&pool->buffers);
}

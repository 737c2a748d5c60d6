/* The calls that get buffers from the pool, and wait for work when memory is low.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/common.h"
#include "libavutil/error.h"
#include "context.h"

/** When the pool has to grow, it first frees the idle buffers beyond so many bytes. */
#define IDLE_BYTES (256 << 20)

/** Bounds the waits for one buffer, as other threads may add work without end. */
#define MAX_WAITS 256

/** Any failure but a lack of memory ends the context. */
static int grow(AVGPUContext *ctx, enum AVGPUMemory memory, size_t size, GPUBuffer **buf)
{
    const int ret = ff_gpu_pool_grow(ctx->pool, memory, size, buf);

    if (ret < 0 && ret != AVERROR(ENOMEM))
        ff_gpu_queues_fail(ctx->queues, ret);
    return ret;
}

/** Let the work in flight give buffers back, and if none fits, free them all to make room. */
static int reclaim(AVGPUContext *ctx, enum AVGPUMemory memory, size_t size, GPUBuffer **buf)
{
    for (int i = 0; i < MAX_WAITS; i++) {
        const int waited = ff_gpu_queues_wait_for_oldest(ctx->queues);

        if (waited < 0)
            return waited;
        *buf = ff_gpu_pool_take(ctx->pool, memory, size);
        if (*buf)
            return 0;
        if (!waited)
            break;
    }
    ff_gpu_pool_trim(ctx->pool, 0);
    return grow(ctx, memory, size, buf);
}

static int obtain(AVGPUContext *ctx, enum AVGPUMemory memory, size_t size, GPUBuffer **buf)
{
    GPUPool *pool = ctx->pool;
    int ret;

    *buf = ff_gpu_pool_take(pool, memory, size);
    if (!*buf && ff_gpu_pool_is_large(pool, memory, size)) {
        ff_gpu_queues_collect(ctx->queues);
        *buf = ff_gpu_pool_take(pool, memory, size);
    }
    if (*buf)
        return 0;
    if (ff_gpu_pool_is_backing_off(pool, memory))
        return reclaim(ctx, memory, size, buf);

    ff_gpu_pool_trim(pool, IDLE_BYTES);
    ret = grow(ctx, memory, size, buf);
    if (ret != AVERROR(ENOMEM))
        return ret;
    if (ff_gpu_pool_back_off(pool, memory))
        av_log(ctx, AV_LOG_WARNING, "%s is short of %s memory for a buffer of %zu bytes.\n",
               ctx->device->name, memory == AV_GPU_MEMORY_DEVICE ? "device" : "pinned", size);
    return reclaim(ctx, memory, size, buf);
}

/** Round up by at most an eighth, so that buffers of similar sizes serve for each other. */
static size_t size_class(size_t size)
{
    size_t step = 4096;

    while (step * 16 <= size)
        step *= 2;
    return FFALIGN(size, step);
}

int av_gpu_buffer_alloc(AVGPUContext *ctx, enum AVGPUMemory memory, size_t size, AVBufferRef **ref)
{
    const size_t limit = ctx->device->max_buffer_size;
    GPUBuffer *buf;
    int ret;

    *ref = NULL;
    if (!size || (memory != AV_GPU_MEMORY_DEVICE && memory != AV_GPU_MEMORY_PINNED))
        return AVERROR(EINVAL);
    if (size > limit) {
        av_log(ctx, AV_LOG_ERROR, "A buffer of %zu bytes is over the limit of %zu on %s.\n", size,
               limit, ctx->device->name);
        return AVERROR(ERANGE);
    }

    ret = obtain(ctx, memory, FFMIN(size_class(size), limit), &buf);
    if (ret < 0)
        return ret;
    *ref = ff_gpu_pool_lend(buf, size);
    if (!*ref)
        return AVERROR(ENOMEM);
    return 0;
}

int av_gpu_buffer_reserve(const AVBufferRef *model, int count)
{
    const GPUAllocation *like;
    AVGPUContext *ctx;
    int missing;
    int ret = 0;

    if (count < 0 || count > GPU_POOL_LARGE_COUNT)
        return AVERROR(EINVAL);
    ctx = ff_gpu_context_enter(model);
    if (!ctx)
        return AVERROR(EINVAL);

    like    = &ff_gpu_buffer(model)->allocation;
    missing = count + ff_gpu_queues_count(ctx->queues, like);
    missing -= ff_gpu_pool_count(ctx->pool, like);
    for (int i = 0; i < missing && ret >= 0; i++)
        ret = grow(ctx, like->memory, like->size, NULL);
    ff_gpu_context_leave(ctx);
    return ret;
}

uint64_t av_gpu_buffer_fence(const AVBufferRef *ref)
{
    GPUBuffer *buf = ff_gpu_buffer(ref);

    if (!buf && ref)
        buf = ff_gpu_buffer_at(ref->data, 1);
    if (!buf)
        return 0;
    return atomic_load(&buf->written);
}

int64_t av_gpu_budget_size(const AVGPUContext *ctx)
{
    return ff_gpu_pool_budget_size(ctx->pool);
}

int64_t av_gpu_budget_left(AVGPUContext *ctx, enum AVGPUBudget budget)
{
    return ff_gpu_pool_budget_left(ctx->pool, budget);
}

void av_gpu_budget_hold(AVGPUContext *ctx, int64_t bytes)
{
    ff_gpu_pool_hold(ctx->pool, bytes);
}

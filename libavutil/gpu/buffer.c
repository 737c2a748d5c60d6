/* The pool of device and pinned buffers.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/buffer_internal.h"
#include "libavutil/common.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "libavutil/time.h"
#include "internal.h"

/** A buffer that so many requests have passed over, as after a change of size, is freed. */
#define IDLE_LIMIT 512
/** When the pool has to grow, it first frees the idle buffers beyond so many bytes. */
#define IDLE_BYTES (256 << 20)

/* A pool that is smaller than this grows rather than ask the device what it has done. So its size
 * does not depend on timing: it is reached with the first frames, and never creeps up. */
#define LARGE_BYTES (384 << 20)
#define LARGE_COUNT 192

#define TIGHT_MICROSECONDS 1000000
#define MAX_WAITS          256

struct GPUPool {
    AVMutex lock;
    GPUBuffer *idle, *busy; ///< most recently used first
    uint64_t requests;
    int64_t allocated[2]; ///< by enum AVGPUMemory
    int count;
    atomic_int_least64_t tight_until[2];
    int closed;
};

int ff_gpu_pool_init(AVGPUContext *ctx)
{
    if (!(ctx->pool = av_mallocz(sizeof(*ctx->pool))))
        return AVERROR(ENOMEM);
    ff_mutex_init(&ctx->pool->lock, NULL);
    return 0;
}

static void count_allocated(AVGPUContext *ctx, enum AVGPUMemory memory, int64_t change)
{
    GPUPool *pool = ctx->pool;
    atomic_int_least64_t *peak =
        &ctx->totals[memory == AV_GPU_MEMORY_DEVICE ? AV_GPU_TOTAL_DEVICE_PEAK
                                                    : AV_GPU_TOTAL_PINNED_PEAK];

    ff_mutex_lock(&pool->lock);
    pool->allocated[memory] += change;
    pool->count += FFSIGN(change);
    if (pool->allocated[memory] > atomic_load(peak))
        atomic_store(peak, pool->allocated[memory]);
    ff_mutex_unlock(&pool->lock);
}

static void count_in_use(const GPUBuffer *buf, int64_t sign)
{
    if (buf->allocation.memory == AV_GPU_MEMORY_PINNED) {
        atomic_fetch_add(&buf->ctx->totals[AV_GPU_TOTAL_PINNED_COUNT], sign);
        atomic_fetch_add(&buf->ctx->totals[AV_GPU_TOTAL_PINNED_BYTES],
                         sign * (int64_t)buf->allocation.size);
    }
}

/** Free the idle buffers that are too old, or that lie beyond the newest max_bytes. */
static void trim(AVGPUContext *ctx, uint64_t max_bytes)
{
    GPUPool *pool  = ctx->pool;
    uint64_t bytes = 0;
    GPUBuffer **link, *doomed;

    ff_mutex_lock(&pool->lock);
    for (link = &pool->idle; *link; link = &(*link)->next) {
        bytes += (*link)->allocation.size;
        if (bytes > max_bytes || pool->requests - (*link)->idle_since > IDLE_LIMIT)
            break;
    }
    doomed = *link;
    *link  = NULL;
    ff_mutex_unlock(&pool->lock);

    while (doomed) {
        GPUBuffer *next = doomed->next;
        count_allocated(ctx, doomed->allocation.memory, -(int64_t)doomed->allocation.size);
        ctx->device->backend->free(ctx->device, &doomed->allocation);
        av_free(doomed);
        doomed = next;
    }
}

void ff_gpu_pool_close(AVGPUContext *ctx)
{
    if (!ctx->pool)
        return;
    ff_mutex_lock(&ctx->pool->lock);
    ctx->pool->closed = 1;
    ff_mutex_unlock(&ctx->pool->lock);
    trim(ctx, 0);
}

void ff_gpu_pool_free(AVGPUContext *ctx)
{
    if (ctx->pool)
        ff_mutex_destroy(&ctx->pool->lock);
    av_freep(&ctx->pool);
}

static void make_idle(GPUPool *pool, GPUBuffer *buf)
{
    buf->idle_since = pool->requests;
    buf->next       = pool->idle;
    pool->idle      = buf;
}

static void give_back(void *opaque, uint8_t *data)
{
    GPUBuffer *buf    = opaque;
    AVGPUContext *ctx = buf->ctx;
    GPUPool *pool     = ctx->pool;
    GPUBuffer **link  = &pool->busy;
    int closed;

    count_in_use(buf, -1);
    ff_mutex_lock(&pool->lock);
    while (*link != buf)
        link = &(*link)->next;
    *link = buf->next;
    make_idle(pool, buf);
    closed = pool->closed;
    ff_mutex_unlock(&pool->lock);

    if (closed)
        trim(ctx, 0);
    ff_gpu_drop_anchor(ctx);
}

GPUBuffer *ff_gpu_buffer(const AVBufferRef *ref)
{
    return ref && ref->buffer->free == give_back ? ref->buffer->opaque : NULL;
}

static GPUBuffer *take_idle(GPUPool *pool, enum AVGPUMemory memory, size_t size)
{
    GPUBuffer **link, *buf;

    ff_mutex_lock(&pool->lock);
    pool->requests++;
    for (link = &pool->idle; (buf = *link); link = &buf->next) {
        if (buf->allocation.memory == memory && buf->allocation.size == size) {
            *link = buf->next;
            break;
        }
    }
    ff_mutex_unlock(&pool->lock);
    return buf;
}

static int create(AVGPUContext *ctx, enum AVGPUMemory memory, size_t size, GPUBuffer **pbuf)
{
    GPUDevice *dev = ctx->device;
    GPUBuffer *buf = av_mallocz(sizeof(*buf));
    int ret;

    if (!buf)
        return AVERROR(ENOMEM);
    buf->ctx               = ctx;
    buf->allocation.memory = memory;
    buf->allocation.size   = size;
    if ((ret = dev->backend->alloc(dev, &buf->allocation)) < 0) {
        dev->backend->free(dev, &buf->allocation);
        av_free(buf);
        if (ret != AVERROR(ENOMEM))
            ff_gpu_fail(ctx, ret);
        return ret;
    }
    count_allocated(ctx, memory, size);
    *pbuf = buf;
    return 0;
}

/** Let the work in flight give buffers back, and if none fits, free them all to make room. */
static int squeeze(AVGPUContext *ctx, enum AVGPUMemory memory, size_t size, GPUBuffer **buf)
{
    int ret = 1;

    /* Other threads may add work without end. */
    for (int waits = 0; ret > 0 && waits < MAX_WAITS; waits++)
        if ((ret = ff_gpu_wait_for_oldest(ctx)) >= 0 && (*buf = take_idle(ctx->pool, memory, size)))
            return 0;
    if (ret < 0)
        return ret;
    trim(ctx, 0);
    return create(ctx, memory, size, buf);
}

static int is_large(GPUPool *pool, enum AVGPUMemory memory, size_t more)
{
    int large;

    ff_mutex_lock(&pool->lock);
    large = pool->allocated[memory] + more > LARGE_BYTES || pool->count >= LARGE_COUNT;
    ff_mutex_unlock(&pool->lock);
    return large;
}

static int obtain(AVGPUContext *ctx, enum AVGPUMemory memory, size_t size, GPUBuffer **buf)
{
    GPUPool *pool = ctx->pool;
    int ret       = AVERROR(ENOMEM);

    if ((*buf = take_idle(pool, memory, size)))
        return 0;
    if (is_large(pool, memory, size)) {
        ff_gpu_collect(ctx);
        if ((*buf = take_idle(pool, memory, size)))
            return 0;
    }

    /* A refusal is slow, so for a while the next one is taken for granted. */
    if (av_gettime_relative() >= atomic_load(&pool->tight_until[memory])) {
        trim(ctx, IDLE_BYTES);
        if ((ret = create(ctx, memory, size, buf)) == AVERROR(ENOMEM) &&
            !atomic_exchange(&pool->tight_until[memory],
                             av_gettime_relative() + TIGHT_MICROSECONDS))
            av_log(ctx, AV_LOG_WARNING, "%s is short of %s memory for a buffer of %zu bytes.\n",
                   ctx->name, memory == AV_GPU_MEMORY_DEVICE ? "device" : "pinned", size);
    }
    return ret == AVERROR(ENOMEM) ? squeeze(ctx, memory, size, buf) : ret;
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
               limit, ctx->name);
        return AVERROR(ERANGE);
    }

    if ((ret = obtain(ctx, memory, FFMIN(size_class(size), limit), &buf)) < 0)
        return ret;

    ff_mutex_lock(&ctx->pool->lock);
    buf->next       = ctx->pool->busy;
    ctx->pool->busy = buf;
    ff_mutex_unlock(&ctx->pool->lock);
    buf->written = 0;
    count_in_use(buf, 1);
    atomic_fetch_add(&ctx->anchors, 1);
    if (!(*ref = av_buffer_create(buf->allocation.data, size, give_back, buf, 0))) {
        give_back(buf, NULL);
        return AVERROR(ENOMEM);
    }
    return 0;
}

static int count_like(const GPUBuffer *list, const GPUAllocation *like)
{
    int count = 0;

    for (; list; list = list->next)
        count += list->allocation.memory == like->memory && list->allocation.size == like->size;
    return count;
}

int av_gpu_buffer_reserve(const AVBufferRef *model, int count)
{
    const GPUBuffer *like = ff_gpu_buffer(model);
    GPUBuffer *buf;
    GPUPool *pool;
    int ret = 0;

    if (!like || !like->ctx->queues || count < 0 || count > LARGE_COUNT)
        return AVERROR(EINVAL);
    pool = like->ctx->pool;
    count += ff_gpu_count_in_work(like->ctx, &like->allocation);
    ff_mutex_lock(&pool->lock);
    count -= count_like(pool->idle, &like->allocation) + count_like(pool->busy, &like->allocation);
    ff_mutex_unlock(&pool->lock);

    while (count-- > 0 &&
           (ret = create(like->ctx, like->allocation.memory, like->allocation.size, &buf)) >= 0) {
        ff_mutex_lock(&pool->lock);
        make_idle(pool, buf);
        ff_mutex_unlock(&pool->lock);
    }
    return ret;
}

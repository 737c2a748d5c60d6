/* The pool of device and pinned buffers, with its budgets.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avassert.h"
#include "libavutil/buffer_internal.h"
#include "libavutil/common.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"
#include "libavutil/time.h"
#include "pool.h"

/** An idle buffer is old once so many requests have passed it over, as after a change of size. */
#define IDLE_LIMIT 512

#define LARGE_BYTES (384 << 20)

/** How long a failed allocation counts as recent. */
#define RECENT_MICROSECONDS 1000000

/** Vulkan drivers may allow only 4096 allocations. */
#define PINNED_COUNT_BUDGET 256
#define HELD_BUDGET_DIVISOR 8

/** The figures of one kind of memory. */
typedef struct Heap {
    int64_t allocated; ///< bytes, under the pool's lock
    atomic_int_least64_t bytes_in_use;
    atomic_int_least64_t no_budget_until, back_off_until; ///< by av_gettime_relative()
} Heap;

struct GPUPool {
    AVGPUContext *ctx;
    void (*free_context)(AVGPUContext *ctx);
    GPUDevice *dev;
    GPUTotals *totals;
    atomic_int refs; ///< one until the pool is closed, and one for each buffer in use

    int64_t budget;
    atomic_int_least64_t held;
    Heap heaps[2]; ///< by enum AVGPUMemory

    AVMutex lock;
    GPUBuffer *all;
    GPUBuffer *idle; ///< most recently used first
    int nb_buffers;
    uint64_t requests;
    int closed;
};

GPUPool *ff_gpu_pool_create(AVGPUContext *ctx, void (*free_context)(AVGPUContext *ctx),
                            GPUDevice *dev, GPUTotals *totals, int64_t budget)
{
    GPUPool *pool = av_mallocz(sizeof(*pool));

    if (!pool)
        return NULL;
    pool->ctx          = ctx;
    pool->free_context = free_context;
    pool->dev          = dev;
    pool->totals       = totals;
    pool->budget       = budget;
    atomic_init(&pool->refs, 1);
    ff_mutex_init(&pool->lock, NULL);
    return pool;
}

static void unref_pool(GPUPool *pool)
{
    if (atomic_fetch_sub(&pool->refs, 1) > 1)
        return;
    av_assert0(!pool->all);
    pool->free_context(pool->ctx);
    ff_mutex_destroy(&pool->lock);
    av_free(pool);
}

static int is_like(const GPUBuffer *buf, enum AVGPUMemory memory, size_t size)
{
    return buf->allocation.memory == memory && buf->allocation.size == size;
}

static int is_old(const GPUPool *pool, uint64_t time)
{
    return pool->requests - time > IDLE_LIMIT;
}

static void make_idle(GPUPool *pool, GPUBuffer *buf)
{
    buf->idle_since = pool->requests;
    buf->next_idle  = pool->idle;
    pool->idle      = buf;
}

/** Take the idle buffer at *link out of the pool, and put it on a list for free_list(). */
static void remove_idle(GPUPool *pool, GPUBuffer **link, GPUBuffer **removed)
{
    GPUBuffer *buf     = *link;
    GPUBuffer **in_all = &pool->all;

    while (*in_all != buf)
        in_all = &(*in_all)->next;
    *in_all = buf->next;
    pool->heaps[buf->allocation.memory].allocated -= buf->allocation.size;
    pool->nb_buffers--;

    *link          = buf->next_idle;
    buf->next_idle = *removed;
    *removed       = buf;
}

/** Call this without the lock, because the driver is slow. */
static void free_list(GPUPool *pool, GPUBuffer *list)
{
    while (list) {
        GPUBuffer *next = list->next_idle;

        ff_gpu_buffer_free(list, pool->dev);
        list = next;
    }
}

void ff_gpu_pool_trim(GPUPool *pool, uint64_t max_bytes)
{
    GPUBuffer **link   = &pool->idle;
    GPUBuffer *removed = NULL;
    uint64_t bytes     = 0;

    ff_mutex_lock(&pool->lock);
    while (*link) {
        bytes += (*link)->allocation.size;
        if (bytes > max_bytes || is_old(pool, (*link)->idle_since))
            remove_idle(pool, link, &removed);
        else
            link = &(*link)->next_idle;
    }
    ff_mutex_unlock(&pool->lock);
    free_list(pool, removed);
}

static int is_in_demand(const GPUPool *pool, const GPUAllocation *like)
{
    for (const GPUBuffer *buf = pool->all; buf; buf = buf->next)
        if (is_like(buf, like->memory, like->size) && !is_old(pool, buf->taken_at))
            return 1;
    return 0;
}

/**
 * Remove the old buffers of sizes that nobody asks for any more. Those of other sizes stay, because
 * they are the reserve for a burst, and allocating them again would stall it.
 */
static void remove_obsolete(GPUPool *pool, GPUBuffer **removed)
{
    GPUBuffer **link = &pool->idle;

    while (*link) {
        if (is_old(pool, (*link)->idle_since) && !is_in_demand(pool, &(*link)->allocation))
            remove_idle(pool, link, removed);
        else
            link = &(*link)->next_idle;
    }
}

GPUBuffer *ff_gpu_pool_take(GPUPool *pool, enum AVGPUMemory memory, size_t size)
{
    GPUBuffer **link   = &pool->idle;
    GPUBuffer *removed = NULL;
    GPUBuffer *buf;

    ff_mutex_lock(&pool->lock);
    pool->requests++;
    while (*link && !is_like(*link, memory, size))
        link = &(*link)->next_idle;
    buf = *link;
    if (buf) {
        *link         = buf->next_idle;
        buf->taken_at = pool->requests;
    }
    if (pool->requests % IDLE_LIMIT == 0)
        remove_obsolete(pool, &removed);
    ff_mutex_unlock(&pool->lock);

    free_list(pool, removed);
    return buf;
}

int ff_gpu_pool_grow(GPUPool *pool, enum AVGPUMemory memory, size_t size, GPUBuffer **pbuf)
{
    static const enum AVGPUTotal peaks[] = {
        [AV_GPU_MEMORY_DEVICE] = AV_GPU_TOTAL_DEVICE_PEAK,
        [AV_GPU_MEMORY_PINNED] = AV_GPU_TOTAL_PINNED_PEAK,
    };
    atomic_int_least64_t *peak = &pool->totals->values[peaks[memory]];
    Heap *heap                 = &pool->heaps[memory];
    GPUBuffer *buf;
    int ret;

    ret = ff_gpu_buffer_create(&buf, pool->dev, memory, size);
    if (ret == AVERROR(ENOMEM))
        atomic_store(&heap->no_budget_until, av_gettime_relative() + RECENT_MICROSECONDS);
    if (ret < 0)
        return ret;
    buf->ctx  = pool->ctx;
    buf->pool = pool;

    ff_mutex_lock(&pool->lock);
    buf->taken_at = pool->requests;
    buf->next     = pool->all;
    pool->all     = buf;
    pool->nb_buffers++;
    heap->allocated += size;
    if (heap->allocated > atomic_load(peak))
        atomic_store(peak, heap->allocated);
    if (pbuf)
        *pbuf = buf;
    else
        make_idle(pool, buf);
    ff_mutex_unlock(&pool->lock);
    return 0;
}

/** @param change 1 or -1 */
static void count_in_use(const GPUBuffer *buf, int64_t change)
{
    const int64_t bytes = change * (int64_t)buf->allocation.size;
    GPUPool *pool       = buf->pool;

    atomic_fetch_add(&pool->heaps[buf->allocation.memory].bytes_in_use, bytes);
    if (buf->allocation.memory == AV_GPU_MEMORY_PINNED) {
        ff_gpu_add_total(pool->totals, AV_GPU_TOTAL_PINNED_COUNT, change);
        ff_gpu_add_total(pool->totals, AV_GPU_TOTAL_PINNED_BYTES, bytes);
    }
}

static void return_buffer(void *opaque, uint8_t *data)
{
    GPUBuffer *buf = opaque;
    GPUPool *pool  = buf->pool;
    int closed;

    atomic_store(&buf->in_use, 0);
    count_in_use(buf, -1);
    ff_mutex_lock(&pool->lock);
    make_idle(pool, buf);
    closed = pool->closed;
    ff_mutex_unlock(&pool->lock);

    if (closed)
        ff_gpu_pool_trim(pool, 0);
    unref_pool(pool);
}

AVBufferRef *ff_gpu_pool_lend(GPUBuffer *buf, size_t size)
{
    AVBufferRef *ref;

    atomic_store(&buf->written, 0);
    atomic_store(&buf->in_use, 1);
    count_in_use(buf, 1);
    atomic_fetch_add(&buf->pool->refs, 1);
    ref = av_buffer_create(buf->allocation.data, size, return_buffer, buf, 0);
    if (!ref)
        return_buffer(buf, NULL);
    return ref;
}

GPUBuffer *ff_gpu_buffer(const AVBufferRef *ref)
{
    if (!ref || ref->buffer->free != return_buffer)
        return NULL;
    return ref->buffer->opaque;
}

void ff_gpu_pool_close(GPUPool *pool)
{
    ff_mutex_lock(&pool->lock);
    pool->closed = 1;
    /* No work is left, so no buffer has a fence. */
    for (GPUBuffer *buf = pool->all; buf; buf = buf->next)
        atomic_store(&buf->written, 0);
    ff_mutex_unlock(&pool->lock);
    ff_gpu_pool_trim(pool, 0);
    unref_pool(pool);
}

int ff_gpu_pool_count(GPUPool *pool, const GPUAllocation *like)
{
    int count = 0;

    ff_mutex_lock(&pool->lock);
    for (const GPUBuffer *buf = pool->all; buf; buf = buf->next)
        count += is_like(buf, like->memory, like->size);
    ff_mutex_unlock(&pool->lock);
    return count;
}

int ff_gpu_pool_is_large(GPUPool *pool, enum AVGPUMemory memory, size_t more)
{
    int large;

    ff_mutex_lock(&pool->lock);
    large = pool->heaps[memory].allocated + more > LARGE_BYTES ||
            pool->nb_buffers >= GPU_POOL_LARGE_COUNT;
    ff_mutex_unlock(&pool->lock);
    return large;
}

int ff_gpu_pool_is_backing_off(GPUPool *pool, enum AVGPUMemory memory)
{
    return av_gettime_relative() < atomic_load(&pool->heaps[memory].back_off_until);
}

int ff_gpu_pool_back_off(GPUPool *pool, enum AVGPUMemory memory)
{
    const int64_t until    = av_gettime_relative() + RECENT_MICROSECONDS;
    const int64_t previous = atomic_exchange(&pool->heaps[memory].back_off_until, until);

    return previous == 0;
}

static int64_t memory_left(GPUPool *pool, enum AVGPUMemory memory)
{
    Heap *heap         = &pool->heaps[memory];
    const int64_t left = pool->budget - atomic_load(&heap->bytes_in_use);

    if (av_gettime_relative() < atomic_load(&heap->no_budget_until))
        return 0;
    return FFMAX(left, 0);
}

int64_t ff_gpu_pool_budget_size(const GPUPool *pool)
{
    return pool->budget;
}

int64_t ff_gpu_pool_budget_left(GPUPool *pool, enum AVGPUBudget budget)
{
    int64_t left;

    switch (budget) {
    case AV_GPU_BUDGET_DEVICE:
        return memory_left(pool, AV_GPU_MEMORY_DEVICE);
    case AV_GPU_BUDGET_PINNED:
        if (atomic_load(&pool->dev->pinned_uncached) ||
            atomic_load(&pool->totals->values[AV_GPU_TOTAL_PINNED_COUNT]) >= PINNED_COUNT_BUDGET)
            return 0;
        return memory_left(pool, AV_GPU_MEMORY_PINNED);
    case AV_GPU_BUDGET_HELD:
        left = av_sat_sub64(pool->budget / HELD_BUDGET_DIVISOR, atomic_load(&pool->held));
        return FFMAX(left, 0);
    default:
        return AVERROR(EINVAL);
    }
}

void ff_gpu_pool_hold(GPUPool *pool, int64_t bytes)
{
    atomic_fetch_add(&pool->held, bytes);
}

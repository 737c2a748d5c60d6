/* Allocating one buffer, and the index of pinned buffers by address.
 *
 * The index belongs to the process, because av_gpu_buffer_fence() names no context.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"
#include "libavutil/tree.h"
#include "buffer.h"

static AVMutex index_lock = AV_MUTEX_INITIALIZER;
static struct AVTreeNode *pinned_index; ///< of GPUBuffer

/** Buffers that overlap compare as equal. */
static int compare_addresses(const void *first, const void *second)
{
    const GPUAllocation *a = &((const GPUBuffer *)first)->allocation;
    const GPUAllocation *b = &((const GPUBuffer *)second)->allocation;

    if ((uintptr_t)a->data + a->size <= (uintptr_t)b->data)
        return -1;
    return (uintptr_t)a->data >= (uintptr_t)b->data + b->size;
}

static int add_to_index(GPUBuffer *buf)
{
    struct AVTreeNode *node = av_tree_node_alloc();

    if (!node)
        return AVERROR(ENOMEM);
    ff_mutex_lock(&index_lock);
    av_tree_insert(&pinned_index, buf, compare_addresses, &node);
    ff_mutex_unlock(&index_lock);
    av_free(node);
    return 0;
}

static void remove_from_index(GPUBuffer *buf)
{
    struct AVTreeNode *node = NULL; /* which makes av_tree_insert() remove */

    ff_mutex_lock(&index_lock);
    av_tree_insert(&pinned_index, buf, compare_addresses, &node);
    ff_mutex_unlock(&index_lock);
    av_free(node);
}

int ff_gpu_buffer_create(GPUBuffer **pbuf, GPUDevice *dev, enum AVGPUMemory memory, size_t size)
{
    GPUBuffer *buf = av_mallocz(sizeof(*buf));
    int ret;

    if (!buf)
        return AVERROR(ENOMEM);
    buf->allocation.memory = memory;
    buf->allocation.size   = size;

    ret = dev->backend->alloc(dev, &buf->allocation);
    if (ret >= 0 && memory == AV_GPU_MEMORY_PINNED)
        ret = add_to_index(buf);
    if (ret < 0) {
        dev->backend->free(dev, &buf->allocation);
        av_free(buf);
        return ret;
    }
    *pbuf = buf;
    return 0;
}

void ff_gpu_buffer_free(GPUBuffer *buf, GPUDevice *dev)
{
    if (buf->allocation.memory == AV_GPU_MEMORY_PINNED)
        remove_from_index(buf);
    dev->backend->free(dev, &buf->allocation);
    av_free(buf);
}

static int contains(const GPUBuffer *buf, const uint8_t *data, size_t size)
{
    const size_t offset = data - buf->allocation.data;

    return size <= buf->allocation.size - offset;
}

GPUBuffer *ff_gpu_buffer_at(const uint8_t *data, size_t size)
{
    GPUBuffer first_byte = { .allocation = { .data = (uint8_t *)data, .size = 1 } };
    GPUBuffer *buf;

    ff_mutex_lock(&index_lock);
    buf = av_tree_find(pinned_index, &first_byte, compare_addresses, NULL);
    if (buf && (!atomic_load(&buf->in_use) || !contains(buf, data, size)))
        buf = NULL;
    ff_mutex_unlock(&index_lock);
    return buf;
}

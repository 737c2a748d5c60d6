/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/macros.h"
#include "results.h"

void ff_gpu_results_uninit(GPUResults *results)
{
    av_buffer_unref(&results->device);
    av_buffer_unref(&results->pinned);
    results->used    = 0;
    results->nb_runs = 0;
}

static int open_block(GPUResults *results, size_t size)
{
    int ret = ff_gpu_alloc_buffer(results->memory, results->gpu, AV_GPU_MEMORY_DEVICE, size,
                                  &results->device);

    if (ret >= 0)
        ret = ff_gpu_alloc_buffer(results->memory, results->gpu, AV_GPU_MEMORY_PINNED, size,
                                  &results->pinned);
    if (ret >= 0)
        ret = av_gpu_fill((AVGPUBinding){ results->device }, 0);
    if (ret < 0)
        ff_gpu_results_uninit(results);
    return ret;
}

static int read_block_back(GPUResults *results)
{
    const int ret = av_gpu_transfer(results->pinned, results->device, results->used);

    if (ret >= 0)
        ff_gpu_results_uninit(results);
    return ret;
}

int ff_gpu_results_reserve(GPUResults *results, size_t size, AVGPUBinding *binding,
                           AVBufferRef **numbers)
{
    const size_t room = FFALIGN(size, AV_GPU_BINDING_ALIGNMENT);
    int ret           = 0;

    if (results->device && results->used + room > results->device->size)
        ret = read_block_back(results);
    if (ret >= 0 && !results->device)
        ret = open_block(results, room * FFMAX(results->runs_per_block, 1));
    if (ret < 0)
        return ret;

    *numbers = av_buffer_ref(results->pinned);
    if (!*numbers)
        return AVERROR(ENOMEM);
    (*numbers)->data += results->used;
    (*numbers)->size = size;
    *binding         = (AVGPUBinding){ results->device, results->used, size };
    results->used += room;
    return 0;
}

int ff_gpu_results_commit(GPUResults *results)
{
    results->nb_runs++;
    if (results->nb_runs < results->runs_per_block)
        return 0;
    return read_block_back(results);
}

int ff_gpu_results_wait(GPUResults *results, const AVBufferRef *numbers)
{
    int ret = 0;

    if (results->pinned && results->pinned->buffer == numbers->buffer)
        ret = read_block_back(results);
    if (ret < 0)
        return ret;
    return av_gpu_wait(results->gpu, av_gpu_buffer_fence(numbers));
}

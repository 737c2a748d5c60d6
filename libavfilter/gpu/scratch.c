/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mem.h"
#include "scratch.h"

typedef struct GPUScratchSlot {
    const AVGPUContext *gpu;
    int number;
    AVBufferRef *buffer;
} GPUScratchSlot;

static GPUScratchSlot *find_or_add(GPUScratch *scratch, const AVGPUContext *gpu, int number)
{
    GPUScratchSlot *slots = scratch->slots;

    for (int i = 0; i < scratch->nb_slots; i++)
        if (slots[i].gpu == gpu && slots[i].number == number)
            return &slots[i];

    slots = av_realloc_array(slots, scratch->nb_slots + 1, sizeof(*slots));
    if (!slots)
        return NULL;
    scratch->slots           = slots;
    slots[scratch->nb_slots] = (GPUScratchSlot){ gpu, number };
    return &slots[scratch->nb_slots++];
}

int ff_gpu_scratch_get(GPUScratch *scratch, AVGPUContext *gpu, int number, size_t size,
                       AVBufferRef **buffer)
{
    GPUScratchSlot *slot = find_or_add(scratch, gpu, number);
    int ret              = 0;

    if (!slot)
        return AVERROR(ENOMEM);
    if (!slot->buffer || slot->buffer->size < size) {
        av_buffer_unref(&slot->buffer);
        ret = ff_gpu_alloc_buffer(scratch->memory, gpu, AV_GPU_MEMORY_DEVICE, size, &slot->buffer);
    }
    *buffer = slot->buffer;
    return ret;
}

void ff_gpu_scratch_uninit(GPUScratch *scratch)
{
    for (int i = 0; i < scratch->nb_slots; i++)
        av_buffer_unref(&scratch->slots[i].buffer);
    av_freep(&scratch->slots);
    scratch->nb_slots = 0;
}

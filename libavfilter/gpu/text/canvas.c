/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "kernels/params/text.h"
#include "libavutil/avassert.h"
#include "libavutil/imgutils.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "canvas.h"

#define DRAWING_POINTER 3
#define LAYER_ALIGNMENT 16

_Static_assert(sizeof(TextLayer) == 4 * TEXT_LAYER_WORDS, "the kernel finds a mask by that");

AVFrame *ff_gpu_new_canvas(GPUDrawing *drawing, const AVFrame *handle)
{
    AVFrame *canvas = av_frame_clone(handle);

    if (!canvas)
        return NULL;
    av_assert0(!canvas->data[0]);
    canvas->data[DRAWING_POINTER] = (uint8_t *)drawing;
    drawing->size                 = 0;
    drawing->w                    = handle->width;
    drawing->h                    = handle->height;
    drawing->error                = 0;
    return canvas;
}

/** Get the bytes that a layer takes, with its mask and the padding after that. */
static int64_t layer_size(const TextLayer *layer)
{
    int64_t size = sizeof(*layer);

    if (layer->flags & TEXT_HAS_MASK)
        size += (int64_t)(layer->right - layer->left) * (layer->bottom - layer->top);
    return FFALIGN(size, LAYER_ALIGNMENT);
}

int ff_gpu_next_layer(const GPUDrawing *drawing, int offset)
{
    return offset + (int)layer_size((const TextLayer *)(drawing->data + offset));
}

static TextLayer describe(const GPULayer *layer)
{
    unsigned slots[4] = { 0 };
    int flags         = layer->mask ? TEXT_HAS_MASK : 0;

    for (unsigned i = 0; i < layer->nb_components; i++) {
        const AVComponentDescriptor *component = &layer->draw->desc->comp[i];
        const int is_wide                      = component->depth > 8;
        const int place                        = component->offset >> is_wide;
        const int slot                         = component->plane + place;

        av_assert0(slot < 4);
        if (is_wide)
            slots[slot] = layer->color->comp[component->plane].u16[place];
        else
            slots[slot] = layer->color->comp[component->plane].u8[place];
        flags |= 1 << slot;
    }
    return (TextLayer){
        .left       = layer->x,
        .top        = layer->y,
        .right      = layer->x + layer->w,
        .bottom     = layer->y + layer->h,
        .low_slots  = (int)(slots[0] | slots[1] << 16),
        .high_slots = (int)(slots[2] | slots[3] << 16),
        .opacity    = (int)layer->opacity,
        .flags      = flags,
    };
}

static int append(GPUDrawing *drawing, const GPULayer *layer)
{
    const TextLayer header = describe(layer);
    const int64_t size     = layer_size(&header);
    uint8_t *data;

    if (size > INT_MAX - drawing->size)
        return AVERROR(ENOMEM);
    data = av_fast_realloc(drawing->data, &drawing->allocated, drawing->size + size);
    if (!data)
        return AVERROR(ENOMEM);
    drawing->data = data;
    data += drawing->size;
    drawing->size += (int)size;

    /* The padding is cleared, because drawings are compared as bytes. */
    memset(data + size - LAYER_ALIGNMENT, 0, LAYER_ALIGNMENT);
    memcpy(data, &header, sizeof(header));
    if (layer->mask)
        av_image_copy_plane(data + sizeof(header), layer->w, layer->mask, layer->mask_linesize,
                            layer->w, layer->h);
    return 0;
}

int ff_gpu_record_layer(uint8_t *const planes[], const GPULayer *layer)
{
    GPUDrawing *drawing;

    if (planes[0])
        return 0;
    drawing = (GPUDrawing *)planes[DRAWING_POINTER];
    av_assert0(drawing && (!layer->mask || layer->log2_mask_depth == 3));
    av_assert0(layer->w <= drawing->w - layer->x && layer->h <= drawing->h - layer->y);
    if (!drawing->error)
        drawing->error = append(drawing, layer);
    return 1;
}

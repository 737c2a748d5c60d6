/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avassert.h"
#include "libavutil/imgutils.h"
#include "libavutil/mem.h"
#include "picture.h"

struct GPUPicture {
    GPUPictures *pictures;
    int was_rendered;

    AVFrame *host;     ///< NULL until it is needed
    GPUFence download; ///< that which fills host, until it has been waited for
    int is_pinned;     ///< whether host is the target of a download
    int is_reused;

    AVFrame *device; ///< NULL until it is needed, and once it is evicted
    int is_view;     ///< whether device lies in pinned memory, as it can if memory is unified
    AVGPUContext *gpu;
    uint64_t last_run;
    GPUPicture *older, *newer;
};

/** Its address is the opaque pointer by which the buffers of handles are recognised. */
static char handle_tag;

int ff_gpu_is_handle(const AVFrame *frame)
{
    return frame->buf[0] && av_buffer_get_opaque(frame->buf[0]) == &handle_tag;
}

static GPUPicture *picture_of(const AVFrame *handle)
{
    av_assert0(ff_gpu_is_handle(handle));
    return (GPUPicture *)handle->buf[0]->data;
}

int ff_gpu_same_picture(const AVFrame *a, const AVFrame *b)
{
    return picture_of(a) == picture_of(b);
}

int ff_gpu_was_rendered(const AVFrame *handle)
{
    return picture_of(handle)->was_rendered;
}

static void unlist(GPUPicture *picture)
{
    GPUPictures *pictures = picture->pictures;

    if (picture->older)
        picture->older->newer = picture->newer;
    else
        pictures->oldest = picture->newer;
    if (picture->newer)
        picture->newer->older = picture->older;
    else
        pictures->newest = picture->older;
    pictures->count--;
}

static void list_as_newest(GPUPicture *picture)
{
    GPUPictures *pictures = picture->pictures;

    picture->last_run = pictures->run;
    picture->older    = pictures->newest;
    picture->newer    = NULL;
    if (pictures->newest)
        pictures->newest->newer = picture;
    else
        pictures->oldest = picture;
    pictures->newest = picture;
    pictures->count++;
}

static void drop_device_copy(GPUPicture *picture)
{
    if (picture->device)
        unlist(picture);
    av_frame_free(&picture->device);
}

static void free_picture(void *opaque, uint8_t *data)
{
    GPUPicture *picture = (GPUPicture *)data;

    drop_device_copy(picture);
    av_frame_free(&picture->host);
    av_free(picture);
}

/** Make the buffer of a handle whose picture is nowhere yet. */
static AVBufferRef *new_picture(GPUPictures *pictures)
{
    GPUPicture *picture = av_mallocz(sizeof(*picture));
    AVBufferRef *buffer;

    if (!picture)
        return NULL;
    picture->pictures = pictures;

    buffer =
        av_buffer_create((uint8_t *)picture, 0, free_picture, &handle_tag, AV_BUFFER_FLAG_READONLY);
    if (!buffer)
        av_free(picture);
    return buffer;
}

/** @param view NULL on failure */
static int new_view(const AVFrame *frame, AVFrame **view)
{
    int ret;

    *view = av_frame_alloc();
    if (!*view)
        return AVERROR(ENOMEM);
    ret = av_gpu_frame_view(*view, frame);
    if (ret < 0)
        av_frame_free(view);
    return ret;
}

/** @param memory as for ff_gpu_alloc_frame() */
static int start_download(GPUPicture *picture, GPUMemory *memory)
{
    AVFrame *pinned;
    int ret;

    if (picture->host)
        return 0;
    if (picture->is_view)
        ret = new_view(picture->device, &pinned);
    else
        ret = ff_gpu_alloc_frame(memory, picture->gpu, AV_GPU_MEMORY_PINNED,
                                 ff_gpu_shape_of(picture->device), &pinned);
    if (ret < 0)
        return ret;
    /* Making room for the pinned frame may have evicted this very picture. */
    if (!picture->host)
        ret = av_gpu_frame_download(pinned, picture->device);
    if (ret < 0 || picture->host) {
        av_frame_free(&pinned);
        return ret;
    }
    picture->host      = pinned;
    picture->download  = (GPUFence){ picture->gpu, av_gpu_buffer_fence(pinned->buf[0]) };
    picture->is_pinned = 1;
    return 0;
}

static int download(GPUPicture *picture, GPUMemory *memory)
{
    int ret = start_download(picture, memory);

    if (ret < 0 || !picture->download.gpu)
        return ret;
    ret = av_gpu_wait(picture->download.gpu, picture->download.value);
    if (ret >= 0)
        picture->download = (GPUFence){ 0 };
    return ret;
}

static int move_to_ordinary_memory(GPUPicture *picture)
{
    AVFrame *copy;

    if (!picture->is_pinned)
        return 0;
    copy = ff_gpu_ordinary_frame(ff_gpu_shape_of(picture->host));
    if (!copy)
        return AVERROR(ENOMEM);
    av_image_copy2(copy->data, copy->linesize, picture->host->data, picture->host->linesize,
                   copy->format, copy->width, copy->height);
    ff_gpu_take_pixels(picture->host, &copy);
    picture->is_pinned = 0;
    return 0;
}

/** @return whether a picture was evicted. One that cannot be is none the worse for it. */
static int evict_oldest(GPUPictures *pictures)
{
    GPUPicture *picture = pictures->oldest;

    if (!picture || picture->last_run == pictures->run)
        return 0;
    if (download(picture, NULL) < 0 || move_to_ordinary_memory(picture) < 0)
        return 0;
    drop_device_copy(picture);
    return 1;
}

int ff_gpu_evict_all(GPUPictures *pictures)
{
    int count = 0;

    while (evict_oldest(pictures))
        count++;
    return count;
}

static int is_over_budget(const GPUPictures *pictures, AVGPUContext *gpu)
{
    if (pictures->oldest->is_view && av_gpu_budget_left(gpu, AV_GPU_BUDGET_PINNED) <= 0)
        return 1;
    return av_gpu_budget_left(gpu, AV_GPU_BUDGET_DEVICE) <= 0;
}

/** Pictures pile up before a join whose other input is late, and in filters such as reverse. */
static void keep_to_budget(GPUPictures *pictures, AVGPUContext *gpu)
{
    while (pictures->count > pictures->working_set && is_over_budget(pictures, gpu))
        if (!evict_oldest(pictures))
            break;
}

static int alloc_view(GPUPicture *picture, AVGPUContext *gpu, GPUShape shape)
{
    AVFrame *pinned;
    int ret;

    ret = ff_gpu_alloc_frame(picture->pictures->memory, gpu, AV_GPU_MEMORY_PINNED, shape, &pinned);
    if (ret >= 0)
        ret = new_view(pinned, &picture->device);
    av_frame_free(&pinned);
    return ret;
}

/** @param meets_host whether the picture comes from the host, or will go there */
static int alloc_device_copy(GPUPicture *picture, AVGPUContext *gpu, GPUShape shape, int meets_host)
{
    GPUMemory *memory = picture->pictures->memory;
    int ret;

    keep_to_budget(picture->pictures, gpu);
    picture->is_view =
        meets_host && av_gpu_has_unified_memory(gpu) && !ff_gpu_pinned_is_scarce(memory, gpu);
    if (picture->is_view)
        ret = alloc_view(picture, gpu, shape);
    else
        ret = ff_gpu_alloc_frame(memory, gpu, AV_GPU_MEMORY_DEVICE, shape, &picture->device);
    if (ret < 0)
        return ret;
    picture->gpu = gpu;
    list_as_newest(picture);
    return 0;
}

int ff_gpu_wrap(GPUPictures *pictures, AVFrame *frame, int is_reused)
{
    AVBufferRef *buffer;
    AVFrame *host;

    if (ff_gpu_is_handle(frame))
        return 0;
    buffer = new_picture(pictures);
    host   = ff_gpu_blank_frame(ff_gpu_shape_of(frame));
    if (!buffer || !host) {
        av_buffer_unref(&buffer);
        av_frame_free(&host);
        return AVERROR(ENOMEM);
    }
    ff_gpu_swap_pixels(frame, host);
    frame->buf[0]                = buffer;
    picture_of(frame)->host      = host;
    picture_of(frame)->is_reused = is_reused;
    return 0;
}

int ff_gpu_new_picture(GPUPictures *pictures, AVGPUContext *gpu, AVFrame *frame, int is_for_host)
{
    int ret;

    /* FFmpeg gives a filter an ordinary frame if there was no memory for a blank one. */
    if (frame->buf[0])
        return AVERROR(ENOMEM);
    frame->buf[0] = new_picture(pictures);
    if (!frame->buf[0])
        return AVERROR(ENOMEM);
    picture_of(frame)->was_rendered = 1;

    ret = alloc_device_copy(picture_of(frame), gpu, ff_gpu_shape_of(frame), is_for_host);
    if (ret < 0)
        av_buffer_unref(&frame->buf[0]);
    return ret;
}

static int upload(GPUPicture *picture, AVGPUContext *gpu)
{
    GPUMemory *memory = picture->pictures->memory;
    int ret           = download(picture, memory);

    if (ret < 0)
        return ret;
    drop_device_copy(picture);
    ret = alloc_device_copy(picture, gpu, ff_gpu_shape_of(picture->host), 1);
    if (ret < 0)
        return ret;

    do {
        ret = av_gpu_frame_upload(picture->device, picture->host);
    } while (ff_gpu_should_retry(memory, gpu, ret));
    if (ret >= 0 && picture->is_reused)
        ret = av_gpu_wait(gpu, av_gpu_buffer_fence(picture->device->buf[0]));
    if (ret < 0)
        drop_device_copy(picture);
    return ret;
}

static int has_current_copy(const GPUPicture *picture, const AVGPUContext *gpu)
{
    if (!picture->device || picture->gpu != gpu)
        return 0;
    return !picture->is_reused || picture->last_run == picture->pictures->run;
}

int ff_gpu_on_device(const AVFrame *handle, AVGPUContext *gpu, AVFrame **device)
{
    GPUPicture *picture = picture_of(handle);
    int ret             = 0;

    if (has_current_copy(picture, gpu)) {
        unlist(picture);
        list_as_newest(picture);
    } else {
        ret = upload(picture, gpu);
    }
    *device = picture->device;
    return ret;
}

int ff_gpu_start_download(const AVFrame *handle, GPUFence *fence)
{
    GPUPicture *picture = picture_of(handle);
    const int ret       = start_download(picture, picture->pictures->memory);

    *fence = picture->download;
    return ret;
}

int ff_gpu_finish_download(const AVFrame *handle)
{
    GPUPicture *picture = picture_of(handle);
    GPUMemory *memory   = picture->pictures->memory;
    const int ret       = download(picture, memory);

    if (ret >= 0 && picture->is_pinned && ff_gpu_pinned_is_scarce(memory, picture->gpu))
        return move_to_ordinary_memory(picture);
    return ret;
}

int ff_gpu_unwrap(AVFrame *handle)
{
    const int ret   = ff_gpu_finish_download(handle);
    AVFrame *pixels = NULL;

    if (ret < 0)
        return ret;
    if (av_buffer_get_ref_count(handle->buf[0]) == 1)
        FFSWAP(AVFrame *, pixels, picture_of(handle)->host);
    else
        pixels = av_frame_clone(picture_of(handle)->host);
    if (!pixels)
        return AVERROR(ENOMEM);
    ff_gpu_take_pixels(handle, &pixels);
    return 0;
}

static int copy_picture(AVFrame *handle, int w, int h)
{
    GPUPicture *picture   = picture_of(handle);
    GPUPictures *pictures = picture->pictures;
    AVFrame *resized;
    int ret = download(picture, pictures->memory);

    if (ret < 0)
        return ret;
    resized = ff_gpu_ordinary_frame((GPUShape){ handle->format, w, h });
    if (!resized)
        return AVERROR(ENOMEM);
    av_image_copy2(resized->data, resized->linesize, picture->host->data, picture->host->linesize,
                   handle->format, FFMIN(w, handle->width), FFMIN(h, handle->height));
    ret = ff_gpu_wrap(pictures, resized, 0);
    if (ret >= 0)
        ff_gpu_take_pixels(handle, &resized);
    av_frame_free(&resized);
    return ret;
}

int ff_gpu_resize(AVFrame *handle, int w, int h)
{
    av_frame_remove_side_data(handle, AV_FRAME_DATA_PANSCAN); /* as av_frame_copy_props() would */
    return copy_picture(handle, w, h);
}

int ff_gpu_freeze(AVFrame *handle)
{
    if (!picture_of(handle)->is_reused)
        return 0;
    return copy_picture(handle, handle->width, handle->height);
}

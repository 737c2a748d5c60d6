/* Opening and releasing contexts, and the list of those that the process shares.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/error.h"
#include "libavutil/macros.h"
#include "context.h"
#include "device.h"
#include "interop/table.h"

/* Opening is slow, so it has a lock of its own: users of an open device never wait for it. */
static AVMutex opening_lock = AV_MUTEX_INITIALIZER;
static AVMutex list_lock    = AV_MUTEX_INITIALIZER;
static AVGPUContext *shared_contexts;
static int keepers;

/** Whether both are avgpu's own devices, not adopted ones, on one GPU and one back end. */
static int is_same_gpu(const GPUDevice *a, const GPUDevice *b)
{
    return !a->host && !b->host && a->backend == b->backend && a->index == b->index;
}

static int copies_frames_of(const GPUDevice *dev, const AVBufferRef *hardware)
{
    return dev->hardware && dev->hardware->data == hardware->data;
}

static int matches(const AVGPUContext *ctx, const char *spelling, const GPUDevice *dev)
{
    if (ff_gpu_queues_have_failed(ctx->queues))
        return 0;
    if (dev && dev->hardware)
        return copies_frames_of(ctx->device, dev->hardware);
    if (dev)
        return is_same_gpu(ctx->device, dev);
    return av_dict_get(ctx->spellings, spelling, NULL, 0) != NULL;
}

/** @return the pointer that leads to ctx, or else the one at the list's end */
static AVGPUContext **place_in_list(const AVGPUContext *ctx)
{
    AVGPUContext **place = &shared_contexts;

    while (*place && *place != ctx)
        place = &(*place)->next;
    return place;
}

/** Find the oldest shared context for dev, or for spelling if dev is NULL, and add a reference. */
static AVGPUContext *find_shared(const char *spelling, const GPUDevice *dev)
{
    AVGPUContext *ctx;

    ff_mutex_lock(&list_lock);
    ctx = shared_contexts;
    while (ctx && !matches(ctx, spelling, dev))
        ctx = ctx->next;
    if (ctx)
        ctx->users++;
    ff_mutex_unlock(&list_lock);
    return ctx;
}

/** Keep the contexts that should be kept, and let go of the others. */
static void update_kept(void)
{
    AVGPUContext *ctx;

    ff_mutex_lock(&list_lock);
    ctx = shared_contexts;
    while (ctx) {
        const int wanted = keepers > 0 && !ff_gpu_queues_have_failed(ctx->queues);

        if (ctx->kept == wanted) {
            ctx = ctx->next;
        } else if (wanted) {
            ctx->kept = 1;
            ctx->users++;
        } else {
            /* The list may change while it is unlocked, so start again. */
            ctx->kept = 0;
            ff_mutex_unlock(&list_lock);
            av_gpu_unref(&ctx);
            ff_mutex_lock(&list_lock);
            ctx = shared_contexts;
        }
    }
    ff_mutex_unlock(&list_lock);
}

/** Like ff_gpu_context_create(), but through the list. */
static int share(AVGPUContext **pctx, GPUDevice *dev, const GPUContextSettings *settings,
                 int *driver_failed, void *log)
{
    int ret;

    *pctx = find_shared(NULL, dev);
    if (*pctx) {
        ff_gpu_device_free(&dev);
        return 0;
    }
    update_kept(); /* a failed context may hold the memory that its successor needs */
    ret = ff_gpu_context_create(pctx, dev, settings, driver_failed, log);
    if (ret < 0)
        return ret;
    ff_mutex_lock(&list_lock);
    *place_in_list(NULL) = *pctx;
    ff_mutex_unlock(&list_lock);
    update_kept();
    return 0;
}

/** Open the best device that the spelling allows and whose driver starts. */
static int open_best(AVGPUContext **pctx, const GPUContextSettings *settings, int shared,
                     const GPUBroken *broken, void *log)
{
    const int names_one = ff_gpu_spells_one_device(settings->device);
    int driver_failed   = 0;
    GPUBroken tried;
    GPUDevice *dev;
    int ret;

    ret = ff_gpu_device_choose(&dev, settings->device, broken, log);
    if (ret < 0)
        return ret;
    tried = (GPUBroken){ dev->backend, dev->index, broken };
    if (shared)
        ret = share(pctx, dev, settings, &driver_failed, log);
    else
        ret = ff_gpu_context_create(pctx, dev, settings, &driver_failed, log);
    if (!driver_failed || names_one)
        return ret;
    /* Not for the caller's log, which may hide failures: this matters after a success too. */
    av_log(NULL, AV_LOG_WARNING, "Looking for a device other than %s/%d.\n", tried.backend->name,
           tried.index);
    return open_best(pctx, settings, shared, &tried, log);
}

/** Call this under opening_lock. */
static int open_shared(AVGPUContext **pctx, const GPUContextSettings *settings, void *log)
{
    int ret;

    /* Another thread may have opened it while this one waited for the lock. */
    *pctx = find_shared(settings->device, NULL);
    if (*pctx)
        return 0;
    ret = open_best(pctx, settings, 1, NULL, log);
    if (ret < 0)
        return ret;
    /* A failure to note the spelling only costs another probe. */
    ff_mutex_lock(&list_lock);
    av_dict_set(&(*pctx)->spellings, settings->device, "", 0);
    ff_mutex_unlock(&list_lock);
    return 0;
}

int av_gpu_open(AVGPUContext **pctx, const AVDictionary *options, void *log_ctx)
{
    GPUContextSettings settings;
    int ret;

    *pctx = NULL;
    ret   = ff_gpu_read_settings(&settings, options, log_ctx);
    if (ret < 0)
        return ret;
    ff_mutex_lock(&opening_lock);
    ret = open_best(pctx, &settings, 0, NULL, log_ctx);
    ff_mutex_unlock(&opening_lock);
    return ret;
}

int av_gpu_open_shared(AVGPUContext **pctx, const AVDictionary *options, void *log_ctx)
{
    GPUContextSettings settings;
    int ret;

    *pctx = NULL;
    ret   = ff_gpu_read_settings(&settings, options, log_ctx);
    if (ret < 0)
        return ret;
    *pctx = find_shared(settings.device, NULL);
    if (*pctx)
        return 0;
    ff_mutex_lock(&opening_lock);
    ret = open_shared(pctx, &settings, log_ctx);
    ff_mutex_unlock(&opening_lock);
    return ret;
}

/**
 * Hand a device's hardware and interop to a context that is open on its GPU and has none, and add
 * a reference. Only CUDA's devices find one. This lets a program open the GPU while CUDA starts.
 */
static AVGPUContext *join_shared(GPUDevice *dev)
{
    AVGPUContext *ctx;

    ff_mutex_lock(&list_lock);
    ctx = shared_contexts;
    while (ctx && (ctx->device->hardware || !is_same_gpu(ctx->device, dev) ||
                   ff_gpu_queues_have_failed(ctx->queues)))
        ctx = ctx->next;
    if (ctx) {
        FFSWAP(AVBufferRef *, ctx->device->hardware, dev->hardware);
        FFSWAP(AVBufferRef *, ctx->device->interop, dev->interop);
        ctx->users++;
    }
    ff_mutex_unlock(&list_lock);
    return ctx;
}

/** Call this under opening_lock. */
static int open_adopted(AVGPUContext **pctx, AVBufferRef *hardware,
                        const GPUContextSettings *settings, void *log)
{
    const GPUInterop *interop = ff_gpu_find_interop(hardware);
    int driver_failed, ret;
    GPUDevice *dev;

    if (!interop)
        return AVERROR(ENOSYS);
    *pctx = find_shared(NULL, &(GPUDevice){ .hardware = hardware });
    if (*pctx)
        return 0;
    ret = interop->find_device(&dev, hardware, settings->device, log);
    if (ret < 0)
        return ret;
    dev->hardware = av_buffer_ref(hardware);
    if (!dev->hardware) {
        ff_gpu_device_free(&dev);
        return AVERROR(ENOMEM);
    }
    *pctx = join_shared(dev);
    if (!*pctx)
        return share(pctx, dev, settings, &driver_failed, log);
    ff_gpu_device_free(&dev);
    return 0;
}

int av_gpu_open_adopted(AVGPUContext **pctx, const AVBufferRef *device, const AVDictionary *options,
                        void *log_ctx)
{
    GPUContextSettings settings;
    int ret;

    *pctx = NULL;
    ret   = ff_gpu_read_settings(&settings, options, log_ctx);
    if (ret < 0)
        return ret;
    ff_mutex_lock(&opening_lock);
    /* FFmpeg's calls that derive a device lack the const, but only take references. */
    ret = open_adopted(pctx, (AVBufferRef *)device, &settings, log_ctx);
    ff_mutex_unlock(&opening_lock);
    return ret;
}

int av_gpu_copies_frames_of(const AVGPUContext *ctx, const AVBufferRef *device)
{
    int copies;

    ff_mutex_lock(&list_lock);
    copies = copies_frames_of(ctx->device, device);
    ff_mutex_unlock(&list_lock);
    return copies;
}

void av_gpu_keep_shared(int keep)
{
    ff_mutex_lock(&list_lock);
    if (keep)
        keepers++;
    else if (keepers > 0)
        keepers--;
    ff_mutex_unlock(&list_lock);
    update_kept();
}

AVGPUContext *av_gpu_ref(AVGPUContext *ctx)
{
    ff_mutex_lock(&list_lock);
    ctx->users++;
    ff_mutex_unlock(&list_lock);
    return ctx;
}

static void remove_from_list(const AVGPUContext *ctx)
{
    AVGPUContext **place = place_in_list(ctx);

    if (*place)
        *place = ctx->next;
}

void av_gpu_unref(AVGPUContext **pctx)
{
    AVGPUContext *ctx = *pctx;
    int last;

    if (!ctx)
        return;
    *pctx = NULL;

    ff_mutex_lock(&list_lock);
    ctx->users--;
    last = !ctx->users;
    if (last)
        remove_from_list(ctx);
    ff_mutex_unlock(&list_lock);
    if (last)
        ff_gpu_context_close(ctx);
}

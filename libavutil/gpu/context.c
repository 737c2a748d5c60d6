/* Opening, sharing and closing contexts.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "avgpu_config.h"
#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/version.h"
#include "internal.h"

static const AVClass context_class = {
    .class_name = "avgpu",
    .item_name  = av_default_item_name,
    .version    = LIBAVUTIL_VERSION_INT,
};

/* Opening is slow, so it has a lock of its own: users of an open device never wait for it. */
static AVMutex opening_lock = AV_MUTEX_INITIALIZER;
static AVMutex list_lock    = AV_MUTEX_INITIALIZER;
static AVGPUContext *shared_contexts;
static int keepers;

static const char *setting(const AVDictionary *options, const char *key, const char *variable)
{
    const AVDictionaryEntry *entry = av_dict_get(options, key, NULL, 0);
    return entry ? entry->value : getenv(variable);
}

static const char *device_spelling(const AVDictionary *options)
{
    const char *spelling = setting(options, "device", "AVGPU_DEVICE");
    return spelling && *spelling ? spelling : "auto";
}

static int check_options(const AVDictionary *options, void *log)
{
    const char *precompile         = setting(options, "precompile", "AVGPU_PRECOMPILE");
    const AVDictionaryEntry *entry = NULL;

    while ((entry = av_dict_iterate(options, entry))) {
        if (!av_match_name(entry->key, "device,precompile,cache_dir,trace")) {
            av_log(log, AV_LOG_ERROR, "A GPU context has no option '%s'.\n", entry->key);
            return AVERROR_OPTION_NOT_FOUND;
        }
    }
    if (precompile && *precompile && !av_match_name(precompile, "0,1")) {
        av_log(log, AV_LOG_ERROR, "precompile (AVGPU_PRECOMPILE) must be 0 or 1, not '%s'.\n",
               precompile);
        return AVERROR(EINVAL);
    }
    return 0;
}

/** An adopted device outlives all that was made on it. */
static void free_device(GPUDevice **pdev)
{
    AVBufferRef *host = *pdev ? (*pdev)->host : NULL;

    ff_gpu_device_free(pdev);
    av_buffer_unref(&host);
}

void ff_gpu_drop_anchor(AVGPUContext *ctx)
{
    if (atomic_fetch_sub(&ctx->anchors, 1) > 1)
        return;
    ff_gpu_pool_free(ctx);
    free_device(&ctx->device);
    av_dict_free(&ctx->spellings);
    av_free(ctx->cache_dir);
    av_free(ctx);
}

/** Stop all work. Each step needs those below it to be still there. */
static void shut_down(AVGPUContext *ctx)
{
    ff_gpu_copier_free(ctx);
    ff_gpu_queues_free(ctx);
    ff_gpu_trace_free(ctx);
    ff_gpu_registry_free(ctx);
    ff_gpu_pool_close(ctx);
}

/** Takes over dev, whatever the result. */
static int open_device(AVGPUContext **pctx, GPUDevice *dev, const AVDictionary *options, void *log)
{
    const char *precompile             = setting(options, "precompile", "AVGPU_PRECOMPILE");
    const AVDictionaryEntry *cache_dir = av_dict_get(options, "cache_dir", NULL, 0);
    const char *trace                  = setting(options, "trace", "AVGPU_TRACE");
    const GPUDeviceInfo *info          = &dev->found[dev->index];
    AVGPUContext *ctx                  = av_mallocz(sizeof(*ctx));
    int ret;

    if (!ctx) {
        free_device(&dev);
        return AVERROR(ENOMEM);
    }
    ctx->class      = &context_class;
    ctx->device     = dev;
    ctx->users      = 1;
    ctx->precompile = precompile && *precompile == '1';
    atomic_init(&ctx->anchors, 1);
    if (dev->host)
        snprintf(ctx->name, sizeof(ctx->name), "%s/adopted (%s)", dev->backend->name, info->name);
    else
        snprintf(ctx->name, sizeof(ctx->name), "%s/%d (%s)", dev->backend->name, dev->index,
                 info->name);

    dev->log   = ctx;
    dev->timed = trace && *trace;
    if ((ret = ff_gpu_cache_init(ctx, cache_dir ? cache_dir->value : NULL, log)) < 0 ||
        (dev->timed && (ret = ff_gpu_trace_init(ctx, trace, log)) < 0) ||
        (ret = dev->backend->open(dev)) < 0 || (ret = ff_gpu_pool_init(ctx)) < 0 ||
        (ret = ff_gpu_registry_init(ctx)) < 0 || (ret = ff_gpu_queues_init(ctx)) < 0 ||
        (ret = ff_gpu_copier_init(ctx)) < 0) {
        av_log(log, AV_LOG_ERROR, "Cannot open %s: %s.\n", ctx->name, av_err2str(ret));
        shut_down(ctx);
        ff_gpu_drop_anchor(ctx);
        return ret;
    }

    av_log(ctx, AV_LOG_VERBOSE, "Opened %s: %s.\n", ctx->name, dev->queues);
    if (info->kind == GPU_SOFTWARE && !dev->host &&
        !av_strcasecmp(device_spelling(options), "auto"))
        av_log(ctx, AV_LOG_WARNING,
               "No GPU was found, so %s runs the kernels on the CPU. The results are the same, "
               "but the CPU filters are faster.\n",
               ctx->name);
    *pctx = ctx;
    return 0;
}

int av_gpu_open(AVGPUContext **pctx, const AVDictionary *options, void *log_ctx)
{
    GPUDevice *dev;
    int ret;

    *pctx = NULL;
    if ((ret = check_options(options, log_ctx)) < 0)
        return ret;
    ff_mutex_lock(&opening_lock);
    if ((ret = ff_gpu_device_choose(&dev, device_spelling(options), log_ctx)) >= 0)
        ret = open_device(pctx, dev, options, log_ctx);
    ff_mutex_unlock(&opening_lock);
    return ret;
}

static int is_same_device(const GPUDevice *a, const GPUDevice *b)
{
    if (a->host || b->host)
        return a->host && b->host && a->host->data == b->host->data;
    return a->backend == b->backend && a->index == b->index;
}

/** Find a shared context by dev, or by spelling if dev is NULL, and add a reference. */
static AVGPUContext *find_shared(const char *spelling, const GPUDevice *dev)
{
    AVGPUContext *ctx;

    ff_mutex_lock(&list_lock);
    for (ctx = shared_contexts; ctx; ctx = ctx->next) {
        if (dev ? is_same_device(ctx->device, dev)
                : av_dict_get(ctx->spellings, spelling, NULL, 0) != NULL) {
            ctx->users++;
            break;
        }
    }
    ff_mutex_unlock(&list_lock);
    return ctx;
}

/** Open dev and add it to the list, unless it is there. Takes over dev, whatever the result. */
static int share(AVGPUContext **pctx, GPUDevice *dev, const AVDictionary *options, void *log)
{
    int ret;

    if ((*pctx = find_shared(NULL, dev))) {
        free_device(&dev);
        return 0;
    }
    if ((ret = open_device(pctx, dev, options, log)) < 0)
        return ret;
    ff_mutex_lock(&list_lock);
    (*pctx)->kept = keepers > 0;
    (*pctx)->users += (*pctx)->kept;
    (*pctx)->next   = shared_contexts;
    shared_contexts = *pctx;
    ff_mutex_unlock(&list_lock);
    return 0;
}

static int open_and_share(AVGPUContext **pctx, const AVDictionary *options, void *log)
{
    const char *spelling = device_spelling(options);
    GPUDevice *dev;
    int ret;

    if ((ret = ff_gpu_device_choose(&dev, spelling, log)) < 0 ||
        (ret = share(pctx, dev, options, log)) < 0)
        return ret;
    ff_mutex_lock(&list_lock);
    av_dict_set(&(*pctx)->spellings, spelling, "", 0); /* failure only costs another probe */
    ff_mutex_unlock(&list_lock);
    return 0;
}

static const GPUBackend *backend_of(enum AVHWDeviceType type)
{
#if AVGPU_VULKAN
    if (type == AV_HWDEVICE_TYPE_VULKAN)
        return &ff_gpu_vulkan;
#endif
#if AVGPU_OPENCL
    if (type == AV_HWDEVICE_TYPE_OPENCL)
        return &ff_gpu_opencl;
#endif
    return NULL;
}

int av_gpu_open_adopted(AVGPUContext **pctx, const AVBufferRef *device, const AVDictionary *options,
                        void *log_ctx)
{
    const GPUBackend *backend = backend_of(((const AVHWDeviceContext *)device->data)->type);
    GPUDevice *dev;
    int ret;

    *pctx = NULL;
    if ((ret = check_options(options, log_ctx)) < 0)
        return ret;
    if (!backend || !backend->adopt)
        return AVERROR(ENOSYS);
    if (!(dev = av_mallocz(sizeof(*dev))) || !(dev->priv = av_mallocz(backend->priv_size))) {
        av_free(dev);
        return AVERROR(ENOMEM);
    }
    dev->backend = backend;
    dev->log     = log_ctx;
    if (!(dev->host = av_buffer_ref(device))) {
        ret = AVERROR(ENOMEM);
    } else if (backend->adopt(dev) < 0 || dev->found->kind == GPU_UNUSABLE) {
        av_log(log_ctx, AV_LOG_ERROR, "Cannot use the %s device: %s%s.\n", backend->name,
               dev->found->lack ? "it lacks " : "",
               dev->found->lack ? dev->found->lack : dev->failure);
        ret = AVERROR(ENODEV);
    }
    if (ret < 0) {
        free_device(&dev);
        return ret;
    }
    ff_mutex_lock(&opening_lock);
    ret = share(pctx, dev, options, log_ctx);
    ff_mutex_unlock(&opening_lock);
    return ret;
}

int av_gpu_open_shared(AVGPUContext **pctx, const AVDictionary *options, void *log_ctx)
{
    int ret;

    *pctx = NULL;
    if ((ret = check_options(options, log_ctx)) < 0)
        return ret;
    if ((*pctx = find_shared(device_spelling(options), NULL)))
        return 0;
    ff_mutex_lock(&opening_lock);
    if (!(*pctx = find_shared(device_spelling(options), NULL)))
        ret = open_and_share(pctx, options, log_ctx);
    ff_mutex_unlock(&opening_lock);
    return ret;
}

void av_gpu_keep_shared(int keep)
{
    ff_mutex_lock(&list_lock);
    keepers += keep ? 1 : -(keepers > 0);
    for (AVGPUContext *ctx = shared_contexts; ctx;) {
        if (ctx->kept == (keepers > 0)) {
            ctx = ctx->next;
        } else if ((ctx->kept = keepers > 0)) {
            ctx->users++;
        } else {
            ff_mutex_unlock(&list_lock);
            av_gpu_unref(&ctx);
            ff_mutex_lock(&list_lock);
            ctx = shared_contexts;
        }
    }
    ff_mutex_unlock(&list_lock);
}

AVGPUContext *av_gpu_ref(AVGPUContext *ctx)
{
    ff_mutex_lock(&list_lock);
    ctx->users++;
    ff_mutex_unlock(&list_lock);
    return ctx;
}

static void log_totals(AVGPUContext *ctx)
{
    av_log(ctx, AV_LOG_VERBOSE,
           "%s: uploads=%" PRId64 " downloads=%" PRId64 " compiled=%" PRId64 " cached=%" PRId64
           " runs=%" PRId64 " device_peak=%" PRId64 " pinned_peak=%" PRId64 "\n",
           ctx->name, av_gpu_total(ctx, AV_GPU_TOTAL_UPLOADS),
           av_gpu_total(ctx, AV_GPU_TOTAL_DOWNLOADS), av_gpu_total(ctx, AV_GPU_TOTAL_COMPILED),
           av_gpu_total(ctx, AV_GPU_TOTAL_CACHED), av_gpu_total(ctx, AV_GPU_TOTAL_RUNS),
           av_gpu_total(ctx, AV_GPU_TOTAL_DEVICE_PEAK),
           av_gpu_total(ctx, AV_GPU_TOTAL_PINNED_PEAK));
}

void av_gpu_unref(AVGPUContext **pctx)
{
    AVGPUContext *ctx = *pctx;
    int last;

    if (!ctx)
        return;
    *pctx = NULL;

    ff_mutex_lock(&list_lock);
    last = !--ctx->users;
    for (AVGPUContext **link = &shared_contexts; last && *link; link = &(*link)->next) {
        if (*link == ctx) {
            *link = ctx->next;
            break;
        }
    }
    ff_mutex_unlock(&list_lock);

    if (last) {
        shut_down(ctx);
        log_totals(ctx);
        ff_gpu_drop_anchor(ctx);
    }
}

const char *av_gpu_device_name(const AVGPUContext *ctx)
{
    return ctx->name;
}

int64_t av_gpu_total(const AVGPUContext *ctx, enum AVGPUTotal total)
{
    return (unsigned)total < GPU_NB_TOTALS ? atomic_load(&ctx->totals[total]) : AVERROR(EINVAL);
}

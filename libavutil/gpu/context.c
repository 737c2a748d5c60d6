/* Setting a context up on a device, and taking it down.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <stdio.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "libavutil/version.h"
#include "internal.h"

static const AVClass context_class = {
    .class_name = "avgpu",
    .item_name  = av_default_item_name,
    .version    = LIBAVUTIL_VERSION_INT,
};

void ff_gpu_drop_anchor(AVGPUContext *ctx)
{
    if (atomic_fetch_sub(&ctx->anchors, 1) > 1)
        return;
    ff_gpu_pool_free(ctx);
    ff_gpu_device_free(&ctx->device);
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

static int start(AVGPUContext *ctx, const GPUSettings *settings, int *driver_failed, void *log)
{
    GPUDevice *dev = ctx->device;
    int ret;

    dev->log    = ctx;
    dev->timed  = settings->trace != NULL;
    dev->upload = settings->upload;
    if ((ret = ff_gpu_cache_init(ctx, settings->cache_dir, log)) < 0)
        return ret;
    if ((*driver_failed = (ret = dev->backend->open(dev)) < 0) ||
        (dev->timed && (ret = ff_gpu_trace_init(ctx, settings->trace, log)) < 0) ||
        (ret = ff_gpu_pool_init(ctx)) < 0 || (ret = ff_gpu_queues_init(ctx)) < 0 ||
        (ret = ff_gpu_copier_init(ctx)) < 0)
        return ret;
    return ff_gpu_registry_init(ctx);
}

int ff_gpu_context_create(AVGPUContext **pctx, GPUDevice *dev, const GPUSettings *settings,
                          int *driver_failed, void *log)
{
    const GPUDeviceInfo *info = &dev->found[dev->index];
    AVGPUContext *ctx         = av_mallocz(sizeof(*ctx));
    int ret;

    if (!ctx) {
        ff_gpu_device_free(&dev);
        return AVERROR(ENOMEM);
    }
    ctx->class      = &context_class;
    ctx->device     = dev;
    ctx->users      = 1;
    ctx->precompile = settings->precompile;
    atomic_init(&ctx->anchors, 1);
    if (dev->host)
        snprintf(ctx->name, sizeof(ctx->name), "%s/adopted (%s)", dev->backend->name, info->name);
    else
        snprintf(ctx->name, sizeof(ctx->name), "%s/%d (%s)", dev->backend->name, dev->index,
                 info->name);

    if ((ret = start(ctx, settings, driver_failed, log)) < 0) {
        av_log(log, AV_LOG_ERROR, "Cannot open %s: %s.\n", ctx->name, av_err2str(ret));
        shut_down(ctx);
        ff_gpu_drop_anchor(ctx);
        return ret;
    }
    av_log(ctx, AV_LOG_VERBOSE, "Opened %s: %s.\n", ctx->name, dev->queues);
    if (info->kind == GPU_SOFTWARE && !dev->host && !av_strcasecmp(settings->device, "auto"))
        av_log(ctx, AV_LOG_WARNING,
               "No GPU was found, so %s runs the kernels on the CPU. The results are the same, "
               "but the CPU filters are faster.\n",
               ctx->name);
    *pctx = ctx;
    return 0;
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

void ff_gpu_context_close(AVGPUContext *ctx)
{
    shut_down(ctx);
    log_totals(ctx);
    ff_gpu_drop_anchor(ctx);
}

const char *av_gpu_device_name(const AVGPUContext *ctx)
{
    return ctx->name;
}

int64_t av_gpu_total(const AVGPUContext *ctx, enum AVGPUTotal total)
{
    return (unsigned)total < GPU_NB_TOTALS ? atomic_load(&ctx->totals[total]) : AVERROR(EINVAL);
}

/* Setting a context up on a device, taking it down, and the calls that go straight to one part.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <stdio.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "libavutil/version.h"
#include "context.h"
#include "work_limit.h"
#include "device.h"

static const AVClass context_class = {
    .class_name = "avgpu",
    .item_name  = av_default_item_name,
    .version    = LIBAVUTIL_VERSION_INT,
};

static void free_context(AVGPUContext *ctx)
{
    ff_gpu_device_free(&ctx->device);
    av_dict_free(&ctx->spellings);
    av_free(ctx->cache.dir);
    ff_cond_destroy(&ctx->calls_ended);
    ff_mutex_destroy(&ctx->calls_lock);
    av_free(ctx);
}

/** Stop all work. Each step needs the parts that the later ones free. */
static void stop(AVGPUContext *ctx)
{
    ff_mutex_lock(&ctx->calls_lock);
    ctx->closing = 1;
    while (ctx->nb_calls)
        ff_cond_wait(&ctx->calls_ended, &ctx->calls_lock);
    ff_mutex_unlock(&ctx->calls_lock);

    ff_gpu_copier_free(&ctx->copier);
    ff_gpu_queues_free(&ctx->queues);
    ff_gpu_trace_free(&ctx->trace, ctx->device);
    ff_gpu_registry_free(&ctx->registry);
}

static int uses_copy_kernel(const GPUDevice *dev, enum GPUCopyKernel kernel)
{
    if (kernel == GPU_KERNEL_UPLOAD)
        return dev->upload == GPU_UPLOAD_SHADER;
    return dev->host != NULL; /* only an adopted device has images */
}

/** All are registered, so that precompiling covers them. */
static int request_copy_kernels(AVGPUContext *ctx)
{
    for (enum GPUCopyKernel i = 0; i < GPU_NB_COPY_KERNELS; i++) {
        const AVGPUKernel *list[] = { ctx->device->copy_kernels[i], NULL };
        int ret;

        if (!list[0])
            continue;
        ret = ff_gpu_registry_add(ctx->registry, list);
        if (ret >= 0 && uses_copy_kernel(ctx->device, i))
            ret = ff_gpu_registry_get(ctx->registry, list[0]->name, 0, &ctx->copy_programs[i]);
        if (ret < 0)
            return ret;
    }
    return 0;
}

static int start(AVGPUContext *ctx, const GPUContextSettings *settings, int *driver_failed,
                 void *log)
{
    GPUDevice *dev = ctx->device;
    int ret;

    ret = ff_gpu_cache_init(&ctx->cache, dev, settings->cache_dir, log);
    if (ret < 0)
        return ret;

    dev->log        = ctx;
    dev->timed      = settings->trace != NULL;
    dev->upload     = settings->upload;
    dev->is_unified = settings->unified;
    ret             = dev->backend->open(dev);
    *driver_failed  = ret < 0;
    if (ret < 0)
        return ret;

    if (settings->trace) {
        ret = ff_gpu_trace_create(&ctx->trace, settings->trace, log);
        if (ret < 0)
            return ret;
    }
    ctx->pool   = ff_gpu_pool_create(ctx, free_context, dev, &ctx->totals, settings->budget);
    ctx->queues = ff_gpu_queues_create(dev, ctx->trace);
    ctx->copier = ff_gpu_copier_create(ctx->queues, ctx->trace);
    ctx->registry =
        ff_gpu_registry_create(ctx, dev, &ctx->cache, &ctx->totals, settings->precompile);
    if (!ctx->pool || !ctx->queues || !ctx->copier || !ctx->registry)
        return AVERROR(ENOMEM);
    return request_copy_kernels(ctx);
}

static void name_device(GPUDevice *dev)
{
    const char *model = dev->found[dev->index].name;

    if (dev->host)
        snprintf(dev->name, sizeof(dev->name), "%s/adopted (%s)", dev->backend->name, model);
    else
        snprintf(dev->name, sizeof(dev->name), "%s/%d (%s)", dev->backend->name, dev->index, model);
}

static void log_opening(AVGPUContext *ctx, const GPUContextSettings *settings)
{
    GPUDevice *dev          = ctx->device;
    const int picked_for_us = !dev->host && !av_strcasecmp(settings->device, "auto");

    av_log(ctx, AV_LOG_VERBOSE, "Opened %s: %s.\n", dev->name, dev->queues);
    if (dev->is_unified)
        av_log(ctx, AV_LOG_VERBOSE, "%s has unified memory.\n", dev->name);
    if (picked_for_us && av_gpu_is_software(ctx))
        av_log(ctx, AV_LOG_WARNING,
               "No GPU was found, so %s runs the kernels on the CPU. The results are the same, "
               "but the CPU filters are faster.\n",
               dev->name);
    if (dev->rounding_unknown)
        av_log(ctx, AV_LOG_WARNING,
               "%s lacks shaderRoundingModeRTEFloat32, so kernels that use floats may round "
               "otherwise than the CPU filters do.\n",
               dev->name);
    if (atomic_load(&dev->pinned_uncached))
        av_log(ctx, AV_LOG_VERBOSE,
               "%s has no cached pinned memory, so its budget for pinned frames is 0.\n",
               dev->name);
}

int ff_gpu_context_create(AVGPUContext **pctx, GPUDevice *dev, const GPUContextSettings *settings,
                          int *driver_failed, void *log)
{
    AVGPUContext *ctx = av_mallocz(sizeof(*ctx));
    int ret;

    if (!ctx) {
        ff_gpu_device_free(&dev);
        return AVERROR(ENOMEM);
    }
    ctx->class  = &context_class;
    ctx->device = dev;
    ctx->users  = 1;
    ff_mutex_init(&ctx->calls_lock, NULL);
    ff_cond_init(&ctx->calls_ended, NULL);
    name_device(dev);

    ret = start(ctx, settings, driver_failed, log);
    if (ret < 0) {
        av_log(log, AV_LOG_ERROR, "Cannot open %s: %s.\n", dev->name, av_err2str(ret));
        stop(ctx);
        if (ctx->pool)
            ff_gpu_pool_close(ctx->pool);
        else
            free_context(ctx);
        return ret;
    }
    log_opening(ctx, settings);
    *pctx = ctx;
    return 0;
}

static void log_totals(AVGPUContext *ctx)
{
    av_log(ctx, AV_LOG_VERBOSE,
           "%s: uploads=%" PRId64 " downloads=%" PRId64 " compiled=%" PRId64 " cached=%" PRId64
           " runs=%" PRId64 " device_peak=%" PRId64 " pinned_peak=%" PRId64 " staged=%" PRId64
           " host=%" PRId64 "\n",
           ctx->device->name, av_gpu_total(ctx, AV_GPU_TOTAL_UPLOADS),
           av_gpu_total(ctx, AV_GPU_TOTAL_DOWNLOADS), av_gpu_total(ctx, AV_GPU_TOTAL_COMPILED),
           av_gpu_total(ctx, AV_GPU_TOTAL_CACHED), av_gpu_total(ctx, AV_GPU_TOTAL_RUNS),
           av_gpu_total(ctx, AV_GPU_TOTAL_DEVICE_PEAK), av_gpu_total(ctx, AV_GPU_TOTAL_PINNED_PEAK),
           av_gpu_total(ctx, AV_GPU_TOTAL_STAGED), av_gpu_total(ctx, AV_GPU_TOTAL_HOST));
}

void ff_gpu_context_close(AVGPUContext *ctx)
{
    stop(ctx);
    log_totals(ctx);
    ff_gpu_pool_close(ctx->pool);
}

AVGPUContext *ff_gpu_context_enter(const AVBufferRef *ref)
{
    const GPUBuffer *buf = ff_gpu_buffer(ref);
    AVGPUContext *ctx;
    int open;

    if (!buf)
        return NULL;
    ctx = buf->ctx;
    ff_mutex_lock(&ctx->calls_lock);
    open = !ctx->closing;
    if (open)
        ctx->nb_calls++;
    ff_mutex_unlock(&ctx->calls_lock);
    return open ? ctx : NULL;
}

void ff_gpu_context_leave(AVGPUContext *ctx)
{
    ff_mutex_lock(&ctx->calls_lock);
    ctx->nb_calls--;
    if (ctx->closing)
        ff_cond_signal(&ctx->calls_ended);
    ff_mutex_unlock(&ctx->calls_lock);
}

int ff_gpu_context_use_copy_kernel(AVGPUContext *ctx, enum GPUCopyKernel kernel,
                                   GPUCommand *command)
{
    AVGPUProgram *program = ctx->copy_programs[kernel];
    int ret;

    if (!program)
        return 0;
    ret = av_gpu_program_wait(program);
    if (ret < 0) {
        ff_gpu_queues_fail(ctx->queues, ret);
        return ret;
    }
    command->program = program->handle;
    return 0;
}

int ff_gpu_context_refuse(AVGPUContext *ctx, const char *work, const char *reason)
{
    av_log(ctx, AV_LOG_ERROR, "Cannot start %s: %s.\n", work, reason);
    return AVERROR(EINVAL);
}

const char *av_gpu_device_name(const AVGPUContext *ctx)
{
    return ctx->device->name;
}

int64_t avpriv_gpu_work_limit(const AVGPUContext *ctx)
{
    const enum GPUDeviceKind kind = ctx->device->found[ctx->device->index].kind;

    if (kind == GPU_DISCRETE)
        return INT64_C(1) << 35;
    if (kind == GPU_INTEGRATED)
        return INT64_C(1) << 32;
    return INT64_C(1) << 29;
}

int av_gpu_is_software(const AVGPUContext *ctx)
{
    return ctx->device->found[ctx->device->index].kind == GPU_SOFTWARE;
}

int av_gpu_has_unified_memory(const AVGPUContext *ctx)
{
    return ctx->device->is_unified;
}

int64_t av_gpu_total(const AVGPUContext *ctx, enum AVGPUTotal total)
{
    if ((unsigned)total >= GPU_NB_TOTALS)
        return AVERROR(EINVAL);
    return atomic_load(&ctx->totals.values[total]);
}

void av_gpu_count_host_frame(AVGPUContext *ctx)
{
    ff_gpu_add_total(&ctx->totals, AV_GPU_TOTAL_HOST, 1);
}

int av_gpu_register(AVGPUContext *ctx, const AVGPUKernel *const *kernels)
{
    return ff_gpu_registry_add(ctx->registry, kernels);
}

int av_gpu_register_copy(AVGPUContext *ctx, const AVGPUKernel *kernel)
{
    return ff_gpu_registry_add_copy(ctx->registry, kernel);
}

int av_gpu_compile_all(AVGPUContext *ctx)
{
    return ff_gpu_registry_build_all(ctx->registry);
}

int av_gpu_program_get(AVGPUContext *ctx, const char *name, int variant, AVGPUProgram **program)
{
    return ff_gpu_registry_get(ctx->registry, name, variant, program);
}

int av_gpu_wait(AVGPUContext *ctx, uint64_t fence)
{
    return ff_gpu_queues_wait(ctx->queues, fence);
}

int av_gpu_poll(AVGPUContext *ctx, uint64_t fence)
{
    return ff_gpu_queues_poll(ctx->queues, fence);
}

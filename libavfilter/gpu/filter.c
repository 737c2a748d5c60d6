/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavfilter/video.h"
#include "libavutil/avassert.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"
#include "activation.h"
#include "filter.h"
#include "formats.h"
#include "options.h"

/** Of a GPUSettings after the original's context. av_malloc() gives at least this. */
#define SETTINGS_ALIGNMENT 16

void ff_gpu_use_original_name(AVFilterContext *ctx, int use)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    if (twin && twin->origin == GPU_NAMED)
        ctx->filter = ff_gpu_public_filter(use ? &twin->filter->as_original : &twin->filter->named);
}

int ff_gpu_apply_scaler_options(AVFilterContext *ctx)
{
    const char *options = ctx->graph->scale_sws_opts;
    const GPUTwin *twin = ff_gpu_twin(ctx);

    if (!options || !twin || !(twin->definition->flags & GPU_SCALER))
        return 0;
    return av_set_options_string(ctx, options, "=", ":");
}

GPUTwin *ff_gpu_twin_alloc(AVFilterContext *ctx, const GPUFilter *filter, enum GPUOrigin origin)
{
    GPUTwin *twin = av_mallocz(sizeof(*twin));

    if (!twin)
        return NULL;
    *twin = (GPUTwin){ ctx, filter, filter->definition, .origin = origin };

    twin->owns_settings = origin != GPU_NAMED;
    if (origin == GPU_NAMED)
        twin->settings = (GPUSettings *)((uint8_t *)ctx->priv + filter->settings_offset);
    else
        twin->settings = av_mallocz(sizeof(GPUSettings) + filter->definition->priv_size);
    if (!twin->settings)
        av_freep(&twin);
    fffilterctx(ctx)->gpu_twin = twin;
    return twin;
}

static void stop(GPUTwin *twin)
{
    if (twin->definition->uninit)
        twin->definition->uninit(twin->ctx);
    ff_gpu_twin_stop(twin);
}

static void release(GPUTwin *twin)
{
    av_gpu_unref(&twin->gpu);
    av_free(twin->original_inputs);
    if (twin->owns_settings) {
        av_free(twin->settings->device);
        av_free(twin->settings);
    }
    av_freep(&fffilterctx(twin->ctx)->gpu_twin);
}

void ff_gpu_twin_free(GPUTwin *twin)
{
    stop(twin);
    release(twin);
}

static int preinit(AVFilterContext *ctx)
{
    const GPUFilter *filter = (const GPUFilter *)ctx->filter->priv_class;
    GPUTwin *twin           = ff_gpu_twin_alloc(ctx, filter, GPU_NAMED);
    int ret                 = 0;

    if (!twin)
        return AVERROR(ENOMEM);
    if (filter->original && filter->original->preinit)
        ret = filter->original->preinit(ctx);
    if (ret < 0)
        release(twin);
    return ret;
}

const GPUFilter *ff_gpu_filter_of(const AVFilter *filter)
{
    if (!filter || fffilter(filter)->preinit != preinit)
        return NULL;
    return (const GPUFilter *)filter->priv_class;
}

static int init(AVFilterContext *ctx)
{
    GPUTwin *twin            = ff_gpu_twin(ctx);
    const FFFilter *original = twin->filter->original;
    int ret                  = 0;

    ff_gpu_use_original_name(ctx, 1);
    if (original && original->init)
        ret = original->init(ctx);
    ff_gpu_use_original_name(ctx, 0);

    if (ret >= 0 && twin->definition->init)
        ret = twin->definition->init(ctx);
    if (ret >= 0)
        ff_gpu_take_over_pads(twin);
    return ret;
}

static void uninit(AVFilterContext *ctx)
{
    GPUTwin *twin            = ff_gpu_twin(ctx);
    const FFFilter *original = twin->filter->original;

    stop(twin);
    ff_gpu_use_original_name(ctx, 1);
    if (original && original->uninit)
        original->uninit(ctx);
    ff_gpu_use_original_name(ctx, 0);
    release(twin);
}

/** A value that is refused changes nothing. */
static int set_option(GPUTwin *twin, const char *name, const char *value)
{
    void *options = twin->ctx->priv;
    uint8_t *previous;
    int ret;

    if (!av_opt_find(options, name, NULL, AV_OPT_FLAG_RUNTIME_PARAM, 0))
        return AVERROR(ENOSYS);
    ret = av_opt_get(options, name, 0, &previous);
    if (ret < 0)
        return ret;
    ret = av_opt_set(options, name, value, 0);
    if (ret >= 0 && twin->passes)
        ret = ff_gpu_twin_configure(twin);
    if (ret < 0)
        av_opt_set(options, name, (const char *)previous, 0);
    av_free(previous);
    return ret;
}

static int process_command(AVFilterContext *ctx, const char *name, const char *value, char *reply,
                           int reply_size, int flags)
{
    GPUTwin *twin = ff_gpu_twin(ctx);

    if (twin->definition->command)
        return twin->definition->command(ctx, name, value);
    return set_option(twin, name, value);
}

static const FFFilter *find_original(const char *name, const FFFilter *const *list)
{
    for (int i = 0; list[i]; i++)
        if (!strcmp(ff_gpu_public_filter(list[i])->name, name))
            return list[i];
    return NULL;
}

/** What stands for the original of a filter that has none. */
static FFFilter plain_filter(const GPUDefinition *definition)
{
    FFFilter plain = {
        FILTER_INPUTS(ff_video_default_filterpad),
        FILTER_OUTPUTS(ff_video_default_filterpad),
    };

    if (definition->flags & GPU_TIMELINE)
        ((AVFilter *)&plain)->flags = AVFILTER_FLAG_SUPPORT_TIMELINE_GENERIC;
    if (definition->flags & (GPU_HARDWARE_INPUT | GPU_HARDWARE_OUTPUT))
        plain.flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE;
    return plain;
}

static void complete_class(GPUFilter *filter, const char *name)
{
    const AVClass *model = ff_gpu_public_filter(&filter->named)->priv_class;

    if (model)
        filter->class = *model;
    filter->class.class_name = name;
    filter->class.item_name  = av_default_item_name;
    filter->class.option     = ff_gpu_merge_options(filter);
    filter->class.version    = LIBAVUTIL_VERSION_INT;
    filter->class.category   = AV_CLASS_CATEGORY_FILTER;
}

static void complete(GPUFilter *filter, const AVFilter *stub, const FFFilter *const *list)
{
    const GPUDefinition *definition = filter->definition;
    FFFilter *named                 = &filter->named;
    AVFilter *public                = (AVFilter *)named;

    *named = plain_filter(definition);
    if (definition->original) {
        filter->original = find_original(definition->original, list);
        av_assert0(filter->original);
        *named = *filter->original;
        /* Without a class, the original's context has no room for ours, and must stay unused. */
        av_assert0(public->priv_class || (definition->config_output && !named->init));
    }
    filter->settings_offset = FFALIGN(named->priv_size + sizeof(AVClass *), SETTINGS_ALIGNMENT);
    complete_class(filter, stub->name);
    ff_gpu_choose_query(filter, named);

    public->name        = stub->name;
    public->description = stub->description;
    public->priv_class  = &filter->class;
    public->flags |= AVFILTER_FLAG_HWDEVICE;
    named->priv_size = filter->settings_offset + sizeof(GPUSettings) + definition->priv_size;
    named->preinit   = preinit;
    named->init      = init;
    named->uninit    = uninit;
    if (named->process_command || definition->command)
        named->process_command = process_command;
    if (named->activate && definition->flags & GPU_KEEPS_ACTIVATION)
        named->activate = ff_gpu_activate_original;

    filter->as_original = *named;
    if (!definition->original)
        return;
    ((AVFilter *)&filter->as_original)->name = definition->original;
    filter->substitute                       = filter->as_original;
    ((AVFilter *)&filter->substitute)->priv_class =
        ff_gpu_public_filter(filter->original)->priv_class;
}

const FFFilter *ff_gpu_complete_filter(const FFFilter *stub, const FFFilter *const *list)
{
    static AVMutex lock = AV_MUTEX_INITIALIZER;
    GPUFilter *filter;

    if (!stub || stub->priv_size != GPU_STUB_SIZE)
        return stub;
    filter = (GPUFilter *)ff_gpu_public_filter(stub)->priv_class;
    if (atomic_load(&filter->is_complete))
        return &filter->named;

    ff_mutex_lock(&lock);
    if (!atomic_load(&filter->is_complete))
        complete(filter, ff_gpu_public_filter(stub), list);
    atomic_store(&filter->is_complete, 1);
    ff_mutex_unlock(&lock);
    return &filter->named;
}

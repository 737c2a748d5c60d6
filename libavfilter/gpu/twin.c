/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avassert.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "instance.h"
#include "twin.h"

void *ff_gpu_priv(const AVFilterContext *ctx)
{
    return ff_gpu_twin(ctx)->settings->priv;
}

AVGPUContext *ff_gpu_device(const AVFilterContext *ctx)
{
    return ff_gpu_twin(ctx)->gpu;
}

int ff_gpu_option_int(const AVFilterContext *ctx, const char *name)
{
    int64_t value;
    const int ret = av_opt_get_int(ctx->priv, name, 0, &value);

    av_assert0(ret >= 0);
    return (int)value;
}

double ff_gpu_option_double(const AVFilterContext *ctx, const char *name)
{
    double value;
    const int ret = av_opt_get_double(ctx->priv, name, 0, &value);

    av_assert0(ret >= 0);
    return value;
}

const void *ff_gpu_option_data(const AVFilterContext *ctx, const char *name, enum AVOptionType type)
{
    const AVOption *option = av_opt_find(ctx->priv, name, NULL, 0, 0);

    av_assert0(option && option->type == type);
    return (const uint8_t *)ctx->priv + option->offset;
}

const char *ff_gpu_option_string(const AVFilterContext *ctx, const char *name)
{
    return *(const char *const *)ff_gpu_option_data(ctx, name, AV_OPT_TYPE_STRING);
}

void *ff_gpu_option_child(const AVFilterContext *ctx, const AVClass *class)
{
    void *child = av_opt_child_next(ctx->priv, NULL);

    while (child && *(const AVClass **)child != class)
        child = av_opt_child_next(ctx->priv, child);
    return child;
}

static const AVFilter *original_of(const AVFilterContext *ctx)
{
    return ff_gpu_public_filter(ff_gpu_twin(ctx)->filter->original);
}

int ff_gpu_original_config(AVFilterContext *ctx)
{
    const FFFilter *filter   = ff_gpu_twin(ctx)->filter->original;
    const AVFilter *original = original_of(ctx);
    int ret                  = 0;

    for (unsigned i = 0; i < filter->nb_inputs && ret >= 0; i++)
        if (original->inputs[i].config_props)
            ret = original->inputs[i].config_props(ctx->inputs[i]);
    if (ret >= 0 && original->outputs[0].config_props)
        ret = original->outputs[0].config_props(ctx->outputs[0]);
    return ret;
}

int ff_gpu_original_filter_frame(AVFilterContext *ctx, AVFrame *frame)
{
    return original_of(ctx)->inputs[0].filter_frame(ctx->inputs[0], frame);
}

int ff_gpu_original_request_frame(AVFilterContext *ctx)
{
    return original_of(ctx)->outputs[0].request_frame(ctx->outputs[0]);
}

int ff_gpu_original_command(AVFilterContext *ctx, const char *name, const char *value)
{
    return ff_gpu_twin(ctx)->filter->original->process_command(ctx, name, value, NULL, 0, 0);
}

int ff_gpu_detach_settings(AVFilterContext *ctx)
{
    GPUTwin *twin = ff_gpu_twin(ctx);
    GPUSettings *copy;

    av_assert0(!twin->definition->options);
    if (twin->owns_settings)
        return 0;
    copy = av_memdup(twin->settings, sizeof(*copy) + twin->definition->priv_size);
    if (!copy)
        return AVERROR(ENOMEM);
    twin->settings               = copy;
    twin->owns_settings          = 1;
    *(const AVClass **)ctx->priv = original_of(ctx)->priv_class;
    return 0;
}

/* FFmpeg fills in what a link leaves unset. */
int ff_gpu_config_like_input(AVFilterLink *outlink)
{
    return 0;
}

GPUShape ff_gpu_input(const AVFilterContext *ctx)
{
    return ff_gpu_twin(ctx)->input;
}

GPUShape ff_gpu_configured_input(const AVFilterContext *ctx)
{
    return ff_gpu_twin(ctx)->configured;
}

int ff_gpu_check_format(AVFilterContext *ctx, const AVFrame *frame)
{
    const enum AVPixelFormat configured = ff_gpu_twin(ctx)->configured.format;

    if (frame->format == configured)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "The format changed from %s to %s; that needs a new graph.\n",
           av_get_pix_fmt_name(configured), av_get_pix_fmt_name(frame->format));
    return AVERROR(EINVAL);
}

int ff_gpu_check_sides(AVFilterContext *ctx, GPUShape shape, int limit)
{
    if (FFMAX(shape.w, shape.h) <= limit)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "%dx%d is too large: the limit is %d either way.\n", shape.w, shape.h,
           limit);
    return AVERROR(ERANGE);
}

GPUShape ff_gpu_working_size(const AVFilterContext *ctx, const AVFrame *frame, GPUShape assumed)
{
    const int is_smaller = frame->width < assumed.w || frame->height < assumed.h;

    if (is_smaller && !ff_gpu_twin(ctx)->is_resized_upstream)
        return ff_gpu_shape_of(frame);
    return (GPUShape){ frame->format, assumed.w, assumed.h };
}

int ff_gpu_fitted_clone(const AVFrame *frame, GPUShape shape, AVFrame **fitted)
{
    int ret = 0;

    *fitted = av_frame_clone(frame);
    if (!*fitted)
        return AVERROR(ENOMEM);
    if (frame->width != shape.w || frame->height != shape.h)
        ret = ff_gpu_resize(*fitted, shape.w, shape.h);
    if (ret < 0)
        av_frame_free(fitted);
    return ret;
}

void ff_gpu_set_output_size(AVFilterContext *ctx, GPULinkSize size)
{
    ff_gpu_twin(ctx)->size = size;
    ff_gpu_set_link_size(ctx->outputs[0], size);
}

GPUPasses *ff_gpu_redeclare(AVFilterContext *ctx)
{
    GPUPasses *passes = ff_gpu_twin(ctx)->passes;

    ff_gpu_passes_clear(passes);
    return passes;
}

GPUPasses *ff_gpu_new_passes(const AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    return ff_gpu_passes_alloc(twin->gpu, &twin->graph->scratch);
}

int ff_gpu_new_frame(AVFilterContext *ctx, const AVFrame *model, int w, int h, AVFrame **frame)
{
    int ret;

    *frame = ff_gpu_blank_frame((GPUShape){ ctx->outputs[0]->format, w, h });
    if (!*frame)
        return AVERROR(ENOMEM);
    ret = av_frame_copy_props(*frame, model);
    if (ret < 0)
        av_frame_free(frame);
    return ret;
}

int ff_gpu_new_successor(AVFilterContext *ctx, AVFrame *input, int w, int h, AVFrame **frame)
{
    AVDictionary *metadata = input->metadata;
    int ret;

    input->metadata = NULL;
    ret             = ff_gpu_new_frame(ctx, input, w, h, frame);
    if (ret < 0)
        input->metadata = metadata;
    else
        (*frame)->metadata = metadata;
    return ret;
}

int ff_gpu_new_output(AVFilterContext *ctx, AVFrame *frame, AVFrame **device)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);
    const int ret = ff_gpu_new_picture(&twin->graph->pictures, twin->gpu, frame, twin->feeds_host);

    if (ret < 0)
        return ret;
    return ff_gpu_on_device(frame, twin->gpu, device);
}

static int gather_operands(GPUTwin *twin, const GPURun *run, GPUOperands *operands)
{
    AVFrame *device;

    av_assert0(run->nb_out <= GPU_MAX_OUTPUTS);
    av_fast_malloc(&twin->inputs, &twin->inputs_size, run->nb_in * sizeof(*twin->inputs));
    if (!twin->inputs)
        return AVERROR(ENOMEM);
    *operands = (GPUOperands){ twin->inputs, run->nb_in };

    for (int i = 0; i < run->nb_in; i++) {
        const int ret = ff_gpu_on_device(run->in[i], twin->gpu, &device);

        if (ret < 0)
            return ret;
        twin->inputs[i] = device->buf[0];
    }
    for (int i = 0; i < run->nb_out; i++) {
        const int ret = ff_gpu_new_output(twin->ctx, run->out[i], &device);

        if (ret < 0)
            return ret;
        operands->outputs[i] = device->buf[0];
    }
    return 0;
}

int ff_gpu_run(AVFilterContext *ctx, GPURun *run)
{
    GPUTwin *twin             = ff_gpu_twin(ctx);
    GPUPasses *passes         = run->passes ? run->passes : twin->passes;
    uint64_t *fence           = &twin->fences[twin->nb_runs++ % GPU_MAX_LEAD];
    const size_t results_size = ff_gpu_passes_results_size(passes);
    GPUOperands operands;
    int ret;

    /* With half of the held tasks in a block, the oldest task's block is long on its way. */
    twin->results.runs_per_block = twin->tasks.hold / 2;
    twin->graph->pictures.run++;
    ret = av_gpu_wait(twin->gpu, *fence);
    if (ret >= 0)
        ret = gather_operands(twin, run, &operands);
    if (ret >= 0 && results_size)
        ret =
            ff_gpu_results_reserve(&twin->results, results_size, &operands.results, &run->results);
    if (ret >= 0)
        ret = ff_gpu_passes_run(passes, &operands);
    if (ret >= 0 && results_size)
        ret = ff_gpu_results_commit(&twin->results);
    if (ret < 0)
        av_buffer_unref(&run->results);
    if (ret >= 0 && run->nb_out)
        *fence = av_gpu_buffer_fence(operands.outputs[0]);
    return ret;
}

int ff_gpu_wait_for_results(AVFilterContext *ctx, const AVBufferRef *results)
{
    return ff_gpu_results_wait(&ff_gpu_twin(ctx)->results, results);
}

int ff_gpu_send(AVFilterContext *ctx, AVFrame *frame)
{
    const GPUTwin *twin   = ff_gpu_twin(ctx);
    AVFilterLink *outlink = ctx->outputs[0];

    if (twin->size.w) {
        ff_gpu_set_link_size(outlink, twin->size);
    } else if (!twin->is_resized_upstream) {
        outlink->w = frame->width;
        outlink->h = frame->height;
    }
    return ff_filter_frame(outlink, frame);
}

int ff_gpu_forward(AVFilterContext *ctx, const AVFrame *frame)
{
    AVFrame *clone = av_frame_clone(frame);

    if (!clone)
        return AVERROR(ENOMEM);
    return ff_gpu_send(ctx, clone);
}

int ff_gpu_render_into(AVFilterContext *ctx, AVFrame *const *in, int nb_in, AVFrame *out)
{
    const int ret =
        ff_gpu_run(ctx, &(GPURun){ .in = in, .nb_in = nb_in, .out = &out, .nb_out = 1 });

    if (ret < 0) {
        av_frame_free(&out);
        return ret;
    }
    return ff_gpu_send(ctx, out);
}

int ff_gpu_render(AVFilterContext *ctx, AVFrame *const *in, int nb_in, int w, int h)
{
    AVFrame *out;
    const int ret = ff_gpu_new_successor(ctx, in[0], w, h, &out);

    if (ret < 0)
        return ret;
    return ff_gpu_render_into(ctx, in, nb_in, out);
}

int ff_gpu_defer(AVFilterContext *ctx, AVFrame *frame, AVBufferRef *results, uint64_t fence)
{
    GPUTwin *twin = ff_gpu_twin(ctx);
    GPUTask task  = { .frame = frame, .results = results };

    av_assert0(twin->definition->finish);
    if (fence || results)
        task.fence = (GPUFence){ twin->gpu, fence };
    return ff_gpu_tasks_add(&twin->tasks, task);
}

int ff_gpu_drain(AVFilterContext *ctx)
{
    GPUTasks *tasks = &ff_gpu_twin(ctx)->tasks;
    int ret         = 0;

    while (ret >= 0 && ff_gpu_tasks_count(tasks))
        ret = ff_gpu_tasks_finish_one(tasks);
    return ret;
}

void ff_gpu_fail(AVFilterContext *ctx, int error)
{
    ff_gpu_graph_fail(ff_gpu_twin(ctx)->graph, error);
}

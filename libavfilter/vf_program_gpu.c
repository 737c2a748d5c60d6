/* Runs a user's kernel on every frame. doc/kernels.md says how to write one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>
#include <string.h>

#include "libavutil/mem.h"
#include "gpu/source.h"
#include "gpu/twin.h"

typedef struct ProgramGPU {
    GPUTwin twin;
    char *path;
    char *settings;

    GPUSource source;
} ProgramGPU;

typedef struct ProgramParams {
    PROGRAM_FIELDS
    GPUValue values[PROGRAM_MAX_PARAMETERS];
} ProgramParams;

#define GPU_CONTEXT ProgramGPU
/* clang-format off */
static const AVOption program_gpu_options[] = {
    GPU_OPTION("source", "the kernel's file", path, STRING, .flags = GPU_FLAGS),
    GPU_OPTION("params", "values for its parameters, as in 'a=1|b=0.5'", settings, STRING, .flags = GPU_FLAGS),
    GPU_OPTIONS_END
};
/* clang-format on */

AVFILTER_DEFINE_CLASS(program_gpu);

static int apply_settings(AVFilterContext *ctx, const AVDictionary *settings)
{
    ProgramGPU *s = ctx->priv;
    int ret       = 0;

    for (const AVDictionaryEntry *e = NULL; ret >= 0 && (e = av_dict_iterate(settings, e));) {
        const int index = ff_gpu_source_find(&s->source, e->key);

        if (index < 0)
            av_log(ctx, AV_LOG_ERROR, "%s has no parameter '%s'.\n", s->path, e->key);
        ret = index < 0 ? AVERROR(EINVAL) : ff_gpu_source_set(ctx, &s->source, index, e->value);
    }
    return ret;
}

static av_cold int init(AVFilterContext *ctx)
{
    AVDictionary *settings = NULL;
    ProgramGPU *s          = ctx->priv;
    int ret;

    if (!s->path) {
        av_log(ctx, AV_LOG_ERROR, "Name the kernel's file with the option source.\n");
        return AVERROR(EINVAL);
    }
    if ((ret = ff_gpu_source_read(ctx, &s->source, s->path)) < 0)
        return ret;
    if ((ret = av_dict_parse_string(&settings, s->settings, "=", "|", 0)) < 0)
        av_log(ctx, AV_LOG_ERROR, "params must be like 'a=1|b=0.5', not '%s'.\n", s->settings);
    else
        ret = apply_settings(ctx, settings);
    av_dict_free(&settings);
    return ret;
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out)
{
    return ff_gpu_query_formats_of(ctx, "convolution", cfg_in, cfg_out);
}

static int render(AVFilterContext *ctx, AVFrame *out, const AVFrame *in)
{
    AVFilterLink *inlink = ctx->inputs[0];
    const ProgramGPU *s  = ctx->priv;
    const size_t size    = s->source.nb_parameters * sizeof(GPUValue);
    ProgramParams params = {
        .planes = ff_gpu_planes(in),
        .peak   = ff_gpu_peak(in->format),
        .frame  = (int)(ff_filter_link(inlink)->frame_count_out - 1),
        .time =
            in->pts == AV_NOPTS_VALUE ? NAN : (float)((double)in->pts * av_q2d(inlink->time_base)),
    };

    memcpy(params.values, s->source.values, size);
    return ff_gpu_run_planes(s->twin.programs[0], in->buf, 1, out->buf, 1, &params.planes,
                             offsetof(ProgramParams, values) + size, TILE_ROWS);
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    ProgramGPU *s        = ctx->priv;
    int ret;

    s->twin.render = render;
    if ((ret = ff_gpu_open_device(ctx, NULL)) < 0 ||
        (ret = ff_gpu_source_register(&s->source, s->twin.gpu)) < 0)
        return ret;
    return ff_gpu_configure(ctx, s->source.name, ff_gpu_log2_bytes(ff_gpu_format(outlink->src)));
}

static int process_command(AVFilterContext *ctx, const char *command, const char *value,
                           char *reply, int reply_size, int flags)
{
    ProgramGPU *s   = ctx->priv;
    const int index = ff_gpu_source_find(&s->source, command);

    return index < 0 ? AVERROR(ENOSYS)
                     : ff_gpu_source_set(ctx, &s->source, index, value ? value : "");
}

static av_cold void uninit(AVFilterContext *ctx)
{
    av_freep(&((ProgramGPU *)ctx->priv)->source.text);
    ff_gpu_uninit(ctx);
}

static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_program_gpu = {
    GPU_FILTER(program, "Run a kernel from a file on a GPU.", GPU_TIMELINE),
    GPU_CLASS(&program_gpu_class),
    .priv_size       = sizeof(ProgramGPU),
    .init            = init,
    .uninit          = uninit,
    .process_command = process_command,
    FILTER_INPUTS(ff_gpu_default_input),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(query_formats),
};

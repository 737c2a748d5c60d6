/* Runs a user's kernel on every frame. doc/kernels.md says how to write one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>
#include <string.h>

#include "libavutil/mem.h"
#include "formats.h"
#include "gpu/source.h"
#include "gpu/twin.h"

typedef struct ProgramGPU {
    char *path;
    char *settings;

    GPUSource source;
} ProgramGPU;

typedef struct ProgramParams {
    PROGRAM_FIELDS
    GPUValue values[PROGRAM_MAX_PARAMETERS];
} ProgramParams;

/* clang-format off */
static const AVOption options[] = {
    { "source", "the kernel's file", offsetof(ProgramGPU, path), AV_OPT_TYPE_STRING,
      .flags = GPU_FLAGS },
    { "params", "values for its parameters, as in 'a=1|b=0.5'", offsetof(ProgramGPU, settings),
      AV_OPT_TYPE_STRING, .flags = GPU_FLAGS },
    { NULL }
};
/* clang-format on */

static int apply_settings(AVFilterContext *ctx, const AVDictionary *settings)
{
    ProgramGPU *s                  = ff_gpu_priv(ctx);
    const AVDictionaryEntry *entry = NULL;
    int ret                        = 0;

    while (ret >= 0 && (entry = av_dict_iterate(settings, entry))) {
        const int index = ff_gpu_source_find(&s->source, entry->key);

        if (index < 0) {
            av_log(ctx, AV_LOG_ERROR, "%s has no parameter '%s'.\n", s->path, entry->key);
            return AVERROR(EINVAL);
        }
        ret = ff_gpu_source_set(ctx, &s->source, index, entry->value);
    }
    return ret;
}

static int init(AVFilterContext *ctx)
{
    AVDictionary *settings = NULL;
    ProgramGPU *s          = ff_gpu_priv(ctx);
    int ret;

    if (!s->path) {
        av_log(ctx, AV_LOG_ERROR, "Name the kernel's file with the option source.\n");
        return AVERROR(EINVAL);
    }
    ret = ff_gpu_source_read(ctx, &s->source, s->path);
    if (ret < 0)
        return ret;
    ret = av_dict_parse_string(&settings, s->settings, "=", "|", 0);
    if (ret < 0)
        av_log(ctx, AV_LOG_ERROR, "params must be like 'a=1|b=0.5', not '%s'.\n", s->settings);
    else
        ret = apply_settings(ctx, settings);
    av_dict_free(&settings);
    return ret;
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out)
{
    const FFFilter *model = fffilter(avfilter_get_by_name("convolution"));

    return ff_set_pixel_formats_from_list2(ctx, cfg_in, cfg_out, model->formats.pixels_list);
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const ProgramGPU *s = ff_gpu_priv(ctx);
    const int ret       = ff_gpu_source_register(&s->source, ff_gpu_device(ctx));

    if (ret >= 0)
        ff_gpu_use_kernel(passes, s->source.name, ff_gpu_log2_bytes(ff_gpu_input(ctx).format));
    return ret;
}

static int submit(AVFilterContext *ctx, AVFrame *const *in)
{
    AVFilterLink *inlink     = ctx->inputs[0];
    const ProgramGPU *s      = ff_gpu_priv(ctx);
    const GPUShape shape     = ff_gpu_shape_of(in[0]);
    const size_t values_size = s->source.nb_parameters * sizeof(GPUValue);
    const int src = GPU_INPUT(0), dst = GPU_OUTPUT(0);
    ProgramParams params = {
        .planes = ff_gpu_planes(shape),
        .peak   = ff_gpu_peak(shape.format),
        .frame  = (int)ff_filter_link(inlink)->frame_count_out,
        .time   = NAN,
    };

    if (in[0]->pts != AV_NOPTS_VALUE)
        params.time = (float)((double)in[0]->pts * av_q2d(inlink->time_base));
    memcpy(params.values, s->source.values, values_size);
    ff_gpu_add_pass(ff_gpu_redeclare(ctx),
                    &(GPUPass){
                        .kernel  = s->source.name,
                        .variant = ff_gpu_log2_bytes(shape.format),
                        GPU_BUFFERS(src, src, src, src, dst, dst), /* as KERNEL() has them */
                        .params      = &params,
                        .params_size = offsetof(ProgramParams, values) + values_size,
                        .grid        = ff_gpu_grid(params.planes, TILE_ROWS),
                    });
    return ff_gpu_render(ctx, in, 1, shape.w, shape.h);
}

static int command(AVFilterContext *ctx, const char *name, const char *value)
{
    ProgramGPU *s   = ff_gpu_priv(ctx);
    const int index = ff_gpu_source_find(&s->source, name);

    if (index < 0)
        return AVERROR(ENOSYS);
    return ff_gpu_source_set(ctx, &s->source, index, av_x_if_null(value, ""));
}

static void uninit(AVFilterContext *ctx)
{
    ProgramGPU *s = ff_gpu_priv(ctx);

    av_freep(&s->source.text);
}

GPU_FILTER(program, "Run a kernel from a file on a GPU.", .flags = GPU_ANY_SIZE | GPU_TIMELINE,
           .priv_size = sizeof(ProgramGPU), .options = options, .init = init,
           .query_formats = query_formats, .configure = configure, .submit = submit,
           .command = command, .uninit = uninit);

/* The twins of lut, lutyuv, lutrgb, negate and curves, whose tables change only with a command.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/mem.h"
#include "gpu/colour/tables.h"

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const int ret = ff_gpu_tables_configure(ctx, passes);

    if (ret < 0)
        return ret;
    return ff_gpu_tables_update(ctx, NULL);
}

static int configure_negate(AVFilterContext *ctx, GPUPasses *passes)
{
    GPUTables *s = ff_gpu_priv(ctx);

    s->needs_configuration = 1;
    return configure(ctx, passes);
}

static int submit(AVFilterContext *ctx, AVFrame *const *in)
{
    return ff_gpu_tables_apply(ctx, in[0]);
}

static int submit_lut(AVFilterContext *ctx, AVFrame *const *in)
{
    av_frame_side_data_remove_by_props(&in[0]->side_data, &in[0]->nb_side_data,
                                       AV_SIDE_DATA_PROP_COLOR_DEPENDENT);
    return ff_gpu_tables_apply(ctx, in[0]);
}

static int command(AVFilterContext *ctx, const char *name, const char *value)
{
    const GPUTables *s = ff_gpu_priv(ctx);
    uint8_t *previous;
    int ret;

    if (!av_opt_find(ctx->priv, name, NULL, AV_OPT_FLAG_RUNTIME_PARAM, 0))
        return AVERROR(ENOSYS);
    ret = av_opt_get(ctx->priv, name, 0, &previous);
    if (ret < 0)
        return ret;

    ret = ff_gpu_original_command(ctx, name, value);
    /* The originals keep a value that they have refused, and then refuse later commands too. */
    if (ret < 0)
        av_opt_set(ctx->priv, name, (const char *)previous, 0);
    else if (s->ramp)
        ret = ff_gpu_tables_update(ctx, NULL);
    av_free(previous);
    return ret;
}

#define LUT_TWIN(stem, action)                                                                     \
    GPU_TWIN(stem, action, GPU_TABLES, .configure = configure, .submit = submit_lut,               \
             .command = command, .cost = 0.46f)

LUT_TWIN(lut, "Map samples through a table");
LUT_TWIN(lutrgb, "Map RGB samples through a table");
LUT_TWIN(lutyuv, "Map YUV samples through a table");

GPU_TWIN(negate, "Negate", GPU_TABLES, .configure = configure_negate, .submit = submit,
         .command = command, .cost = 0.35f);

GPU_TWIN(curves, "Apply curves", GPU_TABLES, .configure = configure, .submit = submit,
         .command = command, .cost = 0.7f);

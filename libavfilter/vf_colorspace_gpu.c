/* The twin of colorspace. The original works out the conversion, from a probe, whenever the input's
 * labels change.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/pixdesc.h"
#include "gpu/colour/originals.h"
#include "gpu/colour/probe.h"

typedef struct Labels {
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    enum AVColorSpace matrix;
    enum AVColorRange range;
} Labels;

typedef struct ColorspaceGPU {
    int is_declared; ///< whether the passes are those for the labels in
    Labels in, out;
    int is_copy;
} ColorspaceGPU;

static Labels labels_of(const AVFrame *frame)
{
    return (Labels){ frame->color_primaries, frame->color_trc, frame->colorspace,
                     frame->color_range };
}

static int supports(AVFilterContext *ctx)
{
    if (!ff_gpu_option_int(ctx, "dither"))
        return 0;
    av_log(ctx, AV_LOG_ERROR,
           "dither=fsb passes errors on from pixel to pixel, which only colorspace can do.\n");
    return AVERROR(EINVAL);
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    ColorspaceGPU *s = ff_gpu_priv(ctx);

    s->is_declared = 0;
    ff_gpu_use_kernel(passes, "colorspace", 0);
    return 0;
}

static YuvLayout describe(GPUShape shape)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(shape.format);

    return (YuvLayout){ ff_gpu_planes(shape), ff_gpu_peak(shape.format), desc->log2_chroma_w,
                        desc->log2_chroma_h };
}

static void declare(AVFilterContext *ctx, const GPUColorspaceRecipe *recipe)
{
    const GPUShape in             = ff_gpu_input(ctx);
    const GPUShape out            = { ctx->outputs[0]->format, in.w, in.h };
    const ColorspaceParams params = { describe(in), describe(out), recipe->steps };
    const GPUGrid grid            = {
                   (in.w - 1) / (COLORSPACE_COLUMNS * GROUP_QUADS) + 1,
                   (in.h - 1) / (COLORSPACE_ROWS * GROUP_ROWS) + 1,
    };
    GPUPasses *passes = ff_gpu_redeclare(ctx);
    int curves        = GPU_INPUT(0); /* any buffer will do for a binding that is not read */

    if (recipe->curves)
        curves = ff_gpu_add_table(passes, recipe->curves, sizeof(int16_t[2][COLORSPACE_CURVE]));
    ff_gpu_add_pass(passes,
                    &(GPUPass){ "colorspace", 0, GPU_BUFFERS(GPU_INPUT(0), curves, GPU_OUTPUT(0)),
                                GPU_PARAMS(params), grid });
}

static int ask_original(AVFilterContext *ctx, const AVFrame *frame)
{
    ColorspaceGPU *s = ff_gpu_priv(ctx);
    AVFrame *picture = ff_gpu_ordinary_frame((GPUShape){ frame->format, 2, 2 });
    GPUColorspaceRecipe recipe;
    AVFrame *result;
    int ret;

    s->is_declared = 0;
    if (!picture)
        return AVERROR(ENOMEM);
    ret = ff_gpu_probe(ctx, &(GPUProbe){ picture, frame }, &result);
    av_frame_free(&picture);
    if (ret < 0)
        return ret;

    recipe = ff_gpu_colorspace_recipe(ctx);
    *s     = (ColorspaceGPU){ 1, labels_of(frame), labels_of(result), recipe.is_copy };
    av_frame_free(&result);
    declare(ctx, &recipe);
    return 0;
}

static void relabel(const ColorspaceGPU *s, AVFrame *frame)
{
    frame->color_primaries = s->out.primaries;
    frame->color_trc       = s->out.transfer;
    frame->colorspace      = s->out.matrix;
    frame->color_range     = s->out.range;
    if (s->in.primaries != s->out.primaries || s->in.transfer != s->out.transfer)
        av_frame_side_data_remove_by_props(&frame->side_data, &frame->nb_side_data,
                                           AV_SIDE_DATA_PROP_COLOR_DEPENDENT);
}

static int submit(AVFilterContext *ctx, AVFrame *const *in)
{
    const ColorspaceGPU *s = ff_gpu_priv(ctx);
    const Labels labels    = labels_of(in[0]);

    if (!s->is_declared || memcmp(&labels, &s->in, sizeof(labels)) != 0) {
        const int ret = ask_original(ctx, in[0]);

        if (ret < 0)
            return ret;
    }
    relabel(s, in[0]);
    if (s->is_copy)
        return ff_gpu_forward(ctx, in[0]);
    return ff_gpu_render(ctx, in, 1, in[0]->width, in[0]->height);
}

GPU_TWIN(colorspace, "Convert between colour spaces", .priv_size = sizeof(ColorspaceGPU),
         .supports = supports, .configure = configure, .submit = submit, .cost = 10.0f);

/* The twins of lut3d, whose original reads the file, and of haldclut, whose table is a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <assert.h>

#include "kernels/params/lut3d.h"
#include "libavutil/mem.h"
#include "gpu/colour/rgb.h"
#include "gpu/twin.h"
#include "lut3d.h"

static_assert(LUT3D_NEAREST == INTERPOLATE_NEAREST && LUT3D_TRILINEAR == INTERPOLATE_TRILINEAR &&
                  LUT3D_TETRAHEDRAL == INTERPOLATE_TETRAHEDRAL &&
                  LUT3D_PYRAMID == INTERPOLATE_PYRAMID && LUT3D_PRISM == INTERPOLATE_PRISM,
              "the kernel takes the values of the option interp");

enum {
    MAIN,
    HALD
};

typedef struct Lut3dGPU {
    GPUShape declared; ///< for lut3d
    AVFrame *hald;     ///< the handle of the picture that haldclut goes by
} Lut3dGPU;

static int count_points(const LUT3DContext *original)
{
    return original->lutsize2 * original->lutsize;
}

/** @return 1 for floats */
static int peak_of(enum AVPixelFormat format)
{
    if (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_FLOAT)
        return 1;
    return ff_gpu_peak(format);
}

static Axis describe_axis(const LUT3DContext *original, int index, float scale)
{
    return (Axis){
        .scale        = scale * (float)(original->lutsize - 1),
        .shaper_least = original->prelut.min[index],
        .shaper_scale = original->prelut.scale[index],
    };
}

/** @param shapers any buffer, if the original has none */
static void add_lookup(GPUPasses *passes, const LUT3DContext *original, GPUShape shape, int cube,
                       int shapers)
{
    const Lut3dParams params = {
        .picture       = ff_gpu_rgb_layout(shape),
        .peak          = peak_of(shape.format),
        .level         = 1.0f / (float)peak_of(shape.format),
        .size          = original->lutsize,
        .shaper_size   = original->prelut.size,
        .interpolation = original->interpolation,
        .red           = describe_axis(original, 0, original->scale.r),
        .green         = describe_axis(original, 1, original->scale.g),
        .blue          = describe_axis(original, 2, original->scale.b),
    };

    ff_gpu_add_pass(passes, &(GPUPass){ "lut3d", 0,
                                        GPU_BUFFERS(GPU_INPUT(MAIN), cube, shapers, GPU_OUTPUT(0)),
                                        GPU_PARAMS(params), ff_gpu_rgb_grid(shape.w, shape.h) });
}

/** Declare a table, and free its data. That is NULL if there was no memory for it. */
static int hand_over_table(GPUPasses *passes, void *data, size_t size)
{
    int table;

    if (!data)
        ff_gpu_passes_fail(passes, AVERROR(ENOMEM));
    table = ff_gpu_add_table(passes, data, size);
    av_free(data);
    return table;
}

/** Each point is padded to four floats, which a device loads at once. */
static int add_cube(GPUPasses *passes, const LUT3DContext *original)
{
    const int count   = count_points(original);
    float(*points)[4] = av_calloc(count, sizeof(*points));

    for (int i = 0; points && i < count; i++)
        memcpy(points[i], &original->lut[i], sizeof(original->lut[i]));
    return hand_over_table(passes, points, count * sizeof(*points));
}

static int add_shapers(GPUPasses *passes, const Lut3DPreLut *prelut)
{
    const size_t size = prelut->size * sizeof(float);
    uint8_t *curves   = av_malloc(3 * size);

    for (int i = 0; curves && i < 3; i++)
        memcpy(curves + i * size, prelut->lut[i], size);
    return hand_over_table(passes, curves, 3 * size);
}

static void declare_lut3d(AVFilterContext *ctx, GPUPasses *passes, GPUShape shape)
{
    const LUT3DContext *original = ctx->priv;
    Lut3dGPU *s                  = ff_gpu_priv(ctx);
    const int cube               = add_cube(passes, original);
    int shapers                  = cube;

    if (original->prelut.size)
        shapers = add_shapers(passes, &original->prelut);
    add_lookup(passes, original, shape, cube, shapers);
    s->declared = shape;
}

static int configure_lut3d(AVFilterContext *ctx, GPUPasses *passes)
{
    declare_lut3d(ctx, passes, ff_gpu_input(ctx));
    return 0;
}

static int render(AVFilterContext *ctx, AVFrame *const *in, int nb_in)
{
    av_frame_side_data_remove_by_props(&in[MAIN]->side_data, &in[MAIN]->nb_side_data,
                                       AV_SIDE_DATA_PROP_COLOR_DEPENDENT);
    return ff_gpu_render(ctx, in, nb_in, in[MAIN]->width, in[MAIN]->height);
}

static int submit_lut3d(AVFilterContext *ctx, AVFrame *const *in)
{
    const Lut3dGPU *s    = ff_gpu_priv(ctx);
    const GPUShape shape = ff_gpu_shape_of(in[MAIN]);

    if (!ff_gpu_same_shape(shape, s->declared))
        declare_lut3d(ctx, ff_gpu_redeclare(ctx), shape);
    return render(ctx, in, 1);
}

GPU_TWIN(lut3d, "Map colours through a 3D table", .flags = GPU_ANY_SIZE,
         .priv_size = sizeof(Lut3dGPU), .configure = configure_lut3d, .submit = submit_lut3d,
         .cost = 12.0f);

#if CONFIG_HALDCLUT_GPU_FILTER

static void declare_haldclut(AVFilterContext *ctx, GPUPasses *passes, GPUShape shape, GPUShape hald)
{
    const LUT3DContext *original = ctx->priv;
    const int side               = original->clut_width;
    const int cube = ff_gpu_add_scratch(passes, count_points(original) * (int64_t)sizeof(float[4]));
    HaldParams params = { ff_gpu_rgb_layout(hald), peak_of(hald.format), original->lutsize, side };

    /* The original takes the planes of an integer picture for red, green and blue, in that order.
     */
    if (original->clut_planar && !original->clut_float) {
        params.picture.red   = 0;
        params.picture.green = 1;
        params.picture.blue  = 2;
    }
    ff_gpu_add_pass(passes, &(GPUPass){ "hald", 0, GPU_BUFFERS(GPU_INPUT(HALD), cube),
                                        GPU_PARAMS(params), ff_gpu_rgb_grid(side, side) });
    add_lookup(passes, original, shape, cube, cube);
}

static int configure_haldclut(AVFilterContext *ctx, GPUPasses *passes)
{
    const AVFilterLink *hald = ctx->inputs[HALD];

    declare_haldclut(ctx, passes, ff_gpu_input(ctx), (GPUShape){ hald->format, hald->w, hald->h });
    return 0;
}

static int keep_hald(AVFilterContext *ctx, const AVFrame *frame)
{
    const LUT3DContext *original = ctx->priv;
    Lut3dGPU *s                  = ff_gpu_priv(ctx);
    GPUShape shape               = ff_gpu_shape_of(frame);
    int ret;

    if (s->hald && !original->clut)
        return 0;
    ret = ff_gpu_check_format(ctx, frame);
    if (ret < 0)
        return ret;
    shape.w = FFMAX(shape.w, original->clut_width);
    shape.h = FFMAX(shape.h, original->clut_width);
    av_frame_free(&s->hald);
    return ff_gpu_fitted_clone(frame, shape, &s->hald);
}

static int submit_haldclut(AVFilterContext *ctx, AVFrame *const *in)
{
    const Lut3dGPU *s = ff_gpu_priv(ctx);
    int ret;

    if (!in[HALD])
        return ff_gpu_forward(ctx, in[MAIN]);
    ret = keep_hald(ctx, in[HALD]);
    if (ret < 0)
        return ret;
    declare_haldclut(ctx, ff_gpu_redeclare(ctx), ff_gpu_shape_of(in[MAIN]),
                     ff_gpu_shape_of(s->hald));
    return render(ctx, (AVFrame *[]){ in[MAIN], s->hald }, 2);
}

static void uninit_haldclut(AVFilterContext *ctx)
{
    Lut3dGPU *s = ff_gpu_priv(ctx);

    av_frame_free(&s->hald);
}

GPU_TWIN(haldclut, "Map colours through a Hald table", .flags = GPU_ANY_SIZE,
         .priv_size = sizeof(Lut3dGPU), .configure = configure_haldclut, .submit = submit_haldclut,
         .uninit = uninit_haldclut, .cost = 12.0f);

#endif

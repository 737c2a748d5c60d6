/* The twin of unsharp.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/unsharp.h"
#include "gpu/twin.h"

/** Of the two radii together, so that the blur of 8-bit samples fits 32 bits. */
#define MAX_RADII 12

typedef struct UnsharpGPU {
    GPUTwin twin;
    struct {
        int size_x, size_y;
        float amount;
    } kinds[3];
    UnsharpParams params;
} UnsharpGPU;

#define GPU_CONTEXT UnsharpGPU
/* clang-format off */
#define SIZE(name, help, field) GPU_OPTION(name, help, field, INT, { .i64 = 5 }, 3, UNSHARP_MAX_SIZE, GPU_FLAGS)
#define AMOUNT(name, help, field, value) GPU_OPTION(name, help, field, FLOAT, { .dbl = (value) }, -2, 5, GPU_FLAGS)
#define KIND(n, word, letter, value)                                                               \
    SIZE(word "_msize_x", "width of the blur of " word, kinds[n].size_x),                          \
    SIZE(letter "x", "width of the blur of " word, kinds[n].size_x),                               \
    SIZE(word "_msize_y", "height of the blur of " word, kinds[n].size_y),                         \
    SIZE(letter "y", "height of the blur of " word, kinds[n].size_y),                              \
    AMOUNT(word "_amount", "sharpening of " word "; below 0 blurs", kinds[n].amount, value),       \
    AMOUNT(letter "a", "sharpening of " word "; below 0 blurs", kinds[n].amount, value)

static const AVOption unsharp_gpu_options[] = {
    KIND(0, "luma", "l", 1), KIND(1, "chroma", "c", 0), KIND(2, "alpha", "a", 0),
    GPU_OPTIONS_END
};
/* clang-format on */

AVFILTER_DEFINE_CLASS(unsharp_gpu);

static int apply_options(AVFilterContext *ctx)
{
    static const char *const names[]                              = { "luma", "chroma", "alpha" };
    int32_t binomials[UNSHARP_MAX_SIZE / 2 + 1][UNSHARP_MAX_SIZE] = { { 0 } };
    UnsharpGPU *s                                                 = ctx->priv;

    for (int plane = 0; plane < 4; plane++) {
        const int kind = (plane + 1) / 2, x = s->kinds[kind].size_x, y = s->kinds[kind].size_y;

        /* The original lets alpha's sizes be even. */
        if ((plane < 3 && !(x & y & 1)) || x / 2 + y / 2 > MAX_RADII) {
            av_log(ctx, AV_LOG_ERROR,
                   "The %s sizes are %dx%d, but must be odd and add up to at most %d.\n",
                   names[kind], x, y, 2 * MAX_RADII + 2);
            return AVERROR(EINVAL);
        }
        s->params.each[plane] =
            (Sharpening){ x / 2, y / 2, (int)(s->kinds[kind].amount * 65536.0) };
    }
    for (int radius = 1; radius <= UNSHARP_MAX_SIZE / 2; radius++)
        for (int k = 0; k <= 2 * radius; k++)
            binomials[radius][k] = k ? binomials[radius][k - 1] * (2 * radius + 1 - k) / k : 1;
    return ff_gpu_set_table(&s->twin, binomials, sizeof(binomials));
}

static int render(AVFilterContext *ctx, AVFrame *out, const AVFrame *in)
{
    UnsharpGPU *s                = ctx->priv;
    AVBufferRef *const inputs[2] = { in->buf[0], s->twin.table };

    s->params.planes = ff_gpu_planes(in);
    s->params.peak   = ff_gpu_peak(in->format);
    return ff_gpu_run_planes(s->twin.programs[0], inputs, 2, out->buf, 1, &s->params.planes,
                             sizeof(s->params), TILE_ROWS);
}

static int config_output(AVFilterLink *outlink)
{
    GPUTwin *twin = outlink->src->priv;

    twin->render        = render;
    twin->apply_options = apply_options;
    return ff_gpu_configure(outlink->src, "unsharp",
                            ff_gpu_log2_bytes(ff_gpu_format(outlink->src)));
}

static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_unsharp_gpu = {
    GPU_FILTER(unsharp, "Sharpen or blur as unsharp does, on a GPU.", GPU_TIMELINE),
    GPU_CLASS(&unsharp_gpu_class),
    .priv_size = sizeof(UnsharpGPU),
    .uninit    = ff_gpu_uninit,
    FILTER_INPUTS(ff_gpu_default_input),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_gpu_query_formats),
};

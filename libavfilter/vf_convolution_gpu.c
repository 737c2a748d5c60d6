/* The twin of convolution.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>
#include <string.h>

#include "kernels/params/convolution.h"
#include "gpu/twin.h"

#define SEPARATORS " |"

typedef struct ConvolutionGPU {
    GPUTwin twin;
    char *matrix[4];
    float rdiv[4];
    float bias[4];
    int shape[4];

    int32_t weights[4][CONVOLUTION_MAX_WEIGHTS];
    ConvolutionParams params;
} ConvolutionGPU;

#define OFFSET(field) offsetof(ConvolutionGPU, field)
/* clang-format off */
#define MATRIX(n) { #n "m", "weights for plane " #n, OFFSET(matrix[n]), AV_OPT_TYPE_STRING,        \
                    { .str = "0 0 0 0 1 0 0 0 0" }, 0, 0, GPU_RUNTIME_FLAGS }
#define RDIV(n)   { #n "rdiv", "factor for plane " #n "; 0 divides by the weights' sum",           \
                    OFFSET(rdiv[n]), AV_OPT_TYPE_FLOAT, { .dbl = 0 }, 0, INT_MAX, GPU_RUNTIME_FLAGS }
#define BIAS(n)   { #n "bias", "value to add to plane " #n, OFFSET(bias[n]), AV_OPT_TYPE_FLOAT,    \
                    { .dbl = 0 }, 0, INT_MAX, GPU_RUNTIME_FLAGS }
#define MODE(n)   { #n "mode", "shape of the weights for plane " #n, OFFSET(shape[n]),             \
                    AV_OPT_TYPE_INT, { .i64 = SHAPE_SQUARE }, 0, SHAPE_COLUMN, GPU_RUNTIME_FLAGS,  \
                    .unit = "mode" }

static const AVOption convolution_gpu_options[] = {
    MATRIX(0), MATRIX(1), MATRIX(2), MATRIX(3),
    RDIV(0),   RDIV(1),   RDIV(2),   RDIV(3),
    BIAS(0),   BIAS(1),   BIAS(2),   BIAS(3),
    MODE(0),   MODE(1),   MODE(2),   MODE(3),
    GPU_CHOICE("square", "3x3, 5x5 or 7x7", SHAPE_SQUARE, GPU_RUNTIME_FLAGS, "mode"),
    GPU_CHOICE("row",    "one row",         SHAPE_ROW,    GPU_RUNTIME_FLAGS, "mode"),
    GPU_CHOICE("column", "one column",      SHAPE_COLUMN, GPU_RUNTIME_FLAGS, "mode"),
    GPU_OPTIONS_END
};
/* clang-format on */

AVFILTER_DEFINE_CLASS(convolution_gpu);

/**
 * As lenient as the original, but not as silent: a word that is no number leaves its weight alone.
 *
 * @return the number of weights
 */
static int parse_weights(AVFilterContext *ctx, const char *text, int32_t *weights)
{
    int count = 0;

    while (*(text += strspn(text, SEPARATORS))) {
        const int length = (int)strcspn(text, SEPARATORS);
        char *end;
        const long long weight = strtoll(text, &end, 10);

        if (count == CONVOLUTION_MAX_WEIGHTS) {
            av_log(ctx, AV_LOG_WARNING, "Ignoring the weights after the first %d.\n", count);
            break;
        }
        if (end != text)
            weights[count] = (int32_t)weight;
        if (end != text + length || weights[count] != weight)
            av_log(ctx, AV_LOG_WARNING, "Weights are 32-bit integers: taking '%.*s' as %d.\n",
                   length, text, weights[count]);
        count++;
        text += length;
    }
    return count;
}

static int parse_plane(AVFilterContext *ctx, int plane, int32_t *weights, Matrix *matrix)
{
    const ConvolutionGPU *s = ctx->priv;
    const int count         = parse_weights(ctx, s->matrix[plane] ? s->matrix[plane] : "", weights);
    const int square        = s->shape[plane] == SHAPE_SQUARE;
    int identity            = square;
    float sum               = 0;

    if (square ? count != 9 && count != 25 && count != 49 : count % 2 == 0) {
        av_log(ctx, AV_LOG_ERROR, "%dm has %d weights, but needs %s.\n", plane, count,
               square ? "9, 25 or 49" : "an odd number");
        return AVERROR(EINVAL);
    }
    for (int i = 0; i < count; i++) {
        sum += (float)weights[i];
        identity &= weights[i] == (i == count / 2);
    }
    *matrix = (Matrix){
        .shape  = s->shape[plane],
        .radius = square ? 1 + (count > 9) + (count > 25) : count / 2,
        .rdiv   = s->rdiv[plane] != 0 ? s->rdiv[plane] : (float)(1.0 / (sum != 0 ? sum : 1)),
        .bias   = s->bias[plane],
    };
    if (identity && matrix->rdiv == 1 && matrix->bias == 0)
        matrix->shape = SHAPE_COPY;
    return 0;
}

/** Changes nothing if it fails. */
static int apply_options(AVFilterContext *ctx)
{
    int32_t weights[4][CONVOLUTION_MAX_WEIGHTS];
    ConvolutionGPU *s        = ctx->priv;
    ConvolutionParams params = { .peak = ff_gpu_peak(ff_gpu_format(ctx)) };
    int ret;

    memcpy(weights, s->weights, sizeof(weights));
    for (int i = 0; i < 4; i++)
        if ((ret = parse_plane(ctx, i, weights[i], &params.matrices[i])) < 0)
            return ret;
    if ((ret = ff_gpu_set_table(&s->twin, weights, sizeof(weights))) < 0)
        return ret;
    memcpy(s->weights, weights, sizeof(weights));
    s->params = params;
    return 0;
}

static int render(AVFilterContext *ctx, AVFrame *out, const AVFrame *in)
{
    ConvolutionGPU *s            = ctx->priv;
    AVBufferRef *const inputs[2] = { in->buf[0], s->twin.table };

    s->params.planes = ff_gpu_planes(in);
    return ff_gpu_run_planes(s->twin.programs[0], inputs, 2, out->buf, 1, &s->params.planes,
                             sizeof(s->params), TILE_ROWS);
}

static int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    GPUTwin *twin        = ctx->priv;

    twin->render        = render;
    twin->apply_options = apply_options;
    return ff_gpu_configure(ctx, "convolution", ff_gpu_log2_bytes(ff_gpu_format(outlink->src)));
}

static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_convolution_gpu = {
    GPU_FILTER(convolution, "Apply a matrix as convolution does, on a GPU.", GPU_TIMELINE),
    GPU_CLASS(&convolution_gpu_class),
    .priv_size       = sizeof(ConvolutionGPU),
    .uninit          = ff_gpu_uninit,
    .process_command = ff_gpu_process_command,
    FILTER_INPUTS(ff_gpu_default_input),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_gpu_query_formats),
};

/* The twin of convolution.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>
#include <string.h>

#include "kernels/params/convolution.h"
#include "gpu/twin.h"

#define SEPARATORS " |"

typedef struct ConvolutionGPU {
    int32_t weights[4][CONVOLUTION_MAX_WEIGHTS]; ///< a command starts from those before it
} ConvolutionGPU;

/** The options of one plane. */
typedef struct PlaneOptions {
    const char *weights;
    int shape;
    float rdiv, bias;
} PlaneOptions;

static PlaneOptions read_plane(AVFilterContext *ctx, int plane)
{
    char weights[] = "0m", shape[] = "0mode", rdiv[] = "0rdiv", bias[] = "0bias";
    const char digit = (char)('0' + plane);

    weights[0] = digit;
    shape[0]   = digit;
    rdiv[0]    = digit;
    bias[0]    = digit;
    return (PlaneOptions){
        .weights = av_x_if_null(ff_gpu_option_string(ctx, weights), ""),
        .shape   = ff_gpu_option_int(ctx, shape),
        .rdiv    = (float)ff_gpu_option_double(ctx, rdiv),
        .bias    = (float)ff_gpu_option_double(ctx, bias),
    };
}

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
    const PlaneOptions options = read_plane(ctx, plane);
    const int count            = parse_weights(ctx, options.weights, weights);
    const int is_square        = options.shape == SHAPE_SQUARE;
    const int is_valid         = is_square ? count == 9 || count == 25 || count == 49 : count % 2;
    int is_identity            = is_square;
    float sum                  = 0;

    if (!is_valid) {
        av_log(ctx, AV_LOG_ERROR, "%dm has %d weights, but needs %s.\n", plane, count,
               is_square ? "9, 25 or 49" : "an odd number");
        return AVERROR(EINVAL);
    }
    for (int i = 0; i < count; i++) {
        sum += (float)weights[i];
        is_identity &= weights[i] == (i == count / 2);
    }
    if (sum == 0)
        sum = 1;

    *matrix = (Matrix){ options.shape, count / 2, options.rdiv, options.bias };
    if (is_square)
        matrix->radius = 1 + (count > 9) + (count > 25);
    if (matrix->rdiv == 0)
        matrix->rdiv = (float)(1.0 / sum);
    if (is_identity && matrix->rdiv == 1 && matrix->bias == 0)
        matrix->shape = SHAPE_COPY;
    return 0;
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const GPUShape shape     = ff_gpu_input(ctx);
    ConvolutionGPU *s        = ff_gpu_priv(ctx);
    ConvolutionGPU parsed    = *s;
    ConvolutionParams params = { ff_gpu_planes(shape), .peak = ff_gpu_peak(shape.format) };
    int weights;

    for (int i = 0; i < 4; i++) {
        const int ret = parse_plane(ctx, i, parsed.weights[i], &params.matrices[i]);

        if (ret < 0)
            return ret;
    }
    *s      = parsed;
    weights = ff_gpu_add_table(passes, s->weights, sizeof(s->weights));
    ff_gpu_add_pass(passes,
                    &(GPUPass){ "convolution", ff_gpu_log2_bytes(shape.format),
                                GPU_BUFFERS(GPU_INPUT(0), weights, GPU_OUTPUT(0)),
                                GPU_PARAMS(params), ff_gpu_grid(params.planes, CONVOLUTION_ROWS) });
    return 0;
}

GPU_TWIN(convolution, "Apply a matrix", .priv_size = sizeof(ConvolutionGPU),
         .config_output = ff_gpu_config_like_input, .configure = configure, .cost = 2.0f);

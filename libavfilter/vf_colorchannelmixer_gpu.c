/* The twin of colorchannelmixer.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <assert.h>
#include <math.h>

#include "kernels/params/channel_mixer.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "gpu/colour/rgb.h"
#include "gpu/twin.h"
#include "preserve_color.h"

static_assert(PRESERVE_NONE == P_NONE && PRESERVE_LIGHTNESS == P_LUM && PRESERVE_MAXIMUM == P_MAX &&
                  PRESERVE_AVERAGE == P_AVG && PRESERVE_SUM == P_SUM && PRESERVE_NORM == P_NRM,
              "the kernel takes the values of the option pc");

typedef struct MixerGPU {
    GPUShape declared;
} MixerGPU;

static int supports(AVFilterContext *ctx)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(ff_gpu_input(ctx).format);

    if (desc->flags & AV_PIX_FMT_FLAG_FLOAT) {
        av_log(ctx, AV_LOG_ERROR,
               "%s is mixed in double precision, which only colorchannelmixer can do.\n",
               desc->name);
        return AVERROR(EINVAL);
    }
    if (ff_gpu_option_int(ctx, "pc") == P_PWR) {
        av_log(ctx, AV_LOG_ERROR,
               "pc=pwr needs the C library's cube root, which only colorchannelmixer can use.\n");
        return AVERROR(EINVAL);
    }
    return 0;
}

/** Each product is rounded by itself from a double, so the kernel looks them up. */
static int add_products(AVFilterContext *ctx, GPUPasses *passes, int count)
{
    static const char channels[] = "rgba";
    const size_t size            = sizeof(int32_t[4][4]) * count;
    int32_t(*products)[4]        = av_malloc(size);
    int table;

    if (!products) {
        ff_gpu_passes_fail(passes, AVERROR(ENOMEM));
        return 0;
    }
    for (int from = 0; from < 4; from++) {
        for (int to = 0; to < 4; to++) {
            const char name[] = { channels[to], channels[from], '\0' };
            const double gain = ff_gpu_option_double(ctx, name);

            for (int value = 0; value < count; value++)
                products[from * count + value][to] = (int32_t)lrint(value * gain);
        }
    }
    table = ff_gpu_add_table(passes, products, size);
    av_free(products);
    return table;
}

static void declare(AVFilterContext *ctx, GPUPasses *passes, GPUShape shape)
{
    MixerGPU *s                     = ff_gpu_priv(ctx);
    const int peak                  = ff_gpu_peak(shape.format);
    const int products              = add_products(ctx, passes, peak + 1);
    const ChannelMixerParams params = {
        .picture    = ff_gpu_rgb_layout(shape),
        .peak       = peak,
        .has_alpha  = av_pix_fmt_desc_get(shape.format)->nb_components == 4,
        .preserved  = ff_gpu_option_int(ctx, "pc"),
        .amount     = (float)ff_gpu_option_double(ctx, "pa"),
        .half_level = 0.5f / (float)peak,
    };

    ff_gpu_add_pass(passes, &(GPUPass){ "channel_mixer", 0,
                                        GPU_BUFFERS(GPU_INPUT(0), products, GPU_OUTPUT(0)),
                                        GPU_PARAMS(params), ff_gpu_rgb_grid(shape.w, shape.h) });
    s->declared = shape;
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    declare(ctx, passes, ff_gpu_input(ctx));
    return 0;
}

static int submit(AVFilterContext *ctx, AVFrame *const *in)
{
    const MixerGPU *s    = ff_gpu_priv(ctx);
    const GPUShape shape = ff_gpu_shape_of(in[0]);

    if (!ff_gpu_same_shape(shape, s->declared))
        declare(ctx, ff_gpu_redeclare(ctx), shape);
    return ff_gpu_render(ctx, in, 1, shape.w, shape.h);
}

GPU_TWIN(colorchannelmixer, "Mix colour channels", .flags = GPU_ANY_SIZE,
         .priv_size = sizeof(MixerGPU), .supports = supports, .configure = configure,
         .submit = submit, .cost = 1.2f);

/* The twins of yadif and bwdif.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/fields.h"
#include "gpu/yadif_window.h"
#include "yadif.h"

typedef struct YadifGPU {
    GPUYadifWindow window;
    const GPUDeinterlacer *kind;
} YadifGPU;

static int run(AVFilterContext *ctx, AVFrame *const *out, int nb_out, int top_first)
{
    const YADIFContext *original = ctx->priv;
    const YadifGPU *s            = ff_gpu_priv(ctx);
    AVFrame *const window[3]     = { original->prev, original->cur, original->next };
    const int first_is_alone     = original->current_field == YADIF_FIELD_END;
    const int second_is_alone    = original->current_field == YADIF_FIELD_BACK_END;
    const FieldParams params     = {
            .first_rows = !top_first,
            .nb_outputs = nb_out,
            .alone      = first_is_alone | second_is_alone << 1,
            .thorough   = !(original->mode & GPU_YADIF_NO_SPATIAL),
    };

    return ff_gpu_fields_run(ctx, s->kind, window, params, out);
}

static int configure(AVFilterContext *ctx, GPUPasses *passes, const GPUDeinterlacer *kind)
{
    YadifGPU *s = ff_gpu_priv(ctx);

    s->kind = kind;
    ff_gpu_yadif_divert(ctx, run);
    return ff_gpu_fields_configure(ctx, passes, kind);
}

static int configure_yadif(AVFilterContext *ctx, GPUPasses *passes)
{
    static const GPUDeinterlacer yadif = { "yadif", .strip = 1, .min_width = 3, .min_height = 3 };

    return configure(ctx, passes, &yadif);
}

static int configure_bwdif(AVFilterContext *ctx, GPUPasses *passes)
{
    static const GPUDeinterlacer bwdif = { "bwdif", .strip = BWDIF_STRIP, .min_width = 3,
                                           .min_height = 4, .min_in_chroma = 1 };

    return configure(ctx, passes, &bwdif);
}

GPU_TWIN(yadif, "Deinterlace", .flags = GPU_KEEPS_ACTIVATION, .priv_size = sizeof(YadifGPU),
         .configure = configure_yadif, .uninit = ff_gpu_yadif_uninit, .cost = 1.6f);

GPU_TWIN(bwdif, "Deinterlace", .flags = GPU_KEEPS_ACTIVATION, .priv_size = sizeof(YadifGPU),
         .configure = configure_bwdif, .uninit = ff_gpu_yadif_uninit, .cost = 1.1f);

/* The twins of yadif and bwdif.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/fields.h"
#include "gpu/yadif_window.h"
#include "kernels/params/bwdif.h"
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
    static const GPUDeinterlacer yadif = { "yadif", .min_width = 3, .min_height = 3 };

    return configure(ctx, passes, &yadif);
}

/** Turn bits for the earlier and the later output into the order that BwdifParams has. */
static int by_parity(int outputs, int first_rows)
{
    return first_rows ? outputs : (outputs & 1) << 1 | outputs >> 1;
}

/**
 * The kernel takes its frames by the parity of their rows, which spares it a choice for each.
 * lacks_even and lacks_odd are 0 for the earlier output and its neighbour, and 1 for the later.
 */
static int declare_bwdif(AVFilterContext *ctx, GPUShape shape, FieldParams fields, int missing)
{
    const int neighbours[2]  = { GPU_INPUT(0), GPU_INPUT(2) };
    const int outputs[2]     = { GPU_OUTPUT(0), GPU_OUTPUT(fields.nb_outputs - 1) };
    const int lacks_even     = !fields.first_rows;
    const int lacks_odd      = fields.first_rows;
    const BwdifParams params = {
        .planes = fields.planes,
        .wanted = by_parity((1 << fields.nb_outputs) - 1, fields.first_rows),
        .alone  = by_parity(fields.alone, fields.first_rows),
        .peak   = fields.peak,
    };

    ff_gpu_add_pass(ff_gpu_redeclare(ctx),
                    &(GPUPass){
                        .kernel  = "bwdif",
                        .variant = ff_gpu_log2_bytes(shape.format),
                        GPU_BUFFERS(neighbours[lacks_even], GPU_INPUT(1), neighbours[lacks_odd],
                                    outputs[lacks_even], outputs[lacks_odd]),
                        GPU_PARAMS(params),
                        .grid = ff_gpu_grid(params.planes, GROUP_ROWS * BWDIF_STRIP),
                    });
    return 0;
}

static int configure_bwdif(AVFilterContext *ctx, GPUPasses *passes)
{
    static const GPUDeinterlacer bwdif = { "bwdif", .min_width = 3, .min_height = 4,
                                           .min_in_chroma = 1, .declare = declare_bwdif };

    return configure(ctx, passes, &bwdif);
}

GPU_TWIN(yadif, "Deinterlace", .flags = GPU_KEEPS_ACTIVATION, .priv_size = sizeof(YadifGPU),
         .configure = configure_yadif, .uninit = ff_gpu_yadif_uninit, .cost = 1.6f);

GPU_TWIN(bwdif, "Deinterlace", .flags = GPU_KEEPS_ACTIVATION, .priv_size = sizeof(YadifGPU),
         .configure = configure_bwdif, .uninit = ff_gpu_yadif_uninit, .cost = 1.1f);

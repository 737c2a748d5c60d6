/* A deinterlacer with a motion search and a small network. It is built on bwdif, whose options,
 * formats and timestamps it has, but it is not that filter's twin. The passes are in
 * gpu/deinterlace/, and doc/deinterlace.md explains the method.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "gpu/deinterlace/job.h"
#include "gpu/fields.h"
#include "gpu/yadif_window.h"
#include "yadif.h"

/** Up to here, grids fit every device and indices fit 32 bits. */
#define MAX_SIDE 16384

enum Quality {
    QUALITY_FAST,
    QUALITY_BEST
};

typedef struct DeinterlaceGPU {
    GPUYadifWindow window;
    int quality;
    DeinterlaceJob declared; ///< zeros if there are no passes
} DeinterlaceGPU;

/* clang-format off */
static const AVOption options[] = {
    { "quality", "trade speed for quality", offsetof(DeinterlaceGPU, quality), AV_OPT_TYPE_INT,
      { .i64 = QUALITY_BEST }, QUALITY_FAST, QUALITY_BEST, GPU_FLAGS, .unit = "quality" },
        GPU_CHOICE("fast", QUALITY_FAST, "quality"),
        GPU_CHOICE("best", QUALITY_BEST, "quality"),
    { NULL }
};
/* clang-format on */

/** For a missing frame, the one on the other side can still show what is at rest. */
static int neighbour(int missing, int is_after)
{
    const int is_missing = missing >> is_after & 1;

    return GPU_INPUT(2 * (is_after ^ is_missing));
}

static int declare(AVFilterContext *ctx, GPUShape shape, FieldParams fields, int missing)
{
    DeinterlaceGPU *s        = ff_gpu_priv(ctx);
    const DeinterlaceJob job = {
        .shape      = shape,
        .is_best    = s->quality == QUALITY_BEST,
        .first_rows = fields.first_rows,
        .nb_outputs = fields.nb_outputs,
        .missing    = missing,
        .prev       = neighbour(missing, 0),
        .cur        = GPU_INPUT(1),
        .next       = neighbour(missing, 1),
    };
    GPUPasses *passes;
    int ret = ff_gpu_check_sides(ctx, shape, MAX_SIDE);

    if (ret < 0 || !memcmp(&job, &s->declared, sizeof(job)))
        return ret;
    passes = ff_gpu_redeclare(ctx);
    ff_gpu_deinterlace_network(passes, &job, ff_gpu_deinterlace_search(passes, &job));
    s->declared = job;
    return 0;
}

static const GPUDeinterlacer deinterlacer = {
    .min_width = 3, .min_height = 4, .min_in_chroma = 1, .declare = declare
};

/** At the ends of the stream bwdif repeats a frame, which must not pass for a picture at rest. */
static int run(AVFilterContext *ctx, AVFrame *const *out, int nb_out, int top_first)
{
    const YADIFContext *original = ctx->priv;
    DeinterlaceGPU *s            = ff_gpu_priv(ctx);
    /* The link has yet to count the frame that is arriving, which is the next one. */
    const int is_first       = ff_filter_link(ctx->inputs[0])->frame_count_out == 1;
    const int is_last        = original->current_field == YADIF_FIELD_BACK_END;
    AVFrame *const window[3] = { is_first ? NULL : original->prev, original->cur,
                                 is_last ? NULL : original->next };
    const FieldParams params = { .first_rows = !top_first, .nb_outputs = nb_out };
    const int ret            = ff_gpu_fields_run(ctx, &deinterlacer, window, params, out);

    if (ret < 0)
        s->declared = (DeinterlaceJob){ 0 };
    return ret;
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    DeinterlaceGPU *s = ff_gpu_priv(ctx);
    const int is_wide = ff_gpu_log2_bytes(ff_gpu_input(ctx).format);
    const int is_best = s->quality == QUALITY_BEST;
    const int ret     = ff_gpu_check_sides(ctx, ff_gpu_input(ctx), MAX_SIDE);

    if (ret < 0)
        return ret;
    ff_gpu_use_kernel(passes, "deinterlace_guide", is_wide);
    ff_gpu_use_kernel(passes, "deinterlace_halve", 0);
    ff_gpu_use_kernel(passes, "deinterlace_far", 0);
    ff_gpu_use_kernel(passes, "deinterlace_near", 0);
    ff_gpu_use_kernel(passes, "deinterlace_terms", is_wide);
    ff_gpu_use_kernel(passes, "deinterlace_blend", is_best);
    if (is_best) {
        ff_gpu_use_kernel(passes, "deinterlace_split", 0);
        ff_gpu_use_kernel(passes, "deinterlace_embed", 0);
    }
    s->declared = (DeinterlaceJob){ 0 };
    ff_gpu_yadif_divert(ctx, run);
    return ff_gpu_fields_configure(ctx, passes, &deinterlacer);
}

GPU_FILTER(deinterlace, "Deinterlace with motion compensation on a GPU.", .original = "bwdif",
           .flags = GPU_KEEPS_ACTIVATION, .priv_size = sizeof(DeinterlaceGPU), .options = options,
           .configure = configure, .uninit = ff_gpu_yadif_uninit);

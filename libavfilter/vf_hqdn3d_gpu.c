/* The twin of hqdn3d.
 * SPDX-License-Identifier: GPL-2.0-or-later */

#include "kernels/params/hqdn3d.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "gpu/noise/originals.h"
#include "gpu/twin.h"

/** One loop covers a line. After 65,535 turns lavapipe ends it, and does not say so. */
#define MAX_LINE 200000

#define NB_TABLES       4
#define WORK_PER_SAMPLE 25

typedef struct Hqdn3d {
    GPUShape shape;       ///< of the present frames
    AVBufferRef *history; ///< the last result, at 16 bits
    int has_history;
} Hqdn3d;

static int supports(AVFilterContext *ctx)
{
    return ff_gpu_check_sides(ctx, ff_gpu_input(ctx), MAX_LINE);
}

/** Declare the tables, and describe them in the parameters. */
static int add_tables(AVFilterContext *ctx, GPUPasses *passes, Hqdn3dParams *params)
{
    const GPUHqdn3dTables tables = ff_gpu_hqdn3d_make_tables(ctx);
    const int size               = tables.size + 2;
    int32_t *words               = av_calloc(NB_TABLES * size, sizeof(*words));
    int buffer;

    params->table_size  = size;
    params->table_shift = av_log2(2 * 65536 / tables.size);
    if (!words)
        ff_gpu_passes_fail(passes, AVERROR(ENOMEM));
    for (int table = 0; words && table < NB_TABLES; table++)
        for (int i = 0; i < tables.size; i++)
            words[table * size + 1 + i] = tables.corrections[table][i];
    buffer = ff_gpu_add_table(passes, words, NB_TABLES * size * sizeof(*words));
    av_free(words);
    return buffer;
}

static void add_passes(AVFilterContext *ctx, GPUPasses *passes)
{
    Hqdn3d *s             = ff_gpu_priv(ctx);
    const int variant     = ff_gpu_log2_bytes(s->shape.format);
    const int64_t samples = ff_gpu_picture_bytes(s->shape) >> variant;
    const int nb_lines[2] = { s->shape.h, (s->shape.w + 3) / 4 };
    Hqdn3dParams params   = {
          .planes      = ff_gpu_planes(s->shape),
          .shift       = 16 - av_pix_fmt_desc_get(s->shape.format)->comp[0].depth,
          .has_history = s->has_history,
    };
    const int tables  = add_tables(ctx, passes, &params);
    const int changes = ff_gpu_add_scratch(passes, samples * sizeof(uint16_t));
    const int history = ff_gpu_add_state(passes, &s->history, samples * sizeof(uint16_t));

    for (int down = 0; down < 2; down++) {
        const int nb_groups = (nb_lines[down] + HQDN3D_LINES - 1) / HQDN3D_LINES;

        params.down = down;
        ff_gpu_add_pass(
            passes, &(GPUPass){ "hqdn3d", variant,
                                GPU_BUFFERS(GPU_INPUT(0), tables, changes, history, GPU_OUTPUT(0)),
                                GPU_PARAMS(params), .grid = { nb_groups, params.planes.count },
                                .work = samples * WORK_PER_SAMPLE });
    }
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    Hqdn3d *s = ff_gpu_priv(ctx);

    if (!s->shape.w)
        s->shape = ff_gpu_input(ctx);
    add_passes(ctx, passes);
    return 0;
}

/** Like the original, start afresh with a frame of another size, and give that to both links. */
static int follow_size(AVFilterContext *ctx, GPUShape shape)
{
    Hqdn3d *s = ff_gpu_priv(ctx);
    int ret   = ff_gpu_check_sides(ctx, shape, MAX_LINE);

    if (ret >= 0)
        ret = av_gpu_frame_check_size(ff_gpu_device(ctx), shape.format, shape.w, shape.h, ctx);
    if (ret < 0)
        return ret;
    s->shape          = shape;
    s->has_history    = 0;
    ctx->inputs[0]->w = shape.w;
    ctx->inputs[0]->h = shape.h;
    ff_gpu_set_output_size(ctx,
                           (GPULinkSize){ shape.w, shape.h, ctx->outputs[0]->sample_aspect_ratio });
    add_passes(ctx, ff_gpu_redeclare(ctx));
    return 0;
}

/** Filter a frame for the sake of the history, and send it on as it came. */
static int pass_through(AVFilterContext *ctx, AVFrame *const *in)
{
    AVFrame *unused;
    int ret = ff_gpu_new_frame(ctx, in[0], in[0]->width, in[0]->height, &unused);

    if (ret >= 0)
        ret = ff_gpu_run(ctx, &(GPURun){ .in = in, .nb_in = 1, .out = &unused, .nb_out = 1 });
    av_frame_free(&unused);
    if (ret < 0)
        return ret;
    return ff_gpu_forward(ctx, in[0]);
}

static int submit(AVFilterContext *ctx, AVFrame *const *in)
{
    Hqdn3d *s            = ff_gpu_priv(ctx);
    const GPUShape shape = ff_gpu_shape_of(in[0]);
    int ret              = 0;

    if (!ff_gpu_same_shape(shape, s->shape))
        ret = follow_size(ctx, shape);
    if (ret < 0)
        return ret;

    if (ctx->is_disabled)
        ret = pass_through(ctx, in);
    else
        ret = ff_gpu_render(ctx, in, 1, shape.w, shape.h);
    if (ret >= 0 && !s->has_history) {
        s->has_history = 1;
        add_passes(ctx, ff_gpu_redeclare(ctx));
    }
    return ret;
}

static void uninit(AVFilterContext *ctx)
{
    Hqdn3d *s = ff_gpu_priv(ctx);

    av_buffer_unref(&s->history);
}

GPU_TWIN(hqdn3d, "Denoise in space and time", .flags = GPU_ANY_SIZE, .priv_size = sizeof(Hqdn3d),
         .supports = supports, .configure = configure, .submit = submit, .uninit = uninit,
         .cost = 3.3f);

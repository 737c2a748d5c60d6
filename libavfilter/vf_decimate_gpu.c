/* The twin of decimate. The device measures each frame as it comes, and the original chooses the
 * one to drop. It needs the numbers only at the end of a cycle, so only then does the twin wait.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/avassert.h"
#include "gpu/instance.h"
#include "gpu/telecine/blocks.h"
#include "gpu/twin.h"
#include "vf_decimate_gpu.h"

#define MAX_CYCLE 25

typedef struct Measurement {
    AVBufferRef *results;
    int64_t *peak, *total; ///< in the original's queue
} Measurement;

typedef struct DecimateGPU {
    Blocks blocks;
    int has_blocks; ///< whether the picture is more than half a block wide and high
    Measurement started[MAX_CYCLE];
    int nb_started;
} DecimateGPU;

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const GPUShape shape  = ff_gpu_input(ctx);
    const int width       = ff_gpu_option_int(ctx, "blockx");
    const int height      = ff_gpu_option_int(ctx, "blocky");
    const int with_chroma = ff_gpu_option_int(ctx, "chroma");
    DecimateGPU *s        = ff_gpu_priv(ctx);
    int results, cells;

    s->blocks     = ff_gpu_blocks(shape, width, height, 1, DIFFERENCE_WORD + TOTAL_WORDS);
    s->has_blocks = shape.w > width / 2 && shape.h > height / 2;
    results       = ff_gpu_add_results(passes, ff_gpu_peaks_end(s->blocks));
    cells         = ff_gpu_add_differences(passes, shape, with_chroma, s->blocks, 0, results);
    ff_gpu_add_peaks(passes, s->blocks, cells, results);
    return 0;
}

static int start(AVFilterContext *ctx, const AVFrame *const frames[2], AVBufferRef **results)
{
    AVFrame *fitted[2] = { NULL };
    GPURun run         = { .in = fitted, .nb_in = 2 };
    int ret            = 0;

    for (int i = 0; i < 2 && ret >= 0; i++) {
        ret = ff_gpu_check_format(ctx, frames[i]);
        if (ret >= 0)
            ret = ff_gpu_fitted_clone(frames[i], ff_gpu_input(ctx), &fitted[i]);
    }
    if (ret >= 0)
        ret = ff_gpu_run(ctx, &run);
    for (int i = 0; i < 2; i++)
        av_frame_free(&fitted[i]);
    *results = run.results;
    return ret;
}

int ff_gpu_decimate_compare(AVFilterContext *ctx, const AVFrame *previous, const AVFrame *current,
                            int64_t *peak, int64_t *total)
{
    AVBufferRef *results;
    DecimateGPU *s;
    int ret;

    if (!ff_gpu_twin(ctx))
        return 0;
    s = ff_gpu_priv(ctx);
    av_assert0(s->nb_started < MAX_CYCLE);
    ret = start(ctx, (const AVFrame *[]){ previous, current }, &results);
    if (ret >= 0)
        s->started[s->nb_started++] = (Measurement){ results, peak, total };
    ff_gpu_fail(ctx, ret);
    return 1;
}

static int finish_measurement(AVFilterContext *ctx, const Measurement *m)
{
    const DecimateGPU *s = ff_gpu_priv(ctx);
    const int ret        = ff_gpu_wait_for_results(ctx, m->results);

    if (ret < 0)
        return ret;
    *m->total = ff_gpu_read_total(m->results, DIFFERENCE_WORD);
    *m->peak  = s->has_blocks ? ff_gpu_read_peak(m->results, s->blocks, 0) : -1;
    return 0;
}

static void forget_measurements(AVFilterContext *ctx)
{
    DecimateGPU *s = ff_gpu_priv(ctx);

    while (s->nb_started)
        av_buffer_unref(&s->started[--s->nb_started].results);
}

void ff_gpu_decimate_collect(AVFilterContext *ctx)
{
    const DecimateGPU *s;
    int ret = 0;

    if (!ff_gpu_twin(ctx))
        return;
    s = ff_gpu_priv(ctx);
    for (int i = 0; i < s->nb_started && ret >= 0; i++)
        ret = finish_measurement(ctx, &s->started[i]);
    forget_measurements(ctx);
    ff_gpu_fail(ctx, ret);
}

GPU_TWIN(decimate, "Drop duplicate frames", .flags = GPU_KEEPS_ACTIVATION,
         .priv_size = sizeof(DecimateGPU), .configure = configure, .uninit = forget_measurements,
         .cost = 1.5f);

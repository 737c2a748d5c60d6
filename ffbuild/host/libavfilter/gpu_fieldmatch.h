/* Included in FFmpeg's libavfilter/vf_fieldmatch.c. For the twin, these hooks take the place of
 * each loop over pixels. Those that load numbers return 0 for the original, which then runs its
 * loop. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config_components.h"
#include "gpu/picture.h"
#include "vf_fieldmatch_gpu.h"

_Static_assert(mP == MATCH_P && mC == MATCH_C && mN == MATCH_N && mB == MATCH_B && mU == MATCH_U,
               "The twin numbers the matches as the original does.");

/**
 * Measure the window, before the original judges it.
 *
 * @param rival   the match that is first compared with mC
 * @param counter the link on which the original counts its frames. Frames that are held for a
 *                download are missing there, so the twin substitutes one of its own.
 */
static int gpu_measure(AVFilterContext *ctx, int field, int rival, FilterLink **counter)
{
    FieldMatchContext *fm = ctx->priv;
    GPUMatchJob job;
    int ret;

    if (!CONFIG_FIELDMATCH_GPU_FILTER || !ff_gpu_is_handle(fm->src))
        return 0;
    job = (GPUMatchJob){
        .window         = { fm->prv, fm->src, fm->nxt },
        .field          = field,
        .rival          = rival,
        .is_three_way   = fm->mode == MODE_PCN || fm->mode == MODE_PCN_UB,
        .luma_pitch     = fm->tpitchy,
        .chroma_pitch   = fm->tpitchuv,
        .comb_map_pitch = fm->cmask_linesize[0],
    };
    fm->gpu_twin = ctx;

    /* The original takes the change from the previous frame from here, if lastn says that it may.
     */
    fm->lastscdiff = ff_gpu_fieldmatch_change(ctx);
    ret            = ff_gpu_fieldmatch_measure(ctx, &job);
    *counter       = ff_gpu_fieldmatch_counter(ctx);
    fm->lastn      = (*counter)->frame_count_in - 1;
    return ret;
}

static int gpu_load_next_change(FieldMatchContext *fm)
{
    if (!CONFIG_FIELDMATCH_GPU_FILTER || !fm->gpu_twin)
        return 0;
    fm->lastscdiff = ff_gpu_fieldmatch_change(fm->gpu_twin);
    return 1;
}

/** @param sums the MATCH_SUMS of one match, and then those of the other */
static int gpu_load_sums(const FieldMatchContext *fm, int match, int other, uint64_t *const *sums)
{
    if (!CONFIG_FIELDMATCH_GPU_FILTER || !fm->gpu_twin)
        return 0;
    for (int i = 0; i < MATCH_SUMS; i++) {
        *sums[i]              = ff_gpu_fieldmatch_sum(fm->gpu_twin, match, other, i);
        *sums[MATCH_SUMS + i] = ff_gpu_fieldmatch_sum(fm->gpu_twin, other, match, i);
    }
    return 1;
}

/** Only those that the original asks for are loaded, since it tells by the others what it knows. */
static int gpu_load_combs(const FieldMatchContext *fm, int *combs, int match, int other)
{
    if (!CONFIG_FIELDMATCH_GPU_FILTER || !fm->gpu_twin)
        return 0;
    combs[match] = ff_gpu_fieldmatch_combing(fm->gpu_twin, match);
    combs[other] = ff_gpu_fieldmatch_combing(fm->gpu_twin, other);
    return 1;
}

static AVFrame *gpu_weave(AVFilterContext *ctx, int match, int field, const AVFrame *previous,
                          const AVFrame *current, const AVFrame *next, int input)
{
    const AVFrame *neighbour = match == mP || match == mB ? previous : next;
    const int parity         = match == mP || match == mN ? field : !field;

    if (!CONFIG_FIELDMATCH_GPU_FILTER)
        return NULL;
    return ff_gpu_fieldmatch_weave(ctx, ctx->inputs[input], current, neighbour, parity);
}

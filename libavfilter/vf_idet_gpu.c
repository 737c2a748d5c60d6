/* The twin of idet. The device adds up how much each frame is combed, and the original judges by
 * those sums. It gets each frame once the sums that it will ask for have been read back.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/idet.h"
#include "gpu/twin.h"
#include "vf_idet_gpu.h"

enum {
    PREVIOUS,
    CURRENT,
    NEXT
};

typedef struct IdetGPU {
    GPULinkSize link_size;   ///< of the input when the last frame came
    int nb_alike;            ///< frames of one shape in a row, up to three
    int judges_all;          ///< whether the original looks at every frame from now on
    const AVBufferRef *sums; ///< for the frame that the original is being given, or NULL
} IdetGPU;

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    ff_gpu_use_kernel(passes, "idet", ff_gpu_log2_bytes(ff_gpu_input(ctx).format));
    return 0;
}

/** @param window three handles of one shape */
static int start_sums(AVFilterContext *ctx, AVFrame *const *window, AVBufferRef **sums)
{
    const GPUShape shape    = ff_gpu_shape_of(window[CURRENT]);
    const IdetParams params = { ff_gpu_planes(shape) };
    GPUPasses *passes       = ff_gpu_redeclare(ctx);
    const int results       = ff_gpu_add_results(passes, IDET_WORDS * sizeof(int32_t));
    GPURun run              = { .in = window, .nb_in = 3 };
    int ret;

    ff_gpu_add_pass(passes, &(GPUPass){
                                .kernel  = "idet",
                                .variant = ff_gpu_log2_bytes(shape.format),
                                GPU_BUFFERS(GPU_INPUT(0), GPU_INPUT(1), GPU_INPUT(2), results),
                                GPU_PARAMS(params),
                                .grid = ff_gpu_grid(params.planes, IDET_ROWS),
                            });
    ret   = ff_gpu_run(ctx, &run);
    *sums = run.results;
    return ret;
}

/** The original starts afresh at a frame that does not fit its link, so it must see each in time.
 */
static int finish_before_change(AVFilterContext *ctx)
{
    const IdetGPU *s          = ff_gpu_priv(ctx);
    const GPULinkSize present = ff_gpu_link_size(ctx->inputs[0]);
    int ret;

    ff_gpu_set_link_size(ctx->inputs[0], s->link_size);
    ret = ff_gpu_drain(ctx);
    ff_gpu_set_link_size(ctx->inputs[0], present);
    return ret;
}

/** @param window the frame that has come, after the two before it */
static int submit(AVFilterContext *ctx, AVFrame *const *window)
{
    const GPUShape shape = ff_gpu_shape_of(window[NEXT]);
    IdetGPU *s           = ff_gpu_priv(ctx);
    AVBufferRef *sums    = NULL;
    AVFrame *frame;
    int ret = 0;

    if (s->nb_alike && !ff_gpu_same_shape(shape, ff_gpu_shape_of(window[CURRENT]))) {
        ret         = finish_before_change(ctx);
        s->nb_alike = 0;
    }
    s->nb_alike  = FFMIN(s->nb_alike + 1, 3);
    s->link_size = ff_gpu_link_size(ctx->inputs[0]);

    /* The original counts this option down. Unless it is 0, earlier verdicts decide which frames
     * the original looks at. */
    if (!s->judges_all)
        s->judges_all = !ff_gpu_option_int(ctx, "analyze_interlaced_flag");
    if (ret >= 0 && s->nb_alike == 3 && s->judges_all)
        ret = start_sums(ctx, window, &sums);
    if (ret < 0)
        return ret;
    frame = av_frame_clone(window[NEXT]);
    if (!frame) {
        av_buffer_unref(&sums);
        return AVERROR(ENOMEM);
    }
    return ff_gpu_defer(ctx, frame, sums, 0);
}

static int finish(AVFilterContext *ctx, GPUTask *task)
{
    IdetGPU *s     = ff_gpu_priv(ctx);
    AVFrame *frame = task->frame;
    int ret;

    task->frame = NULL;
    s->sums     = task->results;
    ret         = ff_gpu_original_filter_frame(ctx, frame);
    s->sums     = NULL;
    return ret;
}

/** For a window that submit has not foreseen, as at the ends of the stream. */
static int wait_for_sums(AVFilterContext *ctx, AVFrame *const *window, AVBufferRef **sums)
{
    const GPUShape shape = ff_gpu_shape_of(window[CURRENT]);
    AVFrame *fitted[3]   = { NULL };
    int ret              = 0;

    for (int i = 0; i < 3 && ret >= 0; i++)
        ret = ff_gpu_fitted_clone(window[i], shape, &fitted[i]);
    if (ret >= 0)
        ret = start_sums(ctx, fitted, sums);
    if (ret >= 0)
        ret = ff_gpu_wait_for_results(ctx, *sums);
    for (int i = 0; i < 3; i++)
        av_frame_free(&fitted[i]);
    return ret;
}

int ff_gpu_idet_sums(AVFilterContext *ctx, AVFrame *previous, AVFrame *current, AVFrame *next,
                     int64_t alpha[2], int64_t *delta, int64_t gamma[2])
{
    const IdetGPU *s;
    AVBufferRef *sums = NULL;
    int ret;

    if (!ff_gpu_is_handle(current))
        return 0;
    s = ff_gpu_priv(ctx);
    if (s->sums && !ff_gpu_same_picture(previous, current)) {
        idet_totals((const int32_t *)s->sums->data, alpha, delta, gamma);
        return 1;
    }
    ret = wait_for_sums(ctx, (AVFrame *[]){ previous, current, next }, &sums);
    if (ret >= 0)
        idet_totals((const int32_t *)sums->data, alpha, delta, gamma);
    av_buffer_unref(&sums);
    ff_gpu_fail(ctx, ret);
    return 1;
}

GPU_TWIN(idet, "Detect interlacing", .flags = GPU_ANY_SIZE | GPU_ANY_FORMAT,
         .priv_size = sizeof(IdetGPU), .past = 2, .configure = configure, .submit = submit,
         .finish = finish, .flush = ff_gpu_original_request_frame, .cost = 0.35f);

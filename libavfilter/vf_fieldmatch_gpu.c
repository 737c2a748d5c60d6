/* The twin of fieldmatch. The original keeps the window and chooses the match. The device measures
 * all candidates of a frame in one run, and weaves the one that is chosen.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/pixdesc.h"
#include "gpu/twin.h"
#include "vf_fieldmatch_gpu.h"

/** The values of the option combmatch. */
enum {
    NEVER,
    AT_SCENE_CHANGES,
    ALWAYS
};

typedef struct FieldMatchGPU {
    GPUMatchOptions options;
    int usual_measures; ///< GPU_MEASURE_*: those that every frame needs

    GPUMatchJob job; ///< of the frame that is being judged
    GPUMatchNumbers numbers;
    int knows_combing;

    int64_t nb_frames;
    FilterLink counter;
} FieldMatchGPU;

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const int combmatch = ff_gpu_option_int(ctx, "combmatch");
    FieldMatchGPU *s    = ff_gpu_priv(ctx);
    int rare_measures   = 0;

    s->options = (GPUMatchOptions){
        .sums_chroma  = ff_gpu_option_int(ctx, "mchroma"),
        .band_top     = ff_gpu_option_int(ctx, "y0"),
        .band_bottom  = ff_gpu_option_int(ctx, "y1"),
        .combs_chroma = ff_gpu_option_int(ctx, "chroma"),
        .threshold    = ff_gpu_option_int(ctx, "cthresh"),
        .block_width  = ff_gpu_option_int(ctx, "blockx"),
        .block_height = ff_gpu_option_int(ctx, "blocky"),
    };
    s->usual_measures = GPU_MEASURE_SUMS;
    if (combmatch == ALWAYS || ff_gpu_option_int(ctx, "combdbg"))
        s->usual_measures |= GPU_MEASURE_COMBING;
    if (combmatch == AT_SCENE_CHANGES) {
        s->usual_measures |= GPU_MEASURE_CHANGE;
        rare_measures = GPU_MEASURE_COMBING;
    }
    ff_gpu_matches_use_kernels(passes, &s->options, s->usual_measures | rare_measures);
    ff_gpu_use_kernel(passes, "field_weave", 0);
    return 0;
}

static void free_frames(AVFrame **frames, int count)
{
    for (int i = 0; i < count; i++)
        av_frame_free(&frames[i]);
}

/** Make new handles of one shape. Frames that have it already share their pictures. */
static int fit_frames(AVFilterContext *ctx, const AVFrame *const *frames, int count, GPUShape shape,
                      AVFrame **fitted)
{
    int ret = 0;

    for (int i = 0; i < count && ret >= 0; i++) {
        if (frames[i]->format != shape.format) {
            av_log(ctx, AV_LOG_ERROR, "The format changed from %s to %s; that needs a new graph.\n",
                   av_get_pix_fmt_name(shape.format), av_get_pix_fmt_name(frames[i]->format));
            return AVERROR(EINVAL);
        }
        ret = ff_gpu_fitted_clone(frames[i], shape, &fitted[i]);
    }
    return ret;
}

static GPUShape working_shape(const AVFilterContext *ctx, const AVFrame *frame, GPUShape assumed)
{
    GPUShape shape = ff_gpu_working_size(ctx, frame, assumed);

    shape.format = assumed.format;
    return shape;
}

static int measure(AVFilterContext *ctx, int measures)
{
    FieldMatchGPU *s     = ff_gpu_priv(ctx);
    const GPUShape shape = working_shape(ctx, s->job.window[MATCH_C], ff_gpu_configured_input(ctx));
    AVFrame *fitted[3]   = { NULL };
    GPURun run           = { .in = fitted, .nb_in = 3 };
    int ret              = fit_frames(ctx, s->job.window, 3, shape, fitted);

    if (ret >= 0) {
        ff_gpu_matches_declare(ff_gpu_redeclare(ctx), shape, &s->options, &s->job, measures);
        ret = ff_gpu_run(ctx, &run);
    }
    if (ret >= 0)
        ret = ff_gpu_wait_for_results(ctx, run.results);
    if (ret >= 0)
        ff_gpu_matches_read(run.results, shape, &s->options, measures, &s->numbers);
    av_buffer_unref(&run.results);
    free_frames(fitted, 3);
    return ret;
}

int ff_gpu_fieldmatch_measure(AVFilterContext *ctx, const GPUMatchJob *job)
{
    FieldMatchGPU *s = ff_gpu_priv(ctx);
    int ret;

    s->job                    = *job;
    s->knows_combing          = s->usual_measures & GPU_MEASURE_COMBING;
    s->counter.frame_count_in = s->nb_frames++;

    ret = measure(ctx, s->usual_measures);
    ff_gpu_fail(ctx, ret);
    return ret;
}

FilterLink *ff_gpu_fieldmatch_counter(AVFilterContext *ctx)
{
    FieldMatchGPU *s = ff_gpu_priv(ctx);

    return &s->counter;
}

int64_t ff_gpu_fieldmatch_change(const AVFilterContext *ctx)
{
    const FieldMatchGPU *s = ff_gpu_priv(ctx);

    return s->numbers.change;
}

int64_t ff_gpu_fieldmatch_sum(const AVFilterContext *ctx, int match, int other, int index)
{
    const FieldMatchGPU *s = ff_gpu_priv(ctx);

    return s->numbers.sums[match][other][index];
}

/* Scene changes are rare, so a second run for them costs less than measuring every frame. */
int ff_gpu_fieldmatch_combing(AVFilterContext *ctx, int match)
{
    FieldMatchGPU *s = ff_gpu_priv(ctx);

    if (!s->knows_combing)
        ff_gpu_fail(ctx, measure(ctx, GPU_MEASURE_COMBING));
    s->knows_combing = 1;
    return s->numbers.combing[match];
}

/** @param fields the frames that give the even and the odd rows */
static int weave_into(AVFilterContext *ctx, const AVFrame *const fields[2], AVFrame *out)
{
    const WeaveParams params = { ff_gpu_byte_planes(ff_gpu_shape_of(out)) };
    AVFrame *fitted[2]       = { NULL };
    int ret                  = fit_frames(ctx, fields, 2, ff_gpu_shape_of(out), fitted);

    if (ret >= 0) {
        ff_gpu_add_pass(ff_gpu_redeclare(ctx),
                        &(GPUPass){ "field_weave", 0,
                                    GPU_BUFFERS(GPU_INPUT(0), GPU_INPUT(1), GPU_OUTPUT(0)),
                                    GPU_PARAMS(params), ff_gpu_grid(params.planes, TILE_ROWS) });
        ret = ff_gpu_run(ctx, &(GPURun){ .in = fitted, .nb_in = 2, .out = &out, .nb_out = 1 });
    }
    free_frames(fitted, 2);
    return ret;
}

AVFrame *ff_gpu_fieldmatch_weave(AVFilterContext *ctx, const AVFilterLink *link,
                                 const AVFrame *current, const AVFrame *neighbour, int parity)
{
    const GPUShape assumed   = { link->format, link->w, link->h };
    const AVFrame *fields[2] = { current, current };
    AVFrame *out             = ff_gpu_blank_frame(working_shape(ctx, current, assumed));
    int ret                  = AVERROR(ENOMEM);

    fields[parity] = neighbour;
    if (out)
        ret = av_frame_copy_props(out, current);
    if (ret >= 0)
        ret = weave_into(ctx, fields, out);
    if (ret < 0)
        av_frame_free(&out);
    ff_gpu_fail(ctx, ret);
    return out;
}

GPU_TWIN(fieldmatch, "Match fields", .flags = GPU_KEEPS_ACTIVATION,
         .priv_size = sizeof(FieldMatchGPU), .configure = configure, .cost = 12.0f);

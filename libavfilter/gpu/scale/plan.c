/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "exact.h"
#include "layout.h"
#include "options.h"
#include "plan.h"

/** Get the unused byte of a format such as rgb0, or else an absent component. */
static Component padding_of(const AVFrame *frame, const Picture *picture)
{
    const Component *c = picture->c;
    Component padding  = c[0];

    if (has_alpha(frame->format) || c[0].step != 4 || c[0].depth != 8)
        return (Component){ SCALE_ABSENT };
    padding.first = 0 + 1 + 2 + 3 - c[0].first - c[1].first - c[2].first;
    return padding;
}

/**
 * In RGB, libswscale treats an unused byte as alpha, but makes it opaque before it becomes real
 * alpha. In YUV, that byte gets the source's alpha where bytes are only moved.
 */
static void treat_padding_as_alpha(Conversion *conversion, const SwsGPURecipe *recipe, Picture *dst)
{
    const SwsGPUPass *last      = &recipe->passes[recipe->nb_passes - 1];
    const Component dst_padding = padding_of(conversion->dst_frame, dst);
    const int takes_alpha = dst_padding.buffer && (has_alpha(last->dst_format) || last->direct);
    Component *alpha      = &conversion->src.c[ALPHA];
    Component src_padding = { SCALE_ABSENT };

    if (has_alpha(recipe->passes[0].src_format))
        src_padding = padding_of(conversion->src_frame, &conversion->src);
    if (src_padding.buffer && (dst->c[ALPHA].buffer || recipe->maps_colours)) {
        *alpha = ff_gpu_steps_scratch(conversion->steps, src_padding.plane.width,
                                      src_padding.plane.height, 8);
        ff_gpu_steps_fill(conversion->steps, *alpha, 255);
    } else if (src_padding.buffer && takes_alpha) {
        *alpha = src_padding;
    }
    if (takes_alpha && alpha->buffer)
        dst->c[ALPHA] = dst_padding;
}

/**
 * Scale first, without a change of format or labels, for a conversion that libswscale cannot set up
 * in one piece. The result becomes the conversion's source.
 *
 * @param scaled  receives the properties of the result
 * @param recipe  receives what remains to be done
 */
static int add_scaling_first(Conversion *conversion, AVFrame *scaled, int field,
                             SwsGPURecipe *recipe)
{
    const AVFrame *src = conversion->src_frame, *dst = conversion->dst_frame;
    Conversion first = *conversion;
    int ret          = av_frame_copy_props(scaled, src);

    if (ret < 0)
        return ret;
    scaled->format = src->format;
    scaled->width  = dst->width;
    scaled->height = dst->height;
    ret            = sws_gpu_recipe(conversion->sws, scaled, src, FFMAX(field, 0), recipe);
    if (ret < 0)
        return ret;
    conversion->host_reason = ff_gpu_scale_reason_in_recipe(conversion->sws, recipe);
    if (conversion->host_reason)
        return 0;

    first.dst_frame = scaled;
    first.dst       = ff_gpu_scale_describe(scaled, SCALE_SOURCE, field);
    for (Component *c = first.dst.c; c < first.dst.c + 4; c++)
        if (c->buffer)
            *c = ff_gpu_steps_scratch(conversion->steps, c->plane.width, c->plane.height, c->depth);
    ret = ff_gpu_scale_add_exact(&first, recipe);
    if (ret < 0)
        return ret;
    conversion->src = first.dst;
    return sws_gpu_recipe(conversion->sws, dst, scaled, FFMAX(field, 0), recipe);
}

/** Get the recipe that leads from the conversion's source, which this may replace. */
static int get_recipe(Conversion *conversion, int field, SwsGPURecipe *recipe)
{
    AVFrame *scaled;
    int ret = sws_gpu_recipe(conversion->sws, conversion->dst_frame, conversion->src_frame,
                             FFMAX(field, 0), recipe);

    if (ret != SWS_GPU_UNFINISHED)
        return ret;
    scaled = av_frame_alloc();
    if (!scaled)
        return AVERROR(ENOMEM);
    ret = add_scaling_first(conversion, scaled, field, recipe);
    av_frame_free(&scaled);
    /* What is left needs no steep reduction, so only an allocation can have failed. */
    return ret == SWS_GPU_UNFINISHED ? AVERROR(ENOMEM) : ret;
}

static int is_direct(const SwsGPURecipe *recipe)
{
    return recipe->nb_passes == 1 && recipe->passes[0].direct && !recipe->maps_colours;
}

/** Tell whether the bytes are copied or swapped, unused bits included. */
static int is_copy(const Conversion *conversion, const SwsGPURecipe *recipe)
{
    const enum AVPixelFormat from = conversion->src_frame->format;
    const enum AVPixelFormat to   = conversion->dst_frame->format;
    const int is_rgb              = (av_pix_fmt_desc_get(from)->flags & AV_PIX_FMT_FLAG_RGB) != 0;

    if (!is_direct(recipe) || (from != to && from != av_pix_fmt_swap_endianness(to)))
        return 0;
    return is_rgb || is_packed(from) || is_float(from) || is_mono(from);
}

/** Change the depths at which the two ends are read and written, for libswscale's short cuts. */
static void adjust_depths(const SwsGPURecipe *recipe, Picture *src, Picture *target)
{
    for (int i = 0; i < 4 && ff_gpu_scale_overfills(recipe); i++) {
        target->c[i].depth += target->c[i].shift;
        target->c[i].shift = 0;
    }
    /* Between gray and floats, the value does not pass through 16 bits. */
    if (is_direct(recipe) && src->c[0].encoding == ENCODING_FLOAT)
        src->c[0].depth = target->c[0].depth;
    if (is_direct(recipe) && target->c[0].encoding == ENCODING_FLOAT)
        target->c[0].depth = src->c[0].depth;
}

/** libswscale's ramps leave room for the source's alpha, even where the pixel has none. */
static int unused_bits(const SwsGPURecipe *recipe)
{
    const SwsGPUPass *last = &recipe->passes[recipe->nb_passes - 1];

    return !last->to_rgb.uses_ramp || !has_alpha(last->src_format);
}

static int follow_recipe(Conversion *conversion, const SwsGPURecipe *recipe, int field)
{
    Picture target = ff_gpu_scale_describe(conversion->dst_frame, SCALE_DESTINATION, field);
    int ret;

    if (is_copy(conversion, recipe)) {
        ff_gpu_scale_copy(conversion, field);
        return 0;
    }
    if (recipe->maps_colours && !conversion->cube) {
        ret = ff_gpu_scale_add_cube(conversion->ctx, conversion->steps, conversion->last_cube,
                                    &recipe->map);
        if (ret < 0)
            return ret;
        conversion->cube = ret;
    }
    treat_padding_as_alpha(conversion, recipe, &target);
    adjust_depths(recipe, &conversion->src, &target);
    conversion->dst = target;
    for (Component *c = conversion->dst.c; c < conversion->dst.c + 4; c++)
        if (c->buffer && !is_plain(c))
            *c = ff_gpu_steps_scratch(conversion->steps, c->plane.width, c->plane.height, c->depth);
    ret = ff_gpu_scale_add_exact(conversion, recipe);
    ff_gpu_scale_store(conversion, &target, field, unused_bits(recipe));
    return ret;
}

static int add_conversion(Conversion *conversion, int field)
{
    SwsGPURecipe *recipe = av_malloc(sizeof(*recipe));
    int ret;

    if (!recipe)
        return AVERROR(ENOMEM);
    conversion->src = ff_gpu_scale_describe(conversion->src_frame, SCALE_SOURCE, field);
    ret             = get_recipe(conversion, field, recipe);
    if (ret >= 0 && !conversion->host_reason)
        conversion->host_reason = ff_gpu_scale_reason_in_recipe(conversion->sws, recipe);
    if (ret >= 0 && !conversion->host_reason)
        ret = follow_recipe(conversion, recipe, field);
    av_free(recipe);
    return ret;
}

static FrameKind kind_of(const AVFrame *f)
{
    const AVFrameSideData *side =
        av_frame_get_side_data(f, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    FrameKind kind = { f->width,           f->height,
                       f->format,          f->flags & AV_FRAME_FLAG_INTERLACED,
                       f->color_range,     f->colorspace,
                       f->chroma_location, f->color_primaries,
                       f->color_trc };

    if (side)
        memcpy(&kind.display, side->data, FFMIN(side->size, sizeof(kind.display)));
    return kind;
}

static int add_fields(Conversion *conversion)
{
    int ret;

    if (!(conversion->src_frame->flags & AV_FRAME_FLAG_INTERLACED))
        return add_conversion(conversion, -1);
    ret = add_conversion(conversion, 0);
    if (ret < 0 || conversion->host_reason)
        return ret;
    return add_conversion(conversion, 1);
}

static int declare_passes(AVFilterContext *ctx, ScalePlan *plan, const SwsContext *options,
                          const AVFrame *dst, const AVFrame *src)
{
    ScaleSteps steps      = { ctx, plan->passes };
    Conversion conversion = { ctx, &steps, .src_frame = src, .dst_frame = dst,
                              .last_cube = &plan->cube };
    int ret               = ff_gpu_scale_exact_context(&conversion.sws, options);

    ff_gpu_passes_clear(plan->passes);
    if (ret >= 0)
        ret = add_fields(&conversion);
    if (ff_gpu_has_palette(plan->dst.format))
        ff_gpu_scale_store_palette(&steps, (GPUShape){ plan->dst.format, dst->width, dst->height });
    sws_free_context(&conversion.sws);

    plan->host_reason = conversion.host_reason;
    if (ret >= 0 && !plan->host_reason)
        return ff_gpu_steps_finish(&steps);
    ff_gpu_steps_discard(&steps);
    return ret;
}

static int make_plan(AVFilterContext *ctx, ScalePlan *plan, const SwsContext *options,
                     const AVFrame *dst, const AVFrame *src)
{
    if (src->flags & AV_FRAME_FLAG_INTERLACED && FFMIN(src->height, dst->height) < 2) {
        av_log(ctx, AV_LOG_ERROR, "Scaling by fields (interl) needs at least two rows.\n");
        return AVERROR(EINVAL);
    }
    if (ff_gpu_sws_option(options, "gamma") && sws_gpu_is_too_steep_for_gamma(options, dst, src)) {
        av_log(ctx, AV_LOG_ERROR, "%dx%d to %dx%d is too steep for gamma. Scale in two steps.\n",
               src->width, src->height, dst->width, dst->height);
        return AVERROR(ERANGE);
    }
    plan->host_reason = ff_gpu_scale_reason_in_request(options, dst, src);
    if (plan->host_reason)
        return 0;
    if (!plan->passes)
        plan->passes = ff_gpu_new_passes(ctx);
    if (!plan->passes)
        return AVERROR(ENOMEM);
    return declare_passes(ctx, plan, options, dst, src);
}

int ff_gpu_scale_plan(AVFilterContext *ctx, ScalePlan *plan, const SwsContext *options,
                      AVFrame *dst, const AVFrame *src)
{
    const FrameKind from = kind_of(src), to = kind_of(dst);
    int ret;

    if (plan->is_valid && !memcmp(&from, &plan->src, sizeof(from)) &&
        !memcmp(&to, &plan->dst, sizeof(to)))
        return 0;
    plan->src      = from;
    plan->dst      = to;
    dst->format    = ff_gpu_scale_written_format(to.format);
    ret            = make_plan(ctx, plan, options, dst, src);
    dst->format    = to.format;
    plan->is_valid = ret >= 0;
    return ret;
}

const char *ff_gpu_scale_host_reason(const SwsContext *options, const AVFrame *dst,
                                     const AVFrame *src)
{
    const char *reason = ff_gpu_scale_reason_in_request(options, dst, src);
    SwsGPURecipe *recipe;
    SwsContext *sws;

    if (reason || !ff_gpu_scale_recipe_matters(dst, src))
        return reason;
    if (ff_gpu_scale_exact_context(&sws, options) < 0)
        return NULL;
    recipe = av_malloc(sizeof(*recipe));
    if (recipe && sws_gpu_recipe(sws, dst, src, 0, recipe) >= 0)
        reason = ff_gpu_scale_reason_in_recipe(sws, recipe);
    av_free(recipe);
    sws_free_context(&sws);
    return reason;
}

void ff_gpu_scale_plan_uninit(ScalePlan *plan)
{
    ff_gpu_passes_free(&plan->passes);
    ff_gpu_scale_cube_uninit(&plan->cube);
}

void ff_gpu_scale_use_kernels(GPUPasses *passes, enum AVPixelFormat output, int may_map_colours)
{
    /* Any input may come in mid-stream, and these four read them all. */
    for (enum ScaleKernel kernel = SCALE_RESAMPLE; kernel <= SCALE_MIX; kernel++)
        ff_gpu_steps_use_kernel(passes, kernel);
    if (ff_gpu_scale_needs_packing(output))
        ff_gpu_steps_use_kernel(passes, SCALE_PACK);
    if (may_map_colours && GPU_HOST >= 9)
        ff_gpu_steps_use_kernel(passes, SCALE_CUBE);
}

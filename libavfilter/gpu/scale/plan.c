/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/pixdesc.h"
#include "exact.h"
#include "options.h"
#include "plan.h"

/** @param field 0 or 1, or -1 for the whole frame */
static Plane field_of(Plane plane, int field)
{
    if (field >= 0) {
        plane.offset += field * plane.stride;
        plane.height = (plane.height + 1 - field) / 2;
        plane.stride *= 2;
    }
    return plane;
}

static Picture describe(const AVFrame *frame, int buffer, int field)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    const int wide                 = ff_gpu_log2_bytes(frame->format);
    Picture picture                = { 0 };
    const Planes planes            = ff_gpu_planes(ff_gpu_shape_of(frame));

    for (int i = 0; i < desc->nb_components; i++) {
        const AVComponentDescriptor *comp = &desc->comp[i];
        Plane plane                       = field_of(plane_of(planes, comp->plane), field);

        /* The bottom field has no chroma of its own if there is only one row of it. */
        if (buffer == SCALE_SOURCE && !plane.height)
            plane = plane_of(planes, comp->plane);
        plane.width  = AV_CEIL_RSHIFT(frame->width, i == 1 || i == 2 ? desc->log2_chroma_w : 0);
        picture.c[i] = (Component){
            .buffer  = buffer,
            .plane   = plane,
            .depth   = comp->depth,
            .first   = comp->offset >> wide,
            .step    = comp->step >> wide,
            .shift   = comp->shift,
            .swapped = (desc->flags & AV_PIX_FMT_FLAG_BE) != 0,
        };
    }
    return picture;
}

/** Get the unused byte of a format such as rgb0, or else an absent component. */
static Component padding_of(const AVFrame *frame, const Picture *picture)
{
    const Component *c = picture->c;
    Component padding  = c[0];

    if (has_alpha(frame->format) || c[0].step != 4)
        return (Component){ SCALE_ABSENT };
    padding.first = 0 + 1 + 2 + 3 - c[0].first - c[1].first - c[2].first;
    return padding;
}

/** libswscale treats an unused byte as alpha, but makes it opaque before it becomes real alpha. */
static void treat_padding_as_alpha(Conversion *conversion, Picture *dst)
{
    const Component src_padding = padding_of(conversion->src_frame, &conversion->src);
    const Component dst_padding = padding_of(conversion->dst_frame, dst);
    Component *alpha            = &conversion->src.c[ALPHA];

    if (src_padding.buffer && dst->c[ALPHA].buffer) {
        *alpha = ff_gpu_steps_scratch(conversion->steps, src_padding.plane.width,
                                      src_padding.plane.height, 8);
        ff_gpu_steps_fill(conversion->steps, *alpha, 255);
    } else if (src_padding.buffer && dst_padding.buffer) {
        *alpha = src_padding;
    }
    if (dst_padding.buffer && alpha->buffer)
        dst->c[ALPHA] = dst_padding;
}

static void add_interleaving(const Conversion *conversion, const Picture *dst, int field)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(conversion->dst_frame->format);
    const Planes planes            = ff_gpu_planes(ff_gpu_shape_of(conversion->dst_frame));

    for (int plane = 0; plane < planes.count; plane++) {
        Component parts[4], sources[4];
        int count = 0;

        for (int i = 0; i < 4 && dst->c[i].buffer; i++) {
            if (desc->comp[i].plane == plane && !is_plain(&dst->c[i])) {
                parts[count]     = dst->c[i];
                sources[count++] = conversion->dst.c[i];
            }
        }
        if (count)
            ff_gpu_steps_interleave(conversion->steps, field_of(plane_of(planes, plane), field),
                                    parts, sources, count);
    }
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
    conversion->host_reason = ff_gpu_scale_reason_in_recipe(recipe);
    if (conversion->host_reason)
        return 0;

    first.dst_frame = scaled;
    first.dst       = describe(scaled, SCALE_SOURCE, field);
    for (Component *c = first.dst.c; c < first.dst.c + 4 && c->buffer; c++)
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

static int add_conversion(Conversion *conversion, int field)
{
    const AVFrame *src = conversion->src_frame, *dst = conversion->dst_frame;
    Picture target = describe(dst, SCALE_DESTINATION, field);
    SwsGPURecipe recipe;
    int ret;

    conversion->src = describe(src, SCALE_SOURCE, field);
    treat_padding_as_alpha(conversion, &target);
    ret = get_recipe(conversion, field, &recipe);
    if (ret < 0)
        return ret;
    if (!conversion->host_reason)
        conversion->host_reason = ff_gpu_scale_reason_in_recipe(&recipe);
    if (conversion->host_reason)
        return 0;

    for (int i = 0; i < 4; i++) {
        Component *c = &target.c[i];

        if (ff_gpu_scale_overfills(&recipe)) {
            c->depth += c->shift;
            c->shift = 0;
        }
        conversion->dst.c[i] = !c->buffer || is_plain(c)
                                   ? *c
                                   : ff_gpu_steps_scratch(conversion->steps, c->plane.width,
                                                          c->plane.height, c->depth);
    }
    ret = ff_gpu_scale_add_exact(conversion, &recipe);
    add_interleaving(conversion, &target, field);
    return ret;
}

static FrameKind kind_of(const AVFrame *f)
{
    return (FrameKind){ f->width,           f->height,
                        f->format,          f->flags & AV_FRAME_FLAG_INTERLACED,
                        f->color_range,     f->colorspace,
                        f->chroma_location, f->color_primaries,
                        f->color_trc };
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
    Conversion conversion = { .steps = &steps, .src_frame = src, .dst_frame = dst };
    int ret               = ff_gpu_scale_exact_context(&conversion.sws, options);

    ff_gpu_passes_clear(plan->passes);
    if (ret >= 0)
        ret = add_fields(&conversion);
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
                      const AVFrame *dst, const AVFrame *src)
{
    const FrameKind from = kind_of(src), to = kind_of(dst);
    int ret;

    if (plan->is_valid && !memcmp(&from, &plan->src, sizeof(from)) &&
        !memcmp(&to, &plan->dst, sizeof(to)))
        return 0;
    ret            = make_plan(ctx, plan, options, dst, src);
    plan->src      = from;
    plan->dst      = to;
    plan->is_valid = ret >= 0;
    return ret;
}

const char *ff_gpu_scale_host_reason(const SwsContext *options, const AVFrame *dst,
                                     const AVFrame *src)
{
    const char *reason = ff_gpu_scale_reason_in_request(options, dst, src);
    SwsGPURecipe recipe;
    SwsContext *sws;

    if (reason || ff_gpu_scale_exact_context(&sws, options) < 0)
        return reason;
    if (sws_gpu_recipe(sws, dst, src, 0, &recipe) >= 0)
        reason = ff_gpu_scale_reason_in_recipe(&recipe);
    sws_free_context(&sws);
    return reason;
}

/* The only file of avgpu that knows libswscale's private structures, in FFmpeg 8.1 and 9.0.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <assert.h>
#include <string.h>

#include "cms.h"
#include "gpu_recipe.h"
#include "gpu_recipe_rgb.h"
#include "graph.h"
#include "lut3d.h"
#include "swscale_internal.h"

static void describe_range(const SwsInternal *c, uint32_t gain, int64_t offset,
                           SwsGPUScaler *scaler)
{
    /* Below 15 bits, libswscale's fixed point has 14 bits. */
    const int factor = c->dstBpc > 14 ? 1 : 16;

    scaler->gain   = c->lumConvertRange ? (int32_t)gain * factor : 1 << 18;
    scaler->offset = c->lumConvertRange ? offset * factor : 0;
}

/** Only formats of at most a byte for each pixel heed the option. */
static int has_other_dither(const SwsContext *sws)
{
    const SwsInternal *c = sws_internal(sws);

    if (!isAnyRGB(sws->dst_format) || c->dstFormatBpp > 8)
        return 0;
    if (c->dstFormatBpp == 1)
        return sws->dither == SWS_DITHER_ED;
    return !c->chrDstHSubSample && sws->dither != SWS_DITHER_NONE;
}

#if LIBSWSCALE_VERSION_MAJOR >= 10
static void describe_xyz(const SwsColorXform *from, SwsGPUXYZ *to)
{
    to->decode = from->gamma.in;
    to->encode = from->gamma.out;
    memcpy(to->gains, from->mat, sizeof(to->gains));
}

static void describe_xyz_ends(const SwsContext *sws, SwsGPUPass *pass)
{
    const SwsInternal *c = sws_internal(sws);

    if (c->srcXYZ && c->dstXYZ && sws->src_w == sws->dst_w && sws->src_h == sws->dst_h)
        return;
    if (c->srcXYZ)
        describe_xyz(&c->xyz2rgb, &pass->from_xyz);
    if (c->dstXYZ)
        describe_xyz(&c->rgb2xyz, &pass->to_xyz);
}
#endif

static int describe_pass(const SwsContext *sws, SwsGPUPass *pass)
{
    const SwsInternal *c = sws_internal(sws);
    int ret;

    *pass = (SwsGPUPass){
        .src_format     = sws->src_format,
        .dst_format     = sws->dst_format,
        .src_full_range = sws->src_range,
        .src_h          = sws->src_h,
        .src_chroma_h   = c->chrSrcH,
        .dst_w          = sws->dst_w,
        .dst_h          = sws->dst_h,
        .direct         = c->convert_unscaled != NULL,
        .luma.across    = { sws->dst_w, c->hLumFilterSize, c->hLumFilterPos, c->hLumFilter },
        .luma.down      = { sws->dst_h, c->vLumFilterSize, c->vLumFilterPos, c->vLumFilter },
        .chroma.across  = { c->chrDstW, c->hChrFilterSize, c->hChrFilterPos, c->hChrFilter },
        .chroma.down    = { c->chrDstH, c->vChrFilterSize, c->vChrFilterPos, c->vChrFilter },
    };
    describe_range(c, c->lumConvertRange_coeff, c->lumConvertRange_offset, &pass->luma);
    describe_range(c, c->chrConvertRange_coeff, c->chrConvertRange_offset, &pass->chroma);
#if LIBSWSCALE_VERSION_MAJOR >= 10
    describe_xyz_ends(sws, pass);
#endif
    ret                           = describe_rgb(c, pass);
    pass->to_rgb.has_other_dither = has_other_dither(sws);
    return ret;
}

static int is_legacy(const SwsPass *pass)
{
#if LIBSWSCALE_VERSION_MAJOR < 10
    return pass->setup && *(const AVClass *const *)pass->priv == sws_get_class();
#else
    return pass->backend == SWS_BACKEND_LEGACY;
#endif
}

/** 8.1 would heed a chroma position along an axis that is not subsampled. */
static int set_up(SwsContext *sws, const AVFrame *dst, const AVFrame *src)
{
    const AVPixFmtDescriptor *from = av_pix_fmt_desc_get(src->format);
    const AVPixFmtDescriptor *to   = av_pix_fmt_desc_get(dst->format);
    const int shifts[4]            = { from->log2_chroma_w, from->log2_chroma_h, to->log2_chroma_w,
                                       to->log2_chroma_h };
    int *const positions[4] = { &sws->src_h_chr_pos, &sws->src_v_chr_pos, &sws->dst_h_chr_pos,
                                &sws->dst_v_chr_pos };
    int given[4], ret;

    for (int i = 0; i < 4; i++) {
        given[i]      = *positions[i];
        *positions[i] = shifts[i] ? given[i] : -513;
    }
    ret = sws_frame_setup(sws, dst, src);
    for (int i = 0; i < 4; i++)
        *positions[i] = given[i];
    return ret;
}

static int describe_graph(const SwsGraph *graph, SwsGPURecipe *recipe)
{
    for (int i = 0; i < graph->num_passes; i++) {
        const SwsPass *pass = graph->passes[i];
        int ret             = 0;

        if (recipe->nb_passes == SWS_GPU_MAX_PASSES)
            return AVERROR(ERANGE);
        if (graph->noop) {
            recipe->passes[recipe->nb_passes++] = (SwsGPUPass){
                .src_format = graph->src.format,
                .dst_format = graph->dst.format,
                .dst_w      = graph->dst.width,
                .dst_h      = graph->dst.height,
                .direct     = 1,
            };
        } else if (is_legacy(pass)) {
            ret = describe_pass(pass->priv, &recipe->passes[recipe->nb_passes++]);
        } else if (pass->setup) {
            /* Only a table of colours has one. The other passes fill padding or convert XYZ. */
            recipe->maps_colours = 1;
            recipe->nb_passes    = 0;
            return 0;
        }
        if (ret < 0)
            return ret;
    }
    return 0;
}

#if LIBSWSCALE_VERSION_MAJOR >= 10

static_assert(sizeof(SwsColorMap) <= sizeof(SwsGPUColourMap), "a map must fit its words");
static_assert(sizeof(((SwsLut3D *)NULL)->input) == SWS_GPU_TABLE_BYTES, "the table has changed");

/** @return whether the colours change. Formats that libswscale refuses are left to its set-up. */
static int find_map(const SwsContext *sws, const SwsFormat *to, const SwsFormat *from,
                    SwsColorMap *map)
{
    *map = (SwsColorMap){ from->color, to->color, sws->intent };
    if (isGray(from->format) || isGray(to->format))
        return 0;
    if (!ff_test_fmt(SWS_BACKEND_LEGACY, from, 0) || !ff_test_fmt(SWS_BACKEND_LEGACY, to, 1))
        return 0;
    if (ff_infer_colors(&map->src, &map->dst) && sws->flags & SWS_STRICT)
        return 0;
    return !ff_sws_color_map_noop(map);
}

/** @param graph one of the context's own, so that the recipe lasts as long as that */
static int describe_half(SwsContext *sws, SwsGraph **graph, const SwsFormat *to,
                         const SwsFormat *from, SwsGPURecipe *recipe)
{
    int ret;

    ff_sws_graph_free(graph);
    ret = ff_sws_graph_create(sws, to, from, graph);
    if (ret < 0)
        return ret;
    if ((*graph)->incomplete && sws->flags & SWS_STRICT) {
        av_log(sws, AV_LOG_ERROR, "The flag strict needs every label of both frames.\n");
        return AVERROR(EINVAL);
    }
    return describe_graph(*graph, recipe);
}

/** Set up the conversions before and after the table. A whole set-up would build the table, too. */
static int describe_mapping(SwsContext *sws, const SwsFormat *to, const SwsFormat *from,
                            SwsGPURecipe *recipe)
{
    SwsGraph **graphs = sws_internal(sws)->graph;
    SwsFormat rgb     = *from;
    int ret           = 0;
    int count;

    rgb.format = ff_sws_lut3d_pick_pixfmt(from, 0);
    if (rgb.format != from->format)
        ret = describe_half(sws, &graphs[0], &rgb, from, recipe);
    if (ret < 0)
        return ret;
    count     = recipe->nb_passes;
    rgb.color = to->color;
    ret       = describe_half(sws, &graphs[1], to, &rgb, recipe);
    if (ret >= 0)
        recipe->passes[count].follows_table = 1;
    return ret;
}

/** Do nothing unless the colours change. */
static int describe_colours(SwsContext *sws, const AVFrame *dst, const AVFrame *src, int field,
                            SwsGPURecipe *recipe)
{
    const SwsFormat from = ff_fmt_from_frame(src, field);
    const SwsFormat to   = ff_fmt_from_frame(dst, field);
    SwsColorMap map;

    if (!find_map(sws, &to, &from, &map))
        return 0;
    recipe->maps_colours = 1;
    recipe->is_dynamic   = map.src.frame_peak.num > 0;
    memcpy(&recipe->map, &map, sizeof(map));
    if (recipe->is_dynamic)
        return 0;
    return describe_mapping(sws, &to, &from, recipe);
}

int sws_gpu_colour_table(const SwsGPUColourMap *map, uint8_t *table)
{
    SwsColorMap own;

    memcpy(&own, map, sizeof(own));
    return ff_sws_color_map_generate_static((v3u16_t *)table, SWS_GPU_TABLE_SIDE, &own);
}

#else

static int describe_colours(SwsContext *sws, const AVFrame *dst, const AVFrame *src, int field,
                            SwsGPURecipe *recipe)
{
    return 0;
}

int sws_gpu_colour_table(const SwsGPUColourMap *map, uint8_t *table)
{
    return AVERROR(ENOSYS);
}

#endif

int sws_gpu_recipe(SwsContext *sws, const AVFrame *dst, const AVFrame *src, int field,
                   SwsGPURecipe *recipe)
{
    int ret;

    sws->flags |= SWS_ACCURATE_RND | SWS_BITEXACT | SWS_GPU_PLAIN_TABLES;
    sws->threads = 1;
    memset(recipe, 0, sizeof(*recipe));
    recipe->dither = ff_dither_8x8_128;

    ret = describe_colours(sws, dst, src, field, recipe);
    if (ret < 0 || recipe->maps_colours)
        return ret;
    ret = set_up(sws, dst, src);
    if (ret < 0)
        return ret;
    return describe_graph(sws_internal(sws)->graph[field], recipe);
}

/* For gamma it scales in rgba64, and assumes that this takes a single pass. */
int sws_gpu_is_too_steep_for_gamma(const SwsContext *sws, const AVFrame *dst, const AVFrame *src)
{
    const enum AVPixelFormat format = AV_PIX_FMT_RGBA64LE;
    const SwsFormat from            = ff_fmt_from_frame(src, 0);
    const SwsFormat to              = ff_fmt_from_frame(dst, 0);
    SwsContext *middle;
    int is_split;

    if (src->format == format && dst->format == format)
        return 0;
    middle   = sws_getContext(from.width, from.height, format, to.width, to.height, format,
                              (int)sws->flags | SWS_ACCURATE_RND | SWS_BITEXACT, NULL, NULL,
                              sws->scaler_params);
    is_split = middle && sws_internal(middle)->cascaded_context[0];
    sws_free_context(&middle);
    return is_split;
}

/* The only file of avgpu that knows libswscale's private structures, in FFmpeg 8.1 and 9.0.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cms.h"
#include "gpu_recipe.h"
#include "gpu_recipe_rgb.h"
#include "graph.h"
#include "swscale_internal.h"

static void describe_range(const SwsInternal *c, uint32_t gain, int64_t offset,
                           SwsGPUScaler *scaler)
{
    /* Below 15 bits, libswscale's fixed point has 14 bits. */
    const int factor = c->dstBpc > 14 ? 1 : 16;

    scaler->gain   = c->lumConvertRange ? (int32_t)gain * factor : 1 << 18;
    scaler->offset = c->lumConvertRange ? offset * factor : 0;
}

static int describe_pass(const SwsContext *sws, SwsGPUPass *pass)
{
    const SwsInternal *c = sws_internal(sws);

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
    return describe_rgb(c, pass);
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

/** Find out without a set-up, which would take seconds to build the table. */
static int maps_colours(const SwsContext *sws, const AVFrame *dst, const AVFrame *src)
{
#if LIBSWSCALE_VERSION_MAJOR < 10
    return 0;
#else
    SwsColorMap map = {
        .src    = ff_fmt_from_frame(src, 0).color,
        .dst    = ff_fmt_from_frame(dst, 0).color,
        .intent = sws->intent,
    };

    if (isGray(src->format) || isGray(dst->format))
        return 0;
    ff_infer_colors(&map.src, &map.dst);
    return !ff_sws_color_map_noop(&map);
#endif
}

int sws_gpu_recipe(SwsContext *sws, const AVFrame *dst, const AVFrame *src, int field,
                   SwsGPURecipe *recipe)
{
    const SwsGraph *graph;
    int ret;

    sws->flags |= SWS_ACCURATE_RND | SWS_BITEXACT | SWS_GPU_PLAIN_TABLES;
    sws->threads = 1;
    if (maps_colours(sws, dst, src)) {
        *recipe = (SwsGPURecipe){ .maps_colours = 1 };
        return 0;
    }
    if ((ret = set_up(sws, dst, src)) < 0)
        return ret;
    graph   = sws_internal(sws)->graph[field];
    *recipe = (SwsGPURecipe){ .dither = ff_dither_8x8_128 };

    if (graph->noop) {
        recipe->passes[recipe->nb_passes++] = (SwsGPUPass){
            .src_format = src->format,
            .dst_format = dst->format,
            .dst_w      = graph->dst.width,
            .dst_h      = graph->dst.height,
            .direct     = 1,
        };
        return 0;
    }
    for (int i = 0; i < graph->num_passes; i++) {
        const SwsPass *pass = graph->passes[i];

        if (is_legacy(pass)) {
            if (recipe->nb_passes == SWS_GPU_MAX_PASSES)
                return AVERROR(ERANGE);
            ret = describe_pass(pass->priv, &recipe->passes[recipe->nb_passes++]);
            if (ret < 0)
                return ret;
        } else if (pass->setup) {
            /* Of the other passes, only the colour table has a set-up. The rest fill padding. */
            *recipe = (SwsGPURecipe){ .maps_colours = 1 };
            break;
        }
    }
    return 0;
}

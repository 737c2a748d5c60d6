/* A frame stays on the device if only twins will look at it. Otherwise it travels with its host
 * pixels, and the twin that has a copy on the device offers that to the other twins that will get
 * the frame. An offer holds a reference to the host frame, so those pixels cannot change or be
 * replaced, and it is taken only once: a buffer that comes round again is uploaded again.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/mem.h"
#include "hardware.h"
#include "residency.h"

/** These never touch pixels. AVFILTER_FLAG_METADATA_ONLY does not say so: showinfo has it. */
#define HARMLESS "split,null,format,fps,trim,setpts,settb,setsar,setdar,setfield,setparams"

GPUTwin *ff_gpu_as_twin(const AVFilterContext *ctx)
{
    return fffilter(ctx->filter)->activate == ff_gpu_activate ? ctx->priv : NULL;
}

int ff_gpu_is_harmless(const AVFilterContext *ctx)
{
    return av_match_name(ctx->filter->name, HARMLESS);
}

const AVFilterLink *ff_gpu_origin(const AVFilterLink *link)
{
    while (ff_gpu_is_harmless(link->src))
        link = link->src->inputs[0];
    return link;
}

static int takes_hardware(const AVFilterContext *ctx)
{
    int takes = 0;

    for (unsigned i = 0; i < ctx->nb_inputs; i++)
        takes |= ff_gpu_is_hardware(ctx->inputs[i]->format);
    return takes;
}

/**
 * List the twins on giver's device that get the frames of link, other than through the link except.
 *
 * @return 1 if nothing else gets them, 0 if something does, or an error
 */
static int find_takers(const GPUTwin *giver, const AVFilterLink *link, const AVFilterLink *except,
                       GPUTwins *takers)
{
    GPUTwin *twin  = ff_gpu_as_twin(link->dst);
    int only_twins = 1, ret;

    if (link == except)
        return 1;
    /* Hardware frames at its other input will choose its device. */
    if (twin && !twin->gpu && takes_hardware(link->dst) && !giver->adopted)
        return 0;
    if (twin) {
        if ((ret = ff_gpu_open_device(link->dst, giver)) < 0 || twin->gpu != giver->gpu)
            return FFMIN(ret, 0);
        return (ret = av_dynarray_add_nofree(&takers->list, &takers->count, twin)) < 0 ? ret : 1;
    }
    if (!ff_gpu_is_harmless(link->dst))
        return 0;
    for (unsigned i = 0; i < link->dst->nb_outputs; i++) {
        if ((ret = find_takers(giver, link->dst->outputs[i], except, takers)) < 0)
            return ret;
        only_twins &= ret;
    }
    return only_twins;
}

int ff_gpu_survey(AVFilterContext *ctx)
{
    GPUTwin *twin = ctx->priv;
    int ret       = 0;

    ff_gpu_residency_uninit(twin);
    for (unsigned i = 0; i < ctx->nb_inputs && ret >= 0; i++)
        if (!ff_gpu_is_hardware(ctx->inputs[i]->format))
            ret = find_takers(twin, ff_gpu_origin(ctx->inputs[i]), ctx->inputs[i],
                              &twin->siblings[i]);
    /* Only a twin can take a device frame where its link promises a hardware frame. */
    if (ret >= 0 && ff_gpu_is_hardware(ctx->outputs[0]->format))
        ret = ff_gpu_as_twin(ctx->outputs[0]->dst) != NULL;
    else if (ret >= 0)
        ret = find_takers(twin, ctx->outputs[0], NULL, &twin->followers);
    twin->resident = ret > 0;
    return ret;
}

static void withdraw(GPUOffer *offer)
{
    av_frame_free(&offer->host);
    av_buffer_unref(&offer->device);
}

/* An offer that fails, or that is pushed out before it is taken, only costs an upload. */
void ff_gpu_offer(const GPUTwins *takers, const AVFrame *host, const AVBufferRef *device)
{
    for (int i = 0; i < takers->count; i++) {
        GPUTwin *twin   = takers->list[i];
        GPUOffer *offer = &twin->offers[twin->nb_offered++ % GPU_MAX_OFFERS];

        withdraw(offer);
        if (!(offer->host = av_frame_clone(host)) || !(offer->device = av_buffer_ref(device)))
            withdraw(offer);
    }
}

static int is_same_picture(const AVFrame *a, const AVFrame *b)
{
    return a->format == b->format && a->width == b->width && a->height == b->height &&
           !memcmp(a->data, b->data, sizeof(a->data)) &&
           !memcmp(a->linesize, b->linesize, sizeof(a->linesize));
}

AVBufferRef *ff_gpu_take_offer(GPUTwin *twin, const AVFrame *host)
{
    AVBufferRef *device = NULL;

    for (GPUOffer *offer = twin->offers; !device && offer < twin->offers + GPU_MAX_OFFERS;
         offer++) {
        if (offer->host && is_same_picture(offer->host, host)) {
            FFSWAP(AVBufferRef *, device, offer->device);
            withdraw(offer);
        }
    }
    return device;
}

static void forget(GPUTwins *twins)
{
    av_freep(&twins->list);
    twins->count = 0;
}

void ff_gpu_withdraw_offers(GPUTwin *twin)
{
    for (int i = 0; i < GPU_MAX_OFFERS; i++)
        withdraw(&twin->offers[i]);
}

void ff_gpu_residency_uninit(GPUTwin *twin)
{
    ff_gpu_withdraw_offers(twin);
    for (int i = 0; i < GPU_MAX_INPUTS; i++)
        forget(&twin->siblings[i]);
    forget(&twin->followers);
}

/* Telling a graph where its decoders leave their frames, and giving it those whose download is
 * postponed. Included in FFmpeg's fftools/ffmpeg_filter.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu.h"
#include "gpu_postponed.h"

/** @return NULL for an ordinary frame */
static const GPUPostponed *gpu_postponed(const InputFilter *ifilter, const AVFrame *frame)
{
    const AVBufferRef *ref = frame->buf[GPU_POSTPONED_SLOT];

    return ifilter->type == AVMEDIA_TYPE_VIDEO && ref ? (const GPUPostponed *)ref->data : NULL;
}

static int gpu_restore_hardware_frame(AVFrame *frame, const GPUPostponed *postponed)
{
    const int ret = av_buffer_replace(&frame->hw_frames_ctx, postponed->frames);

    if (ret < 0)
        return ret;
    frame->format = ((const AVHWFramesContext *)postponed->frames->data)->format;
    av_buffer_unref(&frame->buf[GPU_POSTPONED_SLOT]);
    return 0;
}

static int gpu_download(const InputFilter *ifilter, AVFrame *frame)
{
    AVFrame *software = av_frame_alloc();
    int ret           = software ? av_hwframe_transfer_data(software, frame, 0) : AVERROR(ENOMEM);

    if (ret >= 0)
        ret = av_frame_copy_props(software, frame);
    av_frame_unref(frame);
    if (ret >= 0)
        av_frame_move_ref(frame, software);
    else
        av_log(ifilter->graph, AV_LOG_ERROR, "Cannot download a frame: %s\n", av_err2str(ret));
    av_frame_free(&software);
    return ret;
}

/** @param has_to_wait for other inputs. Any number of frames may, so they leave the GPU. */
static int gpu_note_frame(InputFilterPriv *ifp, AVFrame *frame, int has_to_wait)
{
    const GPUPostponed *postponed = gpu_postponed(&ifp->ifilter, frame);
    int ret;

    if (!postponed)
        return 0;
    ret = av_buffer_replace(&ifp->gpu_device,
                            ((const AVHWFramesContext *)postponed->frames->data)->device_ref);
    if (ret < 0 || !has_to_wait)
        return ret;
    ret = gpu_restore_hardware_frame(frame, postponed);
    if (ret < 0)
        return ret;
    return gpu_download(&ifp->ifilter, frame);
}

/** Call this before the graph is configured. */
static int gpu_announce_decoders(const FilterGraph *fg)
{
    int ret = 0;

    for (int i = 0; i < fg->nb_inputs && ret >= 0; i++) {
        const InputFilterPriv *ifp = ifp_from_ifilter(fg->inputs[i]);
        Decoder *dec               = ifp->opts.gpu_decoder;

        if (ifp->gpu_device)
            ret = avfilter_gpu_expect_hardware_frames(fg->inputs[i]->filter, ifp->gpu_device);
        else if (dec && atomic_load(&dec->gpu_can_pin))
            avfilter_gpu_expect_pinned_frames(fg->inputs[i]->filter);
    }
    return ret;
}

static int gpu_import_or_download(const InputFilter *ifilter, AVFrame *frame)
{
    const GPUPostponed *postponed = gpu_postponed(ifilter, frame);
    atomic_int *must_download;
    int ret;

    if (!postponed)
        return 0;
    must_download = postponed->must_download;

    ret = gpu_restore_hardware_frame(frame, postponed);
    if (ret >= 0)
        ret = avfilter_gpu_import_frame(ifilter->filter, frame);
    if (ret != 0)
        return ret;
    /* The decoder's thread can do that while this one filters. */
    atomic_store(must_download, 1);
    return gpu_download(ifilter, frame);
}

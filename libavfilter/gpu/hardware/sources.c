/* Hardware frames that stand in for the software frames of a buffer source.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu.h"
#include "libavfilter/gpu/link.h"
#include "libavfilter/gpu/residency.h"
#include "libavfilter/gpu/traits.h"
#include "copies.h"
#include "links.h"

int avfilter_gpu_expect_hardware_frames(AVFilterContext *source, const AVBufferRef *device)
{
    if (!ff_gpu_has_trait(source, GPU_IS_BUFFER_SOURCE)) {
        av_log(source, AV_LOG_ERROR, "Only a buffer source can expect hardware frames.\n");
        return AVERROR(EINVAL);
    }
    fffilterctx(source)->gpu_expects_hardware = 1;
    return av_buffer_replace(&source->hw_device_ctx, device);
}

int avfilter_gpu_import_frame(AVFilterContext *source, AVFrame *frame)
{
    GPUTwin *consumer;
    int ret;

    if (!frame->hw_frames_ctx || !ff_gpu_decoder_device(source) || !source->outputs[0])
        return 0;
    if (!ff_gpu_link_wraps_for(source->outputs[0]))
        return 0;
    consumer = ff_gpu_decoder_consumer(source->outputs[0]);
    if (!consumer)
        return 0;
    ret = ff_gpu_import_directly(consumer, frame, 0);
    if (ret == AVERROR(ENOSYS))
        return 0;
    return ret < 0 ? ret : 1;
}

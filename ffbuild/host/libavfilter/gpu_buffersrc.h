/* Included at the end of FFmpeg's libavfilter/buffersrc.c, whose context is private.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu_source_frames.h"

const AVBufferRef *ff_gpu_source_frames(const AVFilterContext *ctx)
{
    return ((const BufferSourceContext *)ctx->priv)->hw_frames_ctx;
}

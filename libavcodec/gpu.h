/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Decoding into memory that a GPU reads directly.
 */

#ifndef AVCODEC_GPU_H
#define AVCODEC_GPU_H

#include "libavutil/gpu.h"
#include "avcodec.h"

/**
 * Do what avcodec_default_get_buffer2() does, with the same strides and padding, but in a context's
 * pinned memory. Such a frame is uploaded without a copy on the host. Call this from a decoder's
 * get_buffer2 callback.
 *
 * The decoder keeps the buffers for its later frames, until it is freed or its size, its format or
 * gpu changes. It takes no more once three quarters of AV_GPU_BUDGET_PINNED are in use, and none
 * where the host reads pinned memory slowly. Further frames then lie in ordinary memory, as do
 * audio, and the frames of decoders without AV_CODEC_CAP_DR1.
 *
 * @param gpu must be open during the call only; NULL asks for ordinary memory
 */
int avcodec_gpu_get_buffer(AVCodecContext *avctx, AVFrame *frame, int flags, AVGPUContext *gpu);

#endif /* AVCODEC_GPU_H */

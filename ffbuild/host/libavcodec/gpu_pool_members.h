/* Members of FramePool, of which each decoder has its own. Included in FFmpeg's
 * libavcodec/get_buffer.c.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

AVBufferPool *gpu_buffers;      ///< pinned ones, each for all planes of a frame
const struct AVGPUContext *gpu; ///< that they are from; only compared
AVBufferRef *gpu_new_buffer;    ///< on its way into gpu_buffers

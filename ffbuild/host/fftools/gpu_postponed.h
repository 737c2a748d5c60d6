/* A hardware frame whose download is postponed. From its decoder to a graph it poses as the
 * software frame that it would have become, so that ffmpeg builds, rotates and keeps the same
 * graph. Its pointers are still those of the hardware frame, and nothing on that way reads them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef FFTOOLS_GPU_POSTPONED_H
#define FFTOOLS_GPU_POSTPONED_H

#include <stdatomic.h>

#include "libavutil/hwcontext.h"

/** The place in AVFrame.buf of a GPUPostponed. No picture has so many planes. */
#define GPU_POSTPONED_SLOT (AV_NUM_DATA_POINTERS - 1)

typedef struct GPUPostponed {
    AVBufferRef *frames;       ///< the frame's hw_frames_ctx
    atomic_int *must_download; ///< its decoder's, which outlives the graphs' threads
} GPUPostponed;

#endif /* FFTOOLS_GPU_POSTPONED_H */

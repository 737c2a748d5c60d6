/* Laying video frames out in device and pinned memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_LAYOUT_H
#define AVUTIL_GPU_LAYOUT_H

#include "buffer.h"

/** Tell whether a host frame begins a pinned buffer, and is laid out as on the device. */
int ff_gpu_is_flat(const AVFrame *frame, const GPUBuffer *buf);

#endif /* AVUTIL_GPU_LAYOUT_H */

/* The device that the ffmpeg program opens while it probes its inputs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef FFTOOLS_GPU_EARLY_H
#define FFTOOLS_GPU_EARLY_H

#include "libavutil/gpu.h"

/** Wait until it is open. Any thread may call this. @return NULL if there is none */
AVGPUContext *gpu_early_device(void);

void gpu_release_early_device(void);

#endif /* FFTOOLS_GPU_EARLY_H */

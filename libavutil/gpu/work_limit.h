/* How much a device may be given at once. Kernel drivers reset a GPU whose submission takes too
 * long: some Arm GPUs after half a second, others after 2 to 10 seconds.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_WORK_LIMIT_H
#define AVUTIL_GPU_WORK_LIMIT_H

#include "libavutil/gpu.h"

/** Get the number of scalar operations that even a small device of this kind does in good time. */
int64_t avpriv_gpu_work_limit(const AVGPUContext *ctx);

#endif /* AVUTIL_GPU_WORK_LIMIT_H */

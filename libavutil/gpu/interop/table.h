/* The kinds of hardware frames that can be copied without the host.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_INTEROP_TABLE_H
#define AVUTIL_GPU_INTEROP_TABLE_H

#include "interop.h"

/** @param hardware an AVHWDeviceContext @return NULL if its frames need the host */
const GPUInterop *ff_gpu_find_interop(const AVBufferRef *hardware);

#endif /* AVUTIL_GPU_INTEROP_TABLE_H */

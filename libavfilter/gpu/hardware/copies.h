/* Turning hardware frames into handles, and back: on the device where that is possible, and else
 * through the host, with a message.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HARDWARE_COPIES_H
#define AVFILTER_GPU_HARDWARE_COPIES_H

#include "libavfilter/gpu/instance.h"

/**
 * Turn a hardware frame into a handle in its sw_format, on the device only.
 *
 * @param crops whether to apply the crop fields and clear them, or else to leave them alone
 * @return AVERROR(ENOSYS), with the frame unchanged, if that needs the host
 */
int ff_gpu_import_directly(GPUTwin *twin, AVFrame *frame, int crops);

/** The same by either way. */
int ff_gpu_import(GPUTwin *twin, AVFrame *frame, int crops);

/** Start turning a handle into a frame of the twin's output link, and defer it. Takes it over. */
int ff_gpu_export(GPUTwin *twin, AVFrame *frame);

#endif /* AVFILTER_GPU_HARDWARE_COPIES_H */

/* The position of the switch, which makes twins of the filters of unedited graphs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SWITCH_MODE_H
#define AVFILTER_GPU_SWITCH_MODE_H

#include "libavfilter/avfilter.h"

enum GPUMode {
    GPU_MODE_OFF,
    GPU_MODE_AUTO,
    GPU_MODE_ALL,
    GPU_NB_MODES,
};

/** @return a graph's mode, or an error if it is misspelled. Nothing is logged. */
int ff_gpu_mode(const AVFilterGraph *graph);

/** Fail, with a message, if the graph's mode is misspelled or beyond this series of FFmpeg. */
int ff_gpu_check_mode(AVFilterGraph *graph);

const char *ff_gpu_mode_name(enum GPUMode mode);

#endif /* AVFILTER_GPU_SWITCH_MODE_H */

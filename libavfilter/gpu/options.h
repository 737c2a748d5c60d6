/* A twin's table of options: its original's, its own, and those of every twin.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_OPTIONS_H
#define AVFILTER_GPU_OPTIONS_H

#include "instance.h"

/** Build the table of a filter that is being completed. Calls must not overlap. */
const AVOption *ff_gpu_merge_options(const GPUFilter *filter);

/** Find an option, which must exist, in a merged table. */
AVOption *ff_gpu_find_option(AVOption *table, const char *name);

/** Move an option up to just before another, unless it comes earlier already. */
void ff_gpu_move_option(AVOption *table, const char *name, const char *before);

#endif /* AVFILTER_GPU_OPTIONS_H */

/* Choosing the filters that become twins, and giving up those that cannot run.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SWITCH_CHOICE_H
#define AVFILTER_GPU_SWITCH_CHOICE_H

#include "libavfilter/gpu/instance.h"
#include "verdict.h"

/** Make and check the substitutes of a graph whose links are configured. */
int ff_gpu_choose_substitutes(AVFilterGraph *graph);

/** Get the verdict for a filter that can never be substituted, or else GPU_UNDECIDED. */
enum GPUVerdict ff_gpu_find_obstacle(const AVFilterContext *ctx);

/**
 * Answer a twin's refusal of its options or its frames. A substitute gives way to its original.
 *
 * @return 0 if it has done so, or else the error
 */
int ff_gpu_handle_refusal(GPUTwin *twin, int error);

/** Withdraw all twins that the mode auto has made, and say so once in the process. */
void ff_gpu_withdraw_optional(AVFilterGraph *graph, enum GPUVerdict verdict, int error);

#endif /* AVFILTER_GPU_SWITCH_CHOICE_H */

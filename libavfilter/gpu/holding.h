/* Deciding how many tasks each queue of a graph may hold.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HOLDING_H
#define AVFILTER_GPU_HOLDING_H

#include "instance.h"

/** Set up the queues of a graph whose links are planned, and log what each twin does. */
int ff_gpu_plan_holding(AVFilterGraph *graph);

#endif /* AVFILTER_GPU_HOLDING_H */

/* What FFmpeg's vf_stack.c and the twins of its filters ask of each other.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_VF_STACK_GPU_H
#define AVFILTER_VF_STACK_GPU_H

#include "config_components.h"
#include "kernels/params/stack.h"
#include "avfilter.h"
#include "drawutils.h"

/** Find where the original puts a plane of an input. gpu_stack.h has the code. */
StackBox ff_gpu_stack_box(const AVFilterContext *ctx, int input, int plane);

/**
 * Draw the inputs into a frame, and send it.
 *
 * @param in   a handle for each input
 * @param out  a frame without pixels, which is taken over whatever the result
 * @param draw has no planes unless the gaps are to be filled with colour
 */
int ff_gpu_stack_send(AVFilterContext *ctx, AVFrame *const *in, AVFrame *out,
                      const FFDrawContext *draw, const FFDrawColor *colour);

#if !CONFIG_HSTACK_GPU_FILTER && !CONFIG_VSTACK_GPU_FILTER && !CONFIG_XSTACK_GPU_FILTER
#define ff_gpu_stack_send(...) AVERROR_BUG
#endif

#endif /* AVFILTER_VF_STACK_GPU_H */

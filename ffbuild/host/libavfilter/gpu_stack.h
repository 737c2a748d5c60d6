/* Included in FFmpeg's libavfilter/vf_stack.c, whose context is private.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/picture.h"
#include "vf_stack_gpu.h"

StackBox ff_gpu_stack_box(const AVFilterContext *ctx, int input, int plane)
{
    const StackContext *s = ctx->priv;
    const StackItem *item = &s->items[input];

    return (StackBox){ item->x[plane], item->y[plane], item->linesize[plane], item->height[plane] };
}

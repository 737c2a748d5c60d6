/* The callbacks of a twin whose original only blends masks and rectangles onto its input.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TEXT_RENDER_H
#define AVFILTER_GPU_TEXT_RENDER_H

#include "libavfilter/gpu/twin.h"
#include "canvas.h"

typedef struct GPUText {
    GPUDrawing recorded; ///< from the present frame
    GPUDrawing declared; ///< what the twin's passes blend; empty if there are none
} GPUText;

int ff_gpu_text_configure(AVFilterContext *ctx, GPUPasses *passes);
int ff_gpu_text_submit(AVFilterContext *ctx, AVFrame *const *in);
void ff_gpu_text_uninit(AVFilterContext *ctx);

/** The members of such a twin's GPUDefinition. */
#define GPU_TEXT_DEFINITION                                                                        \
    .flags = GPU_ANY_SIZE, .priv_size = sizeof(GPUText), .configure = ff_gpu_text_configure,       \
    .submit = ff_gpu_text_submit, .uninit = ff_gpu_text_uninit

#endif /* AVFILTER_GPU_TEXT_RENDER_H */

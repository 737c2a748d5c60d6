/* For filters on top of yadif or bwdif. FFmpeg's own code keeps their window, timestamps and
 * captions, and calls back for the pixels of each field.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_YADIF_WINDOW_H
#define AVFILTER_GPU_YADIF_WINDOW_H

#include "twin.h"

/** The bits of the option mode. */
#define GPU_YADIF_FIELD_RATE 1
#define GPU_YADIF_NO_SPATIAL 2

/** Make both fields of the current frame. @param out the first and the second, or only the first */
typedef int (*GPUFieldsRun)(AVFilterContext *ctx, AVFrame *const *out, int nb_out, int top_first);

/** The first member of the filter's own context. */
typedef struct GPUYadifWindow {
    GPUFieldsRun run;
    AVFrame *second;         ///< made together with the first field, until the original asks for it
    GPUShape second_assumed; ///< the size that it was made for
    void (*original_filter)(AVFilterContext *ctx, AVFrame *out, int parity, int top_first);
} GPUYadifWindow;

/** Take the original's work on pixels over. */
void ff_gpu_yadif_divert(AVFilterContext *ctx, GPUFieldsRun run);

void ff_gpu_yadif_uninit(AVFilterContext *ctx);

#endif /* AVFILTER_GPU_YADIF_WINDOW_H */

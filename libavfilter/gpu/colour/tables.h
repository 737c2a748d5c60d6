/* What the twins share whose originals map each sample by its value alone. A ramp of all values
 * goes through the original, and what comes out is the table for the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_COLOUR_TABLES_H
#define AVFILTER_GPU_COLOUR_TABLES_H

#include "kernels/params/lookup.h"
#include "libavfilter/gpu/twin.h"

/** The context of such a twin. */
typedef struct GPUTables {
    /* The twin's to set. */
    int needs_configuration; ///< as in GPUProbe
    Rotation rotation;       ///< of chroma, which then has no tables

    AVFrame *ramp;
    uint16_t *entries; ///< as the kernel reads them
    int is_identity;

    GPUShape declared; ///< for which the passes have these entries; no size if they have others
    Rotation declared_rotation;
} GPUTables;

/** Make the tables anew. @param model the frame that they are for, or NULL if they are for all */
int ff_gpu_tables_update(AVFilterContext *ctx, const AVFrame *model);

/** Send a frame through the present tables. */
int ff_gpu_tables_apply(AVFilterContext *ctx, AVFrame *in);

/* Callbacks of a definition. */
int ff_gpu_tables_configure(AVFilterContext *ctx, GPUPasses *passes);
/** For an original that may have other tables for each frame. */
int ff_gpu_tables_submit(AVFilterContext *ctx, AVFrame *const *in);
void ff_gpu_tables_uninit(AVFilterContext *ctx);

/** The members that all their definitions have. */
#define GPU_TABLES                                                                                 \
    .flags = GPU_ANY_SIZE, .priv_size = sizeof(GPUTables), .uninit = ff_gpu_tables_uninit

#endif /* AVFILTER_GPU_COLOUR_TABLES_H */

/* The filters between hardware frames and twins. They are inserted, never named.
 *
 * An *import* copies each hardware frame into a picture as soon as it gets it, and an
 * *export* does the reverse. Between them the links have software formats, so twins negotiate as
 * ever. If those do not take a format of two planes, such as nv12, they get the planar format of
 * the same samples. If software frames of two planes are wanted after them, a third filter *pairs*
 * the chroma again.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HARDWARE_BRIDGES_H
#define AVFILTER_GPU_HARDWARE_BRIDGES_H

#include "libavfilter/gpu/instance.h"

/** The private context of all three. */
typedef struct GPUBridge {
    /** An import gives planar frames even if the twins after it take the hardware's own format. */
    int prefers_planar;
    /** NULL, or the import whose frames the others follow, as far as the next fields allow. */
    const AVFilterContext *import;

    /* Of an export. */
    enum AVPixelFormat kind;
    AVBufferRef *device;       ///< NULL for that of the import
    enum AVPixelFormat inside; ///< that the user has named, or AV_PIX_FMT_NONE
    int negotiates_format;     ///< whether it takes any format that the device has
    int prefers_pairs;         ///< as hardware encoders do
} GPUBridge;

/** Their stubs, for ff_gpu_complete_filter(). */
extern const FFFilter ff_vf_import_gpu, ff_vf_export_gpu, ff_vf_pair_gpu;

static inline int ff_gpu_is_bridge(const AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    return twin && twin->definition->flags & GPU_BRIDGE;
}

static inline int ff_gpu_is_import(const AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    return twin && twin->definition->flags & GPU_HARDWARE_INPUT;
}

#endif /* AVFILTER_GPU_HARDWARE_BRIDGES_H */

/* The filters between hardware frames and twins. They are inserted, never named.
 *
 * An *import* copies each Vulkan or OpenCL frame into a picture as soon as it gets it, and an
 * *export* does the reverse. Between them the links have software formats, so twins negotiate as
 * ever. If those do not take a format of two planes, such as nv12, they get the planar format of
 * the same samples. If software frames of two planes are wanted after them, a third filter *pairs*
 * the chroma again.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_HARDWARE_BRIDGES_H
#define AVFILTER_GPU_HARDWARE_BRIDGES_H

#include "libavfilter/gpu/instance.h"

static inline int ff_gpu_is_hardware(int format)
{
    return format == AV_PIX_FMT_VULKAN || format == AV_PIX_FMT_OPENCL;
}

/** The private context of all three. */
typedef struct GPUBridge {
    /** An import gives planar frames even if the twins after it take the hardware's own format. */
    int prefers_planar;
    /** The others go by the hardware frames that this import gets. */
    const AVFilterContext *import;

    uint64_t fences[3]; ///< of an import's last copies; a decoder has few frames to spare
    unsigned nb_copies;
} GPUBridge;

/** Their stubs, for ff_gpu_complete_filter(). */
extern const FFFilter ff_vf_import_gpu, ff_vf_export_gpu, ff_vf_pair_gpu;

static inline int ff_gpu_is_import(const AVFilterContext *ctx)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    return twin && twin->definition->flags & GPU_HARDWARE_INPUT;
}

#endif /* AVFILTER_GPU_HARDWARE_BRIDGES_H */

/* The twins of hflip and vflip.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/place.h"

static const AVOption options[]    = { GPU_OPTIONS_END };
static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(ff_gpu_place_configure) };

#define FLIP_FILTER(stem, mirror)                                                                  \
    static int filter_##stem(AVFilterLink *inlink, AVFrame *in)                                    \
    {                                                                                              \
        return ff_gpu_place(inlink, in,                                                            \
                            &(GPUPlacement){ in->width, in->height, .flags = (mirror) });          \
    }                                                                                              \
    static const AVFilterPad stem##_inputs[] = { GPU_INPUT_PAD(filter_##stem) };                   \
    AVFILTER_DEFINE_CLASS_EXT(stem##_gpu, #stem "_gpu", options);                                  \
    const FFFilter ff_vf_##stem##_gpu = {                                                          \
        GPU_FILTER(stem, "Mirror as " #stem " does, on a GPU.", GPU_TIMELINE),                     \
        GPU_CLASS(&stem##_gpu_class),                                                              \
        .priv_size = sizeof(GPUTwin),                                                              \
        .uninit    = ff_gpu_uninit,                                                                \
        FILTER_INPUTS(stem##_inputs),                                                              \
        FILTER_OUTPUTS(outputs),                                                                   \
        FILTER_QUERY_FUNC2(ff_gpu_query_formats),                                                  \
    }

FLIP_FILTER(hflip, PLACE_MIRROR_X);
FLIP_FILTER(vflip, PLACE_MIRROR_Y);

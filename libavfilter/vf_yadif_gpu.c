/* The twin of yadif.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/fields.h"

/* clang-format off */
static const AVOption yadif_gpu_options[] = {
    { "mode", "what to send", offsetof(GPUFields, mode), AV_OPT_TYPE_INT,
      { .i64 = 0 }, 0, 3, GPU_FLAGS, .unit = "mode" },
    GPU_CHOICE("send_frame", "a frame per frame", 0,              GPU_FLAGS, "mode"),
    GPU_CHOICE("send_field", "a frame per field", GPU_FIELD_RATE, GPU_FLAGS, "mode"),
    GPU_CHOICE("send_frame_nospatial", "a frame per frame, without the spatial check",
               GPU_NO_SPATIAL, GPU_FLAGS, "mode"),
    GPU_CHOICE("send_field_nospatial", "a frame per field, without the spatial check",
               GPU_FIELD_RATE | GPU_NO_SPATIAL, GPU_FLAGS, "mode"),
    GPU_FIELDS_OPTIONS(GPU_FLAGS),
    GPU_OPTIONS_END
};
/* clang-format on */

AVFILTER_DEFINE_CLASS(yadif_gpu);

static int config_output(AVFilterLink *outlink)
{
    static const GPUFieldsKind kind = {
        .kernel     = "yadif",
        .min_width  = 3,
        .min_height = 3,
        .like_yadif = 1,
    };
    return ff_gpu_fields_configure(outlink, &kind);
}

static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_yadif_gpu = {
    GPU_FILTER(yadif, "Deinterlace as yadif does, on a GPU.", GPU_TIMELINE),
    GPU_CLASS(&yadif_gpu_class),
    .priv_size = sizeof(GPUFields),
    .uninit    = ff_gpu_fields_uninit,
    FILTER_INPUTS(ff_gpu_fields_input),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_gpu_query_formats),
};

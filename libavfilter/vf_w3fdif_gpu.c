/* The twin of w3fdif.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/fields.h"

/* clang-format off */
static const AVOption w3fdif_gpu_options[] = {
    { "filter", "which coefficients to use", offsetof(GPUFields, filter), AV_OPT_TYPE_INT,
      { .i64 = 1 }, 0, 1, GPU_RUNTIME_FLAGS, .unit = "filter" },
    GPU_CHOICE("simple",  "the short set", 0, GPU_RUNTIME_FLAGS, "filter"),
    GPU_CHOICE("complex", "the long set",  1, GPU_RUNTIME_FLAGS, "filter"),
    { "mode", "what to send", offsetof(GPUFields, mode), AV_OPT_TYPE_INT,
      { .i64 = GPU_FIELD_RATE }, 0, 1, GPU_RUNTIME_FLAGS, .unit = "mode" },
    GPU_CHOICE("frame", "a frame per frame", 0,              GPU_RUNTIME_FLAGS, "mode"),
    GPU_CHOICE("field", "a frame per field", GPU_FIELD_RATE, GPU_RUNTIME_FLAGS, "mode"),
    GPU_FIELDS_OPTIONS(GPU_RUNTIME_FLAGS),
    GPU_OPTIONS_END
};
/* clang-format on */

AVFILTER_DEFINE_CLASS(w3fdif_gpu);

static int config_output(AVFilterLink *outlink)
{
    static const GPUFieldsKind kind = {
        .kernel     = "w3fdif",
        .min_width  = 1,
        .min_height = 3,
    };
    return ff_gpu_fields_configure(outlink, &kind);
}

static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_w3fdif_gpu = {
    GPU_FILTER(w3fdif, "Deinterlace as w3fdif does, on a GPU.", GPU_TIMELINE),
    GPU_CLASS(&w3fdif_gpu_class),
    .priv_size       = sizeof(GPUFields),
    .uninit          = ff_gpu_fields_uninit,
    .process_command = ff_filter_process_command,
    FILTER_INPUTS(ff_gpu_fields_input),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_gpu_query_formats),
};

/* The twin of bwdif.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/fields.h"

/* clang-format off */
static const AVOption bwdif_gpu_options[] = {
    { "mode", "what to send", offsetof(GPUFields, mode), AV_OPT_TYPE_INT,
      { .i64 = GPU_FIELD_RATE }, 0, 1, GPU_FLAGS, .unit = "mode" },
    GPU_CHOICE("send_frame", "a frame per frame", 0,              GPU_FLAGS, "mode"),
    GPU_CHOICE("send_field", "a frame per field", GPU_FIELD_RATE, GPU_FLAGS, "mode"),
    GPU_FIELDS_OPTIONS(GPU_FLAGS),
    GPU_OPTIONS_END
};
/* clang-format on */

AVFILTER_DEFINE_CLASS(bwdif_gpu);

static int config_output(AVFilterLink *outlink)
{
    static const GPUFieldsKind kind = {
        .kernel        = "bwdif",
        .min_width     = 3,
        .min_height    = 4,
        .min_in_chroma = 1,
        .like_yadif    = 1,
    };
    return ff_gpu_fields_configure(outlink, &kind);
}

static const AVFilterPad outputs[] = { GPU_OUTPUT_PAD(config_output) };

const FFFilter ff_vf_bwdif_gpu = {
    GPU_FILTER(bwdif, "Deinterlace as bwdif does, on a GPU.", GPU_TIMELINE),
    GPU_CLASS(&bwdif_gpu_class),
    .priv_size = sizeof(GPUFields),
    .uninit    = ff_gpu_fields_uninit,
    FILTER_INPUTS(ff_gpu_fields_input),
    FILTER_OUTPUTS(outputs),
    FILTER_QUERY_FUNC2(ff_gpu_query_formats),
};

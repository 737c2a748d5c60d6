/* The twin of hue. Luma goes through the original's table, and chroma is turned by its angle.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpu/colour/originals.h"
#include "gpu/colour/tables.h"

static int submit(AVFilterContext *ctx, AVFrame *const *in)
{
    GPUTables *s  = ff_gpu_priv(ctx);
    const int ret = ff_gpu_tables_update(ctx, in[0]);

    if (ret < 0)
        return ret;
    s->rotation = ff_gpu_hue_rotation(ctx);
    return ff_gpu_tables_apply(ctx, in[0]);
}

GPU_TWIN(hue, "Adjust hue and saturation", GPU_TABLES, .configure = ff_gpu_tables_configure,
         .submit = submit, .command = ff_gpu_original_command, .cost = 0.3f);

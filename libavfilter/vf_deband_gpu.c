/* The twin of deband.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>
#include <string.h>

#include "kernels/params/deband.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "gpu/noise/originals.h"
#include "gpu/twin.h"

#define WORK_PER_SAMPLE 60

typedef struct Deband {
    int was_configured; ///< until then, the tables that the original has made for its link are
                        ///< right
} Deband;

/** No offset is larger than the range, and one past the picture acts like one to its edge. */
static int64_t largest_offset(const AVFilterContext *ctx)
{
    const GPUShape shape = ff_gpu_input(ctx);
    const int64_t range  = llabs(ff_gpu_option_int(ctx, "range"));

    return FFMIN(range, FFMAX(shape.w, shape.h) - 1);
}

static int supports(AVFilterContext *ctx)
{
    const GPUShape shape           = ff_gpu_input(ctx);
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(shape.format);

    /* Only a command can ask for this. */
    if (ff_gpu_option_int(ctx, "coupling") && (desc->log2_chroma_w || desc->log2_chroma_h)) {
        av_log(ctx, AV_LOG_ERROR, "coupling needs planes of one size, which %s does not have.\n",
               desc->name);
        return AVERROR(EINVAL);
    }
    if (largest_offset(ctx) > UINT16_MAX) {
        av_log(ctx, AV_LOG_ERROR, "At %dx%d, range must be from -%d to %d.\n", shape.w, shape.h,
               UINT16_MAX, UINT16_MAX);
        return AVERROR(ERANGE);
    }
    return 0;
}

/** The four samples lie in both directions, so the sign of an offset does not matter. */
static void pack_offsets(uint32_t *words, Plane plane, int wide, const int *offsets, int largest)
{
    for (ptrdiff_t y = 0; y < plane.height; y++) {
        uint8_t *row = (uint8_t *)(words + plane.offset + y * plane.stride);

        for (int x = 0; x < plane.width; x++) {
            const int64_t distance = llabs(offsets[y * plane.width + x]);

            if (wide)
                AV_WL16(row + 2 * x, FFMIN(distance, largest));
            else
                row[x] = FFMIN(distance, largest);
        }
    }
}

/** Declare the table of offsets, and describe it in the parameters. */
static int add_offsets(GPUPasses *passes, GPUDebandTables tables, int largest, DebandParams *params)
{
    const int wide    = largest > UINT8_MAX;
    const int stride  = FFALIGN(tables.w << wide, 64) / 4;
    const size_t size = 2 * sizeof(uint32_t) * stride * tables.h;
    uint32_t *words   = av_mallocz(size);
    int table;

    params->dx           = (Plane){ 0, stride, tables.w, tables.h };
    params->dy           = (Plane){ stride * tables.h, stride, tables.w, tables.h };
    params->wide_offsets = wide;
    if (words) {
        pack_offsets(words, params->dx, wide, tables.dx, largest);
        pack_offsets(words, params->dy, wide, tables.dy, largest);
    } else {
        ff_gpu_passes_fail(passes, AVERROR(ENOMEM));
    }
    table = ff_gpu_add_table(passes, words, size);
    av_free(words);
    return table;
}

static int configure(AVFilterContext *ctx, GPUPasses *passes)
{
    Deband *s             = ff_gpu_priv(ctx);
    const GPUShape shape  = ff_gpu_input(ctx);
    const int variant     = ff_gpu_log2_bytes(shape.format);
    const int64_t samples = ff_gpu_picture_bytes(shape) >> variant;
    DebandParams params   = {
          .planes  = ff_gpu_planes(shape),
          .blur    = ff_gpu_option_int(ctx, "blur"),
          .coupled = ff_gpu_option_int(ctx, "coupling"),
    };
    const int planes_read = params.coupled ? params.planes.count : 1;
    GPUDebandTables tables;
    int offsets;

    if (s->was_configured) {
        const int ret = ff_gpu_deband_make_tables(ctx, shape.w, shape.h);

        if (ret < 0)
            return ret;
    }
    s->was_configured = 1;

    tables  = ff_gpu_deband_tables(ctx);
    offsets = add_offsets(passes, tables, (int)largest_offset(ctx), &params);
    memcpy(params.thresholds, tables.thresholds, sizeof(params.thresholds));
    ff_gpu_add_pass(passes, &(GPUPass){ "deband", variant,
                                        GPU_BUFFERS(GPU_INPUT(0), offsets, GPU_OUTPUT(0)),
                                        GPU_PARAMS(params), ff_gpu_grid(params.planes, TILE_ROWS),
                                        .work = samples * planes_read * WORK_PER_SAMPLE });
    return 0;
}

GPU_TWIN(deband, "Remove banding", .priv_size = sizeof(Deband), .supports = supports,
         .configure = configure, .cost = 5.1f);

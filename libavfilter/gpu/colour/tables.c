/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "probe.h"
#include "tables.h"

/** Of a pixel in the first plane. */
static int samples_per_pixel(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->comp[0].step >> ff_gpu_log2_bytes(format);
}

static int count_slots(enum AVPixelFormat format)
{
    return av_pix_fmt_count_planes(format) * samples_per_pixel(format);
}

static size_t table_bytes(enum AVPixelFormat format)
{
    return sizeof(uint16_t) * count_slots(format) * (ff_gpu_peak(format) + 1);
}

/** The samples of one slot in a frame's first row. */
typedef struct Slot {
    uint8_t *first;
    ptrdiff_t step; ///< in bytes
    int is_wide;
} Slot;

static Slot find_slot(const AVFrame *frame, int index)
{
    const int is_wide = ff_gpu_log2_bytes(frame->format);
    const int samples = samples_per_pixel(frame->format);
    uint8_t *row      = frame->data[index / samples];

    return (Slot){ row + (index % samples << is_wide), samples << is_wide, is_wide };
}

static int read_sample(Slot slot, int x)
{
    const uint8_t *sample = slot.first + x * slot.step;

    return slot.is_wide ? *(const uint16_t *)sample : *sample;
}

static void write_sample(Slot slot, int x, int value)
{
    uint8_t *sample = slot.first + x * slot.step;

    if (slot.is_wide)
        *(uint16_t *)sample = value;
    else
        *sample = value;
}

/** Make one row that begins, in each slot, with all values in order. */
static AVFrame *make_ramp(enum AVPixelFormat format)
{
    const int count = ff_gpu_peak(format) + 1;
    const int width = count << av_pix_fmt_desc_get(format)->log2_chroma_w;
    AVFrame *ramp   = ff_gpu_ordinary_frame((GPUShape){ format, width, 1 });

    if (!ramp)
        return NULL;
    for (int i = 0; i < count_slots(format); i++) {
        const Slot slot = find_slot(ramp, i);

        for (int value = 0; value < count; value++)
            write_sample(slot, value, value);
    }
    return ramp;
}

int ff_gpu_tables_configure(AVFilterContext *ctx, GPUPasses *passes)
{
    const enum AVPixelFormat format = ff_gpu_input(ctx).format;
    GPUTables *s                    = ff_gpu_priv(ctx);

    ff_gpu_tables_uninit(ctx);
    s->ramp     = make_ramp(format);
    s->entries  = av_mallocz(table_bytes(format));
    s->declared = (GPUShape){ 0 };
    if (!s->ramp || !s->entries)
        return AVERROR(ENOMEM);
    ff_gpu_use_kernel(passes, "lookup", 0);
    return 0;
}

static void read_tables(GPUTables *s, const AVFrame *result)
{
    const int count  = ff_gpu_peak(result->format) + 1;
    uint16_t *entry  = s->entries;
    int changed_bits = 0, mapped_bits = 0;

    for (int i = 0; i < count_slots(result->format); i++) {
        const Slot slot = find_slot(result, i);

        for (int value = 0; value < count; value++) {
            const int mapped = read_sample(slot, value);

            changed_bits |= mapped ^ *entry;
            mapped_bits |= mapped ^ value;
            *entry++ = mapped;
        }
    }
    s->is_identity = !mapped_bits;
    if (changed_bits)
        s->declared = (GPUShape){ 0 };
}

int ff_gpu_tables_update(AVFilterContext *ctx, const AVFrame *model)
{
    GPUTables *s         = ff_gpu_priv(ctx);
    const GPUProbe probe = { s->ramp, model, s->needs_configuration };
    AVFrame *result;
    const int ret = ff_gpu_probe(ctx, &probe, &result);

    if (ret < 0)
        return ret;
    read_tables(s, result);
    av_frame_free(&result);
    return 0;
}

static void declare(AVFilterContext *ctx, GPUShape shape)
{
    GPUTables *s              = ff_gpu_priv(ctx);
    GPUPasses *passes         = ff_gpu_redeclare(ctx);
    const int table           = ff_gpu_add_table(passes, s->entries, table_bytes(shape.format));
    const LookupParams params = {
        .planes   = ff_gpu_planes(shape),
        .peak     = ff_gpu_peak(shape.format),
        .step     = samples_per_pixel(shape.format),
        .rotation = s->rotation,
    };

    ff_gpu_add_pass(passes,
                    &(GPUPass){ "lookup", 0, GPU_BUFFERS(GPU_INPUT(0), table, GPU_OUTPUT(0)),
                                GPU_PARAMS(params), ff_gpu_grid(params.planes, TILE_ROWS) });
    s->declared          = shape;
    s->declared_rotation = s->rotation;
}

int ff_gpu_tables_apply(AVFilterContext *ctx, AVFrame *in)
{
    const GPUTables *s   = ff_gpu_priv(ctx);
    const GPUShape shape = ff_gpu_shape_of(in);

    if (s->is_identity && !s->rotation.is_used)
        return ff_gpu_forward(ctx, in);
    if (!ff_gpu_same_shape(shape, s->declared) ||
        memcmp(&s->rotation, &s->declared_rotation, sizeof(s->rotation)) != 0)
        declare(ctx, shape);
    return ff_gpu_render(ctx, &in, 1, shape.w, shape.h);
}

int ff_gpu_tables_submit(AVFilterContext *ctx, AVFrame *const *in)
{
    const int ret = ff_gpu_tables_update(ctx, in[0]);

    if (ret < 0)
        return ret;
    return ff_gpu_tables_apply(ctx, in[0]);
}

void ff_gpu_tables_uninit(AVFilterContext *ctx)
{
    GPUTables *s = ff_gpu_priv(ctx);

    av_frame_free(&s->ramp);
    av_freep(&s->entries);
}

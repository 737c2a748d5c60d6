/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/mem.h"
#include "steps.h"

/** Bounds a workgroup's loops. After 65,535 turns lavapipe ends them, and does not say so. */
#define MAX_TILE_WORK 480000

/** Of a step, besides its output. */
#define MAX_INPUTS 4

static const struct {
    const char *name;
    int nb_inputs, nb_variants;
} kernels[SCALE_NB_KERNELS] = {
    [SCALE_RESAMPLE]   = { "resample", 2, 2 },
    [SCALE_EXTRACT]    = { "extract", 2, 1 },
    [SCALE_INTERLEAVE] = { "interleave", 4, 1 },
    [SCALE_MIX]        = { "mix", 4, 1 },
    [SCALE_PACK]       = { "pack", 3, 1 },
    [SCALE_CUBE]       = { "cube", 4, 1 },
};

typedef struct Step {
    enum ScaleKernel kernel;
    int inputs[MAX_INPUTS], output; ///< as in Component.buffer
    int groups_x, groups_y;
    size_t params_size;
    int variant;  ///< of the kernel
    int nb_parts; ///< of a resampling
    union {
        ResampleParams resample;
        uint32_t words[AV_GPU_MAX_PARAMS / 4];
    } params;
} Step;

static void fail(ScaleSteps *s, int error)
{
    if (!s->error)
        s->error = error;
}

static void add_step(ScaleSteps *s, Step step, Component dst, const void *params, size_t size)
{
    if (s->error || !dst.plane.height)
        return;
    av_assert0(size <= sizeof(step.params));
    step.output      = dst.buffer;
    step.groups_x    = tiles_across(dst.plane);
    step.groups_y    = (dst.plane.height + GROUP_ROWS - 1) / GROUP_ROWS;
    step.params_size = size;
    memcpy(&step.params, params, size);
    if (!av_dynarray2_add((void **)&s->steps, &s->nb_steps, sizeof(step), (const uint8_t *)&step))
        fail(s, AVERROR(ENOMEM));
}

int32_t *ff_gpu_steps_add_words(ScaleSteps *s, int64_t count, int *place)
{
    const int start     = FFMAX(s->nb_words, 4);
    const int64_t total = start + FFALIGN(count, 4);
    int32_t *words = total < INT_MAX ? av_realloc_array(s->words, total, sizeof(*words)) : NULL;

    *place = start;
    if (!words) {
        fail(s, AVERROR(ENOMEM));
        return NULL;
    }
    memset(words + s->nb_words, 0, (total - s->nb_words) * sizeof(*words));
    s->words    = words;
    s->nb_words = (int)total;
    return words + start;
}

/** The same, for a place that counts quads. */
static int32_t *add_words(ScaleSteps *s, int64_t count, int *quad)
{
    int32_t *words = ff_gpu_steps_add_words(s, count, quad);

    *quad /= 4;
    return words;
}

int ff_gpu_steps_add_numbers(ScaleSteps *s, const uint16_t *numbers, int count)
{
    int place;
    int32_t *words = ff_gpu_steps_add_words(s, count, &place);

    for (int i = 0; words && i < count; i++)
        words[i] = numbers[i];
    return place;
}

/** Give a component of some depth a scratch plane. */
static Component allocate(ScaleSteps *s, Component c, int width, int height)
{
    const int row_bytes = FFALIGN(width << c.log2_bytes, 64);

    c.buffer = ff_gpu_add_scratch(s->passes, (int64_t)row_bytes * FFMAX(height, 1));
    c.plane  = (Plane){ 0, row_bytes / 4, width, height };
    c.step   = 1;
    return c;
}

Component ff_gpu_steps_scratch(ScaleSteps *s, int width, int height, int depth)
{
    return allocate(s, (Component){ .depth = depth, .log2_bytes = depth > 8 }, width, height);
}

Component ff_gpu_steps_unclamped(ScaleSteps *s, int width, int height, int depth)
{
    return allocate(s, (Component){ .depth = depth, .log2_bytes = 2, .unclamped = 1 }, width,
                    height);
}

Component ff_gpu_steps_plain(ScaleSteps *s, Component src)
{
    Component copy;

    if (is_plain(&src))
        return src;
    copy = ff_gpu_steps_scratch(s, src.plane.width, src.plane.height, src.depth);
    ff_gpu_steps_extract(s, copy, src, (ExtractParams){ .operation = DEPTH_SHIFT_UP }, NULL);
    return copy;
}

void ff_gpu_steps_fill(ScaleSteps *s, Component dst, int value)
{
    const ExtractParams params = {
        .dst       = dst.plane,
        .dst_wide  = dst.depth > 8,
        .operation = DEPTH_FILL,
        .amount    = value,
    };

    add_step(s, (Step){ SCALE_EXTRACT }, dst, &params, sizeof(params));
}

void ff_gpu_steps_extract(ScaleSteps *s, Component dst, Component src, ExtractParams how,
                          const uint8_t (*dither)[8])
{
    int32_t *thresholds;

    how.src            = src.plane;
    how.dst            = dst.plane;
    how.src_log2_bytes = src.log2_bytes;
    how.dst_wide       = dst.depth > 8;
    how.first          = src.first;
    how.step           = src.step;
    how.shift          = src.shift;
    how.swapped        = src.swapped;
    how.amount         = FFABS(dst.depth - src.depth);
    how.dst_depth      = dst.depth;
    how.encoding       = src.encoding;
    how.palette        = src.palette;
    how.src_peak       = (1 << src.depth) - 1;
    if (how.operation == DEPTH_MULTIPLY)
        how.amount = ((1 << dst.depth) - 1) / how.src_peak;
    if (dst.depth < src.depth && (thresholds = add_words(s, 64, &how.dither))) {
        /* libswscale's thresholds reach only half as far when it drops 7 or 8 bits. */
        const int reach = how.amount < 7 ? how.amount : how.amount - 1;

        /* Its pattern runs along a row's elements, whichever component they belong to. */
        for (int i = 0; i < 64; i++)
            thresholds[i] = dither ? dither[i / 8][(src.first + i * src.step) % 8] >> (7 - reach)
                                   : 1 << (how.amount - 1);
    }
    add_step(s, (Step){ SCALE_EXTRACT, { src.buffer } }, dst, &how, sizeof(how));
}

/** An axis without weights is one downwards with a single tap. */
static Axis add_axis(ScaleSteps *s, const SwsGPUAxis *from, int source_size)
{
    const int source_quads = (source_size + 3) / 4;
    Axis axis              = { .size = from->size };
    int32_t *starts, *weights;

    for (int i = 0; i < axis.size; i++)
        axis.nb_quads = FFMAX(axis.nb_quads, (from->first[i] % 4 + from->taps + 3) / 4);
    axis.nb_quads = FFMIN(axis.nb_quads, source_quads);

    starts = add_words(s, FFALIGN(axis.size, 4) + 4LL * axis.nb_quads * axis.size, &axis.starts);
    if (!starts)
        return axis;
    weights      = starts + FFALIGN(axis.size, 4);
    axis.weights = axis.starts + FFALIGN(axis.size, 4) / 4;
    axis.starts *= 4;

    for (int i = 0; i < axis.size; i++) {
        /* Windows end inside the source, so that the kernel need not check. */
        starts[i] = FFMIN(from->first[i] / 4, source_quads - axis.nb_quads);
        for (int k = 0; k < from->taps; k++) {
            const int place = FFMIN(from->first[i] + k, source_size - 1) - 4 * starts[i];
            weights[4 * ((ptrdiff_t)(place / 4) * axis.size + i) + place % 4] +=
                from->weights ? from->weights[(ptrdiff_t)i * from->taps + k] : 1 << 12;
        }
    }
    return axis;
}

/** In 128ths of the result's lowest bit. */
static int threshold_at(const Rounding *rounding, int x, int y)
{
    if (rounding->truncate && rounding->truncate[y])
        return 0;
    if (rounding->dither)
        return rounding->dither[y % 8][(x + rounding->dither_x) % 8];
    return 64 << rounding->threshold_shift;
}

static void add_rounding(ScaleSteps *s, ResamplePart *params, Rounding rounding)
{
    int32_t *value = add_words(s, 8LL * params->dst.height, &params->rounding);

    for (int y = 0; value && y < params->dst.height; y++, value += 8) {
        const int lift   = rounding.uncentred && rounding.uncentred[y] ? 0 : params->lift;
        const int centre = lift << params->down_shift;

        for (int x = 0; x < 8; x++)
            value[x] = (threshold_at(&rounding, x, y) << (params->down_shift - 7)) - centre;
        for (int x = 4; x < 8 && params->dst_log2_bytes == 2; x++)
            value[x] = lift;
    }
}

/** Add to the last step if that resamples between the same buffers, with the same variant. */
static void add_part(ScaleSteps *s, Component dst, Component src, const ResamplePart *part)
{
    const int across  = (part->dst.width + RESAMPLE_COLUMNS - 1) / RESAMPLE_COLUMNS;
    const int tiles   = across * ((part->dst.height + RESAMPLE_ROWS - 1) / RESAMPLE_ROWS);
    const int is_wide = src.depth > 8;
    Step *step        = s->nb_steps ? &s->steps[s->nb_steps - 1] : NULL;
    ResampleParams *params;
    int32_t *words;
    int place;

    if (!tiles || !(words = add_words(s, sizeof(*part) / 4, &place)))
        return;
    memcpy(words, part, sizeof(*part));
    if (!step || step->kernel != SCALE_RESAMPLE || step->variant != is_wide ||
        step->nb_parts == 4 || step->inputs[0] != src.buffer || step->output != dst.buffer)
        add_step(s, (Step){ SCALE_RESAMPLE, { src.buffer }, .variant = is_wide }, dst,
                 &(ResampleParams){ across }, sizeof(*params));
    if (s->error || !s->steps)
        return;

    step                          = &s->steps[s->nb_steps - 1];
    params                        = &step->params.resample;
    params->parts[step->nb_parts] = place;
    for (int i = step->nb_parts++; i < 4; i++)
        params->ends[i] += tiles;
    step->groups_x = params->pitch;
    step->groups_y = (params->ends[3] + params->pitch - 1) / params->pitch;
}

void ff_gpu_steps_check_weights(ScaleSteps *s, const SwsGPUAxis *down)
{
    for (int y = 0; down->weights && down->taps == 1 && y < down->size && !s->error; y++) {
        if (down->weights[y] != 1 << 12) {
            av_log(s->log, AV_LOG_ERROR,
                   "The scaling weights vanish: param0 or param1 is too extreme.\n");
            fail(s, AVERROR(EINVAL));
        }
    }
}

int ff_gpu_steps_is_too_steep(const SwsGPUScaler *scaler, int src_height)
{
    const int dst_height = FFMAX(scaler->down.size, RESAMPLE_ROWS);
    const int64_t rows   = (int64_t)src_height * RESAMPLE_ROWS / dst_height;
    const int most_quads = (3 + scaler->across.taps + 3) / 4;

    /* A row's work is its quads of taps, and an allowance for the tile's other loops. */
    return rows > MAX_TILE_WORK / (most_quads + 6);
}

void ff_gpu_steps_resample(ScaleSteps *s, Component dst, Component src, const SwsGPUScaler *scaler,
                           Rounding rounding)
{
    const int deep = dst.unclamped ? rounding.deep : dst.depth > 14;
    const int bits = deep ? 19 : 15; /* between the passes */
    ResamplePart params;

    src    = ff_gpu_steps_plain(s, src);
    params = (ResamplePart){
        .src             = src.plane,
        .dst             = dst.plane,
        .dst_log2_bytes  = dst.log2_bytes,
        .across_shift    = src.depth + 14 - bits,
        .across_floor    = rounding.no_undershoot ? -(1 << (bits - 1)) : INT_MIN,
        .across_peak     = (1 << bits) - 1,
        .gain            = scaler->gain,
        .offset          = (int)(scaler->offset >> 18),
        .offset_fraction = (int)(scaler->offset & ((1 << 18) - 1)),
        .down_shift      = bits + 12 - dst.depth,
        /* At 16 bits the sum fills all 32, so it is centred on zero to leave room for overshoot. */
        .lift = deep ? 1 << (dst.depth - 1) : 0,
        .peak = (1 << dst.depth) - 1,
    };
    params.across = add_axis(s, &scaler->across, src.plane.width);
    params.down   = add_axis(s, &scaler->down, src.plane.height);
    add_rounding(s, &params, rounding);
    add_part(s, dst, src, &params);
}

static Term describe_term(const MixTerm *from)
{
    return (Term){
        .offset     = from->src.plane.offset,
        .stride     = from->src.plane.stride,
        .log2_bytes = from->src.log2_bytes,
        .sampling   = from->sampling,
        .gain       = from->gain,
        .lookup     = from->lookup,
    };
}

void ff_gpu_steps_mix(ScaleSteps *s, Component dst, const Mix *mix)
{
    MixParams params = {
        .dst        = dst.plane,
        .first_bias = mix->first_bias,
        .other_bias = mix->other_bias,
        .carries    = mix->carries,
        .shift      = mix->shift,
        .lift       = mix->lift,
        .peak       = (1 << dst.depth) - 1,
        .dither     = mix->dither,
        .ramp       = mix->ramp,
        .dst_wide   = dst.depth > 8,
    };
    Term *const terms[3] = { &params.term0, &params.term1, &params.term2 };
    Step step            = { SCALE_MIX };

    for (int i = 0; i < 3; i++) {
        *terms[i]      = describe_term(&mix->terms[i]);
        step.inputs[i] = mix->terms[i].src.buffer;
    }
    if (mix->ramp)
        params.peak = mix->ramp_size - 1;
    add_step(s, step, dst, &params, sizeof(params));
}

void ff_gpu_steps_look_up(ScaleSteps *s, Component dst, const Component rgb[3], int cube, int i)
{
    const CubeParams params = { dst.plane, rgb->plane.stride, cube, i };
    const Step step         = { SCALE_CUBE, { rgb[0].buffer, rgb[1].buffer, rgb[2].buffer } };

    add_step(s, step, dst, &params, sizeof(params));
}

void ff_gpu_steps_interleave(ScaleSteps *s, Plane plane, const Component *parts,
                             const Component *src, int nb_parts)
{
    InterleaveParams params = {
        .dst     = plane,
        .wide    = parts->depth > 8,
        .shift   = parts->shift,
        .swapped = parts->swapped,
    };
    Slot *const slots[4] = { &params.slot0, &params.slot1, &params.slot2, &params.slot3 };
    Step step            = { SCALE_INTERLEAVE };

    for (int i = 0; i < nb_parts; i++)
        params.nb_slots = FFMAX(params.nb_slots, parts[i].step);
    for (int i = 0; i < nb_parts; i++) {
        for (int n = 0, slot = parts[i].first; slot < params.nb_slots; n++, slot += parts[i].step) {
            *slots[slot]      = (Slot){ src[i].plane.stride, n, params.nb_slots / parts[i].step,
                                        src[i].plane.width - 1 };
            step.inputs[slot] = src[i].buffer;
        }
    }
    add_step(s, step, (Component){ SCALE_DESTINATION, plane }, &params, sizeof(params));
}

void ff_gpu_steps_pack(ScaleSteps *s, PackParams how, const Component *parts, const Component *src,
                       int nb_parts)
{
    Field *const fields[3] = { &how.field0, &how.field1, &how.field2 };
    Step step              = { SCALE_PACK };

    av_assert0(nb_parts <= 3);
    for (int i = 0; i < nb_parts; i++) {
        *fields[i]     = (Field){ src[i].plane.stride, src[i].log2_bytes, parts[i].shift };
        step.inputs[i] = src[i].buffer;
    }
    add_step(s, step, (Component){ SCALE_DESTINATION, how.dst }, &how, sizeof(how));
}

static void declare_step(GPUPasses *passes, const Step *step, int table)
{
    const int nb_inputs         = kernels[step->kernel].nb_inputs;
    int buffers[MAX_INPUTS + 2] = { 0 };

    for (int i = 0; i < nb_inputs; i++)
        buffers[i] = step->inputs[i] == SCALE_ABSENT ? table : step->inputs[i];
    buffers[nb_inputs] = step->output;
    ff_gpu_add_pass(passes, &(GPUPass){
                                .kernel      = kernels[step->kernel].name,
                                .variant     = step->variant,
                                .buffers     = buffers,
                                .params      = &step->params,
                                .params_size = step->params_size,
                                .grid        = { step->groups_x, step->groups_y },
                            });
}

void ff_gpu_steps_discard(ScaleSteps *s)
{
    av_freep(&s->words);
    av_freep(&s->steps);
}

int ff_gpu_steps_finish(ScaleSteps *s)
{
    int unused;

    add_words(s, 4, &unused); /* a buffer cannot be empty */
    if (!s->error) {
        const int table = ff_gpu_add_table(s->passes, s->words, s->nb_words * sizeof(*s->words));

        for (int i = 0; i < s->nb_steps; i++)
            declare_step(s->passes, &s->steps[i], table);
    }
    ff_gpu_steps_discard(s);
    ff_gpu_passes_fail(s->passes, s->error);
    return ff_gpu_passes_ready(s->passes);
}

void ff_gpu_steps_use_kernel(GPUPasses *passes, enum ScaleKernel kernel)
{
    for (int variant = 0; variant < kernels[kernel].nb_variants; variant++)
        ff_gpu_use_kernel(passes, kernels[kernel].name, variant);
}

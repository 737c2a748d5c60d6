/* The layers are sorted into a list for each tile, so that a workgroup sees only those near it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/text.h"
#include "libavutil/common.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "blend.h"

#define TILE_WIDTH (4 * GROUP_QUADS)
/** For one tile in one run. A layer takes up to 100 turns of loops, and lavapipe allows 65,535. */
#define MAX_DEPTH 256
/** For all tiles in one run, so that it stays short on a small GPU. */
#define MAX_ENTRIES (1 << 19)

/** The buffer of lists that kernels/params/text.h describes, while it is made. */
typedef struct Lists {
    int nb_tiles;
    int *positions; ///< for each tile: first the length of its list, then where its next entry goes
    int *words;     ///< NULL while the lengths are counted
    int nb_words;
    int depth; ///< the length of the longest list
} Lists;

static TextParams describe(GPUShape shape)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(shape.format);
    const int log2_bytes           = ff_gpu_log2_bytes(shape.format);

    return (TextParams){
        .planes         = ff_gpu_planes(shape),
        .chroma_shift_x = desc->log2_chroma_w,
        .chroma_shift_y = desc->log2_chroma_h,
        .step           = desc->comp[0].step >> log2_bytes,
        .chroma_step    = desc->comp[1].step >> log2_bytes,
    };
}

/** Count or enter a layer in the lists of the tiles that it touches. @param word its first */
static void enter_layer(Lists *lists, const TextParams *p, const TextLayer *layer, int word)
{
    int *positions = lists->positions;

    for (int i = 0; i < p->planes.count; i++) {
        const Plane plane      = plane_of(p->planes, i);
        const int is_chroma    = i == 1 || i == 2;
        const int shift_x      = is_chroma ? p->chroma_shift_x : 0;
        const int shift_y      = is_chroma ? p->chroma_shift_y : 0;
        const int step         = is_chroma ? p->chroma_step : p->step;
        const int first_across = (layer->left >> shift_x) * step / TILE_WIDTH;
        const int last_across  = (AV_CEIL_RSHIFT(layer->right, shift_x) * step - 1) / TILE_WIDTH;
        const int first_down   = (layer->top >> shift_y) / GROUP_ROWS;
        const int last_down    = ((layer->bottom - 1) >> shift_y) / GROUP_ROWS;

        for (int y = first_down; y <= last_down; y++) {
            for (int x = first_across; x <= last_across; x++) {
                const int position = positions[y * tiles_across(plane) + x]++;

                if (lists->words)
                    lists->words[position] = word;
            }
        }
        positions += tiles_in(plane, GROUP_ROWS);
    }
}

static void enter_layers(Lists *lists, const TextParams *p, const GPUDrawing *drawing)
{
    for (int offset = 0; offset < drawing->size; offset = ff_gpu_next_layer(drawing, offset))
        enter_layer(lists, p, (const TextLayer *)(drawing->data + offset), offset / 4);
}

/** Allocate the lists whose lengths have been counted, and note where each begins. */
static int lay_out(Lists *lists)
{
    int64_t nb_words = lists->nb_tiles + 1;

    for (int i = 0; i < lists->nb_tiles; i++) {
        nb_words += lists->positions[i];
        lists->depth = FFMAX(lists->depth, lists->positions[i]);
    }
    if (nb_words > INT_MAX / 4)
        return AVERROR(ENOMEM);
    lists->nb_words = (int)nb_words;
    lists->words    = av_malloc_array(nb_words, sizeof(*lists->words));
    if (!lists->words)
        return AVERROR(ENOMEM);

    lists->words[0] = lists->nb_tiles + 1;
    for (int i = 0; i < lists->nb_tiles; i++) {
        lists->words[i + 1] = lists->words[i] + lists->positions[i];
        lists->positions[i] = lists->words[i];
    }
    return 0;
}

/** The caller frees the arrays, whatever the result. */
static int make_lists(Lists *lists, const TextParams *p, const GPUDrawing *drawing)
{
    int ret;

    for (int i = 0; i < p->planes.count; i++)
        lists->nb_tiles += tiles_in(plane_of(p->planes, i), GROUP_ROWS);
    lists->positions = av_calloc(lists->nb_tiles, sizeof(*lists->positions));
    if (!lists->positions)
        return AVERROR(ENOMEM);
    enter_layers(lists, p, drawing);
    ret = lay_out(lists);
    if (ret >= 0)
        enter_layers(lists, p, drawing);
    return ret;
}

static int depth_of_one_run(const Lists *lists)
{
    if (lists->nb_words - lists->nb_tiles <= MAX_ENTRIES)
        return MAX_DEPTH;
    return av_clip(MAX_ENTRIES / FFMAX(lists->nb_tiles, 1), 1, MAX_DEPTH);
}

void ff_gpu_use_blending(GPUPasses *passes, enum AVPixelFormat format)
{
    ff_gpu_use_kernel(passes, "text", ff_gpu_log2_bytes(format));
}

void ff_gpu_add_blending(GPUPasses *passes, const GPUDrawing *drawing, GPUShape shape)
{
    TextParams p  = describe(shape);
    Lists lists   = { 0 };
    const int ret = make_lists(&lists, &p, drawing);

    if (ret >= 0) {
        const int layers = ff_gpu_add_table(passes, drawing->data, drawing->size);
        const int tiles =
            ff_gpu_add_table(passes, lists.words, lists.nb_words * sizeof(*lists.words));

        p.count = depth_of_one_run(&lists);
        for (p.first = 0; p.first < lists.depth; p.first += p.count)
            ff_gpu_add_pass(passes,
                            &(GPUPass){ "text", ff_gpu_log2_bytes(shape.format),
                                        GPU_BUFFERS(GPU_INPUT(0), layers, tiles, GPU_OUTPUT(0)),
                                        GPU_PARAMS(p), ff_gpu_grid(p.planes, GROUP_ROWS) });
    }
    ff_gpu_passes_fail(passes, ret);
    av_free(lists.positions);
    av_free(lists.words);
}

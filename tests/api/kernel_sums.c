/* The kernels that keep large sums, against plain C: idet's totals, and avgblur's widest boxes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>

#include "kernels/params/idet.h"
#include "libavutil/mem.h"
#include "kernel_fixture.h"

#define SEED 1

extern const AVGPUKernel ff_gpu_kernel_idet;

static AVGPUContext *gpu;
static AVLFG rng;

typedef struct Shape {
    int width, height;
    int chroma_shift; ///< both ways
    int nb_planes;
    int wide;
} Shape;

/** Three frames in a row. The padding of their rows is as random as their samples. */
typedef struct Clip {
    Planes planes;
    int wide;
    size_t nb_words;
    uint32_t *frames[3];
} Clip;

enum {
    PREV,
    CUR,
    NEXT
};

typedef struct Totals {
    int64_t alpha[2], delta, gamma[2];
} Totals;

static Plane make_plane(int offset, int width, int height, int wide)
{
    return (Plane){ offset, FFALIGN(width << wide, 64) / 4, width, height };
}

static Clip make_clip(Shape shape)
{
    const Plane luma = make_plane(0, shape.width, shape.height, shape.wide);
    const Plane chroma =
        make_plane(luma.stride * luma.height, AV_CEIL_RSHIFT(shape.width, shape.chroma_shift),
                   AV_CEIL_RSHIFT(shape.height, shape.chroma_shift), shape.wide);
    Clip clip        = { .planes = { luma, chroma, shape.nb_planes }, .wide = shape.wide };
    const Plane last = plane_of(clip.planes, shape.nb_planes - 1);

    clip.nb_words = last.offset + (size_t)last.stride * last.height;
    for (int i = 0; i < 3; i++)
        clip.frames[i] = random_words(&rng, clip.nb_words);
    return clip;
}

static int sample(const Clip *clip, int frame, Plane plane, int x, int y)
{
    const uint32_t *row = clip->frames[frame] + plane.offset + (ptrdiff_t)y * plane.stride;

    if (clip->wide)
        return (int)(row[x / 2] >> x % 2 * 16 & 0xFFFF);
    return (int)(row[x / 4] >> x % 4 * 8 & 0xFF);
}

static void add_plane(Totals *totals, const Clip *clip, Plane plane)
{
    for (int y = 2; y < plane.height - 2; y++) {
        const int field = y % 2;

        for (int x = 0; x < plane.width; x++) {
            const int around =
                sample(clip, CUR, plane, x, y - 1) + sample(clip, CUR, plane, x, y + 1);
            const int was     = sample(clip, PREV, plane, x, y);
            const int is      = sample(clip, CUR, plane, x, y);
            const int will_be = sample(clip, NEXT, plane, x, y);

            totals->alpha[field] += abs(around - 2 * was);
            totals->alpha[!field] += abs(around - 2 * will_be);
            totals->delta += abs(around - 2 * is);
            totals->gamma[!field] += abs(2 * is - 2 * was);
        }
    }
}

static Totals totals_on_device(const Clip *clip)
{
    AVGPUProgram *program   = program_of(gpu, &ff_gpu_kernel_idet, clip->wide);
    const IdetParams params = { .planes = clip->planes };
    const int across        = tiles_across(clip->planes.luma);
    uint32_t *stale         = random_words(&rng, (size_t)IDET_WORDS);
    AVGPUBinding bindings[4];
    uint32_t *words;
    Totals totals;
    int tiles = 0;

    for (int i = 0; i < clip->planes.count; i++)
        tiles += tiles_in(plane_of(clip->planes, i), IDET_ROWS);
    for (int i = 0; i < 3; i++)
        bindings[i] = bind_words(gpu, clip->frames[i], clip->nb_words);
    bindings[3] = bind_words(gpu, stale, (size_t)IDET_WORDS);

    CHECK(av_gpu_fill(bindings[3], 0) >= 0);
    CHECK(av_gpu_dispatch(program, bindings, 4, &params, sizeof(params), across,
                          (tiles + across - 1) / across) >= 0);
    words = read_words(gpu, bindings[3].buffer, (size_t)IDET_WORDS);
    idet_totals((const int32_t *)words, totals.alpha, &totals.delta, totals.gamma);

    av_free(words);
    av_free(stale);
    unbind(bindings, 4);
    return totals;
}

static void print_totals(const char *label, const Totals *t)
{
    fprintf(stderr,
            "%s: alpha %" PRId64 " %" PRId64 ", delta %" PRId64 ", gamma %" PRId64 " %" PRId64 "\n",
            label, t->alpha[0], t->alpha[1], t->delta, t->gamma[0], t->gamma[1]);
}

/** Compare the totals, and free the clip. */
static Totals check_clip(Clip *clip)
{
    const Totals got = totals_on_device(clip);
    Totals want      = { 0 };
    int same;

    for (int i = 0; i < clip->planes.count; i++)
        add_plane(&want, clip, plane_of(clip->planes, i));
    same = !memcmp(&got, &want, sizeof(want));
    if (!same) {
        fprintf(stderr, "%dx%d, %d planes, wide=%d\n", clip->planes.luma.width,
                clip->planes.luma.height, clip->planes.count, clip->wide);
        print_totals("got", &got);
        print_totals("want", &want);
    }
    CHECK(same);
    for (int i = 0; i < 3; i++)
        av_freep(&clip->frames[i]);
    return got;
}

static int random_below(int limit)
{
    return (int)(av_lfg_get(&rng) % limit);
}

static void test_idet(void)
{
    static const int plane_counts[] = { 1, 3, 4 };

    for (int i = 0; i < 120; i++) {
        /* A third of the frames are so small that few of their rows count, or none. */
        const int is_tiny = i % 3 == 0;
        Shape shape       = { .wide = i % 2 };
        Clip clip;

        shape.width        = 1 + random_below(is_tiny ? 9 : 300);
        shape.height       = 1 + random_below(is_tiny ? 9 : 3 * IDET_ROWS);
        shape.chroma_shift = random_below(3);
        shape.nb_planes    = plane_counts[random_below(3)];
        clip               = make_clip(shape);
        check_clip(&clip);
    }
}

/** Rows of black and white in turn, which the other frames invert or repeat, give the highest sums.
 */
static void test_idet_8k(void)
{
    Clip clip = make_clip((Shape){ .width = 8192, .height = 4320, .nb_planes = 1, .wide = 1 });
    const Plane plane = clip.planes.luma;
    Totals totals;

    for (int y = 0; y < plane.height; y++) {
        const size_t row = (size_t)y * plane.stride;
        const int byte   = y % 2 * 0xFF;

        memset(clip.frames[PREV] + row, 0xFF - byte, plane.stride * sizeof(uint32_t));
        memset(clip.frames[CUR] + row, byte, plane.stride * sizeof(uint32_t));
        memset(clip.frames[NEXT] + row, byte, plane.stride * sizeof(uint32_t));
    }
    totals = check_clip(&clip);
    CHECK(totals.delta == INT64_C(2) * 65535 * 8192 * (4320 - 4));
}

static void check_blur(enum AVPixelFormat format, int w, int h, int radius_x, int radius_y,
                       enum Content content)
{
    AVFrame *frame = make_frame(format, w, h, content, av_lfg_get(&rng));
    static Graph twin, original;
    char description[64];

    snprintf(description, sizeof(description), "avgblur_gpu=%d:15:%d", radius_x, radius_y);
    fprintf(stderr, "%s %dx%d %s\n", av_get_pix_fmt_name(format), w, h, description);
    frame->pts = 0;
    CHECK(graph_open(&original, with_originals(description), frame) >= 0);
    CHECK(graph_open(&twin, description, frame) >= 0);
    CHECK(graph_push(&original, frame) >= 0);
    CHECK(graph_push(&original, NULL) >= 0);
    CHECK(graph_push(&twin, frame) >= 0);
    CHECK(graph_push(&twin, NULL) >= 0);
    CHECK(twin.sinks[0].nb_frames == 1);
    CHECK_SAME(compare_sinks(twin.sinks, original.sinks, 0));
    graph_close(&twin);
    graph_close(&original);
    av_frame_free(&frame);
}

/** The radii lie on both sides of those at which the kernel changes its method or its runs. */
static void test_avgblur(void)
{
    static const int radii[] = { 16, 17, 63, 64, 127, 128, 129, 300, 1024 };

    for (size_t i = 0; i < FF_ARRAY_ELEMS(radii); i++) {
        const int radius = radii[i];
        const int length = 4 * radius + 5 + random_below(200);

        check_blur(AV_PIX_FMT_YUVA420P, length, 13, radius, 2, NOISE);
        check_blur(AV_PIX_FMT_YUV420P16, length, 13, radius, 2, NOISE);
        check_blur(AV_PIX_FMT_YUVA420P, 13, length, 2, radius, NOISE);
        check_blur(AV_PIX_FMT_YUV420P16, 13, length, 2, radius, NOISE);
    }
    check_blur(AV_PIX_FMT_GRAY16, 2101, 2051, 1024, 1024, EXTREMES);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "idet", test_idet },
        { "idet-8k", test_idet_8k },
        { "avgblur", test_avgblur },
    };
    int status;

    av_log_set_level(AV_LOG_ERROR);
    av_lfg_init(&rng, SEED);
    gpu    = open_device();
    status = run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
    av_gpu_unref(&gpu);
    return status;
}

/* Compares deinterlace_gpu with its reference, byte for byte.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "libavutil/imgutils.h"
#include "libavutil/mem.h"
#include "deinterlace_reference.h"
#include "harness.h"

#define MAX_INPUTS 4

enum Scene {
    UNRELATED, ///< noise
    SATURATED, ///< only the extremes, which give the largest sums
    STRIPES,   ///< the steepest slopes, which turn round from field to field
    ILLEGAL,   ///< with bits beyond the depth
    MOVING,    ///< two layers, beside an area at rest
    NB_SCENES,
};

typedef struct Case {
    enum AVPixelFormat format;
    int width, height, nb_frames;
    enum Scene scene;
    int is_best, is_top_first, nb_outputs;
    double speeds[2][2]; ///< of the layers, in pixels from field to field
} Case;

static AVLFG rng;

static int below(int limit)
{
    return (int)((av_lfg_get(&rng) >> 4) % limit);
}

static double texture(double x, double y)
{
    return 0.5 + 0.2 * sin(x * 0.05 + 2 * sin(y * 0.03)) + 0.15 * sin(y * 0.31 + x * x * 0.001) +
           0.1 * sin(x * 0.9) * sin(y * 1.7);
}

static int sample_of(const Case *c, int peak, int x, int y, int time)
{
    const double *speed = c->speeds[x + y > (c->width + c->height) / 2];

    switch (c->scene) {
    case UNRELATED:
        return below(peak + 1);
    case SATURATED:
        return peak * below(2);
    case STRIPES:
        return peak * ((x / 2 + (x > c->width / 2 ? y / 2 : 0) + time / 2 + time) & 1);
    case ILLEGAL:
        return below(peak > 255 ? 65536 : 256);
    default:
        time *= x > c->width / 8;
        return (int)(peak * texture(x - time * speed[0], y - time * speed[1]));
    }
}

static AVFrame *shoot(const Case *c, int number)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(c->format);
    const int peak                 = (1 << desc->comp[0].depth) - 1;
    AVFrame *frame                 = make_frame(c->format, c->width, c->height, FLAT, 1);

    for (int i = 0; i < desc->nb_components; i++) {
        const int plane = desc->comp[i].plane;

        for (int y = 0; y < component_height(frame, i); y++) {
            uint8_t *row   = frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane];
            const int time = 2 * number + ((y & 1) == c->is_top_first);

            for (int x = 0; x < component_width(frame, i); x++) {
                if (peak > 255)
                    ((uint16_t *)row)[x] = sample_of(c, peak, x, y, time);
                else
                    row[x] = sample_of(c, peak, x, y, time);
            }
        }
    }
    frame->pts = number;
    frame->flags |= AV_FRAME_FLAG_INTERLACED;
    if (c->is_top_first)
        frame->flags |= AV_FRAME_FLAG_TOP_FIELD_FIRST;
    return frame;
}

/** Describe the size and depth of a plane. */
static Window shape_of(const AVFrame *frame, int plane)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(frame->format);
    Window w                       = { .depth = desc->comp[0].depth };

    if (plane == 1 || plane == 2) {
        w.shift_x = desc->log2_chroma_w;
        w.shift_y = desc->log2_chroma_h;
    }
    w.width  = AV_CEIL_RSHIFT(frame->width, w.shift_x);
    w.height = AV_CEIL_RSHIFT(frame->height, w.shift_y);
    return w;
}

static uint16_t *read_plane(const AVFrame *frame, int plane)
{
    const Window w    = shape_of(frame, plane);
    uint16_t *samples = av_malloc_array(w.height, w.width * sizeof(*samples));

    CHECK(samples);
    for (int y = 0; y < w.height; y++) {
        const uint8_t *row = frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane];

        for (int x = 0; x < w.width; x++)
            samples[y * w.width + x] = w.depth > 8 ? ((const uint16_t *)row)[x] : row[x];
    }
    return samples;
}

/** @param frames a plane of each frame of the stream */
static Window window_at(const Case *c, Window w, uint16_t *const *frames, int number, int is_second)
{
    const int is_first = number == 0, is_last = number == c->nb_frames - 1;
    int before = is_first ? number + 1 : number - 1;
    int after  = is_last ? number - 1 : number + 1;

    if (c->nb_frames == 1)
        before = after = 0;
    w.parity                  = is_second == c->is_top_first;
    w.current                 = frames[number];
    w.neighbours[NEAR_BEFORE] = frames[is_second ? number : before];
    w.neighbours[NEAR_AFTER]  = frames[is_second ? after : number];
    w.neighbours[FAR_BEFORE]  = frames[before];
    w.neighbours[FAR_AFTER]   = frames[after];
    w.is_missing[NEAR_BEFORE] = is_first && !is_second;
    w.is_missing[NEAR_AFTER]  = is_last && is_second;
    w.is_missing[FAR_BEFORE]  = is_first;
    w.is_missing[FAR_AFTER]   = is_last;
    return w;
}

static void check_plane(const Case *c, const Window *w, const Motion *motion, const AVFrame *out,
                        int plane)
{
    uint16_t *got = read_plane(out, plane), *want = read_plane(out, plane);

    deinterlace_plane(w, motion, c->is_best ? BEST_TERMS : FAST_TERMS, want);
    for (int i = 0; i < w->width * w->height; i++) {
        if (got[i] != want[i])
            fprintf(stderr, "pts %" PRId64 ", plane %d, at %d,%d: got %d, not %d\n", out->pts,
                    plane, i % w->width, i / w->width, got[i], want[i]);
        CHECK(got[i] == want[i]);
    }
    av_free(got);
    av_free(want);
}

static void check_output(const Case *c, AVFrame *const *in, const AVFrame *out, int index)
{
    Motion motion;

    for (int plane = 0; plane < av_pix_fmt_count_planes(c->format); plane++) {
        uint16_t *frames[MAX_INPUTS] = { NULL };
        Window w;

        for (int i = 0; i < c->nb_frames; i++)
            frames[i] = read_plane(in[i], plane);
        w = window_at(c, shape_of(out, plane), frames, index / c->nb_outputs,
                      index % c->nb_outputs);
        if (plane == 0)
            search_motion(&w, &motion);
        check_plane(c, &w, &motion, out, plane);
        for (int i = 0; i < c->nb_frames; i++)
            av_free(frames[i]);
    }
    free_motion(&motion);
}

static void check_case(const Case *c)
{
    AVFrame *in[MAX_INPUTS];
    char description[64];
    static Graph g;

    snprintf(description, sizeof(description), "deinterlace_gpu=mode=%d:quality=%s",
             c->nb_outputs - 1, c->is_best ? "best" : "fast");
    fprintf(stderr, "%s, %d of %dx%d %s, scene %d\n", description, c->nb_frames, c->width,
            c->height, av_get_pix_fmt_name(c->format), c->scene);
    for (int i = 0; i < c->nb_frames; i++) {
        in[i] = shoot(c, i);
        CHECK(i || graph_open(&g, description, in[0]) >= 0);
        CHECK(graph_push(&g, in[i]) >= 0);
    }
    CHECK(graph_push(&g, NULL) >= 0 && g.sinks->nb_frames == c->nb_frames * c->nb_outputs);
    for (int i = 0; i < g.sinks->nb_frames; i++)
        check_output(c, in, g.sinks->frames[i], i);
    for (int i = 0; i < c->nb_frames; i++)
        av_frame_free(&in[i]);
    graph_close(&g);
}

static Case random_case(enum AVPixelFormat format, enum Scene scene, int is_best)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(format);
    const int reach                = below(4) ? 70 : 3;
    Case c                         = { format, .scene = scene, .is_best = is_best };

    /* The smallest that bwdif takes, and upwards. */
    c.width        = (2 << desc->log2_chroma_w) + 1 + below(2 * reach);
    c.height       = (3 << desc->log2_chroma_h) + 1 + below(reach / 2);
    c.nb_frames    = 1 + below(MAX_INPUTS);
    c.is_top_first = below(2);
    c.nb_outputs   = below(4) ? 2 : 1;
    for (int i = 0; i < 4; i++)
        c.speeds[i / 2][i % 2] = (below(201) - 100) / 37.0;
    return c;
}

static void test_formats(void)
{
    const enum AVPixelFormat *formats = formats_of("bwdif");
    int count                         = 0;

    av_lfg_init(&rng, 1);
    for (; formats[count] != AV_PIX_FMT_NONE; count++) {
        const Case c = random_case(formats[count], count % NB_SCENES, count & 1);

        check_case(&c);
    }
    CHECK(count > 30);
}

static void test_scenes(void)
{
    static const int formats[] = { AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV422P10, AV_PIX_FMT_GRAY16 };

    av_lfg_init(&rng, 2);
    for (size_t i = 0; i < 2 * FF_ARRAY_ELEMS(formats); i++) {
        for (int scene = 0; scene < NB_SCENES; scene++) {
            Case c = random_case(formats[i / 2], scene, i & 1);

            c.nb_frames = 3;
            check_case(&c);
        }
    }
}

/** Every level of the search has several blocks and long vectors, and on a software device the
 * network takes several bands. */
static void test_large(void)
{
    for (int is_best = 0; is_best < 2; is_best++)
        check_case(&(Case){ AV_PIX_FMT_GRAY8,
                            is_best ? 901 : 1403,
                            490,
                            2,
                            MOVING,
                            is_best,
                            is_best,
                            1,
                            { { 21.3, -9.6 }, { -40.2, 3.1 } } });
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "formats", test_formats },
        { "scenes", test_scenes },
        { "large", test_large },
    };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

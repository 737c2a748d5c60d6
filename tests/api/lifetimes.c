/* Graphs, frames and contexts that end in any order, and nothing that grows meanwhile.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <dirent.h>
#include <malloc.h>

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "harness.h"

#define SHARPEN "convolution_gpu=0 -1 0 -1 5 -1 0 -1 0"
#define SCALE   "scale_gpu=40:30:flags=lanczos+accurate_rnd+bitexact"
#define CHAIN   DOUBLER "," SCALE "," SHARPEN

static const char *const graphs[] = {
    CHAIN,
    SCALE ",negate," SHARPEN ",split[a][b];[a]null;[b]hflip_gpu", /* pinned input, and an offer */
    SCALE ",split[a][b];[b]setpts=PTS+2,format=yuv420p[b];[a]hflip_gpu[a];[a][b]hstack",
    SCALE ",trim=start_frame=99,hflip_gpu", /* runs that nothing ever submits */
};

static Graph twin, original;

static AVFrame *picture(int w, int h, unsigned seed)
{
    return make_frame(AV_PIX_FMT_YUV420P, w, h, NOISE, seed);
}

static void start(Graph *g, const char *description, AVFrame *frame, int count)
{
    g->holding = 1;
    use_plain_c(g == &original);
    CHECK(graph_open(g, g == &original ? with_originals(description) : description, frame) >= 0);
    frame->duration = 1;
    for (frame->pts = 0; frame->pts < count; frame->pts++)
        CHECK(graph_push(g, frame) >= 0);
}

static void run_to_end(Graph *g, const char *description, AVFrame *frame, int count)
{
    start(g, description, frame, count);
    CHECK(graph_push(g, NULL) >= 0 && g->sinks[0].nb_frames);
}

/** What a freed graph left on the device must not spoil the next, nor stay behind. */
static void test_in_flight(void)
{
    AVGPUContext *gpu = open_device();
    /* The larger goes through the threads that copy. */
    AVFrame *frames[2] = { picture(64, 48, 1), picture(640, 360, 2) }, *other = picture(64, 48, 3);
    int held = 0;

    run_to_end(&original, CHAIN, other, 2);
    for (size_t g = 0; g < FF_ARRAY_ELEMS(graphs); g++) {
        for (int count = 0; count < 8; count++) {
            AVFrame *frame = frames[count % 4 == 3];

            start(&twin, graphs[g], frame, count);
            held += avfilter_graph_gpu_held(twin.graph);
            graph_close(&twin);

            run_to_end(&twin, CHAIN, other, 2);
            CHECK_SAME(compare_sinks(twin.sinks, original.sinks, 0));
            graph_close(&twin);
            CHECK(av_frame_is_writable(frame));
            CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT) == 0);
        }
    }
    CHECK(held > 50);
    av_gpu_unref(&gpu);

    /* Now each takes its context with it. */
    for (size_t g = 0; g < FF_ARRAY_ELEMS(graphs); g++) {
        start(&twin, graphs[g], frames[1], 3);
        graph_close(&twin);
        CHECK(av_frame_is_writable(frames[1]));
    }
    graph_close(&original);
    av_frame_free(&frames[0]);
    av_frame_free(&frames[1]);
    av_frame_free(&other);
}

/** Frames of a closed context can be read, written, and filtered on another. */
static void test_outliving(void)
{
    AVFrame *frame = picture(64, 48, 1), *kept, *on_device = av_frame_alloc(), *want;
    AVGPUContext *gpu;

    run_to_end(&original, CHAIN, frame, 3);
    CHECK(want = av_frame_clone(original.sinks[0].frames[5]));
    graph_close(&original);
    run_to_end(&twin, CHAIN, frame, 3);
    CHECK(kept = av_frame_clone(twin.sinks[0].frames[5]));

    gpu = open_device();
    CHECK(on_device);
    on_device->format = kept->format;
    on_device->width  = kept->width;
    on_device->height = kept->height;
    CHECK(av_gpu_frame_get_buffer(gpu, AV_GPU_MEMORY_DEVICE, on_device) >= 0);
    CHECK(av_gpu_frame_upload(on_device, kept) >= 0);
    graph_close(&twin);
    av_gpu_unref(&gpu);

    CHECK_SAME(compare_pixels(kept, want, 0));
    CHECK(av_frame_is_writable(kept));
    CHECK(av_gpu_frame_download(kept, on_device) == AVERROR(EINVAL));
    kept->data[0][0] = want->data[0][0] ^= 0xFF;

    gpu = open_device();
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == 0); /* so the first is closed */
    run_to_end(&original, SHARPEN, want, 2);
    run_to_end(&twin, SHARPEN, kept, 2);
    av_frame_free(&kept);
    av_frame_free(&on_device); /* the last of the first context, while the second is open */
    CHECK_SAME(compare_sinks(twin.sinks, original.sinks, 0));

    av_gpu_unref(&gpu);
    graph_close(&twin);
    graph_close(&original);
    av_frame_free(&want);
    av_frame_free(&frame);
}

static int count_entries(const char *path)
{
    DIR *dir  = opendir(path);
    int count = 0;

    CHECK(dir);
    while (readdir(dir))
        count++;
    closedir(dir);
    return count;
}

typedef struct Usage {
    int64_t heap, pool;
    int threads, files;
} Usage;

static Usage usage(const AVGPUContext *gpu)
{
    Usage u = { 0,
                av_gpu_total(gpu, AV_GPU_TOTAL_DEVICE_PEAK) +
                    av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_PEAK),
                count_entries("/proc/self/task"), count_entries("/proc/self/fd") };

#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
    u.heap = (int64_t)(mallinfo2().uordblks + mallinfo2().hblkhd);
#endif
    fprintf(stderr, "heap %" PRId64 ", pool %" PRId64 ", %d threads, %d files\n", u.heap, u.pool,
            u.threads, u.files);
    return u;
}

#define ROUNDS           10
#define GRAPHS_PER_ROUND 100
#define SMALLEST_BLOCK   32 ///< of malloc()

static void test_many_graphs(void)
{
    AVGPUContext *gpu = open_device();
    AVFrame *frame    = picture(32, 16, 1);
    Usage after[ROUNDS], *last = &after[ROUNDS - 1];
    int flat_rounds = 0;

    run_to_end(&original, CHAIN, frame, 1);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 1; i <= GRAPHS_PER_ROUND; i++) {
            if (i % 5) {
                start(&twin, graphs[i % 5 - 1], frame, i % 3);
            } else {
                run_to_end(&twin, CHAIN, frame, 1);
                CHECK_SAME(compare_sinks(twin.sinks, original.sinks, 0));
            }
            graph_close(&twin);
        }
        after[round] = usage(gpu);
        flat_rounds += round && after[round].heap - after[round - 1].heap <
                                    GRAPHS_PER_ROUND * SMALLEST_BLOCK / 2;
    }
    /* Pools step up when more work than ever happens to be in flight. A leak shows every time. */
    CHECK(flat_rounds >= 3);
    CHECK(last->heap - after->heap < 4 << 20);
    CHECK(last->pool <= 2 * after->pool);
    CHECK(last->threads <= after->threads && last->files <= after->files);

    graph_close(&original);
    av_frame_free(&frame);
    av_gpu_unref(&gpu);
}

static void test_many_contexts(void)
{
    AVFrame *frame = picture(640, 360, 1);
    Usage first, last;

    for (int i = 0; i < 80; i++) {
        AVGPUContext *gpu = open_device();

        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == 0);
        *(i == 1 ? &first : &last) = usage(gpu);
        run_to_end(&twin, "hflip_gpu", frame, 1);
        av_gpu_unref(&gpu);
        graph_close(&twin);
    }
    /* A thread is still listed for a moment after it was joined, and drivers open files in passing.
     */
    CHECK(last.threads <= first.threads + 2 && last.files <= first.files + 2);
    av_frame_free(&frame);
}

#define BACKLOG 200
#define DEPTH   4
#define RESERVE 16 ///< output frames that a twin sets aside once, in a long stream

/** However much input waits, twins take only what the frames that were asked for need. */
static void test_slow_consumer(void)
{
    AVGPUContext *gpu = open_device();
    AVFrame *frame = picture(64, 48, 1), *out = av_frame_alloc();
    const int64_t frame_bytes = 12288; /* the largest here, as the pool rounds it */
    int taken                 = 0;

    CHECK(out && graph_open(&twin, CHAIN ":async_depth=" AV_STRINGIFY(DEPTH), frame) >= 0);
    for (frame->pts = 0; frame->pts < BACKLOG; frame->pts++)
        CHECK(av_buffersrc_write_frame(twin.source, frame) >= 0);
    CHECK(av_buffersrc_write_frame(twin.source, NULL) >= 0);
    while (av_buffersink_get_frame(twin.sinks[0].filter, out) >= 0) {
        av_frame_unref(out);
        taken++;
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_DOWNLOADS) <= taken + DEPTH);
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) <= taken / 2 + DEPTH);
    }
    CHECK(taken == 2 * BACKLOG);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_DEVICE_PEAK) <= frame_bytes * 6 * DEPTH);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_PEAK) <= frame_bytes * (3 * DEPTH + RESERVE));

    graph_close(&twin);
    av_frame_free(&frame);
    av_frame_free(&out);
    av_gpu_unref(&gpu);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "in-flight", test_in_flight },         { "outliving", test_outliving },
        { "many-graphs", test_many_graphs },     { "many-contexts", test_many_contexts },
        { "slow-consumer", test_slow_consumer },
    };

    av_log_set_level(AV_LOG_WARNING);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

/* Loops a short clip through the main chain, and compares every frame with what the originals make
 * of it. Fails if one differs, or if memory grows after the first tenth.
 * usage: soak WIDTH HEIGHT PERIODS     each has 16 frames in and 32 out
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <pthread.h>
#include <sys/resource.h>

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "libavutil/imgutils.h"
#include "libavutil/threadmessage.h"
#include "harness.h"

#define CLIP       16
#define PERIOD     (2 * CLIP)
#define NB_THREADS 4
/** For what the C library and the driver keep. A leak of 40 bytes a frame is more in a million. */
#define SLACK_BYTES (32 << 20)

typedef struct Pair {
    AVFrame *got;
    const AVFrame *want;
    int64_t number;
} Pair;

typedef struct Memory {
    int64_t resident, pinned, device;
} Memory;

static void *compare(void *queue)
{
    Pair pair;

    while (av_thread_message_queue_recv(queue, &pair, 0) >= 0) {
        for (int plane = 0; plane < 3; plane++) {
            for (ptrdiff_t y = 0; y < component_height(pair.want, plane); y++) {
                if (memcmp(pair.got->data[plane] + y * pair.got->linesize[plane],
                           pair.want->data[plane] + y * pair.want->linesize[plane],
                           component_width(pair.want, plane)) != 0) {
                    fprintf(stderr, "Frame %" PRId64 " differs.\n", pair.number);
                    CHECK(0);
                }
            }
        }
        av_frame_free(&pair.got);
    }
    return NULL;
}

static Memory report(const AVGPUContext *gpu, int64_t frames)
{
    struct rusage usage;
    Memory peak;

    CHECK(!getrusage(RUSAGE_SELF, &usage));
    peak = (Memory){ usage.ru_maxrss * 1024, av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_PEAK),
                     av_gpu_total(gpu, AV_GPU_TOTAL_DEVICE_PEAK) };
    printf("%" PRId64 " frames equal on %s; peak KiB: resident %" PRId64 ", pinned %" PRId64
           ", device %" PRId64 "\n",
           frames, av_gpu_device_name(gpu), peak.resident >> 10, peak.pinned >> 10,
           peak.device >> 10);
    return peak;
}

static AVFrame *input(AVFrame *const *clip, int64_t number, int64_t count)
{
    if (number == count)
        return NULL;
    clip[number % CLIP]->pts = number;
    return clip[number % CLIP];
}

/** The first and the last period differ from the others, as they lack a neighbour. */
static const AVFrame *expected(const Sink *three_periods, int64_t number, int64_t periods)
{
    const int which = (number >= PERIOD) + (number >= (periods - 1) * PERIOD);
    return three_periods->frames[which * PERIOD + (int)(number % PERIOD)];
}

int main(int argc, char **argv)
{
    int64_t periods = 0;
    int w = 0, h           = 0;
    static Graph want, got = { .holding = 1 };
    pthread_t threads[NB_THREADS];
    AVThreadMessageQueue *queue;
    AVFrame *clip[CLIP];
    Memory early = { 0 }, late;
    AVGPUContext *gpu;
    int64_t count = 0;
    char chain[256];

    if (argc == 4) {
        w       = (int)strtol(argv[1], NULL, 10);
        h       = (int)strtol(argv[2], NULL, 10);
        periods = strtoll(argv[3], NULL, 10);
    }
    if (w < 16 || h < 16 || periods < 10) {
        fprintf(stderr, "usage: soak WIDTH HEIGHT PERIODS, which are at least 16, 16 and 10\n");
        return 2;
    }
    snprintf(chain, sizeof(chain),
             DOUBLER
             ",scale_gpu=%d:-2:flags=lanczos+accurate_rnd+bitexact,convolution_gpu=%s:%s:%s",
             w / 3 * 2, "0 -1 0 -1 5 -1 0 -1 0", "0 -1 0 -1 5 -1 0 -1 0", "0 -1 0 -1 5 -1 0 -1 0");
    for (int i = 0; i < CLIP; i++)
        clip[i] = make_frame(AV_PIX_FMT_YUV420P, w, h, NOISE, i);
    use_plain_c(1);
    CHECK(graph_open(&want, with_originals(chain), *clip) >= 0);
    for (int i = 0; i <= 3 * CLIP; i++)
        CHECK(graph_push(&want, input(clip, i, 3LL * CLIP)) >= 0);
    use_plain_c(0);

    gpu = open_device();
    CHECK(graph_open(&got, chain, *clip) >= 0);
    CHECK(av_thread_message_queue_alloc(&queue, NB_THREADS, sizeof(Pair)) >= 0);
    for (int i = 0; i < NB_THREADS; i++)
        CHECK(!pthread_create(&threads[i], NULL, compare, queue));
    for (int64_t i = 0; i <= periods * CLIP; i++) {
        Pair pair = { av_frame_alloc() };
        int ret   = av_buffersrc_write_frame(got.source, input(clip, i, periods * CLIP));

        CHECK(ret >= 0);
        while ((ret = av_buffersink_get_frame(got.sinks->filter, pair.got)) >= 0) {
            CHECK(count < periods * PERIOD && pair.got->pts == count);
            pair.want   = expected(want.sinks, count, periods);
            pair.number = count++;
            CHECK(av_thread_message_queue_send(queue, &pair, 0) >= 0);
            pair.got = av_frame_alloc();
            CHECK(pair.got);
        }
        CHECK(ret == AVERROR(EAGAIN) || ret == AVERROR_EOF);
        av_frame_free(&pair.got);
        if (i == periods * CLIP / 10)
            early = report(gpu, count);
    }
    av_thread_message_queue_set_err_recv(queue, AVERROR_EOF);
    for (int i = 0; i < NB_THREADS; i++)
        CHECK(!pthread_join(threads[i], NULL));

    late = report(gpu, count);
    CHECK(count == periods * PERIOD && av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == periods * CLIP);
    CHECK(late.pinned == early.pinned && late.device == early.device);
    CHECK(late.resident <= early.resident + SLACK_BYTES);

    av_thread_message_queue_free(&queue);
    graph_close(&got);
    graph_close(&want);
    av_gpu_unref(&gpu);
    for (int i = 0; i < CLIP; i++)
        av_frame_free(&clip[i]);
    return 0;
}

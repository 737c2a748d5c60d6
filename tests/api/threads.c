/* Graphs and contexts on many threads at once.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <pthread.h>
#include <unistd.h>

#include "libavutil/gpu/context.h"
#include "harness.h"

#define SHARPEN "convolution_gpu=0 -1 0 -1 5 -1 0 -1 0"

#define NB_THREADS 8
#define NB_INPUTS  4
#define PATIENCE   600 ///< seconds, after which a deadlock ends the test

/** One thread's graph, with pictures that no other has. */
typedef struct Worker {
    const char *description;
    AVFrame *inputs[NB_INPUTS];
    Graph twin, original;
    pthread_t thread;
    int index;
} Worker;

static Worker workers[NB_THREADS + 1];
static pthread_barrier_t barrier;

static void filter(const Worker *w, Graph *g, const char *description)
{
    g->holding = w->index % 3;
    CHECK(graph_open(g, description, w->inputs[0]) >= 0);
    for (int i = 0; i <= NB_INPUTS; i++)
        CHECK(graph_push(g, i < NB_INPUTS ? w->inputs[i] : NULL) >= 0);
    CHECK(g->sinks[0].nb_frames >= NB_INPUTS);
}

static void prepare(int index, const char *description, int width, int height)
{
    Worker *w = &workers[index];

    w->index       = index;
    w->description = description;
    for (int i = 0; i < NB_INPUTS; i++) {
        w->inputs[i] = make_frame(AV_PIX_FMT_YUV420P, width, height, NOISE, index * NB_INPUTS + i);
        w->inputs[i]->pts      = i;
        w->inputs[i]->duration = 1;
    }
    use_plain_c(1);
    filter(w, &w->original, with_originals(description));
    use_plain_c(0);
}

static void check_and_close(Worker *w)
{
    CHECK_SAME(compare_sinks(w->twin.sinks, w->original.sinks, 0));
    graph_close(&w->twin);
}

static void run_workers(int count, void *(*work)(void *))
{
    alarm(PATIENCE);
    CHECK(!pthread_barrier_init(&barrier, NULL, count));
    for (int i = 0; i < count; i++)
        CHECK(!pthread_create(&workers[i].thread, NULL, work, &workers[i]));
    for (Worker *w = workers; w < workers + count; w++) {
        CHECK(!pthread_join(w->thread, NULL));
        graph_close(&w->original);
        for (int i = 0; i < NB_INPUTS; i++)
            av_frame_free(&w->inputs[i]);
    }
    pthread_barrier_destroy(&barrier);
}

#define ROUNDS 3

static const GPUBackend *real_backend;

/** The ninth thread's build stands still for one whole round of the others, and goes on in the
 * next. So if it held anything that they need, they would never get here. */
static int build_slowly(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                        AVBufferRef **binary, void **program, AVBPrint *message)
{
    if (!strcmp(kernel->name, "avgblur")) {
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
    }
    return real_backend->program_build(dev, kernel, variant, binary, program, message);
}

static void *run_graphs(void *opaque)
{
    Worker *w          = opaque;
    const int is_ninth = w->index == NB_THREADS;

    for (int round = 0; round < (is_ninth ? 1 : ROUNDS); round++) {
        if (!is_ninth && round < 2)
            pthread_barrier_wait(&barrier);
        filter(w, &w->twin, w->description);
        check_and_close(w);
    }
    return NULL;
}

static void test_graphs(void)
{
    static GPUBackend slow;
    AVGPUContext *gpu;

    CHECK(!setenv("AVGPU_CACHE_DIR", "", 1) && !setenv("AVGPU_UPLOAD", "copy", 1));
    gpu                  = open_device();
    real_backend         = gpu->device->backend;
    slow                 = *real_backend;
    slow.program_build   = build_slowly;
    gpu->device->backend = &slow;

    /* Equal sizes swap buffers through the pool. The largest go through the threads that copy. */
    for (int i = 0; i < NB_THREADS; i++)
        prepare(i,
                i < 2   ? "hflip_gpu"
                : i % 2 ? DOUBLER "," SHARPEN
                        : SHARPEN ",negate,vflip_gpu",
                i < 2 ? 960 : 64, i < 2 ? 400 : 48);
    prepare(NB_THREADS, "avgblur_gpu=2", 64, 48);
    run_workers(NB_THREADS + 1, run_graphs);

    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_COMPILED) == 4); /* each once */
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == NB_INPUTS * (ROUNDS * (NB_THREADS + 3) + 1));
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT) == 0);
    av_gpu_unref(&gpu);
}

static void pass_through(AVGPUContext *gpu, const AVFrame *frame, AVFrame *result)
{
    AVFrame *on_device = av_frame_alloc();

    CHECK(on_device);
    on_device->format = result->format = frame->format;
    on_device->width = result->width = frame->width;
    on_device->height = result->height = frame->height;
    CHECK(av_gpu_frame_get_buffer(gpu, AV_GPU_MEMORY_DEVICE, on_device) >= 0);
    CHECK(av_gpu_frame_get_buffer(gpu, AV_GPU_MEMORY_PINNED, result) >= 0);
    CHECK(av_gpu_frame_upload(on_device, frame) >= 0);
    CHECK(av_gpu_frame_download(result, on_device) >= 0);
    CHECK(av_gpu_wait(gpu, av_gpu_buffer_fence(result->buf[0])) >= 0);
    av_frame_free(&on_device);
}

static AVGPUContext *opened[NB_THREADS];

static void *open_and_release(void *opaque)
{
    Worker *w       = opaque;
    AVFrame *result = av_frame_alloc();
    AVGPUContext *gpu;

    /* All who ask at once get the same. */
    pthread_barrier_wait(&barrier);
    opened[w->index] = gpu = open_device();
    pthread_barrier_wait(&barrier);
    CHECK(result && gpu == opened[0]);
    av_gpu_unref(&gpu);

    /* Then each goes its own way, so that opening meets closing. */
    for (int round = 0; round < 8; round++) {
        const int way = (w->index + round) % 4;

        if (way == 0) {
            filter(w, &w->twin, w->description);
            check_and_close(w);
            continue;
        }
        if (way == 1)
            av_gpu_keep_shared(1);
        CHECK((way == 2 ? av_gpu_open : av_gpu_open_shared)(&gpu, NULL, NULL) >= 0);
        pass_through(gpu, w->inputs[round % NB_INPUTS], result);
        av_gpu_unref(&gpu);
        if (way == 1)
            av_gpu_keep_shared(0);
        CHECK_SAME(compare_pixels(result, w->inputs[round % NB_INPUTS], 0));
        av_frame_unref(result);
    }
    av_frame_free(&result);
    return NULL;
}

static void test_contexts(void)
{
    AVGPUContext *gpu;

    for (int i = 0; i < NB_THREADS; i++)
        prepare(i, "hflip_gpu", 64, 48);
    run_workers(NB_THREADS, open_and_release);

    gpu = open_device();
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == 0); /* so no reference was left */
    av_gpu_unref(&gpu);
}

int main(int argc, char **argv)
{
    static const Test tests[] = { { "graphs", test_graphs }, { "contexts", test_contexts } };

    av_log_set_level(AV_LOG_WARNING);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

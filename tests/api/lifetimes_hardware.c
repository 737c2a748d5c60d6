/* Lifetimes and threads on an adopted device, of the API that AVGPU_DEVICE names.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <pthread.h>

#include "libavutil/hwcontext.h"
#include "harness.h"

#define NB_THREADS 4

/* The first gives hardware frames, and the last nothing. */
static const char *const graphs[] = {
    "hflip_gpu,vflip_gpu",
    "hflip_gpu,vflip_gpu,format=yuv420p",
    "hflip_gpu,trim=start_frame=99,vflip_gpu",
};

/** All graphs read this one frame. */
static AVFrame *surface;

typedef struct Worker {
    Graph graph;
    AVFrame *kept[2]; ///< from the first two graphs
    pthread_t thread;
} Worker;

static void *abandon_graphs(void *opaque)
{
    Worker *w      = opaque;
    AVFrame *frame = av_frame_clone(surface);

    CHECK(frame);
    for (int count = 0; count < 6; count++) {
        for (size_t g = 0; g < FF_ARRAY_ELEMS(graphs); g++) {
            w->graph.holding = 1;
            CHECK(graph_open(&w->graph, graphs[g], frame) >= 0);
            for (frame->pts = 0; frame->pts < count; frame->pts++)
                CHECK(graph_push(&w->graph, frame) >= 0);
            if (g < 2 && count == 3) {
                CHECK(avfilter_graph_gpu_release(w->graph.graph) == 1);
                CHECK(graph_collect(&w->graph) >= 0 && avfilter_graph_gpu_held(w->graph.graph));
                CHECK(w->kept[g] = av_frame_clone(w->graph.sinks[0].frames[0]));
            }
            graph_close(&w->graph);
        }
    }
    av_frame_free(&frame);
    return NULL;
}

static void make_surface(AVBufferRef *device, const char *api, const AVFrame *picture)
{
    AVBufferRef *pool = av_hwframe_ctx_alloc(device);
    AVHWFramesContext *frames;

    CHECK(pool && (surface = av_frame_alloc()));
    frames            = (AVHWFramesContext *)pool->data;
    frames->format    = av_get_pix_fmt(api);
    frames->sw_format = picture->format;
    frames->width     = picture->width;
    frames->height    = picture->height;
    CHECK(av_hwframe_ctx_init(pool) >= 0 && av_hwframe_get_buffer(pool, surface, 0) >= 0);
    CHECK(av_hwframe_transfer_data(surface, picture, 0) >= 0);
    av_buffer_unref(&pool);
}

/** Graphs end with frames in flight. What they gave outlives them, and then the device is free. */
static void abandon_on(int nb_threads)
{
    static Worker workers[NB_THREADS];
    static Graph original;
    const char *api  = getenv("AVGPU_DEVICE");
    AVFrame *picture = make_frame(AV_PIX_FMT_YUV420P, 128, 64, NOISE, 1);
    AVBufferRef *device;

    CHECK(graph_open(&original, with_originals(*graphs), picture) >= 0);
    CHECK(graph_push(&original, picture) >= 0 && api);
    CHECK(av_hwdevice_ctx_create(&device, av_hwdevice_find_type_by_name(api),
                                 strcmp(api, "opencl") ? NULL : "0.0", NULL, 0) >= 0);
    make_surface(device, api, picture);
    for (int i = 0; i < nb_threads; i++)
        CHECK(!pthread_create(&workers[i].thread, NULL, abandon_graphs, &workers[i]));
    for (int i = 0; i < nb_threads; i++)
        CHECK(!pthread_join(workers[i].thread, NULL));
    av_frame_free(&surface);

    for (Worker *w = workers; w < workers + nb_threads; w++) {
        av_frame_unref(picture);
        CHECK(av_hwframe_transfer_data(picture, w->kept[0], 0) >= 0);
        CHECK_SAME(compare_pixels(picture, original.sinks[0].frames[0], 0));
        CHECK_SAME(compare_pixels(w->kept[1], original.sinks[0].frames[0], 0));
        av_frame_free(&w->kept[0]);
        av_frame_free(&w->kept[1]);
    }
    av_frame_free(&picture);
    CHECK(av_buffer_get_ref_count(device) == 1);
    av_buffer_unref(&device);
    graph_close(&original);
}

int main(void)
{
    av_log_set_level(AV_LOG_WARNING);
    abandon_on(1);
    abandon_on(NB_THREADS);
    return 0;
}

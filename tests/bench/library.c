/* An application that pushes frames from ordinary memory through a graph, without end.
 * usage: library SOURCE GRAPH holding|plain     SOURCE is a graph that gives the frames to repeat
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "tests/gpu/api/harness.h"
#include "progress.h"

#define NB_FRAMES 16

static void read_source(const char *description, AVFrame *frames[NB_FRAMES])
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    char text[1024];

    snprintf(text, sizeof(text), "%s,buffersink@out", description);
    CHECK(graph && avfilter_graph_parse_ptr(graph, text, NULL, NULL, NULL) >= 0);
    CHECK(avfilter_graph_config(graph, NULL) >= 0);
    for (int i = 0; i < NB_FRAMES; i++) {
        CHECK(frames[i] = av_frame_alloc());
        CHECK(av_buffersink_get_frame(avfilter_graph_get_filter(graph, "buffersink@out"),
                                      frames[i]) >= 0);
    }
    avfilter_graph_free(&graph);
}

int main(int argc, char **argv)
{
    static Graph g;
    AVFrame *inputs[NB_FRAMES], *output = av_frame_alloc();
    long received = 0;
    int ret;

    CHECK(argc == 4 && output);
    av_log_set_level(AV_LOG_VERBOSE);
    read_source(argv[1], inputs);
    g.holding = !strcmp(argv[3], "holding");
    CHECK(graph_open(&g, argv[2], inputs[0]) >= 0);
    for (long sent = 0; progress(received); sent++) {
        inputs[sent % NB_FRAMES]->pts = sent;
        CHECK(av_buffersrc_write_frame(g.source, inputs[sent % NB_FRAMES]) >= 0);
        for (; (ret = av_buffersink_get_frame(g.sinks[0].filter, output)) >= 0; received++)
            av_frame_unref(output);
        CHECK(ret == AVERROR(EAGAIN));
    }
    graph_close(&g);
    for (int i = 0; i < NB_FRAMES; i++)
        av_frame_free(&inputs[i]);
    av_frame_free(&output);
    return 0;
}

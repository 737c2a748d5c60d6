/* The switch, as an application sees it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/buffersink.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"
#include "harness.h"

#define SOURCE_TO_SINK "testsrc2=s=64x48:d=0.2,hflip@mirror,buffersink@out"
#define NB_FRAMES      6

/** Make a graph that has not been configured yet. @param mode for its option, or NULL */
static AVFilterGraph *parse(const char *mode)
{
    AVFilterGraph *graph = avfilter_graph_alloc();

    CHECK(graph);
    if (mode)
        CHECK(av_opt_set(graph, "gpu_filters", mode, 0) >= 0);
    CHECK(avfilter_graph_parse_ptr(graph, SOURCE_TO_SINK, NULL, NULL, NULL) >= 0);
    return graph;
}

static int is_explained_with(AVFilterGraph *graph, const char *words)
{
    char *text = avfilter_graph_gpu_explain(graph);
    int has_words;

    CHECK(text);
    has_words = strstr(text, words) != NULL;
    av_free(text);
    return has_words;
}

/** @return whether the filter was substituted, or a negative error code */
static int substitutes(const char *mode)
{
    AVFilterGraph *graph = parse(mode);
    int ret              = avfilter_graph_config(graph, NULL);

    if (ret >= 0)
        ret = is_explained_with(graph, "hflip@mirror: hflip_gpu on ");
    avfilter_graph_free(&graph);
    return ret;
}

/** The graph's option comes first, then the process's default, then the variable. */
static void test_precedence(void)
{
    CHECK(substitutes(NULL) == 0);
    CHECK(substitutes("all") == 1);
    CHECK(substitutes("most") == AVERROR(EINVAL));

    CHECK(setenv("AVGPU_FILTERS", "all", 1) == 0);
    CHECK(substitutes(NULL) == 1);
    CHECK(substitutes("off") == 0);

    CHECK(avfilter_gpu_set_default_mode("off", NULL) == 0);
    CHECK(substitutes(NULL) == 0);
    CHECK(substitutes("all") == 1);

    CHECK(avfilter_gpu_set_default_mode("most", NULL) == AVERROR(EINVAL));
    CHECK(substitutes(NULL) == 0);
    CHECK(avfilter_gpu_set_default_mode(NULL, NULL) == 0);
    CHECK(substitutes(NULL) == 1);
}

static void open_in_mode(Graph *g, const char *mode, const char *description, const AVFrame *model)
{
    CHECK(avfilter_gpu_set_default_mode(mode, NULL) == 0);
    CHECK(graph_open(g, description, model) >= 0);
}

static void run_with_command(Graph *g, const char *mode, const AVFrame *frame)
{
    AVFilterContext *blur;
    int64_t radius;

    open_in_mode(g, mode, "avgblur@blur=1", frame);
    blur = avfilter_graph_get_filter(g->graph, "avgblur@blur");
    CHECK(blur);
    CHECK(!strcmp(blur->filter->name, "avgblur"));

    CHECK(graph_push(g, frame) >= 0);
    CHECK(avfilter_process_command(blur, "sizeX", "4", NULL, 0, 0) >= 0);
    CHECK(av_opt_get_int(blur, "sizeX", AV_OPT_SEARCH_CHILDREN, &radius) >= 0);
    CHECK(radius == 4);
    CHECK(graph_push(g, frame) >= 0);
    CHECK(avfilter_graph_send_command(g->graph, "avgblur", "planes", "1", NULL, 0, 0) >= 0);
    CHECK(graph_push(g, frame) >= 0);
}

/** A substitute has its original's names, options and commands. */
static void test_identity(void)
{
    AVFrame *frame    = make_frame(AV_PIX_FMT_YUV420P, 64, 48, NOISE, 1);
    AVGPUContext *gpu = open_device();
    static Graph got, want;

    run_with_command(&want, "off", frame);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == 0);
    run_with_command(&got, "all", frame);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == 3);
    CHECK_SAME(compare_sinks(&got.sinks[0], &want.sinks[0], 0));

    graph_close(&got);
    graph_close(&want);
    av_gpu_unref(&gpu);
    av_frame_free(&frame);
}

/** @return how many frames have come out when all have gone in */
static int count_prompt_frames(int holding)
{
    AVFrame *frame = make_frame(AV_PIX_FMT_YUV420P, 64, 48, NOISE, 1);
    static Graph g;
    int nb_prompt;

    g.holding = holding;
    open_in_mode(&g, "all", "hflip", frame);
    for (frame->pts = 0; frame->pts < NB_FRAMES; frame->pts++)
        CHECK(graph_push(&g, frame) >= 0);
    nb_prompt = g.sinks[0].nb_frames;
    CHECK(graph_push(&g, NULL) >= 0);
    CHECK(g.sinks[0].nb_frames == NB_FRAMES);

    graph_close(&g);
    av_frame_free(&frame);
    return nb_prompt;
}

/** Substitutes hold frames only if the application has allowed it. */
static void test_consent(void)
{
    CHECK(count_prompt_frames(0) == NB_FRAMES);
    CHECK(count_prompt_frames(1) < NB_FRAMES);
}

/** Substitutes use the context that the application has given to the graph. */
static void test_context(void)
{
    AVFilterGraph *graph  = parse("all");
    AVFilterContext *sink = avfilter_graph_get_filter(graph, "buffersink@out");
    AVFrame *frame        = av_frame_alloc();
    AVGPUContext *gpu;

    CHECK(av_gpu_open(&gpu, NULL, NULL) >= 0);
    CHECK(avfilter_graph_gpu_set_context(graph, gpu) >= 0);
    CHECK(avfilter_graph_config(graph, NULL) >= 0);
    CHECK(sink && frame);
    CHECK(av_buffersink_get_frame(sink, frame) >= 0);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == 1);

    av_frame_free(&frame);
    avfilter_graph_free(&graph);
    av_gpu_unref(&gpu);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "precedence", test_precedence },
        { "identity", test_identity },
        { "consent", test_consent },
        { "context", test_context },
    };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

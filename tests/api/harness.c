/* Running graphs and tests.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "libavfilter/filters.h"
#include "libavfilter/formats.h"
#include "libavutil/cpu.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"
#include "harness.h"

static void add_source(Graph *g, const AVFrame *model)
{
    AVBufferSrcParameters *p = av_buffersrc_parameters_alloc();

    CHECK(p);
    p->format              = model->format;
    p->width               = model->width;
    p->height              = model->height;
    p->sample_aspect_ratio = model->sample_aspect_ratio;
    p->color_range         = model->color_range;
    p->color_space         = model->colorspace;
    p->hw_frames_ctx       = model->hw_frames_ctx;
    p->time_base           = av_make_q(1, 25);
    p->frame_rate          = av_make_q(25, 1);
    if (g->time_base.num) {
        p->time_base  = g->time_base;
        p->frame_rate = g->frame_rate;
    }

    g->source = avfilter_graph_alloc_filter(g->graph, avfilter_get_by_name("buffer"), "in");
    CHECK(g->source && av_buffersrc_parameters_set(g->source, p) >= 0);
    CHECK(avfilter_init_dict(g->source, NULL) >= 0);
    av_free(p);
}

int graph_open(Graph *g, const char *description, const AVFrame *model)
{
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    int ret;

    g->graph = avfilter_graph_alloc();
    CHECK(g->graph);
    g->graph->nb_threads = 1;
    avfilter_graph_set_auto_convert(g->graph, AVFILTER_AUTO_CONVERT_NONE);
    if (g->switched)
        CHECK(av_opt_set(g->graph, "gpu_filters", "all", 0) >= 0);
    ret = avfilter_graph_parse2(g->graph, description, &inputs, &outputs);
    if (ret < 0)
        return ret;

    CHECK(inputs && !inputs->next);
    add_source(g, model);
    CHECK(avfilter_link(g->source, 0, inputs->filter_ctx, inputs->pad_idx) >= 0);
    for (const AVFilterInOut *output = outputs; output; output = output->next) {
        AVFilterContext **sink;

        CHECK(g->nb_sinks < MAX_SINKS);
        sink = &g->sinks[g->nb_sinks++].filter;
        CHECK(avfilter_graph_create_filter(sink, avfilter_get_by_name("buffersink"), "out", NULL,
                                           NULL, g->graph) >= 0);
        CHECK(avfilter_link(output->filter_ctx, output->pad_idx, *sink, 0) >= 0);
    }
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);

    if (g->decoder_device)
        CHECK(avfilter_gpu_expect_hardware_frames(g->source, g->decoder_device) >= 0);
    if (g->holding)
        avfilter_graph_gpu_allow_holding(g->graph);
    return avfilter_graph_config(g->graph, NULL);
}

int graph_collect(Graph *g)
{
    for (Sink *sink = g->sinks; sink < g->sinks + g->nb_sinks; sink++) {
        for (;;) {
            AVFrame *frame = av_frame_alloc();
            int ret;

            CHECK(frame && sink->nb_frames < MAX_FRAMES);
            ret = av_buffersink_get_frame(sink->filter, frame);
            if (ret < 0) {
                av_frame_free(&frame);
                sink->ended = ret == AVERROR_EOF;
                if (ret != AVERROR_EOF && ret != AVERROR(EAGAIN))
                    return ret;
                break;
            }
            CHECK(frame->data[0] && !av_gpu_frame_on_device(frame));
            sink->inputs_before[sink->nb_frames] = g->nb_pushed;
            sink->frames[sink->nb_frames++]      = frame;
        }
    }
    return 0;
}

int graph_push(Graph *g, const AVFrame *frame)
{
    int ret = av_buffersrc_write_frame(g->source, frame);

    g->nb_pushed++;
    /* A graph that has ended may refuse more input, or may not have noticed yet. */
    if (ret < 0 && ret != AVERROR_EOF)
        return ret;
    return graph_collect(g);
}

void graph_close(Graph *g)
{
    avfilter_graph_free(&g->graph);
    for (Sink *sink = g->sinks; sink < g->sinks + g->nb_sinks; sink++)
        while (sink->nb_frames)
            av_frame_free(&sink->frames[--sink->nb_frames]);
    memset(g, 0, sizeof(*g));
}

const char *with_originals(const char *description)
{
    static char text[8192];
    char *suffix;

    CHECK(snprintf(text, sizeof(text), "%s", description) < (int)sizeof(text));
    while ((suffix = strstr(text, "_gpu")))
        memmove(suffix, suffix + 4, strlen(suffix + 4) + 1);
    return text;
}

const AVFilter *original_of(const AVFilter *filter)
{
    const AVFilter *original = avfilter_get_by_name(with_originals(filter->name));

    /* tonemap_gpu only shares its name with a CPU filter. */
    if (original == filter || !strcmp(filter->name, "tonemap_gpu"))
        return NULL;
    return original;
}

/** Have a filter with a query function list its formats on links that lead nowhere. */
static void query_formats(AVFilterContext *ctx, AVFilterLink links[3])
{
    const FFFilter *filter        = fffilter(ctx->filter);
    AVFilterFormatsConfig *ins[]  = { &links[0].outcfg, &links[1].outcfg };
    AVFilterFormatsConfig *outs[] = { &links[2].incfg };

    if (filter->formats_state == FF_FILTER_FORMATS_QUERY_FUNC2) {
        CHECK(filter->formats.query_func2(ctx, ins, outs) >= 0);
        return;
    }
    for (unsigned i = 0; i < ctx->nb_inputs; i++)
        ctx->inputs[i] = &links[i];
    ctx->outputs[0] = &links[2];
    CHECK(filter->formats.query_func(ctx) >= 0);
    for (unsigned i = 0; i < ctx->nb_inputs; i++)
        ctx->inputs[i] = NULL;
    ctx->outputs[0] = NULL;
}

static void free_lists(AVFilterFormatsConfig *cfg)
{
    ff_formats_unref(&cfg->formats);
    ff_formats_unref(&cfg->color_spaces);
    ff_formats_unref(&cfg->color_ranges);
}

const enum AVPixelFormat *formats_of(const char *name)
{
    static enum AVPixelFormat list[AV_PIX_FMT_NB + 1];
    const AVFilter *filter = avfilter_get_by_name(name);
    AVFilterLink links[3]  = { { 0 } };
    const AVFilterFormats *formats;
    AVFilterGraph *graph;
    AVFilterContext *ctx;

    CHECK(filter);
    if (fffilter(filter)->formats_state == FF_FILTER_FORMATS_PIXFMT_LIST)
        return fffilter(filter)->formats.pixels_list;

    graph = avfilter_graph_alloc();
    CHECK(graph);
    graph->nb_threads = 1;
    ctx               = avfilter_graph_alloc_filter(graph, filter, name);
    CHECK(ctx);
    if (!ctx->nb_inputs) /* its options decide how many it has */
        CHECK(avfilter_init_dict(ctx, NULL) >= 0);
    query_formats(ctx, links);
    formats = links[0].outcfg.formats;
    CHECK(formats);
    for (unsigned i = 0; i < formats->nb_formats; i++)
        list[i] = formats->formats[i];
    list[formats->nb_formats] = AV_PIX_FMT_NONE;

    for (int i = 0; i < 3; i++) {
        free_lists(&links[i].incfg);
        free_lists(&links[i].outcfg);
    }
    avfilter_graph_free(&graph);
    return list;
}

void use_plain_c(int on)
{
    av_force_cpu_flags(on ? 0 : -1);
}

void scale_first(void)
{
    AVFrame *frame = make_frame(AV_PIX_FMT_YUV420P, 16, 16, NOISE, 0);
    static Graph g;

    use_plain_c(1);
    CHECK(graph_open(&g, "scale=8:8", frame) >= 0 && graph_push(&g, frame) >= 0);
    use_plain_c(0);
    graph_close(&g);
    av_frame_free(&frame);
}

AVGPUContext *open_device(void)
{
    AVGPUContext *gpu;

    CHECK(av_gpu_open_shared(&gpu, NULL, NULL) >= 0);
    return gpu;
}

AVFrame *get_gpu_frame(AVGPUContext *gpu, enum AVGPUMemory memory, enum AVPixelFormat format, int w,
                       int h)
{
    AVFrame *frame = av_frame_alloc();

    CHECK(frame);
    frame->format = format;
    frame->width  = w;
    frame->height = h;
    CHECK(av_gpu_frame_get_buffer(gpu, memory, frame) >= 0);
    return frame;
}

int run_named_test(const Test *tests, size_t nb_tests, int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < nb_tests; i++) {
        if (!strcmp(argv[1], tests[i].name)) {
            tests[i].run();
            return 0;
        }
    }
    fprintf(stderr, "usage: %s TEST, which is one of:\n", argv[0]);
    for (size_t i = 0; i < nb_tests; i++)
        fprintf(stderr, "  %s\n", tests[i].name);
    return 2;
}

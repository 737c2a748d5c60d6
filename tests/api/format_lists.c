/* Every twin offers FFmpeg's negotiation the lists of its original, less the hardware formats.
 * Prints each filter that it has compared.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/filters.h"
#include "libavfilter/formats.h"
#include "libavutil/bprint.h"
#include "harness.h"

#define MAX_PADS 3

/** Options that change an original's lists. Each twin is also tried without any. */
static const struct {
    const char *twin;
    const char *options;
} variants[] = {
    { "colorspace_gpu", "all=bt2020:range=pc:format=yuv444p10" },
    { "fade_gpu", "alpha=1" },
    { "fade_gpu", "color=red" },
    { "overlay_gpu", "format=yuv420p10" },
    { "overlay_gpu", "format=yuv422" },
    { "overlay_gpu", "format=yuv422p10" },
    { "overlay_gpu", "format=yuv444" },
    { "overlay_gpu", "format=yuv444p10" },
    { "overlay_gpu", "format=rgb" },
    { "overlay_gpu", "format=gbrp" },
    { "overlay_gpu", "format=auto" },
    { "overlay_gpu", "alpha=straight" },
    { "overlay_gpu", "alpha=premultiplied" },
    { "overlay_gpu", "alpha=premultiplied:format=auto" },
    { "scale_gpu", "out_color_matrix=bt709:out_range=pc" },
    { "scale_gpu", "in_color_matrix=bt601:in_range=tv" },
    { "scale_gpu", "alphablend=checkerboard" },
};

/** A filter with something on each of its pads. */
typedef struct Subject {
    AVFilterGraph *graph;
    AVFilterContext *ctx;
    AVFilterFormatsConfig *pads[MAX_PADS]; ///< the inputs, then the output
    unsigned nb_pads;
} Subject;

static AVFilterContext *add_filter(AVFilterGraph *graph, const char *name, const char *options)
{
    AVFilterContext *ctx;

    CHECK(avfilter_graph_create_filter(&ctx, avfilter_get_by_name(name), name, options, NULL,
                                       graph) >= 0);
    return ctx;
}

static void connect_subject(Subject *s, const char *name, const char *options)
{
    s->graph = avfilter_graph_alloc();
    CHECK(s->graph);
    s->graph->nb_threads = 1;
    s->ctx               = add_filter(s->graph, name, options);
    s->nb_pads           = s->ctx->nb_inputs + 1;
    CHECK(s->nb_pads <= MAX_PADS && s->ctx->nb_outputs == 1);

    for (unsigned i = 0; i < s->ctx->nb_inputs; i++) {
        AVFilterContext *source =
            add_filter(s->graph, "buffer", "video_size=8x8:pix_fmt=gray:time_base=1");

        CHECK(avfilter_link(source, 0, s->ctx, i) >= 0);
        s->pads[i] = &s->ctx->inputs[i]->outcfg;
    }
    CHECK(avfilter_link(s->ctx, 0, add_filter(s->graph, "buffersink", NULL), 0) >= 0);
    s->pads[s->ctx->nb_inputs] = &s->ctx->outputs[0]->incfg;
}

/** Have the filter fill in its lists, as negotiation does at its start. */
static void query(Subject *s)
{
    const FFFilter *filter = fffilter(s->ctx->filter);

    if (filter->formats_state == FF_FILTER_FORMATS_QUERY_FUNC)
        CHECK(filter->formats.query_func(s->ctx) >= 0);
    if (filter->formats_state == FF_FILTER_FORMATS_QUERY_FUNC2)
        CHECK(filter->formats.query_func2(s->ctx, s->pads, s->pads + s->ctx->nb_inputs) >= 0);
    CHECK(ff_default_query_formats(s->ctx) >= 0);
}

static const AVFilterFormats *list_at(const AVFilterFormatsConfig *pad, size_t offset)
{
    return *(AVFilterFormats *const *)((const uint8_t *)pad + offset);
}

static int is_hardware(int format)
{
    return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0;
}

/** The order of a list breaks ties, and pads that share a list get the same value from it. */
static void describe_lists(AVBPrint *text, const Subject *s, const char *kind, size_t offset,
                           int skips_hardware)
{
    for (unsigned pad = 0; pad < s->nb_pads; pad++) {
        const AVFilterFormats *list = list_at(s->pads[pad], offset);
        unsigned first              = 0;

        CHECK(list && list->nb_formats);
        while (list_at(s->pads[first], offset) != list)
            first++;
        av_bprintf(text, "pad %u has the %s of pad %u:", pad, kind, first);
        for (unsigned i = 0; i < list->nb_formats; i++)
            if (!skips_hardware || !is_hardware(list->formats[i]))
                av_bprintf(text, " %d", list->formats[i]);
        av_bprintf(text, "\n");
    }
}

static void describe(AVBPrint *text, const char *name, const char *options, int skips_hardware)
{
    Subject s;

    av_bprint_init(text, 0, AV_BPRINT_SIZE_UNLIMITED);
    connect_subject(&s, name, options);
    query(&s);
    describe_lists(text, &s, "formats", offsetof(AVFilterFormatsConfig, formats), skips_hardware);
    describe_lists(text, &s, "matrices", offsetof(AVFilterFormatsConfig, color_spaces), 0);
    describe_lists(text, &s, "ranges", offsetof(AVFilterFormatsConfig, color_ranges), 0);
    GPU_SINCE_8(
        describe_lists(text, &s, "alpha modes", offsetof(AVFilterFormatsConfig, alpha_modes), 0));
    CHECK(av_bprint_is_complete(text));
    avfilter_graph_free(&s.graph);
}

static void compare(const char *twin, const char *options)
{
    AVBPrint got, want;

    describe(&got, twin, options, 0);
    describe(&want, with_originals(twin), options, 1);
    if (strcmp(got.str, want.str) != 0)
        fprintf(stderr, "%s=%s:\n%sThe original:\n%s", twin, options, got.str, want.str);
    CHECK(!strcmp(got.str, want.str));
    printf("%s=%s\n", twin, options);
    av_bprint_finalize(&got, NULL);
    av_bprint_finalize(&want, NULL);
}

/** Get the options without which a filter does not start. */
static const char *least_options(const char *twin)
{
    if (!strcmp(twin, "ass_gpu") || !strcmp(twin, "subtitles_gpu"))
        return "tests/gpu/fate/words.ass";
    if (!strcmp(twin, "drawtext_gpu"))
        return "text=A";
    if (!strcmp(twin, "colorspace_gpu"))
        return "all=bt709";
    return "";
}

static void compare_variants(const char *twin)
{
    compare(twin, least_options(twin));
    for (size_t i = 0; i < FF_ARRAY_ELEMS(variants); i++)
        if (!strcmp(variants[i].twin, twin))
            compare(twin, variants[i].options);
}

int main(void)
{
    const AVFilter *twin;
    void *state  = NULL;
    int nb_twins = 0;

    while ((twin = av_filter_iterate(&state))) {
        const AVFilter *original = original_of(twin);

        if (!original)
            continue;
        /* scale_gpu negotiates as the scale of 9.0 does, in any series. */
        if (GPU_HOST >= 9 || strcmp(twin->name, "scale_gpu") != 0)
            compare_variants(twin->name);
        nb_twins++;
    }
    CHECK(nb_twins >= 20);
    return 0;
}

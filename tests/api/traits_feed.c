/* Runs a graph for the test of traits, on a clock that moves only with frames and sleeps.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdarg.h>
#include <string.h>

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "libavfilter/filters.h"
#include "libavfilter/video.h"
#include "libavutil/log.h"
#include "check.h"
#include "traits.h"

#define SHORT_FRAMES 2
#define CLOCK_START  1000000
#define CLOCK_STEP   1000

/* Sources and loops never end, so a run stops at either of these. */
#define MAX_FRAMES 128
#define MAX_PIXELS (1 << 20)
#define MIN_FRAMES 2 /* however large they are */

typedef struct Run {
    Feed feed;
    Outcome *outcome;

    AVFilterGraph *graph;
    AVFilterContext *filter; ///< the one under test
    AVFilterContext *sources[MAX_PADS], *sinks[MAX_PADS];
    int nb_sources, nb_sinks;
    uint32_t sink_checksums[MAX_PADS];

    /* The video frames that came out, with the checksums that their pixels had then. */
    AVFrame *held[MAX_FRAMES];
    uint32_t held_checksums[MAX_FRAMES];
    int nb_held;
    int64_t nb_pixels;
} Run;

static Outcome *current;
static int64_t microseconds;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */

int64_t __wrap_av_gettime(void);
int64_t __wrap_av_gettime_relative(void);
int __wrap_av_usleep(unsigned duration);
uint32_t __wrap_av_get_random_seed(void);

int64_t __wrap_av_gettime(void)
{
    return microseconds;
}

int64_t __wrap_av_gettime_relative(void)
{
    return microseconds;
}

int __wrap_av_usleep(unsigned duration)
{
    microseconds += duration;
    current->has_slept = 1;
    return 0;
}

uint32_t __wrap_av_get_random_seed(void)
{
    return 1;
}

/* NOLINTEND(bugprone-reserved-identifier) */

static void note_message(void *context, int level, const char *format, va_list arguments)
{
    char text[1024];

    if (level > AV_LOG_INFO)
        return;
    vsnprintf(text, sizeof(text), format, arguments);
    current->report = add_bytes(current->report, text, strlen(text));
    if (level <= AV_LOG_ERROR)
        fputs(text, stderr);
}

static void note_report_file(Outcome *outcome)
{
    FILE *file = fopen("report", "rb");
    uint8_t bytes[4096];

    if (!file)
        return;
    while (!feof(file)) {
        const size_t size = fread(bytes, 1, sizeof(bytes), file);

        CHECK(!ferror(file));
        outcome->report = add_bytes(outcome->report, bytes, size);
    }
    CHECK(!fclose(file));
    CHECK(!remove("report"));
}

static int add_source(Run *run, const AVFilterInOut *input)
{
    const char *name = "buffer";
    AVFilterContext **source;
    char options[128];
    int ret;

    CHECK(run->nb_sources < MAX_PADS);
    source = &run->sources[run->nb_sources++];
    snprintf(options, sizeof(options),
             "video_size=%dx%d:pix_fmt=yuv420p:sar=1:time_base=1/%d:frame_rate=%d", FED_WIDTH,
             FED_HEIGHT, FED_RATE, FED_RATE);
    if (input->filter_ctx->input_pads[input->pad_idx].type == AVMEDIA_TYPE_AUDIO) {
        name = "abuffer";
        snprintf(options, sizeof(options), "sample_fmt=s16:channel_layout=stereo:sample_rate=%d",
                 FED_SAMPLE_RATE);
    }
    ret = avfilter_graph_create_filter(source, avfilter_get_by_name(name), name, options, NULL,
                                       run->graph);
    if (ret < 0)
        return ret;
    return avfilter_link(*source, 0, input->filter_ctx, input->pad_idx);
}

static int add_sink(Run *run, const AVFilterInOut *output)
{
    const char *name = "buffersink";
    AVFilterContext **sink;
    int ret;

    CHECK(run->nb_sinks < MAX_PADS);
    sink = &run->sinks[run->nb_sinks++];
    if (output->filter_ctx->output_pads[output->pad_idx].type == AVMEDIA_TYPE_AUDIO)
        name = "abuffersink";
    ret = avfilter_graph_create_filter(sink, avfilter_get_by_name(name), name, NULL, NULL,
                                       run->graph);
    if (ret < 0)
        return ret;
    return avfilter_link(output->filter_ctx, output->pad_idx, *sink, 0);
}

static int open_graph(Run *run, const Case *test)
{
    const char *description = test->graph ? test->graph : test->name;
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    int ret;

    run->graph = avfilter_graph_alloc();
    CHECK(run->graph);
    run->graph->nb_threads = 1;

    ret = avfilter_graph_parse2(run->graph, description, &inputs, &outputs);
    for (const AVFilterInOut *input = inputs; input && ret >= 0; input = input->next)
        ret = add_source(run, input);
    for (const AVFilterInOut *output = outputs; output && ret >= 0; output = output->next)
        ret = add_sink(run, output);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    if (ret < 0)
        return ret;

    for (unsigned i = 0; i < run->graph->nb_filters; i++)
        if (!strcmp(run->graph->filters[i]->filter->name, test->name))
            run->filter = run->graph->filters[i];
    CHECK(run->filter);
    return avfilter_graph_config(run->graph, NULL);
}

static void note_configuration(const Run *run)
{
    const AVFilterContext *filter = run->filter;
    Outcome *outcome              = run->outcome;

    for (int trait = 1; trait_name(trait); trait <<= 1)
        if (ff_gpu_has_trait(filter, trait))
            outcome->claimed_traits |= trait;
    outcome->nb_inputs  = run->nb_sources;
    outcome->is_source  = filter == run->sources[0];
    outcome->is_flagged = (filter->filter->flags & AVFILTER_FLAG_METADATA_ONLY) != 0;

    if (filter->nb_inputs && filter->inputs[0]->type == AVMEDIA_TYPE_VIDEO) {
        AVFrame *buffer = ff_get_video_buffer(filter->inputs[0], FED_WIDTH, FED_HEIGHT);

        CHECK(buffer);
        outcome->buffer_stride = buffer->linesize[0];
        av_frame_free(&buffer);
    }
}

static int is_full(const Run *run)
{
    if (run->outcome->nb_frames >= MAX_FRAMES)
        return 1;
    return run->nb_held >= MIN_FRAMES && run->nb_pixels >= MAX_PIXELS;
}

/** @return 1 if the sink had a frame, 0 if it had none, or an error */
static int take_frame(Run *run, int sink)
{
    AVFrame *frame = av_frame_alloc();
    int ret;

    CHECK(frame);
    ret = av_buffersink_get_frame(run->sinks[sink], frame);
    if (ret < 0) {
        av_frame_free(&frame);
        return ret == AVERROR(EAGAIN) || ret == AVERROR_EOF ? 0 : ret;
    }

    run->sink_checksums[sink] =
        note_frame(run->sink_checksums[sink], frame, run->feed.pixels, run->outcome);
    run->nb_pixels += frame->width * frame->height;
    if (frame->nb_samples || !are_real(run->feed.pixels)) {
        av_frame_free(&frame);
        return 1;
    }
    run->held_checksums[run->nb_held] = add_pixels(0, frame);
    run->held[run->nb_held++]         = frame;
    return 1;
}

static int drain(Run *run)
{
    int nb_idle = 0;

    /* Handles are downloaded at the end of a chain, where the count of sent frames lags. */
    if (run->feed.pixels == NO_PIXELS)
        for (unsigned i = 0; i < run->filter->nb_outputs; i++)
            ff_filter_link(run->filter->outputs[i])->frame_count_in = 0;

    for (int sink = 0; nb_idle < run->nb_sinks && !is_full(run);
         sink     = (sink + 1) % run->nb_sinks) {
        const int ret = take_frame(run, sink);

        if (ret < 0)
            return ret;
        nb_idle = ret ? 0 : nb_idle + 1;
    }
    return 0;
}

/** Inputs differ in length, so that a join sees one end before the others. */
static int input_length(const Run *run, int input)
{
    if (run->feed.is_short)
        return SHORT_FRAMES;
    return FED_FRAMES - 3 * input;
}

/** Give an input a frame or, at the index after its last frame, its end. */
static int push(Run *run, int input, int index)
{
    AVFilterContext *source = run->sources[input];
    const int is_audio      = source->outputs[0]->type == AVMEDIA_TYPE_AUDIO;
    const int length        = input_length(run, input);
    int ret                 = 0;

    microseconds += CLOCK_STEP;
    if (index == length) {
        const int64_t end = av_rescale_q(length + run->feed.end_delay, (AVRational){ 1, FED_RATE },
                                         source->outputs[0]->time_base);

        ret = av_buffersrc_close(source, end, 0);
    } else if (index < length) {
        AVFrame *frame = is_audio ? make_fed_sound(input, index)
                                  : make_fed_picture(input, index, run->feed.pixels);

        ret = av_buffersrc_add_frame(source, frame);
        av_frame_free(&frame);
    }
    return ret == AVERROR_EOF ? 0 : ret;
}

static int feed_all(Run *run)
{
    const enum Order order = run->feed.order;
    const int nb_indices   = FED_FRAMES + 1;

    for (int step = 0; step < nb_indices * run->nb_sources; step++) {
        int input = step % run->nb_sources;
        int index = step / run->nb_sources;
        int ret;

        if (order == FIRST_INPUT_FIRST || order == LAST_INPUT_FIRST) {
            input = step / nb_indices;
            index = step % nb_indices;
        }
        if (order == LAST_INPUT_FIRST)
            input = run->nb_sources - 1 - input;

        ret = push(run, input, index);
        if (ret >= 0 && order != IN_A_BURST)
            ret = drain(run);
        if (ret < 0)
            return ret;
    }
    return drain(run);
}

static void note_end(const Run *run)
{
    Outcome *outcome = run->outcome;

    outcome->frames = add_bytes(0, run->sink_checksums, sizeof(run->sink_checksums));
    for (int i = 0; i < run->nb_held; i++) {
        outcome->pixels += run->held_checksums[i];
        outcome->nb_rewritten += add_pixels(0, run->held[i]) != run->held_checksums[i];
    }
    for (int i = 0; i < run->nb_sources; i++) {
        const FilterLink *link = ff_filter_link(run->sources[i]->outputs[0]);

        outcome->nb_unread += input_length(run, i) - (int)link->frame_count_out;
    }
}

static int run_graph(Run *run)
{
    const AVFilterLink *output;
    int width, height, ret;

    CHECK(run->filter->nb_outputs);
    output = run->filter->outputs[0];
    width  = output->w;
    height = output->h;

    note_configuration(run);
    ret = feed_all(run);
    note_end(run);
    run->outcome->has_resized = output->w != width || output->h != height;
    return ret;
}

int feed_case(const Case *test, Feed feed, Outcome *outcome)
{
    Run run = { .feed = feed, .outcome = outcome };
    int ret;

    *outcome     = (Outcome){ 0 };
    current      = outcome;
    microseconds = CLOCK_START;
    protect_pictures(feed.pixels);
    av_log_set_callback(note_message);

    ret = open_graph(&run, test);
    if (ret >= 0)
        ret = run_graph(&run);

    for (int i = 0; i < run.nb_held; i++)
        av_frame_free(&run.held[i]);
    avfilter_graph_free(&run.graph);
    av_log_set_callback(av_log_default_callback);
    current = NULL;
    note_report_file(outcome);
    return ret;
}

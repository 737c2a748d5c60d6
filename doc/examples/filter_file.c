/* Reads a video with libavformat, filters it with twins, and writes it to a file.
 *
 *     filter_file in.ts bwdif_gpu,scale_gpu=1280:-2 out.mkv
 *
 * Twins need no set-up. Two things here only make them faster: the graph may hold frames, and the
 * decoder writes to memory that the device reads directly.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdatomic.h>
#include <stdio.h>

#include <libavcodec/avcodec.h>
#include <libavcodec/gpu.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavfilter/gpu.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>

typedef struct Job {
    const char *input_path, *description, *output_path;
    AVFormatContext *input, *output;
    AVStream *input_stream;
    AVCodecContext *decoder, *encoder;
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
    _Atomic(AVGPUContext *) gpu; /* the graph's, once that is configured */
    AVPacket *packet;
    AVFrame *frame;
    int nb_frames, most_held;
} Job;

/** Return from the caller if a call fails, saying what could not be done. */
#define TRY(action, call)                                                                          \
    do {                                                                                           \
        const int status = (call);                                                                 \
        if (status < 0) {                                                                          \
            fprintf(stderr, "Cannot %s: %s.\n", action, av_err2str(status));                       \
            return status;                                                                         \
        }                                                                                          \
    } while (0)

#define ALLOCATE(pointer) TRY("allocate memory", (pointer) ? 0 : AVERROR(ENOMEM))

static int unless_drained(int ret)
{
    return ret == AVERROR(EAGAIN) || ret == AVERROR_EOF ? 0 : ret;
}

/* The decoder's threads call this. */
static int get_buffer(AVCodecContext *decoder, AVFrame *frame, int flags)
{
    Job *job = decoder->opaque;

    return avcodec_gpu_get_buffer(decoder, frame, flags, atomic_load(&job->gpu));
}

static int open_input(Job *job)
{
    const AVCodec *codec;
    int index;

    TRY("open the input", avformat_open_input(&job->input, job->input_path, NULL, NULL));
    TRY("read the input", avformat_find_stream_info(job->input, NULL));
    TRY("find a video",
        index = av_find_best_stream(job->input, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0));
    job->input_stream = job->input->streams[index];

    ALLOCATE(job->decoder = avcodec_alloc_context3(codec));
    TRY("set the decoder up",
        avcodec_parameters_to_context(job->decoder, job->input_stream->codecpar));
    job->decoder->pkt_timebase = job->input_stream->time_base;
    job->decoder->thread_count = 0;
    job->decoder->opaque       = job;
    job->decoder->get_buffer2  = get_buffer;
    TRY("open the decoder", avcodec_open2(job->decoder, codec, NULL));
    return 0;
}

static int choose_encoder(Job *job)
{
    const AVCodec *codec;

    TRY("choose the output's format",
        avformat_alloc_output_context2(&job->output, NULL, NULL, job->output_path));
    codec = avcodec_find_encoder(job->output->oformat->video_codec);
    TRY("choose an encoder", codec ? 0 : AVERROR_ENCODER_NOT_FOUND);
    ALLOCATE(job->encoder = avcodec_alloc_context3(codec));
    return 0;
}

static int add_source(Job *job, const AVFrame *first)
{
    const AVRational time_base = job->input_stream->time_base, sar = first->sample_aspect_ratio;
    const AVRational rate = av_guess_frame_rate(job->input, job->input_stream, NULL);
    char options[256];

    snprintf(options, sizeof(options),
             "video_size=%dx%d:pix_fmt=%d:colorspace=%d:range=%d:sar=%d/%d:time_base=%d/%d:"
             "frame_rate=%d/%d",
             first->width, first->height, first->format, first->colorspace, first->color_range,
             sar.num, FFMAX(sar.den, 1), time_base.num, time_base.den, rate.num,
             FFMAX(rate.den, 1));
    return avfilter_graph_create_filter(&job->source, avfilter_get_by_name("buffer"), "in", options,
                                        NULL, job->graph);
}

static int add_sink(Job *job)
{
    const void *formats;
    int count;

    ALLOCATE(job->sink = avfilter_graph_alloc_filter(job->graph, avfilter_get_by_name("buffersink"),
                                                     "out"));
    TRY("ask the encoder",
        avcodec_get_supported_config(job->encoder, NULL, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats,
                                     &count));
#if LIBAVFILTER_VERSION_MAJOR < 11
    if (formats)
        TRY("limit the formats", av_opt_set_bin(job->sink, "pix_fmts", formats, count * sizeof(int),
                                                AV_OPT_SEARCH_CHILDREN));
#else
    if (formats)
        TRY("limit the formats",
            av_opt_set_array(job->sink, "pixel_formats", AV_OPT_SEARCH_CHILDREN, 0, count,
                             AV_OPT_TYPE_PIXEL_FMT, formats));
#endif
    return avfilter_init_dict(job->sink, NULL);
}

static int add_filters(Job *job)
{
    AVFilterInOut *in = NULL, *out = NULL;
    int ret = avfilter_graph_parse2(job->graph, job->description, &in, &out);

    if (ret >= 0 && (!in || in->next || !out || out->next)) {
        fprintf(stderr, "The graph must have one input and one output.\n");
        ret = AVERROR(EINVAL);
    }
    if (ret >= 0 && (ret = avfilter_link(job->source, 0, in->filter_ctx, in->pad_idx)) >= 0)
        ret = avfilter_link(out->filter_ctx, out->pad_idx, job->sink, 0);
    avfilter_inout_free(&in);
    avfilter_inout_free(&out);
    return ret;
}

static int open_graph(Job *job, const AVFrame *first)
{
    ALLOCATE(job->graph = avfilter_graph_alloc());
    TRY("add the source", add_source(job, first));
    TRY("add the sink", add_sink(job));
    TRY("add the filters", add_filters(job));

    /* This lets transfers and kernels overlap. Held frames come out at the end of the stream, so a
     * program that reads a file to its end has nothing else to do. */
    avfilter_graph_gpu_allow_holding(job->graph);

    TRY("configure the graph", avfilter_graph_config(job->graph, NULL));
    atomic_store(&job->gpu, avfilter_gpu_source_context(job->source));
    return 0;
}

static int open_output(Job *job)
{
    const AVRational rate   = av_buffersink_get_frame_rate(job->sink);
    AVCodecContext *encoder = job->encoder;
    AVStream *stream;

    encoder->width               = av_buffersink_get_w(job->sink);
    encoder->height              = av_buffersink_get_h(job->sink);
    encoder->pix_fmt             = av_buffersink_get_format(job->sink);
    encoder->colorspace          = av_buffersink_get_colorspace(job->sink);
    encoder->color_range         = av_buffersink_get_color_range(job->sink);
    encoder->sample_aspect_ratio = av_buffersink_get_sample_aspect_ratio(job->sink);
    encoder->framerate           = rate;
    encoder->time_base = rate.num ? av_inv_q(rate) : av_buffersink_get_time_base(job->sink);
    if (job->output->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    TRY("open the encoder", avcodec_open2(encoder, NULL, NULL));

    ALLOCATE(stream = avformat_new_stream(job->output, NULL));
    stream->time_base           = encoder->time_base;
    stream->sample_aspect_ratio = encoder->sample_aspect_ratio;
    TRY("describe the stream", avcodec_parameters_from_context(stream->codecpar, encoder));
    if (!(job->output->oformat->flags & AVFMT_NOFILE))
        TRY("create the output", avio_open(&job->output->pb, job->output_path, AVIO_FLAG_WRITE));
    TRY("write the header", avformat_write_header(job->output, NULL));
    return 0;
}

/* Each of the three stages takes NULL for the end, and reports its own failures. */

static int encode(Job *job, const AVFrame *frame)
{
    int ret;

    TRY("encode", avcodec_send_frame(job->encoder, frame));
    while ((ret = avcodec_receive_packet(job->encoder, job->packet)) >= 0) {
        av_packet_rescale_ts(job->packet, job->encoder->time_base,
                             job->output->streams[0]->time_base);
        TRY("write", av_interleaved_write_frame(job->output, job->packet));
    }
    TRY("encode", unless_drained(ret));
    return 0;
}

static int filter(Job *job, AVFrame *input)
{
    AVFrame *frame = job->frame;
    int ret;

    TRY("filter", av_buffersrc_add_frame(job->source, input));
    while ((ret = av_buffersink_get_frame(job->sink, frame)) >= 0) {
        frame->pts       = av_rescale_q(frame->pts, av_buffersink_get_time_base(job->sink),
                                        job->encoder->time_base);
        frame->duration  = 0;
        frame->pict_type = AV_PICTURE_TYPE_NONE;
        if ((ret = encode(job, frame)) < 0)
            return ret;
        av_frame_unref(frame);
        job->nb_frames++;
    }
    TRY("filter", unless_drained(ret));
    job->most_held = FFMAX(job->most_held, avfilter_graph_gpu_held(job->graph));
    return 0;
}

static int decode(Job *job, AVPacket *packet)
{
    int ret = avcodec_send_packet(job->decoder, packet);

    av_packet_unref(job->packet);
    TRY("decode", ret);
    while ((ret = avcodec_receive_frame(job->decoder, job->frame)) >= 0) {
        job->frame->pts = job->frame->best_effort_timestamp;
        if (!job->graph &&
            ((ret = open_graph(job, job->frame)) < 0 || (ret = open_output(job)) < 0))
            return ret;
        if ((ret = filter(job, job->frame)) < 0)
            return ret;
    }
    TRY("decode", unless_drained(ret));
    return 0;
}

static int run(Job *job)
{
    int ret;

    ALLOCATE(job->packet = av_packet_alloc());
    ALLOCATE(job->frame = av_frame_alloc());
    if ((ret = open_input(job)) < 0 || (ret = choose_encoder(job)) < 0)
        return ret;
    while ((ret = av_read_frame(job->input, job->packet)) >= 0) {
        if (job->packet->stream_index != job->input_stream->index)
            av_packet_unref(job->packet);
        else if ((ret = decode(job, job->packet)) < 0)
            return ret;
    }
    TRY("read the input", ret == AVERROR_EOF ? 0 : ret);
    if ((ret = decode(job, NULL)) < 0)
        return ret;
    TRY("find a frame in the input", job->graph ? 0 : AVERROR_INVALIDDATA);
    if ((ret = filter(job, NULL)) < 0 || (ret = encode(job, NULL)) < 0)
        return ret;
    TRY("finish the output", av_write_trailer(job->output));
    printf("Wrote %d frames, with up to %d held.\n", job->nb_frames, job->most_held);
    return 0;
}

int main(int argc, char **argv)
{
    Job job = { 0 };
    int ret;

    if (argc != 4) {
        fprintf(stderr, "usage: filter_file INPUT GRAPH OUTPUT\n");
        return 2;
    }
    job.input_path  = argv[1];
    job.description = argv[2];
    job.output_path = argv[3];
    ret             = run(&job);

    av_frame_free(&job.frame);
    av_packet_free(&job.packet);
    avcodec_free_context(&job.decoder); /* before the graph, whose context it uses */
    avfilter_graph_free(&job.graph);
    avcodec_free_context(&job.encoder);
    avformat_close_input(&job.input);
    if (job.output)
        avio_closep(&job.output->pb);
    avformat_free_context(job.output);
    return ret < 0;
}

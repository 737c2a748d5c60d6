/* Decoding into pinned memory. The same decoder with FFmpeg's own buffers is the reference.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavcodec/gpu.h"
#include "harness.h"

#define NB_PACKETS 12
#define MIB        (1 << 20)

typedef struct Stream {
    enum AVCodecID codec;
    AVPacket *packets[2 * NB_PACKETS];
    int nb_packets;
} Stream;

typedef struct Video {
    AVFrame *frames[2 * NB_PACKETS];
    int nb_frames;
} Video;

/** Add NB_PACKETS pictures to a stream. */
static void encode(Stream *stream, enum AVPixelFormat format, int w, int h)
{
    AVCodecContext *encoder = avcodec_alloc_context3(avcodec_find_encoder(stream->codec));

    CHECK(encoder);
    encoder->pix_fmt   = format;
    encoder->width     = w;
    encoder->height    = h;
    encoder->time_base = (AVRational){ 1, 25 };
    CHECK(avcodec_open2(encoder, NULL, NULL) >= 0);

    for (int i = 0; i < NB_PACKETS; i++) {
        AVFrame *frame   = make_frame(format, w, h, RAMPS, i);
        AVPacket *packet = av_packet_alloc();

        frame->pts = i;
        CHECK(packet && avcodec_send_frame(encoder, frame) >= 0);
        CHECK(avcodec_receive_packet(encoder, packet) >= 0);
        stream->packets[stream->nb_packets++] = packet;
        av_frame_free(&frame);
    }
    avcodec_free_context(&encoder);
}

static void free_stream(Stream *stream)
{
    while (stream->nb_packets)
        av_packet_free(&stream->packets[--stream->nb_packets]);
}

static void free_video(Video *video)
{
    while (video->nb_frames)
        av_frame_free(&video->frames[--video->nb_frames]);
}

static int get_buffer(AVCodecContext *decoder, AVFrame *frame, int flags)
{
    return avcodec_gpu_get_buffer(decoder, frame, flags, decoder->opaque);
}

/** @param gpu NULL for FFmpeg's own callback */
static AVCodecContext *open_decoder(enum AVCodecID codec, AVGPUContext *gpu, int nb_threads)
{
    AVCodecContext *decoder = avcodec_alloc_context3(avcodec_find_decoder(codec));

    CHECK(decoder);
    decoder->thread_count = nb_threads;
    decoder->opaque       = gpu;
    if (gpu)
        decoder->get_buffer2 = get_buffer;
    CHECK(avcodec_open2(decoder, NULL, NULL) >= 0);
    return decoder;
}

/** @param packet NULL for the end */
static void decode_packet(Video *video, AVCodecContext *decoder, const AVPacket *packet)
{
    AVFrame *frame = av_frame_alloc();

    CHECK(frame && avcodec_send_packet(decoder, packet) >= 0);
    while (avcodec_receive_frame(decoder, frame) >= 0) {
        video->frames[video->nb_frames++] = frame;

        frame = av_frame_alloc();
        CHECK(frame);
    }
    av_frame_free(&frame);
}

static Video decode(const Stream *stream, AVGPUContext *gpu, int nb_threads)
{
    AVCodecContext *decoder = open_decoder(stream->codec, gpu, nb_threads);
    Video video             = { 0 };

    for (int i = 0; i < stream->nb_packets; i++)
        decode_packet(&video, decoder, stream->packets[i]);
    decode_packet(&video, decoder, NULL);
    avcodec_free_context(&decoder);
    CHECK(video.nb_frames == stream->nb_packets);
    return video;
}

static AVFrame *frame_like(const AVFrame *model, AVGPUContext *gpu, enum AVGPUMemory memory)
{
    return get_gpu_frame(gpu, memory, model->format, model->width, model->height);
}

static void check_round_trip(AVGPUContext *gpu, const AVFrame *frame, const AVFrame *want)
{
    AVFrame *device = frame_like(frame, gpu, AV_GPU_MEMORY_DEVICE);
    AVFrame *back   = frame_like(frame, gpu, AV_GPU_MEMORY_PINNED);

    CHECK(av_gpu_frame_upload(device, frame) >= 0);
    CHECK(av_gpu_frame_download(back, device) >= 0);
    CHECK(av_gpu_wait(gpu, av_gpu_buffer_fence(back->buf[0])) >= 0);
    CHECK_SAME(compare_pixels(back, want, 0));
    av_frame_free(&device);
    av_frame_free(&back);
}

static void check_layout(const AVFrame *got, const AVFrame *want)
{
    for (int i = 0; i < AV_VIDEO_MAX_PLANES; i++) {
        CHECK(got->linesize[i] == want->linesize[i]);
        CHECK(!got->buf[i] == !want->buf[i]);
        CHECK(!got->buf[i] || got->buf[i]->size == want->buf[i]->size);
    }
}

/** Decode a stream, upload its frames, and free it. @return how many needed a copy on the host */
static int64_t count_staged(Stream *stream, AVGPUContext *gpu, int nb_threads)
{
    const int64_t before = av_gpu_total(gpu, AV_GPU_TOTAL_STAGED);
    Video want           = decode(stream, NULL, 1);
    Video got            = decode(stream, gpu, nb_threads);

    for (int i = 0; i < got.nb_frames; i++) {
        check_layout(got.frames[i], want.frames[i]);
        check_round_trip(gpu, got.frames[i], want.frames[i]);
    }
    free_video(&want);
    free_video(&got);
    free_stream(stream);
    return av_gpu_total(gpu, AV_GPU_TOTAL_STAGED) - before;
}

static void test_same_frames(void)
{
    static const struct {
        enum AVCodecID codec;
        enum AVPixelFormat format;
    } cases[] = {
        { AV_CODEC_ID_MPEG4, AV_PIX_FMT_YUV420P },
        { AV_CODEC_ID_PNG, AV_PIX_FMT_RGB24 },
        { AV_CODEC_ID_PNG, AV_PIX_FMT_PAL8 },
    };
    AVGPUContext *gpu = open_device();

    for (size_t i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
        for (int nb_threads = 1; nb_threads <= 3; nb_threads += 2) {
            Stream stream = { cases[i].codec };

            encode(&stream, cases[i].format, 70, 38);
            encode(&stream, cases[i].format, 128, 64);
            CHECK(count_staged(&stream, gpu, nb_threads) == 0);
        }
    }
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT) == 0);
    av_gpu_unref(&gpu);
}

/** Each frame takes over 0.35 MiB, so eight fill three quarters of the budget. */
static void test_budget(void)
{
    AVDictionary *options = NULL;
    Stream stream         = { AV_CODEC_ID_MPEG4 };
    AVGPUContext *gpu;
    int64_t staged;
    Video video;

    CHECK(av_dict_set(&options, "budget", "4M", 0) >= 0);
    CHECK(av_gpu_open(&gpu, options, NULL) >= 0);
    av_dict_free(&options);
    encode(&stream, AV_PIX_FMT_YUV420P, 640, 384);

    video = decode(&stream, gpu, 1);
    CHECK(av_gpu_budget_left(gpu, AV_GPU_BUDGET_PINNED) >= MIB);
    free_video(&video);

    staged = count_staged(&stream, gpu, 1);
    CHECK(staged == NB_PACKETS - 8);
    av_gpu_unref(&gpu);
}

/** A stream needs a few buffers however long it is, and NULL gives them back. */
static void test_reuse(void)
{
    AVGPUContext *gpu       = open_device();
    AVCodecContext *decoder = open_decoder(AV_CODEC_ID_MPEG4, gpu, 1);
    Stream stream           = { AV_CODEC_ID_MPEG4 };
    Video video             = { 0 };

    encode(&stream, AV_PIX_FMT_YUV420P, 64, 48);
    for (int i = 0; i < NB_PACKETS; i++) {
        const int64_t count = av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT);

        CHECK(count <= 4);
        if (i == NB_PACKETS / 2) {
            CHECK(count > 0);
            decoder->opaque = NULL;
        }
        decode_packet(&video, decoder, stream.packets[i]);
        free_video(&video);
    }
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT) == 0);
    avcodec_free_context(&decoder);
    free_stream(&stream);
    av_gpu_unref(&gpu);
}

/** Get a frame as a decoder would, from a decoder that has had none yet. */
static AVFrame *get_first_frame(AVGPUContext *gpu)
{
    AVCodecContext *decoder = open_decoder(AV_CODEC_ID_MPEG4, gpu, 1);
    AVFrame *frame          = av_frame_alloc();

    CHECK(frame);
    decoder->pix_fmt = AV_PIX_FMT_YUV420P;
    frame->format    = AV_PIX_FMT_YUV420P;
    frame->width     = 64;
    frame->height    = 48;
    CHECK(avcodec_gpu_get_buffer(decoder, frame, 0, gpu) >= 0);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT) == 1);
    avcodec_free_context(&decoder);
    return frame;
}

/** A decoder never sees another's pictures, and its frames outlive it and the context. */
static void test_isolation(void)
{
    AVGPUContext *gpu    = open_device();
    AVFrame *frame       = get_first_frame(gpu);
    const uint8_t *first = frame->data[0];

    for (int i = 0; frame->buf[i]; i++)
        memset(frame->data[i], 0xA5, frame->buf[i]->size);
    av_frame_free(&frame);

    frame = get_first_frame(gpu);
    av_gpu_unref(&gpu);
    CHECK(frame->data[0] == first);
    for (int i = 0; frame->buf[i]; i++)
        for (size_t n = 0; n < frame->buf[i]->size; n++)
            CHECK(frame->data[i][n] == 0);
    av_frame_free(&frame);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "same-frames", test_same_frames },
        { "budget", test_budget },
        { "reuse", test_reuse },
        { "isolation", test_isolation },
    };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

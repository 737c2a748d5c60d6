/* Frames that no device can copy go through the host, with one message for each direction.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>
#include <string.h>

#include "libavutil/hwcontext.h"
#include "libavutil/hwcontext_drm.h"
#include "libavutil/mem.h"
#include "hardware_frames.h"

#define WIDTH  128
#define HEIGHT 80

static Graph twin, original;
static int nb_messages;

/* The linker puts this in. It makes every device one that cannot copy any frames. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __wrap_av_gpu_copies_frames_of(const AVGPUContext *ctx, const AVBufferRef *device);
int __wrap_av_gpu_copies_frames_of(const AVGPUContext *ctx, const AVBufferRef *device)
{
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void count_messages(void *context, int level, const char *format, va_list arguments)
{
    nb_messages += level <= AV_LOG_WARNING && strstr(format, "go through the host");
    av_log_default_callback(context, level, format, arguments);
}

static AVBufferRef *make_frames_context(void)
{
    AVBufferRef *device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_DRM), *pool;
    AVHWFramesContext *frames;

    CHECK(device);
    ((AVDRMDeviceContext *)((AVHWDeviceContext *)device->data)->hwctx)->fd = -1;
    CHECK(av_hwdevice_ctx_init(device) >= 0);
    pool = av_hwframe_ctx_alloc(device);
    CHECK(pool);
    frames            = (AVHWFramesContext *)pool->data;
    frames->format    = AV_PIX_FMT_DRM_PRIME;
    frames->sw_format = AV_PIX_FMT_NV12;
    frames->width     = WIDTH;
    frames->height    = HEIGHT;
    CHECK(av_hwframe_ctx_init(pool) >= 0);
    av_buffer_unref(&device);
    return pool;
}

static AVFrame *store(FILE *file, AVBufferRef *pool, const AVFrame *picture)
{
    AVFrame *frame = av_frame_alloc();
    AVDRMFrameDescriptor *layout;

    rewind(file);
    for (int plane = 0; plane < 2; plane++)
        for (ptrdiff_t y = 0; y < HEIGHT >> plane; y++)
            CHECK(fwrite(picture->data[plane] + y * picture->linesize[plane], WIDTH, 1, file) == 1);
    CHECK(fflush(file) == 0);

    CHECK(frame && av_frame_copy_props(frame, picture) >= 0);
    frame->buf[0]        = av_buffer_allocz(sizeof(*layout));
    frame->hw_frames_ctx = av_buffer_ref(pool);
    CHECK(frame->buf[0] && frame->hw_frames_ctx);
    frame->data[0] = frame->buf[0]->data;
    frame->format  = AV_PIX_FMT_DRM_PRIME;
    frame->width   = WIDTH;
    frame->height  = HEIGHT;

    layout                      = (AVDRMFrameDescriptor *)frame->data[0];
    layout->nb_objects          = 1;
    layout->objects[0]          = (AVDRMObjectDescriptor){ fileno(file), WIDTH * HEIGHT * 3 / 2 };
    layout->nb_layers           = 1;
    layout->layers[0].nb_planes = 2;
    layout->layers[0].planes[0] = (AVDRMPlaneDescriptor){ 0, 0, WIDTH };
    layout->layers[0].planes[1] = (AVDRMPlaneDescriptor){ 0, (ptrdiff_t)WIDTH * HEIGHT, WIDTH };
    return frame;
}

/** These DRM frames lie in a plain file. */
static void test_drm(void)
{
    AVBufferRef *pool = make_frames_context();
    FILE *file        = tmpfile();

    CHECK(file);
    for (int i = 0; i < 4; i++) {
        AVFrame *picture = make_frame(AV_PIX_FMT_NV12, WIDTH, HEIGHT, NOISE, i), *frame;

        picture->pts      = i;
        frame             = store(file, pool, picture);
        frame->crop_left  = 6;
        frame->crop_right = 22;
        if (!i) {
            CHECK(graph_open(&twin, "unsharp_gpu", frame) >= 0);
            CHECK(graph_open(&original, "crop=100:80:6:0,scale,format=yuv420p,unsharp", picture) >=
                  0);
        }
        CHECK(graph_push(&twin, frame) >= 0 && graph_push(&original, picture) >= 0);
        av_frame_free(&frame);
        av_frame_free(&picture);
    }
    CHECK(graph_push(&twin, NULL) >= 0 && graph_push(&original, NULL) >= 0);
    CHECK(twin.sinks[0].nb_frames == 4);
    for (int i = 0; i < 4; i++)
        CHECK_SAME(compare_pixels(twin.sinks[0].frames[i], original.sinks[0].frames[i], 0));
    CHECK(nb_messages == 1);

    graph_close(&twin);
    graph_close(&original);
    av_buffer_unref(&pool);
    CHECK(fclose(file) == 0);
}

static void test_both_ways(void)
{
    AVBufferRef *pool = make_pool(AV_PIX_FMT_YUV420P, WIDTH, HEIGHT);

    for (int i = 0; i < 4; i++) {
        AVFrame *picture = make_frame(AV_PIX_FMT_YUV420P, WIDTH, HEIGHT, NOISE, i), *surface;

        picture->pts = i;
        surface      = upload(pool, picture);
        if (!i) {
            CHECK(graph_open(&twin, "hflip_gpu,hwdownload,format=yuv420p", surface) >= 0);
            CHECK(graph_open(&original, "hflip", picture) >= 0);
        }
        CHECK(graph_push(&twin, surface) >= 0 && graph_push(&original, picture) >= 0);
        av_frame_free(&surface);
        av_frame_free(&picture);
    }
    CHECK(twin.sinks[0].nb_frames == 4);
    for (int i = 0; i < 4; i++)
        CHECK_SAME(compare_pixels(twin.sinks[0].frames[i], original.sinks[0].frames[i], 0));
    CHECK(nb_messages == 2);

    graph_close(&twin);
    graph_close(&original);
    av_buffer_unref(&pool);
}

int main(int argc, char **argv)
{
    static const Test tests[] = { { "drm", test_drm }, { "both-ways", test_both_ways } };

    av_log_set_callback(count_messages);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

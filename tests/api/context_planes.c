/* Frames whose planes lie anywhere in pinned memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/imgutils.h"
#include "libavutil/mem.h"
#include "harness.h"

#define GUARD 0xA5 ///< fills the memory around the pixels

/** How a host frame is placed. */
typedef struct Placement {
    int margin;  ///< bytes before each plane
    int padding; ///< bytes after each row, which is first rounded up to align
    int align;
    int separate; ///< whether each plane has a buffer of its own
    int wrapped;  ///< whether the frame's references only wrap the pinned ones
} Placement;

static void release_pinned(void *opaque, uint8_t *data)
{
    AVBufferRef *pinned = opaque;

    av_buffer_unref(&pinned);
}

static AVBufferRef *allocate_pinned(void *gpu, size_t size)
{
    AVBufferRef *pinned;

    CHECK(av_gpu_buffer_alloc(gpu, AV_GPU_MEMORY_PINNED, size, &pinned) >= 0);
    return pinned;
}

static AVBufferRef *get_guarded(AVGPUContext *gpu, size_t size, int wrapped)
{
    AVBufferRef *ref = allocate_pinned(gpu, size);

    memset(ref->data, GUARD, size);
    if (wrapped)
        ref = av_buffer_create(ref->data, size, release_pinned, ref, 0);
    CHECK(ref);
    return ref;
}

static AVFrame *frame_like(const AVFrame *model)
{
    AVFrame *frame = av_frame_alloc();

    CHECK(frame);
    frame->format = model->format;
    frame->width  = model->width;
    frame->height = model->height;
    return frame;
}

static AVFrame *get_frame(AVGPUContext *gpu, enum AVGPUMemory memory, const AVFrame *model)
{
    AVFrame *frame = frame_like(model);

    CHECK(av_gpu_frame_get_buffer(gpu, memory, frame) >= 0);
    return frame;
}

static AVFrame *place_frame(AVGPUContext *gpu, const AVFrame *model, const Placement *place)
{
    const int nb_planes  = av_pix_fmt_count_planes(model->format) + has_palette(model);
    AVFrame *frame       = frame_like(model);
    ptrdiff_t strides[4] = { 0 };
    size_t sizes[4];
    size_t total = 0;

    CHECK(av_image_fill_linesizes(frame->linesize, frame->format, frame->width) >= 0);
    for (int i = 0; i < nb_planes; i++) {
        frame->linesize[i] = FFALIGN(frame->linesize[i], place->align) + place->padding;
        strides[i]         = frame->linesize[i];
    }
    CHECK(av_image_fill_plane_sizes(sizes, frame->format, frame->height, strides) >= 0);
    for (int i = 0; i < nb_planes; i++)
        total += place->margin + sizes[i];

    for (int i = 0; i < nb_planes; i++) {
        if (i == 0 || place->separate) {
            frame->buf[i]  = get_guarded(gpu, total, place->wrapped);
            frame->data[i] = frame->buf[i]->data + place->margin;
        } else {
            frame->data[i] = frame->data[i - 1] + sizes[i - 1] + place->margin;
        }
    }
    return frame;
}

static void download(AVGPUContext *gpu, AVFrame *host, const AVFrame *device)
{
    CHECK(av_gpu_frame_download(host, device) >= 0);
    CHECK(av_gpu_buffer_fence(host->buf[0]));
    CHECK(av_gpu_wait(gpu, av_gpu_buffer_fence(host->buf[0])) >= 0);
}

/** Upload a frame and free it at once. The device must get the model's pixels. */
static AVFrame *upload_and_check(AVGPUContext *gpu, AVFrame **src, const AVFrame *model)
{
    AVFrame *device = get_frame(gpu, AV_GPU_MEMORY_DEVICE, model);
    AVFrame *flat   = get_frame(gpu, AV_GPU_MEMORY_PINNED, model);

    CHECK(av_gpu_frame_upload(device, *src) >= 0);
    av_frame_free(src);
    download(gpu, flat, device);
    CHECK_SAME(compare_pixels(flat, model, 0));
    av_frame_free(&flat);
    return device;
}

static void check_placement(AVGPUContext *gpu, const AVFrame *model, const Placement *place)
{
    AVFrame *src  = place_frame(gpu, model, place);
    AVFrame *got  = place_frame(gpu, model, place);
    AVFrame *want = place_frame(gpu, model, place);
    AVFrame *device;

    CHECK(av_frame_copy(src, model) >= 0);
    CHECK(av_frame_copy(want, model) >= 0);
    device = upload_and_check(gpu, &src, model);

    /* The bytes around the pixels must be untouched too. */
    download(gpu, got, device);
    for (int i = 0; i < 4 && got->buf[i]; i++)
        CHECK(!memcmp(got->buf[i]->data, want->buf[i]->data, got->buf[i]->size));
    av_frame_free(&device);
    av_frame_free(&got);
    av_frame_free(&want);
}

static void check_all_placements(AVGPUContext *gpu)
{
    static const enum AVPixelFormat formats[] = {
        AV_PIX_FMT_GRAY8, AV_PIX_FMT_NV12,      AV_PIX_FMT_YUVA420P10,     AV_PIX_FMT_RGB24,
        AV_PIX_FMT_PAL8,  AV_PIX_FMT_MONOBLACK, AV_PIX_FMT_BAYER_RGGB16LE,
    };
    static const int sizes[][2]         = { { 128, 6 }, { 97, 301 }, { 1, 1 } };
    static const Placement placements[] = {
        { .margin = 64, .align = 64 },
        { .margin = 1024, .padding = 64, .align = 64, .separate = 1, .wrapped = 1 },
        { .margin = 16, .padding = 16, .align = 16, .wrapped = 1 },
        { .margin = 3, .padding = 5, .align = 1, .separate = 1 },
        { .margin = 1, .align = 1 },
    };

    for (size_t f = 0; f < FF_ARRAY_ELEMS(formats); f++) {
        for (size_t s = 0; s < FF_ARRAY_ELEMS(sizes); s++) {
            AVFrame *model = make_frame(formats[f], sizes[s][0], sizes[s][1], NOISE, f + s);

            for (size_t p = 0; p < FF_ARRAY_ELEMS(placements); p++)
                check_placement(gpu, model, &placements[p]);
            av_frame_free(&model);
        }
    }
}

static void test_padded(void)
{
    static const char *const ways[] = { "shader", "copy" };

    for (size_t i = 0; i < FF_ARRAY_ELEMS(ways); i++) {
        AVGPUContext *gpu;

        CHECK(!setenv("AVGPU_UPLOAD", ways[i], 1));
        gpu = open_device();
        check_all_placements(gpu);
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == 105);
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_STAGED) == 0);
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT) == 0);
        av_gpu_unref(&gpu);
    }
}

/** A decoder's pool must not hand a buffer out again while an upload reads it. */
static void test_pooled(void)
{
    AVGPUContext *gpu  = open_device();
    AVFrame *model     = make_frame(AV_PIX_FMT_GRAY8, 128, 32, NOISE, 1);
    AVBufferPool *pool = av_buffer_pool_init2(128 * 32, gpu, allocate_pinned, NULL);
    AVFrame *device    = get_frame(gpu, AV_GPU_MEMORY_DEVICE, model);
    AVFrame *frame     = frame_like(model);
    AVFrame *result    = get_frame(gpu, AV_GPU_MEMORY_PINNED, model);

    CHECK(pool);
    frame->buf[0] = av_buffer_pool_get(pool);
    CHECK(frame->buf[0]);
    frame->data[0]     = frame->buf[0]->data;
    frame->linesize[0] = 128;
    CHECK(av_frame_copy(frame, model) >= 0);

    CHECK(av_gpu_frame_upload(device, frame) >= 0);
    CHECK(!av_frame_is_writable(frame));
    download(gpu, result, device);
    CHECK(av_frame_is_writable(frame));
    CHECK_SAME(compare_pixels(result, model, 0));
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_STAGED) == 0);

    av_frame_free(&frame);
    av_frame_free(&result);
    av_frame_free(&device);
    av_frame_free(&model);
    av_buffer_pool_uninit(&pool);
    av_gpu_unref(&gpu);
}

static void check_staged(AVGPUContext *gpu, AVFrame *frame, const AVFrame *model)
{
    const int64_t before = av_gpu_total(gpu, AV_GPU_TOTAL_STAGED);
    AVFrame *device      = get_frame(gpu, AV_GPU_MEMORY_DEVICE, model);

    CHECK(av_frame_copy(frame, model) >= 0);
    CHECK(av_gpu_frame_download(frame, device) == AVERROR(EINVAL));
    av_frame_free(&device);
    device = upload_and_check(gpu, &frame, model);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_STAGED) == before + 1);
    av_frame_free(&device);
}

/** These need a copy on the host, and cannot receive a download. */
static void test_staged(void)
{
    AVFrame *model    = make_frame(AV_PIX_FMT_YUV420P, 96, 64, NOISE, 1);
    AVGPUContext *gpu = open_device();
    AVGPUContext *other;
    AVFrame *frame;

    check_staged(gpu, make_frame(AV_PIX_FMT_YUV420P, 96, 64, NOISE, 2), model);

    frame = get_frame(gpu, AV_GPU_MEMORY_PINNED, model);
    frame->data[0] += (model->height - 1) * frame->linesize[0];
    frame->linesize[0] *= -1;
    check_staged(gpu, frame, model);

    frame         = get_frame(gpu, AV_GPU_MEMORY_PINNED, model);
    frame->buf[1] = av_buffer_alloc(frame->linesize[2] * model->height);
    CHECK(frame->buf[1]);
    frame->data[2] = frame->buf[1]->data;
    check_staged(gpu, frame, model);

    CHECK(av_gpu_open(&other, NULL, NULL) >= 0);
    check_staged(gpu, get_frame(other, AV_GPU_MEMORY_PINNED, model), model);
    av_gpu_unref(&other);
    av_frame_free(&model);
    av_gpu_unref(&gpu);
}

/** The larger frame is copied by threads. */
static void test_palette(void)
{
    AVGPUContext *gpu = open_device();

    for (int size = 7; size <= 700; size *= 100) {
        AVFrame *model  = make_frame(AV_PIX_FMT_PAL8, size, size, NOISE, size);
        AVFrame *pinned = get_frame(gpu, AV_GPU_MEMORY_PINNED, model);
        AVFrame *device;

        check_staged(gpu, make_frame(AV_PIX_FMT_PAL8, size, size, NOISE, 1), model);
        CHECK(av_frame_copy(pinned, model) >= 0);
        device = upload_and_check(gpu, &pinned, model);

        model->data[1] = NULL;
        CHECK(av_gpu_frame_upload(device, model) == AVERROR(EINVAL));
        av_frame_free(&device);
        av_frame_free(&model);
    }
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_STAGED) == 2);
    av_gpu_unref(&gpu);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "padded", test_padded },
        { "pooled", test_pooled },
        { "staged", test_staged },
        { "palette", test_palette },
    };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

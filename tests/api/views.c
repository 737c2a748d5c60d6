/* Pinned frames that are device frames too, in a context with unified memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "harness.h"

#define FORMAT AV_PIX_FMT_YUV420P
#define WIDTH  70
#define HEIGHT 38

static AVFrame *new_frame(AVGPUContext *gpu, enum AVGPUMemory memory)
{
    return get_gpu_frame(gpu, memory, FORMAT, WIDTH, HEIGHT);
}

static AVFrame *view_of(const AVFrame *frame)
{
    AVFrame *view = av_frame_alloc();

    CHECK(view && av_gpu_frame_view(view, frame) >= 0);
    CHECK(av_gpu_frame_on_device(view) != av_gpu_frame_on_device(frame));
    return view;
}

static void copy_on_device(const AVFrame *dst, const AVFrame *src)
{
    CHECK(av_gpu_copy((AVGPUBinding){ dst->buf[0] }, (AVGPUBinding){ src->buf[0] }) >= 0);
}

static void download(AVGPUContext *gpu, AVFrame *pinned, const AVFrame *device)
{
    CHECK(av_gpu_frame_download(pinned, device) >= 0);
    CHECK(av_gpu_wait(gpu, av_gpu_buffer_fence(pinned->buf[0])) >= 0);
}

/** The device reads what the host has written, and the host what the device has. */
static void test_in_place(void)
{
    AVGPUContext *gpu = open_device();
    AVFrame *want     = make_frame(FORMAT, WIDTH, HEIGHT, NOISE, 1);
    AVFrame *input    = new_frame(gpu, AV_GPU_MEMORY_PINNED);
    AVFrame *output   = new_frame(gpu, AV_GPU_MEMORY_PINNED);
    AVFrame *src      = view_of(input);
    AVFrame *dst      = view_of(output);
    AVFrame *again    = view_of(dst);

    CHECK(!memcmp(again->data, output->data, sizeof(again->data)));
    CHECK(!memcmp(again->linesize, output->linesize, sizeof(again->linesize)));
    av_frame_free(&again);

    CHECK(av_frame_copy(input, want) >= 0 && av_gpu_frame_upload(src, input) >= 0);
    copy_on_device(dst, src);
    download(gpu, output, dst);
    CHECK_SAME(compare_pixels(output, want, 0));
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_UPLOADS) == 1);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_DOWNLOADS) == 1);
    CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_DEVICE_PEAK) == 0);

    CHECK(!av_frame_is_writable(output));
    av_frame_free(&dst);
    CHECK(av_frame_is_writable(output));

    av_frame_free(&want);
    av_frame_free(&input);
    av_frame_free(&output);
    av_frame_free(&src);
    av_gpu_unref(&gpu);
}

/** An ordinary frame goes straight into a new view, but not into one that work has yet to read. */
static void test_used_view(void)
{
    AVGPUContext *gpu = open_device();
    AVFrame *pinned   = new_frame(gpu, AV_GPU_MEMORY_PINNED);
    AVFrame *view     = view_of(pinned);
    AVFrame *wanted[2], *outputs[2], *copies[2];

    for (int i = 0; i < 2; i++) {
        wanted[i]  = make_frame(FORMAT, WIDTH, HEIGHT, NOISE, i);
        outputs[i] = new_frame(gpu, AV_GPU_MEMORY_PINNED);
        copies[i]  = view_of(outputs[i]);
    }
    for (int i = 0; i < 2; i++) {
        const int64_t before = av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT);

        CHECK(av_gpu_frame_upload(view, wanted[i]) >= 0);
        CHECK(av_gpu_total(gpu, AV_GPU_TOTAL_PINNED_COUNT) == before + i);
        copy_on_device(copies[i], view);
    }
    for (int i = 0; i < 2; i++) {
        download(gpu, outputs[i], copies[i]);
        CHECK_SAME(compare_pixels(outputs[i], wanted[i], 0));
        av_frame_free(&wanted[i]);
        av_frame_free(&outputs[i]);
        av_frame_free(&copies[i]);
    }
    av_frame_free(&pinned);
    av_frame_free(&view);
    av_gpu_unref(&gpu);
}

/** @param frame is freed */
static void check_has_no_view(AVFrame *frame)
{
    AVFrame *view = av_frame_alloc();

    CHECK(view && av_gpu_frame_view(view, frame) == AVERROR(ENOSYS) && !view->buf[0]);
    av_frame_free(&view);
    av_frame_free(&frame);
}

static void test_refusals(void)
{
    AVGPUContext *gpu     = open_device();
    AVFrame *pinned       = new_frame(gpu, AV_GPU_MEMORY_PINNED);
    AVFrame *view         = view_of(pinned);
    AVDictionary *options = NULL;

    check_has_no_view(make_frame(FORMAT, WIDTH, HEIGHT, NOISE, 1));
    check_has_no_view(new_frame(gpu, AV_GPU_MEMORY_DEVICE));
    CHECK(av_gpu_frame_view(view, pinned) == AVERROR(EINVAL));
    CHECK(av_gpu_fill((AVGPUBinding){ pinned->buf[0] }, 0) == AVERROR(EINVAL));

    pinned->data[0] += pinned->linesize[0];
    CHECK(av_gpu_frame_upload(view, pinned) == AVERROR(EINVAL));
    check_has_no_view(pinned);
    av_frame_free(&view);
    av_gpu_unref(&gpu);

    CHECK(av_dict_set(&options, "unified", "0", 0) >= 0 && av_gpu_open(&gpu, options, NULL) >= 0);
    CHECK(!av_gpu_has_unified_memory(gpu));
    check_has_no_view(new_frame(gpu, AV_GPU_MEMORY_PINNED));
    av_dict_free(&options);
    av_gpu_unref(&gpu);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "in-place", test_in_place },
        { "used-view", test_used_view },
        { "refusals", test_refusals },
    };

    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

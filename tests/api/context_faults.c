/* A fault in a dispatch, fill, copy or transfer of padded planes gives an error or the right words,
 * and leaks nothing.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/intreadwrite.h"
#include "context_kernel.h"
#include "faults.h"
#include "harness.h"

#define WIDTH    256
#define HEIGHT   4
#define NB_WORDS (WIDTH * HEIGHT / 4)
#define FILLED   1000

typedef struct Job {
    AVGPUContext *gpu;
    SumKernel kernel;
    AVFrame *src, *dst; ///< pinned, with twice the stride that they need
    AVFrame *in, *out;  ///< on the device
} Job;

static AVFrame *get_frame(AVGPUContext *gpu, enum AVGPUMemory memory, int allocated_width)
{
    AVFrame *frame = av_frame_alloc();

    CHECK(frame);
    frame->format = AV_PIX_FMT_GRAY8;
    frame->width  = allocated_width;
    frame->height = HEIGHT;
    CHECK(av_gpu_frame_get_buffer(gpu, memory, frame) >= 0);
    frame->width = WIDTH;
    return frame;
}

static uint8_t *word_at(const AVFrame *frame, int index)
{
    return frame->data[0] + 4 * index / WIDTH * frame->linesize[0] + 4 * index % WIDTH;
}

static void begin(Job *job)
{
    job->gpu = open_device();
    sum_kernel_build(&job->kernel, job->gpu, "rrrrrrb", 33);
    CHECK(av_gpu_compile_all(job->gpu) >= 0);
    job->src = get_frame(job->gpu, AV_GPU_MEMORY_PINNED, 2 * WIDTH);
    job->dst = get_frame(job->gpu, AV_GPU_MEMORY_PINNED, 2 * WIDTH);
    job->in  = get_frame(job->gpu, AV_GPU_MEMORY_DEVICE, WIDTH);
    job->out = get_frame(job->gpu, AV_GPU_MEMORY_DEVICE, WIDTH);
    for (int i = 0; i < NB_WORDS; i++) {
        AV_WN32(word_at(job->src, i), i);
        AV_WN32(word_at(job->dst, i), 0);
    }
}

static void end(Job *job)
{
    av_frame_free(&job->src);
    av_frame_free(&job->dst);
    av_frame_free(&job->in);
    av_frame_free(&job->out);
    av_gpu_unref(&job->gpu);
}

static int work(const Job *job)
{
    const AVGPUBinding in         = { job->in->buf[0] };
    const AVGPUBinding out        = { job->out->buf[0] };
    const AVGPUBinding bindings[] = { in, in, in, in, in, in, out };
    const uint32_t params[33]     = { NB_WORDS };
    int ret                       = av_gpu_frame_upload(job->in, job->src);

    if (ret >= 0)
        ret = av_gpu_fill(out, FILLED);
    if (ret >= 0)
        ret = av_gpu_dispatch(job->kernel.program, bindings, FF_ARRAY_ELEMS(bindings), params,
                              sizeof(params), NB_WORDS / GROUP_SIZE, 1);
    if (ret >= 0)
        ret = av_gpu_copy(in, out);
    if (ret >= 0)
        ret = av_gpu_frame_download(job->dst, job->in);
    if (ret >= 0)
        ret = av_gpu_wait(job->gpu, av_gpu_buffer_fence(job->dst->buf[0]));
    return ret;
}

/** @return whether the fault struck before the work was done */
static int run(enum Fault kind, int countdown)
{
    Job job;
    int ret;

    begin(&job);
    faults.struck    = 0;
    faults.countdown = countdown;
    faults.kind      = kind;
    ret              = work(&job);
    faults.kind      = FAULT_NONE;

    CHECK(ret >= 0 || faults.struck);
    for (int i = 0; ret >= 0 && i < NB_WORDS; i++)
        CHECK(AV_RN32(word_at(job.dst, i)) == (1 + 2 + 3 + 4 + 5 + 6) * i + 7 * FILLED + 6);
    end(&job);
    return faults.struck;
}

/** Let each call fail in turn, until the work ends before that call. */
static void sweep(enum Fault kind)
{
    int allocations;
    int count = 0;

    run(FAULT_NONE, 0); /* which makes what lasts as long as the process */
    allocations = faults.allocations;
    while (run(kind, count)) {
        CHECK(faults.allocations == allocations && !faults.objects);
        count++;
    }
    CHECK(count >= 6); /* each step of the work can fail */
}

static void test_calls(void)
{
    sweep(FAULT_CALL);
}

static void test_host(void)
{
    sweep(FAULT_HOST);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "calls", test_calls },
        { "host", test_host },
    };

    wrap_back_ends();
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}

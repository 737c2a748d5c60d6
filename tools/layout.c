/* Running the one kernel that twins use only on hardware frames, without such frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/params/layout.h"
#include "libavfilter/gpu.h"
#include "libavutil/imgutils.h"
#include "libavutil/pixdesc.h"
#include "cases.h"

static Planes planes_of(const AVFrame *frame)
{
    size_t offset[4];
    int linesize[4];

    av_gpu_frame_layout(frame->format, frame->width, frame->height, offset, linesize);
    return (Planes){
        .luma   = { 0, linesize[0] / 4, frame->width, frame->height },
        .chroma = { (int)(offset[1] / 4), linesize[1] / 4,
                    av_image_get_linesize(frame->format, frame->width, 1),
                    AV_CEIL_RSHIFT(frame->height, 1) },
        .count  = av_pix_fmt_count_planes(frame->format),
    };
}

/** The frame is the caller's to free, whatever the result. */
static int allocate(AVGPUContext *gpu, enum AVGPUMemory memory, enum AVPixelFormat format,
                    const AVFrame *model, AVFrame **frame)
{
    *frame = av_frame_alloc();
    if (!*frame)
        return AVERROR(ENOMEM);
    (*frame)->format = format;
    (*frame)->width  = model->width;
    (*frame)->height = model->height;
    return av_gpu_frame_get_buffer(gpu, memory, *frame);
}

static int run_kernel(AVGPUContext *gpu, AVFrame *dst, const AVFrame *src)
{
    const LayoutParams params      = { .dst = planes_of(dst), .src = planes_of(src) };
    const AVGPUBinding bindings[2] = { { src->buf[0] }, { dst->buf[0] } };
    const int across               = tiles_across(params.dst.luma);
    const int tiles =
        tiles_in(params.dst.luma, TILE_ROWS) + 2 * tiles_in(params.dst.chroma, TILE_ROWS);
    AVGPUProgram *program;
    int ret;

    ret = av_gpu_register(gpu, avfilter_gpu_kernels());
    if (ret < 0)
        return ret;
    ret = av_gpu_program_get(gpu, "layout", 0, &program);
    if (ret < 0)
        return ret;
    return av_gpu_dispatch(program, bindings, 2, &params, sizeof(params), across,
                           (tiles + across - 1) / across);
}

/** Upload input to src, run the kernel into dst, and wait for the download to output. */
static int convert(AVGPUContext *gpu, const AVFrame *input, AVFrame *src, AVFrame *dst,
                   AVFrame *output)
{
    int ret;

    ret = av_gpu_frame_upload(src, input);
    if (ret < 0)
        return ret;
    ret = run_kernel(gpu, dst, src);
    if (ret < 0)
        return ret;
    ret = av_gpu_frame_download(output, dst);
    if (ret < 0)
        return ret;
    return av_gpu_wait(gpu, av_gpu_buffer_fence(output->buf[0]));
}

int separate_chroma(AVGPUContext *gpu, AVFrame *frame)
{
    AVFrame *src = NULL, *dst = NULL, *result = NULL;
    int ret;

    ret = allocate(gpu, AV_GPU_MEMORY_DEVICE, AV_PIX_FMT_NV12, frame, &src);
    if (ret < 0)
        goto end;
    ret = allocate(gpu, AV_GPU_MEMORY_DEVICE, AV_PIX_FMT_YUV420P, frame, &dst);
    if (ret < 0)
        goto end;
    ret = allocate(gpu, AV_GPU_MEMORY_PINNED, AV_PIX_FMT_YUV420P, frame, &result);
    if (ret < 0)
        goto end;
    ret = convert(gpu, frame, src, dst, result);
    if (ret < 0)
        goto end;
    av_frame_unref(frame);
    av_frame_move_ref(frame, result);

end:
    av_frame_free(&src);
    av_frame_free(&dst);
    av_frame_free(&result);
    return ret;
}

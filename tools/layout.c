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

static int allocate(AVGPUContext *gpu, enum AVGPUMemory memory, enum AVPixelFormat format,
                    const AVFrame *model, AVFrame **frame)
{
    if (!(*frame = av_frame_alloc()))
        return AVERROR(ENOMEM);
    (*frame)->format = format;
    (*frame)->width  = model->width;
    (*frame)->height = model->height;
    return av_gpu_frame_get_buffer(gpu, memory, *frame);
}

static int run(AVGPUContext *gpu, AVFrame *dst, const AVFrame *src)
{
    const LayoutParams params = { planes_of(dst), planes_of(src) };
    const int across          = tiles_across(params.dst.luma);
    const int tiles =
        tiles_in(params.dst.luma, TILE_ROWS) + 2 * tiles_in(params.dst.chroma, TILE_ROWS);
    AVGPUProgram *program;
    int ret;

    if ((ret = av_gpu_register(gpu, avfilter_gpu_kernels())) < 0 ||
        (ret = av_gpu_program_get(gpu, "layout", 0, &program)) < 0)
        return ret;
    return av_gpu_run(program, src->buf, 1, dst->buf, 1, &params, sizeof(params), across,
                      (tiles + across - 1) / across);
}

int separate_chroma(AVGPUContext *gpu, AVFrame *frame)
{
    AVFrame *src = NULL, *dst = NULL, *result = NULL;
    int ret;

    if ((ret = allocate(gpu, AV_GPU_MEMORY_DEVICE, AV_PIX_FMT_NV12, frame, &src)) >= 0 &&
        (ret = allocate(gpu, AV_GPU_MEMORY_DEVICE, AV_PIX_FMT_YUV420P, frame, &dst)) >= 0 &&
        (ret = allocate(gpu, AV_GPU_MEMORY_PINNED, AV_PIX_FMT_YUV420P, frame, &result)) >= 0 &&
        (ret = av_gpu_frame_upload(src, frame)) >= 0 && (ret = run(gpu, dst, src)) >= 0 &&
        (ret = av_gpu_frame_download(result, dst)) >= 0 &&
        (ret = av_gpu_wait(gpu, av_gpu_buffer_fence(result->buf[0]))) >= 0) {
        av_frame_unref(frame);
        av_frame_move_ref(frame, result);
    }
    av_frame_free(&src);
    av_frame_free(&dst);
    av_frame_free(&result);
    return ret;
}

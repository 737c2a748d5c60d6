/* Runs an application's own kernel: uploads a gray ramp, inverts it, and writes it as a PGM
 * picture.
 *
 *     own_kernel >picture.pgm
 *
 * The sources follow the calling convention in doc/kernels.md. GLSL needs a build with libshaderc;
 * ship SPIR-V in AVGPUKernel.spirv to do without.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>

#include <libavutil/error.h>
#include <libavutil/gpu.h>

#define WIDTH      300
#define HEIGHT     200
#define GROUP_SIZE 64 /* as in both sources */

/** Each invocation inverts one word, that is four samples. */
typedef struct Parameters {
    int32_t nb_words;
} Parameters;

static const AVGPUKernel invert = {
    .struct_size   = sizeof(AVGPUKernel),
    .name          = "invert",
    .nb_variants   = 1,
    .opencl_source = "typedef struct { int nb_words; } Parameters;\n"
                     "__attribute__((reqd_work_group_size(64, 1, 1)))\n"
                     "kernel void entry(global const uint *src, global const uint *in1,\n"
                     "                  global const uint *in2, global const uint *in3,\n"
                     "                  global uint *dst, global uint *out1, Parameters p)\n"
                     "{\n"
                     "    int i = get_global_id(0);\n"
                     "    if (i < p.nb_words)\n"
                     "        dst[i] = ~src[i];\n"
                     "}\n",
    .glsl_source   = "#version 450\n"
                     "layout(local_size_x = 64) in;\n"
                     "layout(binding = 0) readonly buffer In { uint src[]; };\n"
                     "layout(binding = 4) writeonly buffer Out { uint dst[]; };\n"
                     "layout(push_constant) uniform Parameters { int nb_words; } p;\n"
                     "void main()\n"
                     "{\n"
                     "    int i = int(gl_GlobalInvocationID.x);\n"
                     "    if (i < p.nb_words)\n"
                     "        dst[i] = ~src[i];\n"
                     "}\n",
};

enum {
    HOST_IN,
    DEVICE_IN,
    DEVICE_OUT,
    HOST_OUT,
    NB_FRAMES,
};

static int allocate(AVGPUContext *gpu, AVFrame **frames)
{
    int ret = 0;

    for (int i = 0; i < NB_FRAMES && ret >= 0; i++) {
        const int on_host = i == HOST_IN || i == HOST_OUT;

        if (!(frames[i] = av_frame_alloc()))
            return AVERROR(ENOMEM);
        frames[i]->format = AV_PIX_FMT_GRAY8;
        frames[i]->width  = WIDTH;
        frames[i]->height = HEIGHT;
        ret = av_gpu_frame_get_buffer(gpu, on_host ? AV_GPU_MEMORY_PINNED : AV_GPU_MEMORY_DEVICE,
                                      frames[i]);
    }
    return ret;
}

static int run(AVGPUContext *gpu, AVFrame **frames)
{
    const AVGPUKernel *const kernels[] = { &invert, NULL };
    AVGPUProgram *program;
    Parameters parameters;
    size_t offset[4];
    int linesize[4], ret;
    int64_t size;

    /* The program is built in the background while the picture is drawn. */
    if ((ret = av_gpu_register(gpu, kernels)) < 0 ||
        (ret = av_gpu_program_get(gpu, invert.name, 0, &program)) < 0 ||
        (ret = allocate(gpu, frames)) < 0)
        return ret;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            frames[HOST_IN]->data[0][y * frames[HOST_IN]->linesize[0] + x] = (x + y) / 2;
    if ((size = av_gpu_frame_layout(AV_PIX_FMT_GRAY8, WIDTH, HEIGHT, offset, linesize)) < 0)
        return (int)size;
    parameters.nb_words = (int32_t)(size / 4);
    if ((ret = av_gpu_program_wait(program)) < 0)
        return ret;

    /* None of these three waits: the context orders them by the buffers that they name. */
    if ((ret = av_gpu_frame_upload(frames[DEVICE_IN], frames[HOST_IN])) < 0 ||
        (ret = av_gpu_run(program, frames[DEVICE_IN]->buf, 1, frames[DEVICE_OUT]->buf, 1,
                          &parameters, sizeof(parameters),
                          (parameters.nb_words + GROUP_SIZE - 1) / GROUP_SIZE, 1)) < 0 ||
        (ret = av_gpu_frame_download(frames[HOST_OUT], frames[DEVICE_OUT])) < 0)
        return ret;
    if ((ret = av_gpu_wait(gpu, av_gpu_buffer_fence(frames[HOST_OUT]->buf[0]))) < 0)
        return ret;

    printf("P5\n%d %d\n255\n", WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        fwrite(frames[HOST_OUT]->data[0] + y * frames[HOST_OUT]->linesize[0], 1, WIDTH, stdout);
    return fflush(stdout) || ferror(stdout) ? AVERROR(EIO) : 0;
}

int main(void)
{
    AVFrame *frames[NB_FRAMES] = { NULL };
    AVGPUContext *gpu;
    int ret;

    if ((ret = av_gpu_open(&gpu, NULL, NULL)) >= 0 && (ret = run(gpu, frames)) >= 0)
        fprintf(stderr, "Inverted on %s.\n", av_gpu_device_name(gpu));
    else
        fprintf(stderr, "Failed: %s.\n", av_err2str(ret));
    for (int i = 0; i < NB_FRAMES; i++)
        av_frame_free(&frames[i]);
    av_gpu_unref(&gpu);
    return ret < 0;
}

/* Runs twins on an OpenCL context and queue that the application has made, and keeps.
 * A Vulkan device goes the same way, through an AVVulkanDeviceContext.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define CL_TARGET_OPENCL_VERSION 120

#include <stdio.h>

#include <libavfilter/buffersink.h>
#include <libavfilter/gpu.h>
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_opencl.h>

#define GRAPH "testsrc2=s=640x360:d=0.2,scale_gpu=320:-2,unsharp_gpu,buffersink@out"

/** Without a free callback, FFmpeg releases none of the objects. */
static int wrap(AVGPUContext **gpu, cl_device_id device, cl_context context, cl_command_queue queue)
{
    AVBufferRef *ref = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_OPENCL);
    int ret;

    if (!ref)
        return AVERROR(ENOMEM);
    *(AVOpenCLDeviceContext *)((AVHWDeviceContext *)ref->data)->hwctx =
        (AVOpenCLDeviceContext){ device, context, queue };
    if ((ret = av_hwdevice_ctx_init(ref)) >= 0)
        ret = av_gpu_open_adopted(gpu, ref, NULL, NULL);
    av_buffer_unref(&ref);
    return ret;
}

static int filter(AVGPUContext *gpu)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    AVFrame *frame       = av_frame_alloc();
    int ret =
        graph && frame ? avfilter_graph_parse_ptr(graph, GRAPH, NULL, NULL, NULL) : AVERROR(ENOMEM);

    if (ret >= 0 && (ret = avfilter_graph_gpu_set_context(graph, gpu)) >= 0)
        ret = avfilter_graph_config(graph, NULL);
    while (ret >= 0 && (ret = av_buffersink_get_frame(
                            avfilter_graph_get_filter(graph, "buffersink@out"), frame)) >= 0)
        av_frame_unref(frame);
    av_frame_free(&frame);
    avfilter_graph_free(&graph);
    return ret == AVERROR_EOF ? 0 : ret;
}

int main(void)
{
    AVGPUContext *gpu = NULL;
    cl_platform_id platform;
    cl_command_queue queue;
    cl_device_id device;
    cl_context context;
    int ret;

    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) ||
        !(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL)) ||
        !(queue = clCreateCommandQueue(context, device, 0, NULL))) {
        fprintf(stderr, "Cannot open an OpenCL device.\n");
        return 1;
    }
    if ((ret = wrap(&gpu, device, context, queue)) >= 0 && (ret = filter(gpu)) >= 0)
        printf("%d frames on %s\n", (int)av_gpu_total(gpu, AV_GPU_TOTAL_DOWNLOADS),
               av_gpu_device_name(gpu));
    else
        fprintf(stderr, "Filtering failed: %s.\n", av_err2str(ret));
    av_gpu_unref(&gpu);

    /* They are still the application's to use, and to release. */
    return clFinish(queue) || clReleaseCommandQueue(queue) || clReleaseContext(context) || ret < 0;
}

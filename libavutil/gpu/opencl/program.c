/* OpenCL programs, from source or from the driver's binary.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "program.h"

static int failed(AVBPrint *message, const char *function, cl_int status)
{
    av_bprintf(message, "%s failed (%d).", function, status);
    return AVERROR_EXTERNAL;
}

/** Print the file and the line that a line of the source stands for, by its #line directives. */
static void add_place(AVBPrint *message, const char *source, long wanted)
{
    const char *file = "prelude";
    long line        = 1;

    for (long i = 1; i < wanted && source; i++) {
        const char *rest;
        char *end;

        if (av_strstart(source, "#line ", &rest)) {
            line = strtol(rest, &end, 10);
            av_strstart(end, " \"", &file);
        } else {
            line++;
        }
        source = strchr(source, '\n');
        if (source)
            source++;
    }
    av_bprintf(message, "%.*s:%ld", (int)strcspn(file, "\"\n"), file, line);
}

/** Some compilers ignore #line, and count the lines of the whole source. */
static void add_with_places(AVBPrint *message, const char *log, const char *source)
{
    static const char whole[] = "<kernel>:";

    for (const char *found = strstr(log, whole); found; found = strstr(log, whole)) {
        char *end;

        av_bprint_append_data(message, log, found - log);
        add_place(message, source, strtol(found + strlen(whole), &end, 10));
        log = end;
    }
    av_bprintf(message, "%s\n", log);
}

static void add_build_log(const OpenCL *cl, cl_program program, const char *source,
                          AVBPrint *message)
{
    size_t size = 0;
    char *text;

    cl->GetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    text = av_mallocz(size + 1);
    if (!text)
        return;
    if (cl->GetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, size, text, NULL) ==
        CL_SUCCESS)
        add_with_places(message, text, source);
    av_free(text);
}

static AVBufferRef *read_binary(const OpenCL *cl, cl_program program)
{
    AVBufferRef *binary;
    size_t size;

    if (cl->GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL) || !size)
        return NULL;
    binary = av_buffer_alloc(size);
    if (!binary)
        return NULL;
    if (cl->GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(uint8_t *), &binary->data, NULL))
        av_buffer_unref(&binary);
    return binary;
}

static int create_kernel(const OpenCL *cl, OpenCLProgram *p, AVBPrint *message)
{
    size_t limit;
    cl_int status;

    p->kernel = cl->CreateKernel(p->program, "entry", &status);
    if (status != CL_SUCCESS)
        return failed(message, "clCreateKernel", status);
    status = cl->GetKernelWorkGroupInfo(p->kernel, cl->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                        sizeof(p->workgroup), p->workgroup, NULL);
    if (status == CL_SUCCESS)
        status = cl->GetKernelWorkGroupInfo(p->kernel, cl->device, CL_KERNEL_WORK_GROUP_SIZE,
                                            sizeof(limit), &limit, NULL);
    if (status != CL_SUCCESS)
        return failed(message, "clGetKernelWorkGroupInfo", status);

    if (!p->workgroup[0]) {
        av_bprintf(message, "It has no fixed workgroup size.");
        return AVERROR(EINVAL);
    }
    if (p->workgroup[0] * p->workgroup[1] * p->workgroup[2] > limit) {
        av_bprintf(message,
                   "Its workgroup of %zux%zu is over the device's limit of %zu invocations.",
                   p->workgroup[0], p->workgroup[1], limit);
        return AVERROR(EINVAL);
    }
    return 0;
}

int ff_gpu_cl_program_build(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                            AVBufferRef **binary, void **handle, AVBPrint *message)
{
    const char *source = kernel->opencl_source;
    const OpenCL *cl   = dev->priv;
    OpenCLProgram *p;
    char options[96];
    cl_int status;
    int ret;

    if (!source) {
        av_bprintf(message, "It has no OpenCL source.");
        return AVERROR(EINVAL);
    }
    p = av_mallocz(sizeof(*p));
    if (!p)
        return AVERROR(ENOMEM);
    *handle          = p;
    p->takes_offsets = kernel->nb_bindings > 0;

    if (*binary)
        p->program = cl->CreateProgramWithBinary(cl->context, 1, &cl->device, &(*binary)->size,
                                                 (const uint8_t **)&(*binary)->data, NULL, &status);
    else
        p->program = cl->CreateProgramWithSource(cl->context, 1, &source, NULL, &status);
    if (status != CL_SUCCESS)
        return failed(message, "clCreateProgram", status);

    snprintf(options, sizeof(options), OPENCL_BUILD_OPTIONS " -DVARIANT=%d", variant);
    if (ff_gpu_spills(kernel->params_size))
        av_strlcat(options, " -DPARAMS_IN_BUFFER", sizeof(options));
    status = cl->BuildProgram(p->program, 1, &cl->device, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        add_build_log(cl, p->program, source, message);
        return failed(message, "clBuildProgram", status);
    }
    ret = create_kernel(cl, p, message);
    if (ret >= 0 && !*binary)
        *binary = read_binary(cl, p->program);
    return ret;
}

void ff_gpu_cl_program_free(GPUDevice *dev, void *handle)
{
    const OpenCL *cl = dev->priv;
    OpenCLProgram *p = handle;

    if (p->kernel)
        cl->ReleaseKernel(p->kernel);
    if (p->program)
        cl->ReleaseProgram(p->program);
    av_free(p);
}

/* The calls that start work. Their arguments are checked here, once for all back ends.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/error.h"
#include "internal.h"

static int refuse(AVGPUContext *ctx, const char *what, const char *reason)
{
    av_log(ctx, AV_LOG_ERROR, "Cannot start %s: %s.\n", what, reason);
    return AVERROR(EINVAL);
}

int ff_gpu_transfer(AVBufferRef *dst, AVBufferRef *src, size_t size, void **gate)
{
    const GPUBuffer *to = ff_gpu_buffer(dst), *from = ff_gpu_buffer(src);
    GPUWork work = { .inputs = &src, .nb_inputs = 1, .outputs = &dst, .nb_outputs = 1 };
    int ret;

    if (!to || !from || to->ctx != from->ctx || !to->ctx->queues)
        return refuse(NULL, "a transfer", "its buffers are not from one open context");
    if (to->allocation.memory == from->allocation.memory)
        return refuse(to->ctx, "a transfer", "it needs one pinned and one device buffer");
    if (dst->data != to->allocation.data || src->data != from->allocation.data)
        return refuse(to->ctx, "a transfer", "it must begin where its buffers do");
    if (!size || size > dst->size || size > src->size)
        return refuse(to->ctx, "a transfer", "its size does not fit its buffers");

    work.queue   = to->allocation.memory == AV_GPU_MEMORY_DEVICE ? GPU_UPLOAD : GPU_DOWNLOAD;
    work.command = (GPUCommand){
        .action   = GPU_TRANSFER,
        .name     = work.queue == GPU_UPLOAD ? "upload" : "download",
        .bindings = { &from->allocation, &to->allocation },
        .size     = size,
    };
    if (work.queue == GPU_UPLOAD && size % GPU_MOVER_UNIT == 0 &&
        (ret = ff_gpu_use_mover(to->ctx, GPU_MOVER_UPLOAD, &work.command)) < 0)
        return ret;
    return ff_gpu_enqueue(to->ctx, &work, gate);
}

int av_gpu_transfer(AVBufferRef *dst, AVBufferRef *src, size_t size)
{
    return ff_gpu_transfer(dst, src, size, NULL);
}

int av_gpu_buffer_create(AVGPUContext *ctx, const void *data, size_t size, AVBufferRef **buf)
{
    AVBufferRef *staging = NULL;
    int ret;

    if ((ret = av_gpu_buffer_alloc(ctx, AV_GPU_MEMORY_DEVICE, size, buf)) >= 0 &&
        (ret = av_gpu_buffer_alloc(ctx, AV_GPU_MEMORY_PINNED, size, &staging)) >= 0) {
        memcpy(staging->data, data, size);
        ret = av_gpu_transfer(*buf, staging, size);
    }
    av_buffer_unref(&staging);
    if (ret < 0)
        av_buffer_unref(buf);
    return ret;
}

/** Every kernel has all bindings; those that a run leaves out repeat its first of their kind. */
static int bind_all(AVGPUContext *ctx, const GPUAllocation **bindings, int nb_bindings,
                    AVBufferRef *const *refs, int nb_refs)
{
    if (nb_refs < 1 || nb_refs > nb_bindings)
        return 0;
    for (int i = 0; i < nb_bindings; i++) {
        const GPUBuffer *buf = ff_gpu_buffer(refs[i < nb_refs ? i : 0]);
        if (!buf || buf->ctx != ctx || buf->allocation.memory != AV_GPU_MEMORY_DEVICE)
            return 0;
        bindings[i] = &buf->allocation;
    }
    return 1;
}

int av_gpu_run(AVGPUProgram *program, AVBufferRef *const *inputs, int nb_inputs,
               AVBufferRef *const *outputs, int nb_outputs, const void *params, size_t params_size,
               int groups_x, int groups_y)
{
    AVGPUContext *ctx = program->ctx;
    const char *name  = program->kernel->name;
    GPUWork work      = {
             .queue      = GPU_COMPUTE,
             .command    = { .name = name, .size = params_size, .groups = { groups_x, groups_y } },
             .inputs     = inputs,
             .nb_inputs  = nb_inputs,
             .outputs    = outputs,
             .nb_outputs = nb_outputs,
    };
    const GPUAllocation **in = work.command.bindings, **out = in + AV_GPU_MAX_INPUTS;
    int ret;

    if (!bind_all(ctx, in, AV_GPU_MAX_INPUTS, inputs, nb_inputs) ||
        !bind_all(ctx, out, AV_GPU_MAX_OUTPUTS, outputs, nb_outputs))
        return refuse(ctx, name, "it needs 1 to 4 inputs and 1 or 2 outputs on its own device");
    for (int i = 0; i < nb_inputs; i++)
        for (int o = 0; o < nb_outputs; o++)
            if (in[i] == out[o])
                return refuse(ctx, name, "one of its inputs is also an output");
    if (!params_size || params_size > AV_GPU_MAX_PARAMS || params_size % 4)
        return refuse(ctx, name, "its parameters must be 1 to 32 words");
    if (groups_x < 1 || groups_y < 1 || work.command.groups[0] > ctx->device->max_groups[0] ||
        work.command.groups[1] > ctx->device->max_groups[1]) {
        av_log(ctx, AV_LOG_ERROR,
               "Cannot start %s: it needs %dx%d workgroups, and the limit on %s is %ux%u.\n", name,
               groups_x, groups_y, ctx->name, ctx->device->max_groups[0],
               ctx->device->max_groups[1]);
        return AVERROR(EINVAL);
    }
    if ((ret = av_gpu_program_wait(program)) < 0)
        return ret;

    work.command.program = program->handle;
    memcpy(work.command.params, params, params_size);
    atomic_fetch_add(&ctx->totals[AV_GPU_TOTAL_RUNS], 1);
    return ff_gpu_enqueue(ctx, &work, NULL);
}

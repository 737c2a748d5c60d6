/* The calls that start work on the compute queue: runs, fills and copies. Their arguments are
 * checked here, once for all back ends.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/error.h"
#include "libavutil/macros.h"
#include "libavutil/mem.h"
#include "context.h"

/** A run that binds more buffers than this allocates the list of their uses. */
#define STACK_USES 16

/** Turn a binding into a use. @return NULL, or what is wrong with it */
static const char *resolve(GPUUse *use, const AVGPUContext *ctx, const AVGPUBinding *binding,
                           unsigned access)
{
    GPUBuffer *buf = ff_gpu_buffer(binding->buffer);
    size_t room;

    if (!buf || buf->ctx != ctx || !ff_gpu_is_for_device(binding->buffer))
        return "it needs buffers on its own device";
    if (binding->offset >= binding->buffer->size)
        return "a range begins past the end of its buffer";
    room = binding->buffer->size - binding->offset;
    if (binding->size > room)
        return "a range ends past the end of its buffer";
    *use = (GPUUse){
        .buffer = buf,
        .ref    = binding->buffer,
        .offset = binding->offset,
        .size   = binding->size ? binding->size : room,
        .access = access,
    };
    return NULL;
}

static int overlap(const GPUUse *a, const GPUUse *b)
{
    return a->buffer == b->buffer && a->offset < b->offset + b->size &&
           b->offset < a->offset + a->size;
}

static unsigned access_of(const AVGPUKernel *kernel, int index)
{
    if (kernel->nb_bindings)
        return kernel->access[index];
    return index < AV_GPU_MAX_INPUTS ? AV_GPU_READ : AV_GPU_WRITE;
}

/** @return NULL, or what is wrong with the binding */
static const char *resolve_for_kernel(GPUUse *use, const AVGPUProgram *program,
                                      const AVGPUBinding *binding, int index)
{
    const AVGPUKernel *kernel = program->kernel;
    const char *fault         = resolve(use, program->ctx, binding, access_of(kernel, index));
    size_t allocated;
    int to_the_end;

    if (fault)
        return fault;
    if (use->offset % AV_GPU_BINDING_ALIGNMENT)
        return "the offset of a binding must be a multiple of 256";
    to_the_end = use->offset + use->size == binding->buffer->size;
    if (!kernel->nb_bindings && (use->offset || !to_the_end))
        return "a kernel that declares no bindings takes only whole buffers";

    /* Kernels access whole words, and at the end of a buffer perhaps several at once. */
    allocated = use->buffer->allocation.size - use->offset;
    if (to_the_end)
        use->size = allocated;
    else
        use->size = FFMIN(FFALIGN(use->size, 4), allocated);
    return NULL;
}

/** @return NULL, or what is wrong with the bindings */
static const char *resolve_all(GPUUse *uses, const AVGPUProgram *program,
                               const AVGPUBinding *bindings, int nb_bindings)
{
    for (int i = 0; i < nb_bindings; i++) {
        const char *fault = resolve_for_kernel(&uses[i], program, &bindings[i], i);

        if (fault)
            return fault;
    }
    for (int writer = 0; writer < nb_bindings; writer++) {
        if (!(uses[writer].access & AV_GPU_WRITE))
            continue;
        for (int reader = 0; reader < nb_bindings; reader++)
            if (uses[reader].access == AV_GPU_READ && overlap(&uses[reader], &uses[writer]))
                return "one of its inputs is also an output";
    }
    return NULL;
}

static int check_counts(const AVGPUProgram *program, int nb_bindings, size_t params_size)
{
    const AVGPUKernel *kernel = program->kernel;

    if (!kernel->nb_bindings) {
        if (nb_bindings != GPU_FIXED_BINDINGS)
            return ff_gpu_context_refuse(program->ctx, kernel->name, "it needs 6 bindings");
        if (!params_size || params_size > AV_GPU_MAX_PARAMS || params_size % 4)
            return ff_gpu_context_refuse(program->ctx, kernel->name,
                                         "its parameters must be 1 to 32 words");
        return 0;
    }
    if (nb_bindings == kernel->nb_bindings && params_size == kernel->params_size)
        return 0;
    av_log(program->ctx, AV_LOG_ERROR,
           "Cannot start %s: it needs %d bindings and %zu bytes of parameters, not %d and %zu.\n",
           kernel->name, kernel->nb_bindings, kernel->params_size, nb_bindings, params_size);
    return AVERROR(EINVAL);
}

static int check_groups(const AVGPUProgram *program, int groups_x, int groups_y)
{
    const GPUDevice *dev = program->ctx->device;

    if (groups_x >= 1 && (unsigned)groups_x <= dev->max_groups[0] && groups_y >= 1 &&
        (unsigned)groups_y <= dev->max_groups[1])
        return 0;
    av_log(program->ctx, AV_LOG_ERROR,
           "Cannot start %s: it needs %dx%d workgroups, and the limit on %s is %ux%u.\n",
           program->kernel->name, groups_x, groups_y, dev->name, dev->max_groups[0],
           dev->max_groups[1]);
    return AVERROR(EINVAL);
}

/** Queue a run with its parameters. @param uses the work's, with room for one more */
static int queue_run(AVGPUContext *ctx, GPUWork *work, GPUUse *uses, const void *params)
{
    const size_t size  = work->command.run.params_size;
    AVBufferRef *spill = NULL;
    int ret;

    if (ff_gpu_spills(size)) {
        ret = av_gpu_buffer_alloc(ctx, AV_GPU_MEMORY_DEVICE, size, &spill);
        if (ret < 0)
            return ret;
        work->spill           = params;
        uses[work->nb_uses++] = (GPUUse){
            .buffer = ff_gpu_buffer(spill),
            .ref    = spill,
            .size   = size,
            .access = AV_GPU_READ | AV_GPU_WRITE,
        };
    } else if (size) {
        memcpy(work->command.run.params, params, size);
    }
    ff_gpu_add_total(&ctx->totals, AV_GPU_TOTAL_RUNS, 1);
    ret = ff_gpu_queues_add(ctx->queues, work, NULL);
    av_buffer_unref(&spill);
    return ret;
}

int av_gpu_dispatch(AVGPUProgram *program, const AVGPUBinding *bindings, int nb_bindings,
                    const void *params, size_t params_size, int groups_x, int groups_y)
{
    GPUWork work = { .queue = GPU_COMPUTE, .nb_uses = nb_bindings };
    GPUUse stack_uses[STACK_USES];
    GPUUse *uses = stack_uses;
    const char *fault;
    int ret;

    ret = check_counts(program, nb_bindings, params_size);
    if (ret < 0)
        return ret;
    ret = check_groups(program, groups_x, groups_y);
    if (ret < 0)
        return ret;
    ret = av_gpu_program_wait(program);
    if (ret < 0)
        return ret;
    if (nb_bindings >= STACK_USES)
        uses = av_malloc_array(nb_bindings + 1, sizeof(*uses));
    if (!uses)
        return AVERROR(ENOMEM);

    work.uses                    = uses;
    work.command.action          = GPU_RUN;
    work.command.name            = program->kernel->name;
    work.command.program         = program->handle;
    work.command.run.params_size = params_size;
    work.command.run.groups[0]   = groups_x;
    work.command.run.groups[1]   = groups_y;

    fault = resolve_all(uses, program, bindings, nb_bindings);
    if (fault)
        ret = ff_gpu_context_refuse(program->ctx, program->kernel->name, fault);
    else
        ret = queue_run(program->ctx, &work, uses, params);
    if (uses != stack_uses)
        av_free(uses);
    return ret;
}

/** The bindings that a run leaves out repeat its first of their kind. */
static void bind_whole(AVGPUBinding *bindings, int nb_bindings, AVBufferRef *const *refs,
                       int nb_refs)
{
    for (int i = 0; i < nb_bindings; i++)
        bindings[i] = (AVGPUBinding){ .buffer = i < nb_refs ? refs[i] : refs[0] };
}

int av_gpu_run(AVGPUProgram *program, AVBufferRef *const *inputs, int nb_inputs,
               AVBufferRef *const *outputs, int nb_outputs, const void *params, size_t params_size,
               int groups_x, int groups_y)
{
    const char *name = program->kernel->name;
    AVGPUBinding bindings[GPU_FIXED_BINDINGS];

    if (program->kernel->nb_bindings)
        return ff_gpu_context_refuse(program->ctx, name,
                                     "it declares its bindings, so it needs av_gpu_dispatch()");
    if (nb_inputs < 1 || nb_inputs > AV_GPU_MAX_INPUTS || nb_outputs < 1 ||
        nb_outputs > AV_GPU_MAX_OUTPUTS)
        return ff_gpu_context_refuse(program->ctx, name,
                                     "it needs 1 to 4 inputs and 1 or 2 outputs");
    bind_whole(bindings, AV_GPU_MAX_INPUTS, inputs, nb_inputs);
    bind_whole(bindings + AV_GPU_MAX_INPUTS, AV_GPU_MAX_OUTPUTS, outputs, nb_outputs);
    return av_gpu_dispatch(program, bindings, GPU_FIXED_BINDINGS, params, params_size, groups_x,
                           groups_y);
}

static int fill(AVGPUContext *ctx, const AVGPUBinding *dst, uint32_t value)
{
    GPUUse use;
    GPUWork work = {
        .queue   = GPU_COMPUTE,
        .command = { .action = GPU_FILL, .name = "fill", .fill_value = value },
        .uses    = &use,
        .nb_uses = 1,
    };
    const char *fault = resolve(&use, ctx, dst, AV_GPU_WRITE);

    if (fault)
        return ff_gpu_context_refuse(ctx, "a fill", fault);
    if (use.offset % 4 || use.size % 4)
        return ff_gpu_context_refuse(ctx, "a fill", "its offset and size must be multiples of 4");
    return ff_gpu_queues_add(ctx->queues, &work, NULL);
}

int av_gpu_fill(AVGPUBinding dst, uint32_t value)
{
    AVGPUContext *ctx = ff_gpu_context_enter(dst.buffer);
    int ret;

    if (!ctx)
        return ff_gpu_context_refuse(NULL, "a fill", "its buffer is not from an open context");
    ret = fill(ctx, &dst, value);
    ff_gpu_context_leave(ctx);
    return ret;
}

static int copy(AVGPUContext *ctx, const AVGPUBinding *dst, const AVGPUBinding *src)
{
    GPUUse uses[2];
    GPUUse *to   = &uses[0];
    GPUUse *from = &uses[1];
    GPUWork work = {
        .queue   = GPU_COMPUTE,
        .command = { .action = GPU_COPY, .name = "copy" },
        .uses    = uses,
        .nb_uses = 2,
    };
    const char *fault = resolve(to, ctx, dst, AV_GPU_WRITE);

    if (!fault)
        fault = resolve(from, ctx, src, AV_GPU_READ);
    if (fault)
        return ff_gpu_context_refuse(ctx, "a copy", fault);
    if (to->size < from->size)
        return ff_gpu_context_refuse(ctx, "a copy", "its source is larger than its destination");
    to->size = from->size;
    if (overlap(to, from))
        return ff_gpu_context_refuse(ctx, "a copy", "its source overlaps its destination");
    return ff_gpu_queues_add(ctx->queues, &work, NULL);
}

int av_gpu_copy(AVGPUBinding dst, AVGPUBinding src)
{
    AVGPUContext *ctx = ff_gpu_context_enter(dst.buffer);
    int ret;

    if (!ctx)
        return ff_gpu_context_refuse(NULL, "a copy", "its buffers are not from an open context");
    ret = copy(ctx, &dst, &src);
    ff_gpu_context_leave(ctx);
    return ret;
}

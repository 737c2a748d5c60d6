/* The kernel registry, and building each of its programs once.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/cpu.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "internal.h"

#define MAX_VARIANTS 64
#define BUILDING     1

struct GPURegistry {
    AVMutex lock;
    AVCond build_ended;
    AVGPUProgram *programs; ///< every variant of every kernel, built or not
    AVGPUKernel **copies;
    int nb_copies;
    AVGPUProgram *movers[GPU_NB_MOVERS];
    int free_cores;
};

static int build(AVGPUProgram *program)
{
    AVGPUContext *ctx   = program->ctx;
    GPUDevice *dev      = ctx->device;
    AVBufferRef *binary = ff_gpu_cache_read(program);
    AVBPrint message;
    int cached, ret;

    av_bprint_init(&message, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (;;) {
        cached = binary != NULL;
        ret    = dev->backend->program_build(dev, program->kernel, program->variant, &binary,
                                             &program->handle, &message);
        if (ret < 0 && program->handle) {
            dev->backend->program_free(dev, program->handle);
            program->handle = NULL;
        }
        if (ret >= 0 || !cached)
            break;
        /* An entry that the driver rejects is a miss like any other. */
        av_buffer_unref(&binary);
        av_bprint_clear(&message);
    }

    if (ret < 0) {
        av_log(ctx, AV_LOG_ERROR, "Cannot build the kernel %s for %s:\n", program->kernel->name,
               ctx->name);
        if (!message.len)
            av_bprintf(&message, "%s.", av_err2str(ret));
        /* Line by line, as the log cuts long messages short. */
        for (const char *line = message.str; *line; line += strspn(line, "\n")) {
            const int length = strcspn(line, "\n");
            av_log(ctx, AV_LOG_ERROR, "%.*s\n", length, line);
            line += length;
        }
    } else {
        atomic_fetch_add(&ctx->totals[cached ? AV_GPU_TOTAL_CACHED : AV_GPU_TOTAL_COMPILED], 1);
        if (!cached && binary)
            ff_gpu_cache_write(program, binary);
    }
    av_buffer_unref(&binary);
    av_bprint_finalize(&message, NULL);
    return FFMIN(ret, 0);
}

static void *builder(void *opaque)
{
    AVGPUProgram *program = opaque;
    GPURegistry *registry = program->ctx->registry;
    int ret;

    ff_thread_setname("avgpu-build");
    ff_mutex_lock(&registry->lock);
    while (!registry->free_cores)
        ff_cond_wait(&registry->build_ended, &registry->lock);
    registry->free_cores--;
    ff_mutex_unlock(&registry->lock);

    ret = build(program);

    ff_mutex_lock(&registry->lock);
    registry->free_cores++;
    atomic_store(&program->status, ret);
    ff_cond_broadcast(&registry->build_ended);
    ff_mutex_unlock(&registry->lock);
    return NULL;
}

static AVGPUProgram *find(const GPURegistry *registry, const char *name, int variant)
{
    AVGPUProgram *program = registry->programs;

    while (program && (program->variant != variant || strcmp(program->kernel->name, name) != 0))
        program = program->next;
    return program;
}

/** Also after a failure, whose cause may have passed. */
static int start_building(AVGPUProgram *program)
{
    int ret;

    if (program->has_builder)
        pthread_join(program->builder, NULL);
    ret                  = AVERROR(pthread_create(&program->builder, NULL, builder, program));
    program->has_builder = !ret;
    atomic_store(&program->status, ret < 0 ? ret : BUILDING);
    if (ret < 0)
        av_log(program->ctx, AV_LOG_ERROR, "Cannot start a thread to build the kernel %s: %s.\n",
               program->kernel->name, av_err2str(ret));
    return ret;
}

int av_gpu_program_get(AVGPUContext *ctx, const char *name, int variant, AVGPUProgram **pprogram)
{
    AVGPUProgram *program;
    int ret = 0;

    ff_mutex_lock(&ctx->registry->lock);
    if (!(program = find(ctx->registry, name, variant))) {
        av_log(ctx, AV_LOG_ERROR, "No kernel %s with a variant %d is registered.\n", name, variant);
        ret = AVERROR(ENOENT);
    } else if (!program->has_builder || atomic_load(&program->status) < 0) {
        ret = start_building(program);
    }
    ff_mutex_unlock(&ctx->registry->lock);
    *pprogram = ret < 0 ? NULL : program;
    return ret;
}

int av_gpu_program_wait(AVGPUProgram *program)
{
    GPURegistry *registry = program->ctx->registry;
    int status            = atomic_load(&program->status);

    if (status == BUILDING) {
        ff_mutex_lock(&registry->lock);
        while ((status = atomic_load(&program->status)) == BUILDING)
            ff_cond_wait(&registry->build_ended, &registry->lock);
        ff_mutex_unlock(&registry->lock);
    }
    return status;
}

static int check_kernel(AVGPUContext *ctx, const AVGPUKernel *kernel)
{
    if (kernel->struct_size < sizeof(*kernel) || !kernel->name || kernel->nb_variants < 1 ||
        kernel->nb_variants > MAX_VARIANTS) {
        av_log(ctx, AV_LOG_ERROR, "A kernel needs its struct_size, a name and 1 to %d variants.\n",
               MAX_VARIANTS);
        return AVERROR(EINVAL);
    }
    return 0;
}

static int add_kernel(AVGPUContext *ctx, const AVGPUKernel *kernel)
{
    GPURegistry *registry = ctx->registry;

    if (check_kernel(ctx, kernel) < 0)
        return AVERROR(EINVAL);
    for (int variant = 0; variant < kernel->nb_variants; variant++) {
        AVGPUProgram *program = find(registry, kernel->name, variant);

        if (program && program->kernel != kernel) {
            av_log(ctx, AV_LOG_ERROR, "Another kernel is registered as %s.\n", kernel->name);
            return AVERROR(EEXIST);
        }
        if (program)
            continue;
        if (!(program = av_mallocz(sizeof(*program))))
            return AVERROR(ENOMEM);
        program->ctx     = ctx;
        program->kernel  = kernel;
        program->variant = variant;
        atomic_init(&program->status, BUILDING);
        program->next      = registry->programs;
        registry->programs = program;
    }
    return 0;
}

static int request_variants(AVGPUContext *ctx, const AVGPUKernel *kernel, int wait)
{
    AVGPUProgram *program;
    int ret = 0;

    for (int variant = 0; variant < kernel->nb_variants && ret >= 0; variant++)
        if ((ret = av_gpu_program_get(ctx, kernel->name, variant, &program)) >= 0 && wait)
            ret = av_gpu_program_wait(program);
    return ret;
}

int av_gpu_register(AVGPUContext *ctx, const AVGPUKernel *const *kernels)
{
    int ret = 0;

    ff_mutex_lock(&ctx->registry->lock);
    for (int i = 0; kernels[i] && ret >= 0; i++)
        ret = add_kernel(ctx, kernels[i]);
    ff_mutex_unlock(&ctx->registry->lock);

    for (int wait = 0; ctx->precompile && wait < 2; wait++)
        for (int i = 0; kernels[i] && ret >= 0; i++)
            ret = request_variants(ctx, kernels[i], wait);
    return ret;
}

int av_gpu_compile_all(AVGPUContext *ctx)
{
    AVGPUProgram *newest, *program;
    int ret = 0;

    /* The list grows only at its head. */
    ff_mutex_lock(&ctx->registry->lock);
    newest = ctx->registry->programs;
    ff_mutex_unlock(&ctx->registry->lock);
    for (const AVGPUProgram *p = newest; p && ret >= 0; p = p->next)
        ret = av_gpu_program_get(ctx, p->kernel->name, p->variant, &program);
    for (program = newest; program && ret >= 0; program = program->next)
        ret = av_gpu_program_wait(program);
    return ret;
}

static size_t text_size(const char *text)
{
    return text ? strlen(text) + 1 : 0;
}

static void *append(uint8_t **end, const void *data, size_t size)
{
    *end += size;
    return size ? memcpy(*end - size, data, size) : NULL;
}

/** The copy lies in one block with its code. @param size receives the size of that code */
static AVGPUKernel *copy_kernel(const AVGPUKernel *kernel, size_t *size)
{
    const size_t spirv_size = kernel->spirv ? kernel->spirv_size : 0;
    AVGPUKernel *copy;
    uint8_t *end;

    *size = spirv_size + text_size(kernel->name) + text_size(kernel->opencl_source) +
            text_size(kernel->glsl_source);
    if (!(copy = av_malloc(sizeof(*copy) + *size)))
        return NULL;
    end                 = (uint8_t *)(copy + 1);
    *copy               = *kernel;
    copy->struct_size   = sizeof(*copy) + *size;
    copy->spirv         = append(&end, kernel->spirv, spirv_size);
    copy->name          = append(&end, kernel->name, text_size(kernel->name));
    copy->opencl_source = append(&end, kernel->opencl_source, text_size(kernel->opencl_source));
    copy->glsl_source   = append(&end, kernel->glsl_source, text_size(kernel->glsl_source));
    return copy;
}

int av_gpu_register_copy(AVGPUContext *ctx, const AVGPUKernel *kernel)
{
    GPURegistry *registry      = ctx->registry;
    const AVGPUKernel *kept[2] = { NULL };
    AVGPUKernel *copy;
    size_t size;
    int ret;

    if ((ret = check_kernel(ctx, kernel)) < 0)
        return ret;
    if (!(copy = copy_kernel(kernel, &size)))
        return AVERROR(ENOMEM);

    ff_mutex_lock(&registry->lock);
    for (int i = 0; i < registry->nb_copies && !*kept; i++) {
        const AVGPUKernel *other = registry->copies[i];

        if (other->struct_size == copy->struct_size && other->nb_variants == copy->nb_variants &&
            !memcmp(other + 1, copy + 1, size))
            *kept = other;
    }
    if (!*kept &&
        (ret = av_dynarray_add_nofree(&registry->copies, &registry->nb_copies, copy)) >= 0)
        *kept = copy;
    ff_mutex_unlock(&registry->lock);

    if (*kept != copy)
        av_free(copy);
    return ret < 0 ? ret : av_gpu_register(ctx, kept);
}

int ff_gpu_use_mover(AVGPUContext *ctx, enum GPUMover mover, GPUCommand *command)
{
    AVGPUProgram *program = ctx->registry->movers[mover];
    const int ret         = program ? av_gpu_program_wait(program) : 0;

    if (ret < 0)
        ff_gpu_fail(ctx, ret);
    command->program = program && ret >= 0 ? program->handle : NULL;
    return ret;
}

/** All are registered, so that precompiling covers them. Only an adopted device has images. */
static int request_movers(AVGPUContext *ctx)
{
    const GPUDevice *dev = ctx->device;
    int ret              = 0;

    for (int i = 0; i < GPU_NB_MOVERS && ret >= 0; i++) {
        const AVGPUKernel *list[] = { dev->movers[i], NULL };

        if (*list && (ret = av_gpu_register(ctx, list)) >= 0 &&
            (i == GPU_MOVER_UPLOAD ? dev->upload == GPU_UPLOAD_SHADER : dev->host != NULL))
            ret = av_gpu_program_get(ctx, (*list)->name, 0, &ctx->registry->movers[i]);
    }
    return ret;
}

int ff_gpu_registry_init(AVGPUContext *ctx)
{
    if (!(ctx->registry = av_mallocz(sizeof(*ctx->registry))))
        return AVERROR(ENOMEM);
    ctx->registry->free_cores = FFMAX(av_cpu_count(), 2);
    ff_mutex_init(&ctx->registry->lock, NULL);
    ff_cond_init(&ctx->registry->build_ended, NULL);
    return request_movers(ctx);
}

void ff_gpu_registry_free(AVGPUContext *ctx)
{
    GPURegistry *registry = ctx->registry;

    if (!registry)
        return;
    while (registry->programs) {
        AVGPUProgram *program = registry->programs;

        if (program->has_builder)
            pthread_join(program->builder, NULL);
        if (program->handle)
            ctx->device->backend->program_free(ctx->device, program->handle);
        registry->programs = program->next;
        av_free(program);
    }
    while (registry->nb_copies)
        av_free(registry->copies[--registry->nb_copies]);
    av_free(registry->copies);
    ff_cond_destroy(&registry->build_ended);
    ff_mutex_destroy(&registry->lock);
    av_freep(&ctx->registry);
}

/* The kernel registry, and building each of its programs once.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/cpu.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "kernel.h"
#include "program.h"

#define BUILDING 1 ///< a program's status

struct GPURegistry {
    AVGPUContext *ctx;
    GPUDevice *dev;
    GPUCache *cache;
    GPUTotals *totals;
    int precompile;

    AVMutex lock;
    AVCond build_ended;
    AVGPUProgram *programs; ///< every variant of every kernel, built or not; newest first
    AVGPUKernel **copies;
    int nb_copies;
    int free_cores;
};

/** Build from *binary if that is set, else from the source. */
static int try_build(AVGPUProgram *program, AVBufferRef **binary, AVBPrint *message)
{
    GPUDevice *dev       = program->registry->dev;
    const int nb_buffers = ff_gpu_count_buffers(program->kernel);
    int ret;

    if (nb_buffers > dev->max_bindings) {
        av_bprintf(message, "It binds %d buffers, which is over the device's limit of %d.",
                   nb_buffers, dev->max_bindings);
        return AVERROR(ERANGE);
    }
    ret = dev->backend->program_build(dev, program->kernel, program->variant, binary,
                                      &program->handle, message);
    if (ret < 0 && program->handle) {
        dev->backend->program_free(dev, program->handle);
        program->handle = NULL;
    }
    return ret;
}

static void log_failure(const AVGPUProgram *program, AVBPrint *message, int error)
{
    const GPUDevice *dev = program->registry->dev;

    av_log(dev->log, AV_LOG_ERROR, "Cannot build the kernel %s for %s:\n", program->kernel->name,
           dev->name);
    if (!message->len)
        av_bprintf(message, "%s.", av_err2str(error));
    /* Line by line, as the log cuts long messages short. */
    for (const char *line = message->str; *line; line += strspn(line, "\n")) {
        const int length = strcspn(line, "\n");

        av_log(dev->log, AV_LOG_ERROR, "%.*s\n", length, line);
        line += length;
    }
}

/** An entry that the driver rejects is a miss like any other. @return whether it is built */
static int build_from_cache(AVGPUProgram *program, AVBPrint *message)
{
    GPURegistry *registry = program->registry;
    AVBufferRef *binary   = ff_gpu_cache_read(registry->cache, program->kernel, program->variant);
    int ret;

    if (!binary)
        return 0;
    ret = try_build(program, &binary, message);
    av_buffer_unref(&binary);
    av_bprint_clear(message);
    if (ret < 0)
        return 0;
    ff_gpu_add_total(registry->totals, AV_GPU_TOTAL_CACHED, 1);
    return 1;
}

static int compile(AVGPUProgram *program, AVBPrint *message)
{
    GPURegistry *registry = program->registry;
    AVBufferRef *binary   = NULL;
    const int ret         = try_build(program, &binary, message);

    if (ret < 0) {
        log_failure(program, message, ret);
        av_buffer_unref(&binary);
        return ret;
    }
    ff_gpu_add_total(registry->totals, AV_GPU_TOTAL_COMPILED, 1);
    if (binary)
        ff_gpu_cache_write(registry->cache, program->kernel, program->variant, binary);
    av_buffer_unref(&binary);
    return 0;
}

static void *builder(void *opaque)
{
    AVGPUProgram *program = opaque;
    GPURegistry *registry = program->registry;
    AVBPrint message;
    int ret = 0;

    ff_thread_setname("avgpu-build");
    ff_mutex_lock(&registry->lock);
    while (!registry->free_cores)
        ff_cond_wait(&registry->build_ended, &registry->lock);
    registry->free_cores--;
    ff_mutex_unlock(&registry->lock);

    av_bprint_init(&message, 0, AV_BPRINT_SIZE_UNLIMITED);
    if (!build_from_cache(program, &message))
        ret = compile(program, &message);
    av_bprint_finalize(&message, NULL);

    ff_mutex_lock(&registry->lock);
    registry->free_cores++;
    atomic_store(&program->status, ret);
    ff_cond_broadcast(&registry->build_ended);
    ff_mutex_unlock(&registry->lock);
    return NULL;
}

static AVGPUProgram *find(const GPURegistry *registry, const char *name, int variant)
{
    for (AVGPUProgram *program = registry->programs; program; program = program->next)
        if (program->variant == variant && !strcmp(program->kernel->name, name))
            return program;
    return NULL;
}

/** Also after a failure, whose cause may have passed. */
static int start_building(AVGPUProgram *program)
{
    int ret;

    if (program->has_builder)
        pthread_join(program->builder, NULL);
    ret                  = AVERROR(pthread_create(&program->builder, NULL, builder, program));
    program->has_builder = ret >= 0;
    if (ret < 0) {
        av_log(program->registry->dev->log, AV_LOG_ERROR,
               "Cannot start a thread to build the kernel %s: %s.\n", program->kernel->name,
               av_err2str(ret));
        atomic_store(&program->status, ret);
        return ret;
    }
    atomic_store(&program->status, BUILDING);
    return 0;
}

int ff_gpu_registry_get(GPURegistry *registry, const char *name, int variant,
                        AVGPUProgram **pprogram)
{
    AVGPUProgram *program;
    int ret = 0;

    ff_mutex_lock(&registry->lock);
    program = find(registry, name, variant);
    if (!program) {
        av_log(registry->dev->log, AV_LOG_ERROR, "No kernel %s with a variant %d is registered.\n",
               name, variant);
        ret = AVERROR(ENOENT);
    } else if (!program->has_builder || atomic_load(&program->status) < 0) {
        ret = start_building(program);
    }
    ff_mutex_unlock(&registry->lock);
    *pprogram = ret < 0 ? NULL : program;
    return ret;
}

int av_gpu_program_wait(AVGPUProgram *program)
{
    GPURegistry *registry = program->registry;
    int status            = atomic_load(&program->status);

    if (status != BUILDING)
        return status;
    ff_mutex_lock(&registry->lock);
    while (atomic_load(&program->status) == BUILDING)
        ff_cond_wait(&registry->build_ended, &registry->lock);
    status = atomic_load(&program->status);
    ff_mutex_unlock(&registry->lock);
    return status;
}

static int add_kernel(GPURegistry *registry, const AVGPUKernel *given)
{
    AVGPUKernel kernel;
    const int ret = ff_gpu_kernel_read(&kernel, given, registry->dev->log);

    if (ret < 0)
        return ret;
    for (int variant = 0; variant < kernel.nb_variants; variant++) {
        AVGPUProgram *program = find(registry, kernel.name, variant);

        if (program && program->registered != given) {
            av_log(registry->dev->log, AV_LOG_ERROR, "Another kernel is registered as %s.\n",
                   kernel.name);
            return AVERROR(EEXIST);
        }
        if (program)
            continue;
        program = av_mallocz(sizeof(*program));
        if (!program)
            return AVERROR(ENOMEM);
        program->ctx         = registry->ctx;
        program->registry    = registry;
        program->description = kernel;
        program->kernel      = &program->description;
        program->registered  = given;
        program->variant     = variant;
        atomic_init(&program->status, BUILDING);
        program->next      = registry->programs;
        registry->programs = program;
    }
    return 0;
}

/** Start building every variant of some kernels, and perhaps wait for each. */
static int request_all(GPURegistry *registry, const AVGPUKernel *const *kernels, int wait)
{
    for (int i = 0; kernels[i]; i++) {
        for (int variant = 0; variant < kernels[i]->nb_variants; variant++) {
            AVGPUProgram *program;
            int ret = ff_gpu_registry_get(registry, kernels[i]->name, variant, &program);

            if (ret >= 0 && wait)
                ret = av_gpu_program_wait(program);
            if (ret < 0)
                return ret;
        }
    }
    return 0;
}

int ff_gpu_registry_add(GPURegistry *registry, const AVGPUKernel *const *kernels)
{
    int ret = 0;

    ff_mutex_lock(&registry->lock);
    for (int i = 0; kernels[i] && ret >= 0; i++)
        ret = add_kernel(registry, kernels[i]);
    ff_mutex_unlock(&registry->lock);
    if (ret < 0 || !registry->precompile)
        return ret;

    /* All builds start before the first wait, so that they run in parallel. */
    ret = request_all(registry, kernels, 0);
    if (ret < 0)
        return ret;
    return request_all(registry, kernels, 1);
}

/** Take a copy over. @return it, or an equal one that was kept before, or NULL if out of memory */
static const AVGPUKernel *keep_copy(GPURegistry *registry, AVGPUKernel *copy)
{
    for (int i = 0; i < registry->nb_copies; i++) {
        if (ff_gpu_kernel_equal(registry->copies[i], copy)) {
            av_free(copy);
            return registry->copies[i];
        }
    }
    if (av_dynarray_add_nofree(&registry->copies, &registry->nb_copies, copy) < 0)
        av_freep(&copy);
    return copy;
}

int ff_gpu_registry_add_copy(GPURegistry *registry, const AVGPUKernel *given)
{
    const AVGPUKernel *list[2] = { NULL };
    AVGPUKernel kernel;
    AVGPUKernel *copy;
    const int ret = ff_gpu_kernel_read(&kernel, given, registry->dev->log);

    if (ret < 0)
        return ret;
    copy = ff_gpu_kernel_copy(&kernel);
    if (!copy)
        return AVERROR(ENOMEM);

    ff_mutex_lock(&registry->lock);
    list[0] = keep_copy(registry, copy);
    ff_mutex_unlock(&registry->lock);
    if (!list[0])
        return AVERROR(ENOMEM);
    return ff_gpu_registry_add(registry, list);
}

int ff_gpu_registry_build_all(GPURegistry *registry)
{
    AVGPUProgram *newest, *requested;
    int ret = 0;

    /* The list grows only at its head, so the rest can be walked without the lock. */
    ff_mutex_lock(&registry->lock);
    newest = registry->programs;
    ff_mutex_unlock(&registry->lock);

    for (AVGPUProgram *program = newest; program && ret >= 0; program = program->next)
        ret = ff_gpu_registry_get(registry, program->kernel->name, program->variant, &requested);
    for (AVGPUProgram *program = newest; program && ret >= 0; program = program->next)
        ret = av_gpu_program_wait(program);
    return ret;
}

GPURegistry *ff_gpu_registry_create(AVGPUContext *ctx, GPUDevice *dev, GPUCache *cache,
                                    GPUTotals *totals, int precompile)
{
    GPURegistry *registry = av_mallocz(sizeof(*registry));

    if (!registry)
        return NULL;
    registry->ctx        = ctx;
    registry->dev        = dev;
    registry->cache      = cache;
    registry->totals     = totals;
    registry->precompile = precompile;
    registry->free_cores = FFMAX(av_cpu_count(), 2);
    ff_mutex_init(&registry->lock, NULL);
    ff_cond_init(&registry->build_ended, NULL);
    return registry;
}

void ff_gpu_registry_free(GPURegistry **pregistry)
{
    GPURegistry *registry = *pregistry;

    if (!registry)
        return;
    while (registry->programs) {
        AVGPUProgram *program = registry->programs;

        if (program->has_builder)
            pthread_join(program->builder, NULL);
        if (program->handle)
            registry->dev->backend->program_free(registry->dev, program->handle);
        registry->programs = program->next;
        av_free(program);
    }
    for (int i = 0; i < registry->nb_copies; i++)
        av_free(registry->copies[i]);
    av_free(registry->copies);
    ff_cond_destroy(&registry->build_ended);
    ff_mutex_destroy(&registry->lock);
    av_freep(pregistry);
}

/* The context and its parts.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_INTERNAL_H
#define AVUTIL_GPU_INTERNAL_H

#include <stdatomic.h>

#include "libavutil/log.h"
#include "libavutil/thread.h"
#include "backend.h"

#define GPU_NB_TOTALS (AV_GPU_TOTAL_PINNED_COUNT + 1)

typedef struct GPUPool GPUPool;
typedef struct GPUQueues GPUQueues;
typedef struct GPUCopier GPUCopier;
typedef struct GPURegistry GPURegistry;
typedef struct GPUTrace GPUTrace;

struct AVGPUContext {
    const AVClass *class;
    GPUDevice *device;
    char name[288];
    char *cache_dir; ///< NULL for none
    int64_t cache_limit;
    atomic_int cache_distrusted; ///< whether that has been said
    int precompile;

    GPUPool *pool;
    GPUQueues *queues; ///< NULL after the last release, like the three below
    GPUCopier *copier;
    GPURegistry *registry;
    GPUTrace *trace; ///< NULL unless tracing

    atomic_int_least64_t totals[GPU_NB_TOTALS];
    atomic_int failed; ///< it is then no longer shared

    /* Under the lock of the list of shared contexts. */
    int users;
    int kept;                ///< one of the users is av_gpu_keep_shared()
    AVDictionary *spellings; ///< those known to mean this device
    AVGPUContext *next;

    /** Keeps device and pool alive: one for all users together, and one per buffer in use. */
    atomic_int anchors;
};

/* settings.c */

/** The strings belong to the options or the environment. */
typedef struct GPUSettings {
    const char *device;
    const char *cache_dir; ///< NULL for the default
    const char *trace;     ///< NULL for none
    int precompile;
    enum GPUUpload upload;
} GPUSettings;

int ff_gpu_read_settings(GPUSettings *settings, const AVDictionary *options, void *log);

/* context.c */

/**
 * Open a probed device. Takes over dev, whatever the result.
 *
 * @param driver_failed set if the device itself is why this fails
 */
int ff_gpu_context_create(AVGPUContext **pctx, GPUDevice *dev, const GPUSettings *settings,
                          int *driver_failed, void *log);
/** For the last user. */
void ff_gpu_context_close(AVGPUContext *ctx);
void ff_gpu_drop_anchor(AVGPUContext *ctx);

/* device.c */

/** Devices that could not be opened. */
typedef struct GPUBroken {
    const GPUBackend *backend;
    int index;
    const struct GPUBroken *next;
} GPUBroken;

/**
 * Find the device that a spelling means. The result is probed, but not open.
 *
 * @param broken NULL, or those to pass over
 */
int ff_gpu_device_choose(GPUDevice **pdev, const char *spelling, const GPUBroken *broken,
                         void *log);
/** The same for an AVHWDeviceContext. @return AVERROR(ENOSYS), silently, for one of another API */
int ff_gpu_device_adopt(GPUDevice **pdev, const AVBufferRef *host, void *log);
void ff_gpu_device_free(GPUDevice **pdev);

/* buffer.c */

typedef struct GPUBuffer {
    GPUAllocation allocation;
    AVGPUContext *ctx;

    /* Under the queues' lock. Work that uses a buffer holds a reference, so by the time the buffer
     * is back in the pool these all lie in the past. */
    uint64_t used[GPU_NB_QUEUES]; ///< serial of the last job of each queue that touches it
    uint64_t written;             ///< fence of the last job that writes it

    /* Under the pool's lock. */
    uint64_t idle_since;
    struct GPUBuffer *next; ///< in the idle list, or the busy one
} GPUBuffer;

int ff_gpu_pool_init(AVGPUContext *ctx);
/** Free the idle buffers now, and the others as they come back. */
void ff_gpu_pool_close(AVGPUContext *ctx);
void ff_gpu_pool_free(AVGPUContext *ctx);
/** @return NULL if ref is not from av_gpu_buffer_alloc() */
GPUBuffer *ff_gpu_buffer(const AVBufferRef *ref);

/* job.c */

/** A command with the buffers that it touches. */
typedef struct GPUWork {
    enum GPUQueue queue;
    GPUCommand command;
    AVBufferRef *const *inputs, *const *outputs;
    int nb_inputs, nb_outputs;
    GPUImageCopy *image; ///< or NULL; its frame is taken over once the work is queued
    uint64_t *fence;     ///< or NULL; receives that of the work
} GPUWork;

int ff_gpu_queues_init(AVGPUContext *ctx);
/** Wait for everything that has been submitted, and drop the rest. */
void ff_gpu_queues_free(AVGPUContext *ctx);
/**
 * @param gate if not NULL, receives a handle, and neither this work nor any that must follow it is
 *             submitted before that is passed to ff_gpu_open_gate()
 */
int ff_gpu_enqueue(AVGPUContext *ctx, const GPUWork *work, void **gate);
void ff_gpu_open_gate(AVGPUContext *ctx, void *gate);
/** Release the buffers of all complete work. A wait releases only those of what it waited for. */
void ff_gpu_collect(AVGPUContext *ctx);
/** Count the references that work holds to buffers of a kind and size. */
int ff_gpu_count_in_work(AVGPUContext *ctx, const GPUAllocation *like);
/** Wait for one job. @return 1, 0 if all are complete, or an error */
int ff_gpu_wait_for_oldest(AVGPUContext *ctx);
/** Refuse all further work, and end all waits, with an error. */
void ff_gpu_fail(AVGPUContext *ctx, int error);

/* work.c */

/** av_gpu_transfer() behind a gate, which may be NULL. */
int ff_gpu_transfer(AVBufferRef *dst, AVBufferRef *src, size_t size, void **gate);

/* hostcopy.c */

int ff_gpu_copier_init(AVGPUContext *ctx);
/** Finish all copies and stop the threads. */
void ff_gpu_copier_free(AVGPUContext *ctx);
/** Copy src into pinned memory in the background, and transfer that to dst. */
int ff_gpu_upload_staged(AVGPUContext *ctx, AVBufferRef *dst, const AVFrame *src);

/* program.c */

struct AVGPUProgram {
    AVGPUContext *ctx;
    const AVGPUKernel *kernel;
    int variant;
    void *handle;      ///< the back end's
    atomic_int status; ///< positive until the build has ended
    int has_builder;
    pthread_t builder;
    AVGPUProgram *next;
};

int ff_gpu_registry_init(AVGPUContext *ctx);
void ff_gpu_registry_free(AVGPUContext *ctx);
/** Set command->program to a mover, once that is built, unless the context does without it. */
int ff_gpu_use_mover(AVGPUContext *ctx, enum GPUMover mover, GPUCommand *command);

/* cache_folder.c */

/** @param dir NULL for the default, or empty for no cache */
int ff_gpu_cache_init(AVGPUContext *ctx, const char *dir, void *log);

/* cache.c */

/** @return NULL for a miss, whatever its cause */
AVBufferRef *ff_gpu_cache_read(const AVGPUProgram *program);
void ff_gpu_cache_write(const AVGPUProgram *program, const AVBufferRef *binary);

/* trace.c */

int ff_gpu_trace_init(AVGPUContext *ctx, const char *path, void *log);
/** Write the file. */
void ff_gpu_trace_free(AVGPUContext *ctx);
/** Record a complete batch. @param submitted av_gettime_relative() just before its submission */
void ff_gpu_trace_batch(GPUTrace *trace, const GPUBatch *batch, int64_t submitted);
/** Record a host copy that began at start and ends now. */
void ff_gpu_trace_host_copy(GPUTrace *trace, int64_t start);

#endif /* AVUTIL_GPU_INTERNAL_H */

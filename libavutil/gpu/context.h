/* A context, which owns a device and the parts that work on it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_CONTEXT_H
#define AVUTIL_GPU_CONTEXT_H

#include "libavutil/log.h"
#include "hostcopy.h"
#include "pool.h"
#include "program.h"
#include "settings.h"

struct AVGPUContext {
    const AVClass *class;

    /* These last until the last buffer is back in the pool. */
    GPUDevice *device;
    GPUPool *pool;
    GPUTotals totals;
    GPUCache cache;

    /* These last until the last user's release. */
    GPUTrace *trace; ///< NULL unless tracing
    GPUQueues *queues;
    GPUCopier *copier;
    GPURegistry *registry;
    AVGPUProgram *copy_programs[GPU_NB_COPY_KERNELS]; ///< NULL where the driver copies

    /* For ff_gpu_context_enter(). */
    AVMutex calls_lock;
    AVCond calls_ended;
    int nb_calls;
    int closing;

    /* For sharing.c, under the lock of its list. */
    int users;
    int kept;                ///< one of the users is av_gpu_keep_shared()
    AVDictionary *spellings; ///< those known to mean this device
    AVGPUContext *next;
};

/**
 * Open a probed device. Takes over dev, whatever the result.
 *
 * @param driver_failed set if the device itself is why this fails
 */
int ff_gpu_context_create(AVGPUContext **pctx, GPUDevice *dev, const GPUContextSettings *settings,
                          int *driver_failed, void *log);

/** For the last user. */
void ff_gpu_context_close(AVGPUContext *ctx);

/**
 * Keep the context of a device or pinned buffer open until ff_gpu_context_leave(). A call that
 * names only buffers needs this, because another thread may drop the last user at any time.
 *
 * @param ref may be any reference, or NULL
 * @return NULL if ref is not from av_gpu_buffer_alloc(), or its context is closed
 */
AVGPUContext *ff_gpu_context_enter(const AVBufferRef *ref);

void ff_gpu_context_leave(AVGPUContext *ctx);

/** Give a command its copy kernel, once that is built, unless the context does without it. */
int ff_gpu_context_use_copy_kernel(AVGPUContext *ctx, enum GPUCopyKernel kernel,
                                   GPUCommand *command);

/** Log why work cannot start. @param ctx may be NULL @return AVERROR(EINVAL) */
int ff_gpu_context_refuse(AVGPUContext *ctx, const char *work, const char *reason);

#endif /* AVUTIL_GPU_CONTEXT_H */

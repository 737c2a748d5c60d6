/* What the library must do differently under Oclgrind. The linker sends all calls here.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/gpu/context.h"
#include "check.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(av_gpu_buffer_alloc) __real_av_gpu_buffer_alloc, __wrap_av_gpu_buffer_alloc;
__typeof__(av_gpu_program_get) __real_av_gpu_program_get, __wrap_av_gpu_program_get;
__typeof__(av_gpu_frame_upload) __real_av_gpu_frame_upload, __wrap_av_gpu_frame_upload;

/** Give a device buffer exactly its size. The pool rounds that up, which would hide an overrun. */
int __wrap_av_gpu_buffer_alloc(AVGPUContext *ctx, enum AVGPUMemory memory, size_t size,
                               AVBufferRef **ref)
{
    const int ret       = __real_av_gpu_buffer_alloc(ctx, memory, size, ref);
    GPUAllocation exact = { .memory = memory, .size = size };

    CHECK(ret < 0 || (uintptr_t)(*ref)->data % 64 == 0); /* Oclgrind by itself aligns to less */
    if (ret >= 0 && memory == AV_GPU_MEMORY_DEVICE) {
        CHECK(ctx->device->backend->alloc(ctx->device, &exact) >= 0);
        FFSWAP(void *, exact.priv, ff_gpu_buffer(*ref)->allocation.priv);
        ctx->device->backend->free(ctx->device, &exact);
    }
    return ret;
}

/* Oclgrind is not thread-safe, so these two leave no thread at work. */

int __wrap_av_gpu_program_get(AVGPUContext *ctx, const char *name, int variant,
                              AVGPUProgram **program)
{
    const int ret = __real_av_gpu_program_get(ctx, name, variant, program);
    return ret < 0 ? ret : av_gpu_program_wait(*program);
}

int __wrap_av_gpu_frame_upload(AVFrame *dst, const AVFrame *src)
{
    const int ret = __real_av_gpu_frame_upload(dst, src);

    return ret < 0 ? ret
                   : av_gpu_wait(ff_gpu_buffer(dst->buf[0])->ctx, av_gpu_buffer_fence(dst->buf[0]));
}
/* NOLINTEND(bugprone-reserved-identifier) */

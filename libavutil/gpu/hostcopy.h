/* Copying frames from ordinary memory into staging frames, ahead of their upload.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_HOSTCOPY_H
#define AVUTIL_GPU_HOSTCOPY_H

#include "queues.h"

typedef struct GPUCopier GPUCopier;

/** @param trace may be NULL */
GPUCopier *ff_gpu_copier_create(GPUQueues *queues, GPUTrace *trace);

/** Finish all copies and stop the threads. */
void ff_gpu_copier_free(GPUCopier **pcopier);

/**
 * Queue an upload from a staging frame, and copy src into that frame first, in the background.
 * Takes references to both frames.
 *
 * @param size of all planes of staging
 */
int ff_gpu_copier_upload(GPUCopier *copier, GPUWork *upload, const AVFrame *staging,
                         const AVFrame *src, size_t size);

#endif /* AVUTIL_GPU_HOSTCOPY_H */

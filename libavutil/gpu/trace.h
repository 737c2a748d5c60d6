/* The timeline of a context's work.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_TRACE_H
#define AVUTIL_GPU_TRACE_H

#include "backend.h"

typedef struct GPUTrace GPUTrace;

int ff_gpu_trace_create(GPUTrace **ptrace, const char *path, void *log);

/** Write the file, unless *ptrace is NULL. */
void ff_gpu_trace_free(GPUTrace **ptrace, const GPUDevice *dev);

/** Record a complete batch. @param submitted av_gettime_relative() just before its submission */
void ff_gpu_trace_batch(GPUTrace *trace, const GPUBatch *batch, int64_t submitted);

/** Record a host copy that began at start and ends now. */
void ff_gpu_trace_host_copy(GPUTrace *trace, int64_t start);

#endif /* AVUTIL_GPU_TRACE_H */

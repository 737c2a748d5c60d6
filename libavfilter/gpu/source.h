/* A user's kernel file: its text, and the parameters that it declares.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_SOURCE_H
#define AVFILTER_GPU_SOURCE_H

#include "kernels/params/program.h"
#include "libavutil/gpu.h"

typedef union GPUValue {
    int32_t i;
    float f;
} GPUValue;

typedef struct GPUSource {
    char *text;     ///< the structure of its parameters, and the file's own text
    char name[128]; ///< in the registry; it differs with the text
    struct {
        char name[32];
        int is_float;
    } parameters[PROGRAM_MAX_PARAMETERS];
    GPUValue values[PROGRAM_MAX_PARAMETERS];
    int nb_parameters;
} GPUSource;

/** Read a file into a zeroed source, whose text must be freed whatever the result. */
int ff_gpu_source_read(void *log, GPUSource *source, const char *path);

/** @return the index of a parameter, or -1 */
int ff_gpu_source_find(const GPUSource *source, const char *name);

/** Give a parameter the value of an expression. Changes nothing if it fails. */
int ff_gpu_source_set(void *log, GPUSource *source, int index, const char *expression);

int ff_gpu_source_register(const GPUSource *source, AVGPUContext *gpu);

#endif /* AVFILTER_GPU_SOURCE_H */

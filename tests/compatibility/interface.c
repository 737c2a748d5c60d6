/* The released functions, constants and structure. This is compiled with the released headers,
 * which shows that its lists are right, and with today's, which shows that they still hold.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include <libavfilter/gpu.h>
#include <libavutil/gpu.h>

#include "tests/gpu/api/check.h"

/** The function must have this type. The volatile makes the linker look for it too. */
#define CHECK_FUNCTION(name, Result, ...)                                                          \
    do {                                                                                           \
        __typeof__(name) *volatile function = name;                                                \
        CHECK(function &&_Generic(name, Result(*)(__VA_ARGS__) : 1, default : 0));                 \
    } while (0)

#define CHECK_FIELD(name)                                                                          \
    do {                                                                                           \
        CHECK(offsetof(AVGPUKernel, name) == offsetof(ReleasedKernel, name));                      \
        CHECK(__builtin_types_compatible_p(__typeof__(((AVGPUKernel *)0)->name),                   \
                                           __typeof__(((ReleasedKernel *)0)->name)));              \
    } while (0)

typedef struct ReleasedKernel {
    size_t struct_size;
    const char *name;
    int nb_variants;
    const char *opencl_source;
    const uint32_t *spirv;
    size_t spirv_size;
    const char *glsl_source;
} ReleasedKernel;

static void check_functions(void)
{
    CHECK_FUNCTION(av_gpu_list_devices, int, AVDictionary ***, void *);
    CHECK_FUNCTION(av_gpu_free_device_list, void, AVDictionary ***);
    CHECK_FUNCTION(av_gpu_cache_dir, char *, void);
    CHECK_FUNCTION(av_gpu_cache_usage, int, const char *, int64_t *, int64_t *);
    CHECK_FUNCTION(av_gpu_cache_clear, int, const char *);
    CHECK_FUNCTION(av_gpu_open, int, AVGPUContext **, const AVDictionary *, void *);
    CHECK_FUNCTION(av_gpu_open_shared, int, AVGPUContext **, const AVDictionary *, void *);
    CHECK_FUNCTION(av_gpu_open_adopted, int, AVGPUContext **, const AVBufferRef *,
                   const AVDictionary *, void *);
    CHECK_FUNCTION(av_gpu_keep_shared, void, int);
    CHECK_FUNCTION(av_gpu_ref, AVGPUContext *, AVGPUContext *);
    CHECK_FUNCTION(av_gpu_unref, void, AVGPUContext **);
    CHECK_FUNCTION(av_gpu_device_name, const char *, const AVGPUContext *);
    CHECK_FUNCTION(av_gpu_total, int64_t, const AVGPUContext *, enum AVGPUTotal);
    CHECK_FUNCTION(av_gpu_register, int, AVGPUContext *, const AVGPUKernel *const *);
    CHECK_FUNCTION(av_gpu_register_copy, int, AVGPUContext *, const AVGPUKernel *);
    CHECK_FUNCTION(av_gpu_compile_all, int, AVGPUContext *);
    CHECK_FUNCTION(av_gpu_program_get, int, AVGPUContext *, const char *, int, AVGPUProgram **);
    CHECK_FUNCTION(av_gpu_program_wait, int, AVGPUProgram *);
    CHECK_FUNCTION(av_gpu_run, int, AVGPUProgram *, AVBufferRef *const *, int, AVBufferRef *const *,
                   int, const void *, size_t, int, int);
    CHECK_FUNCTION(av_gpu_buffer_alloc, int, AVGPUContext *, enum AVGPUMemory, size_t,
                   AVBufferRef **);
    CHECK_FUNCTION(av_gpu_buffer_reserve, int, const AVBufferRef *, int);
    CHECK_FUNCTION(av_gpu_buffer_create, int, AVGPUContext *, const void *, size_t, AVBufferRef **);
    CHECK_FUNCTION(av_gpu_transfer, int, AVBufferRef *, AVBufferRef *, size_t);
    CHECK_FUNCTION(av_gpu_buffer_fence, uint64_t, const AVBufferRef *);
    CHECK_FUNCTION(av_gpu_wait, int, AVGPUContext *, uint64_t);
    CHECK_FUNCTION(av_gpu_frame_layout, int64_t, enum AVPixelFormat, int, int, size_t *, int *);
    CHECK_FUNCTION(av_gpu_frame_check_size, int, const AVGPUContext *, enum AVPixelFormat, int, int,
                   void *);
    CHECK_FUNCTION(av_gpu_frame_get_buffer, int, AVGPUContext *, enum AVGPUMemory, AVFrame *);
    CHECK_FUNCTION(av_gpu_frame_on_device, int, const AVFrame *);
    CHECK_FUNCTION(av_gpu_frame_upload, int, AVFrame *, const AVFrame *);
    CHECK_FUNCTION(av_gpu_frame_download, int, AVFrame *, const AVFrame *);
    CHECK_FUNCTION(av_gpu_frame_import, int, AVFrame *, const AVFrame *);
    CHECK_FUNCTION(av_gpu_frame_export, int, AVFrame *, const AVFrame *, uint64_t *);
    CHECK_FUNCTION(avfilter_gpu_kernels, const AVGPUKernel *const *, void);
    CHECK_FUNCTION(avfilter_graph_gpu_set_context, int, AVFilterGraph *, AVGPUContext *);
    CHECK_FUNCTION(avfilter_graph_gpu_prefer_software, void, AVFilterGraph *);
    CHECK_FUNCTION(avfilter_graph_gpu_allow_holding, void, AVFilterGraph *);
    CHECK_FUNCTION(avfilter_graph_gpu_held, int, const AVFilterGraph *);
    CHECK_FUNCTION(avfilter_graph_gpu_release, int, AVFilterGraph *);
}

static void check_constants(void)
{
    CHECK(AV_GPU_TOTAL_UPLOADS == 0);
    CHECK(AV_GPU_TOTAL_DOWNLOADS == 1);
    CHECK(AV_GPU_TOTAL_COMPILED == 2);
    CHECK(AV_GPU_TOTAL_CACHED == 3);
    CHECK(AV_GPU_TOTAL_RUNS == 4);
    CHECK(AV_GPU_TOTAL_DEVICE_PEAK == 5);
    CHECK(AV_GPU_TOTAL_PINNED_PEAK == 6);
    CHECK(AV_GPU_TOTAL_PINNED_BYTES == 7);
    CHECK(AV_GPU_TOTAL_PINNED_COUNT == 8);
    CHECK(AV_GPU_MEMORY_DEVICE == 0);
    CHECK(AV_GPU_MEMORY_PINNED == 1);

    /* Limits may grow. */
    CHECK(AV_GPU_MAX_INPUTS >= 4);
    CHECK(AV_GPU_MAX_OUTPUTS >= 2);
    CHECK(AV_GPU_MAX_PARAMS >= 128);
}

/** Fields may be added at the end. convention.c shows that the released size is still taken. */
static void check_structure(void)
{
    CHECK_FIELD(struct_size);
    CHECK_FIELD(name);
    CHECK_FIELD(nb_variants);
    CHECK_FIELD(opencl_source);
    CHECK_FIELD(spirv);
    CHECK_FIELD(spirv_size);
    CHECK_FIELD(glsl_source);
    CHECK(sizeof(AVGPUKernel) >= sizeof(ReleasedKernel));
}

int main(void)
{
    check_functions();
    check_constants();
    check_structure();
    return 0;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Compute on a Vulkan or OpenCL device.
 *
 * Work is asynchronous and runs on three queues, for uploads, kernels and downloads. It takes
 * effect as if it ran in the order of the calls: the context derives the waits between queues from
 * the buffers that each call names, and holds references to them until the work is complete.
 *
 * Every function may be called from any thread. Once the device has failed, all further work and
 * all waits on that context return the same error, and the calls that open shared contexts give a
 * new one.
 *
 * The free callback of a frame that the context holds runs in one of these calls, or on a thread of
 * the context. It may call them, but must not drop the context's last reference.
 */

#ifndef AVUTIL_GPU_H
#define AVUTIL_GPU_H

#include <stddef.h>
#include <stdint.h>

#include "buffer.h"
#include "dict.h"
#include "frame.h"

/** One open device with its queues, kernel registry, programs and buffer pool. */
typedef struct AVGPUContext AVGPUContext;

/** A kernel variant, built for one device. It belongs to its context and lasts as long. */
typedef struct AVGPUProgram AVGPUProgram;

/**
 * @name Devices
 * @{
 */

/**
 * Describe all devices, usable or not, and the back ends that have none. Loads every driver.
 *
 * Each entry has the key api: vulkan or opencl. That of a device also has
 * - spelling, for the option device, and name
 * - kind: discrete, integrated, software or unusable; the last with a reason in problem
 * - auto: 1 for the one that "auto" picks, else 0
 * - if it can be opened: queues (in words) and max_buffer_size (in bytes); else problem
 *
 * That of a back end without devices has problem, and advice on what to install. Later versions may
 * add keys.
 *
 * @param list receives a NULL-terminated array, to be freed with av_gpu_free_device_list()
 * @return the number of entries, or a negative error code
 */
int av_gpu_list_devices(AVDictionary ***list, void *log_ctx);

/** Free a list, which may be NULL, and set *list to NULL. */
void av_gpu_free_device_list(AVDictionary ***list);

/**
 * @}
 * @name The program cache
 * @{
 */

/**
 * Find the folder that contexts without the option cache_dir use.
 *
 * @return a string to be freed with av_free(), or NULL if there is none
 */
char *av_gpu_cache_dir(void);

/** Count the entries in a folder, and their bytes. A folder that does not exist has none. */
int av_gpu_cache_usage(const char *dir, int64_t *entries, int64_t *bytes);

/** Delete the entries in a folder, and nothing else. */
int av_gpu_cache_clear(const char *dir);

/**
 * @}
 * @name Contexts
 * @{
 */

/**
 * Open a context for the caller's sole use.
 *
 * @param pctx    receives the context, or NULL on failure
 * @param options may be NULL. Unknown keys are an error. Each falls back on a variable:
 *                - device (AVGPU_DEVICE): auto, gpu, vulkan or opencl; the last two may be followed
 *                  by a slash and an index or part of a name. gpu refuses software devices, and so
 *                  does gpu/ in front of the last two.
 *                - precompile (AVGPU_PRECOMPILE): 1 builds every kernel as it is registered
 *                - cache_dir (AVGPU_CACHE_DIR): folder of the program cache; empty for none
 *                - trace (AVGPU_TRACE): file for a timeline, written at the last release
 *                - upload (AVGPU_UPLOAD): how Vulkan uploads; auto, shader, copy or transfer
 *                - unified (AVGPU_UNIFIED): 0 makes a device with unified memory transfer frames
 *                  like any other; see av_gpu_has_unified_memory()
 *                - budget (AVGPU_BUDGET): a size such as 512M; see av_gpu_budget_left()
 * @param log_ctx receives the reasons of a failure; may be NULL
 */
int av_gpu_open(AVGPUContext **pctx, const AVDictionary *options, void *log_ctx);

/**
 * Get a reference to the process's shared context for a device, opening it if need be. This is
 * the context that filters use. Options other than the device count only if this call opens it.
 *
 * @see av_gpu_open()
 */
int av_gpu_open_shared(AVGPUContext **pctx, const AVDictionary *options, void *log_ctx);

/**
 * Get a reference to the process's shared context for a hardware device of FFmpeg's. Only such a
 * context can copy that device's frames. It holds a reference to the device until its last user
 * has gone, and destroys nothing of it.
 *
 * - A Vulkan or OpenCL device is used itself, under its queue locks. A Vulkan one needs the feature
 *   timelineSemaphore, and hostQueryReset to be traced.
 * - For a CUDA device, the same GPU is opened with Vulkan or OpenCL. If av_gpu_open_shared() has
 *   opened it already, and no other CUDA device has come first, that context is used.
 * - From a VAAPI, QSV or DRM device, FFmpeg derives a Vulkan one.
 *
 * @param device  an initialised AVHWDeviceContext
 * @param options as for av_gpu_open_shared(), but device only chooses the back end for CUDA
 * @return AVERROR(ENOSYS) if the device's frames have to go through the host
 */
int av_gpu_open_adopted(AVGPUContext **pctx, const AVBufferRef *device, const AVDictionary *options,
                        void *log_ctx);

/** Tell whether a context is the one that av_gpu_open_adopted() gives for an AVHWDeviceContext. */
int av_gpu_copies_frames_of(const AVGPUContext *ctx, const AVBufferRef *device);

/**
 * Keep shared contexts open while nobody uses them, so that a filter graph which replaces another
 * finds the device open and its programs built. Opens nothing by itself.
 *
 * @param keep 1 begins, 0 ends. Pairs nest; an end without a beginning does nothing.
 */
void av_gpu_keep_shared(int keep);

/** Add a reference to a context and return it. */
AVGPUContext *av_gpu_ref(AVGPUContext *ctx);

/**
 * Drop a reference and set *pctx, which may be NULL already, to NULL. The last release waits for
 * outstanding work, logs the totals and writes the trace. Buffers and frames stay valid after it,
 * but can no longer be used for work.
 */
void av_gpu_unref(AVGPUContext **pctx);

/** Describe the device, as in "vulkan/0 (NVIDIA H100)". Valid as long as the context. */
const char *av_gpu_device_name(const AVGPUContext *ctx);

/** Tell whether the device only imitates a GPU on the CPU, as lavapipe and PoCL do. */
int av_gpu_is_software(const AVGPUContext *ctx);

/**
 * Tell whether kernels read and write pinned memory as fast as the device's own, so that a frame
 * need not be copied between the two. See av_gpu_frame_view().
 */
int av_gpu_has_unified_memory(const AVGPUContext *ctx);

enum AVGPUTotal {
    AV_GPU_TOTAL_UPLOADS,      ///< frames uploaded
    AV_GPU_TOTAL_DOWNLOADS,    ///< frames downloaded
    AV_GPU_TOTAL_COMPILED,     ///< programs built without a valid cache entry
    AV_GPU_TOTAL_CACHED,       ///< programs built from a valid cache entry
    AV_GPU_TOTAL_RUNS,         ///< kernel runs
    AV_GPU_TOTAL_DEVICE_PEAK,  ///< most bytes of device memory allocated at one time
    AV_GPU_TOTAL_PINNED_PEAK,  ///< most bytes of pinned memory allocated at one time
    AV_GPU_TOTAL_PINNED_BYTES, ///< bytes of pinned memory in use now
    AV_GPU_TOTAL_PINNED_COUNT, ///< pinned buffers in use now
    AV_GPU_TOTAL_STAGED,       ///< frames uploaded that needed a copy on the host first
    AV_GPU_TOTAL_HOST,         ///< frames that the host converted in the device's stead
};

/** Read a counter, or get AVERROR(EINVAL) for an unknown one. */
int64_t av_gpu_total(const AVGPUContext *ctx, enum AVGPUTotal total);

/** Add one to AV_GPU_TOTAL_HOST. */
void av_gpu_count_host_frame(AVGPUContext *ctx);

/**
 * @}
 * @name Kernels
 * @{
 */

#define AV_GPU_MAX_INPUTS  4   ///< buffers that av_gpu_run() may read
#define AV_GPU_MAX_OUTPUTS 2   ///< buffers that av_gpu_run() may write
#define AV_GPU_MAX_PARAMS  128 ///< bytes of parameters that reach a kernel without a buffer

#define AV_GPU_BINDING_ALIGNMENT 256 ///< the offset of a kernel's binding is a multiple of this

/** What a kernel does with a binding. The two may be combined. */
enum AVGPUAccess {
    AV_GPU_READ  = 1,
    AV_GPU_WRITE = 2,
};

/** A range of a device buffer, in bytes. */
typedef struct AVGPUBinding {
    AVBufferRef *buffer;
    size_t offset;
    size_t size; ///< 0 for all from offset to the end of the buffer
} AVGPUBinding;

/** One algorithm, with the code that either back end needs. See doc/kernels.md for its calling
 * convention. A back end's code may be NULL if the kernel is never used there. */
typedef struct AVGPUKernel {
    size_t struct_size; ///< sizeof(AVGPUKernel), so that fields can be added at the end
    const char *name;
    int nb_variants; ///< the kernel is built once for each value of its constant VARIANT
    const char *opencl_source;
    const uint32_t *spirv;
    size_t spirv_size; ///< in bytes
    /** Compiled in place of spirv if that is NULL, in a build that has libshaderc. */
    const char *glsl_source;
    /**
     * How many buffers the kernel takes, up to the device's limit. 0 selects the convention of
     * av_gpu_run(), with four inputs and two outputs, and the two fields below are not read.
     *
     * On Vulkan they are the storage buffers 0 to nb_bindings - 1 of set 0. On OpenCL each is two
     * arguments: the buffer, and the binding's offset in 32-bit words as a uint.
     */
    int nb_bindings;
    const uint8_t *access; ///< for each binding, a mask of enum AVGPUAccess
    /**
     * Bytes of the parameter structure: a multiple of 4, at most 65536.
     *
     * Up to AV_GPU_MAX_PARAMS, it is Vulkan's push constants, and OpenCL's last argument by value.
     * A larger one is the read-only std430 storage buffer at binding nb_bindings on Vulkan. On
     * OpenCL the last argument is then a __global const pointer, and PARAMS_IN_BUFFER is defined.
     */
    size_t params_size;
} AVGPUKernel;

/**
 * Add kernels to the registry. Nothing is built unless the context has the option precompile; in
 * that case this returns when everything is.
 *
 * @param kernels NULL-terminated. The kernels must outlive the context. Registering one again does
 *                nothing; a different one of the same name gives AVERROR(EEXIST).
 */
int av_gpu_register(AVGPUContext *ctx, const AVGPUKernel *const *kernels);

/**
 * Add a copy of a kernel to the registry, as av_gpu_register() adds the kernel itself. Registering
 * an equal one again does nothing.
 */
int av_gpu_register_copy(AVGPUContext *ctx, const AVGPUKernel *kernel);

/**
 * Build every variant of every registered kernel, and of those with which the context itself moves
 * data, in parallel. Returns when all are built, or at the first failure.
 */
int av_gpu_compile_all(AVGPUContext *ctx);

/**
 * Get a variant of a registered kernel. The first request starts building it in the background,
 * from the cache if possible, and returns at once. So does one after a failure.
 */
int av_gpu_program_get(AVGPUContext *ctx, const char *name, int variant, AVGPUProgram **program);

/** Wait until a program is built. If that failed, the compiler's message has been logged. */
int av_gpu_program_wait(AVGPUProgram *program);

/**
 * Run a program on device buffers of its context. Consecutive runs are collected, and submitted
 * together when a download or a wait depends on them.
 *
 * @param inputs  buffers to read; at least one, and none that is also an output
 * @param outputs buffers to write; at least one
 * @param params  copied; its size must be that of the kernel's parameter structure
 */
int av_gpu_run(AVGPUProgram *program, AVBufferRef *const *inputs, int nb_inputs,
               AVBufferRef *const *outputs, int nb_outputs, const void *params, size_t params_size,
               int groups_x, int groups_y);

/**
 * Run a program on ranges of device buffers of its context, batched as by av_gpu_run().
 *
 * A buffer may be bound several times, but a range that one binding only reads must not overlap
 * one that another writes.
 *
 * @param bindings as many as the kernel declares. A kernel whose nb_bindings is 0 takes six whole
 *                 buffers: four to read, then two to write.
 * @param params   copied; its size must be that of the kernel's parameter structure
 */
int av_gpu_dispatch(AVGPUProgram *program, const AVGPUBinding *bindings, int nb_bindings,
                    const void *params, size_t params_size, int groups_x, int groups_y);

/**
 * Set every 32-bit word of a range, whose offset and size are multiples of 4. Batched with the
 * runs, on their queue.
 */
int av_gpu_fill(AVGPUBinding dst, uint32_t value);

/**
 * Copy all of src to the start of dst, which must be large enough and must not overlap it. Both
 * are on the device of one context. Batched with the runs, on their queue.
 */
int av_gpu_copy(AVGPUBinding dst, AVGPUBinding src);

/**
 * @}
 * @name Buffers
 * @{
 */

enum AVGPUMemory {
    AV_GPU_MEMORY_DEVICE, ///< for kernels; the reference's data pointer is NULL
    AV_GPU_MEMORY_PINNED, ///< cached host memory that the device can transfer to and from
};

/**
 * Take a buffer of undefined content from the pool. Dropping its last reference returns it, which
 * never waits. If the device has no room, this waits for the work in flight to free some.
 *
 * @return AVERROR(ENOMEM) if that did not help, which leaves the context usable
 */
int av_gpu_buffer_alloc(AVGPUContext *ctx, enum AVGPUMemory memory, size_t size, AVBufferRef **buf);

/**
 * Grow the pool until it has so many buffers like model besides those that work holds. Pinning
 * takes milliseconds, which this moves to a moment of the caller's choice.
 *
 * @param count at most 192
 */
int av_gpu_buffer_reserve(const AVBufferRef *model, int count);

/** Make a device buffer that holds a copy of data, which the caller may free at once. */
int av_gpu_buffer_create(AVGPUContext *ctx, const void *data, size_t size, AVBufferRef **buf);

/**
 * Start a transfer between a pinned and a device buffer of one context, in either direction. The
 * host must leave the pinned one alone until dst's fence is reached.
 */
int av_gpu_transfer(AVBufferRef *dst, AVBufferRef *src, size_t size);

/**
 * Get the fence of the last work that writes a buffer, or 0 if there is none.
 *
 * @param buf may also be a reference of the caller's whose data lies in a pinned buffer
 */
uint64_t av_gpu_buffer_fence(const AVBufferRef *buf);

/** Wait, without spinning, until a fence is reached. The fence 0 always is. */
int av_gpu_wait(AVGPUContext *ctx, uint64_t fence);

/**
 * Submit the work that a fence depends on, and tell whether the fence is reached. Never waits.
 *
 * @return 1 if it is, 0 if not yet, or a negative error code
 */
int av_gpu_poll(AVGPUContext *ctx, uint64_t fence);

/**
 * @}
 * @name Budgets
 * Advice on how much memory to keep in flight, shared by all users of a context. Allocation past a
 * budget still works. The option budget replaces the 1 GiB, and an eighth of it the 128 MiB.
 * @{
 */

enum AVGPUBudget {
    /** 1 GiB less the device memory in use. None while allocating it has recently failed. */
    AV_GPU_BUDGET_DEVICE,
    /**
     * 1 GiB less the pinned memory in use. None while 256 pinned buffers are in use, or allocating
     * one has recently failed, and none at all where the host reads pinned memory without a cache.
     */
    AV_GPU_BUDGET_PINNED,
    /** 128 MiB less what has been charged with av_gpu_budget_hold(). */
    AV_GPU_BUDGET_HELD,
};

/** @return the bytes left, 0 if the budget is used up, or AVERROR(EINVAL) for an unknown one */
int64_t av_gpu_budget_left(AVGPUContext *ctx, enum AVGPUBudget budget);

/** Get the bytes that the device budget and the pinned budget each have while nothing is in use. */
int64_t av_gpu_budget_size(const AVGPUContext *ctx);

/** Charge bytes that the caller holds back to AV_GPU_BUDGET_HELD. A negative number returns them.
 */
void av_gpu_budget_hold(AVGPUContext *ctx, int64_t bytes);

/**
 * @}
 * @name Frames
 * A frame from av_gpu_frame_get_buffer() keeps its software pixel format, and has all planes in
 * buf[0], placed as av_gpu_frame_layout() says. A frame on the device has no data pointers, so it
 * must not reach code that reads pixels.
 *
 * A host frame counts as pinned if each plane lies within a pinned buffer of the context that is in
 * use, at any offset and with any positive stride. Its own references may wrap those buffers.
 * @{
 */

/**
 * Find where the planes of a frame lie in its buffer. All figures are in bytes and multiples of 64.
 * A palette is plane 1, of AVPALETTE_SIZE bytes and with a linesize of 0.
 *
 * @return the size of all planes together, or a negative error code
 */
int64_t av_gpu_frame_layout(enum AVPixelFormat format, int width, int height, size_t offset[4],
                            int linesize[4]);

/**
 * Check that frames of a size fit a context's buffers, and log the limit if they do not.
 *
 * @param ctx NULL to check only FFmpeg's own limit
 */
int av_gpu_frame_check_size(const AVGPUContext *ctx, enum AVPixelFormat format, int width,
                            int height, void *log_ctx);

/** Give a buffer to a frame that has none, and whose format, width and height are set. */
int av_gpu_frame_get_buffer(AVGPUContext *ctx, enum AVGPUMemory memory, AVFrame *frame);

/** Tell whether a frame's pixels are in device memory. */
int av_gpu_frame_on_device(const AVFrame *frame);

/**
 * Make a pinned frame into a device frame too, in a context with unified memory. Both then refer to
 * one buffer, which counts as pinned. Upload and download between the two as ever: that orders the
 * work and is counted, but copies nothing. The host must leave the pixels alone while work uses
 * them.
 *
 * @param view a blank frame; receives the format, the size and a reference to the buffer
 * @param src  a pinned frame as av_gpu_frame_get_buffer() made it; or a view, to get that back
 * @return AVERROR(ENOSYS), without a message, for any other frame or context
 */
int av_gpu_frame_view(AVFrame *view, const AVFrame *src);

/**
 * Start copying the pixels of a host frame, of any strides, to a device frame of the same format
 * and size. Takes a reference to src. A frame that is not in the context's pinned memory is first
 * copied there by the context's threads.
 */
int av_gpu_frame_upload(AVFrame *dst, const AVFrame *src);

/**
 * Start copying the pixels of a device frame to a pinned frame of the same format and size. They
 * have arrived when the fence of dst->buf[0] is reached. Takes references to dst's buffers.
 */
int av_gpu_frame_download(AVFrame *dst, const AVFrame *src);

/**
 * Start copying a hardware frame to a device frame of its sw_format, in a context from
 * av_gpu_open_adopted(). The picture begins at src's crop_left and crop_top, and has the size of
 * dst. A reference to src may be held until the fence of dst->buf[0] is waited for. CUDA frames are
 * read and written in the order of their device's stream.
 *
 * @return AVERROR(ENOSYS), with a warning, if frames like this have to go through the host
 */
int av_gpu_frame_import(AVFrame *dst, const AVFrame *src);

/**
 * The reverse of av_gpu_frame_import().
 *
 * @param fence receives what to wait for before dst is used in any way. Like a run, the copy may
 *              not be submitted until then.
 */
int av_gpu_frame_export(AVFrame *dst, const AVFrame *src, uint64_t *fence);

/** @} */

#endif /* AVUTIL_GPU_H */

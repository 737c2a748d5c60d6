/* What a back end provides. The core checks arguments, orders work and owns the objects, so a back
 * end only translates.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_BACKEND_H
#define AVUTIL_GPU_BACKEND_H

#include <stdatomic.h>

#include "libavutil/bprint.h"
#include "libavutil/gpu.h"
#include "libavutil/uuid.h"

#define GPU_MAX_DEVICES  32
#define GPU_MAX_COMMANDS 64
#define GPU_MAX_IMAGES   3
#define GPU_MAX_REGIONS  4
#define GPU_UPLOAD_UNIT  16 ///< the upload kernel takes only multiples of so many bytes
/** The bindings of a kernel that declares none. */
#define GPU_FIXED_BINDINGS (AV_GPU_MAX_INPUTS + AV_GPU_MAX_OUTPUTS)

enum GPUQueue {
    GPU_UPLOAD,
    GPU_COMPUTE,
    GPU_DOWNLOAD,
    GPU_NB_QUEUES,
};

/** In rising order of preference. */
enum GPUDeviceKind {
    GPU_UNUSABLE,
    GPU_SOFTWARE,
    GPU_INTEGRATED,
    GPU_DISCRETE,
};

/** Kernels with which a back end copies data, where that beats the driver's copies. */
enum GPUCopyKernel {
    GPU_KERNEL_UPLOAD,
    GPU_KERNEL_IMPORT,
    GPU_KERNEL_EXPORT,
    GPU_NB_COPY_KERNELS,
};

/** The values of the option upload. */
enum GPUUpload {
    GPU_UPLOAD_AUTO,
    GPU_UPLOAD_SHADER,   ///< by the upload kernel, on the graphics queue
    GPU_UPLOAD_COPY,     ///< by the driver, on the graphics queue
    GPU_UPLOAD_TRANSFER, ///< by the driver, on a transfer queue
    GPU_NB_UPLOADS,
};

typedef struct GPUDeviceInfo {
    char name[256];
    enum GPUDeviceKind kind;
    const char *lack; ///< why it is unusable
    uint32_t vendor;  ///< PCI identifier, or 0 if unknown
    AVUUID uuid;      ///< the same in all APIs, or zeros if unknown
} GPUDeviceInfo;

typedef struct GPUDevice {
    const struct GPUBackend *backend;
    void *priv; ///< backend->priv_size bytes, zeroed
    void *log;
    AVBufferRef *host; ///< the AVHWDeviceContext of an adopted device

    /* For av_gpu_open_adopted(), which may set them on an open device, under its list's lock. */
    AVBufferRef *hardware; ///< the AVHWDeviceContext whose frames it copies, of any API
    AVBufferRef *interop;  ///< NULL, or the state of those copies; freed before close()

    /* Set by probe(). */
    GPUDeviceInfo found[GPU_MAX_DEVICES];
    int nb_found;
    char failure[256]; ///< why probe() failed or found nothing

    /* Set by the core before open(). */
    int index;             ///< in found
    char name[288];        ///< for the log
    int timed;             ///< whether commands get times
    enum GPUUpload upload; ///< the wish, which open() replaces by what it does
    int is_unified;        ///< likewise: whether pinned buffers may serve as device buffers too

    /* Set by open(). */
    char identity[768]; ///< all that a compiled program depends on: device, driver, options
    char queues[128];   ///< for the log
    size_t max_buffer_size;
    unsigned max_groups[2];
    int max_bindings;     ///< of one kernel, with the buffer of its parameters if it has one
    int rounding_unknown; ///< the device cannot be told to round floats to nearest
    const AVGPUKernel *copy_kernels[GPU_NB_COPY_KERNELS]; ///< NULL for those that it cannot run
    atomic_int pinned_uncached; ///< the host reads pinned memory slowly; alloc() may set this too
} GPUDevice;

/** Vector code on the host relies on this. */
#define GPU_PINNED_ALIGNMENT 64

typedef struct GPUAllocation {
    enum AVGPUMemory memory;
    size_t size;
    uint8_t *data; ///< of pinned memory; set by the back end
    void *priv;
    uint8_t *mapped; ///< the back end's, if data had to move up from here to be aligned
    int is_imported; ///< whether it is for import_memory()
} GPUAllocation;

/** Where a plane lies in its image, in pixels, and in its buffer, in bytes. */
typedef struct GPUImagePlane {
    size_t x, y, width, height;
    size_t step, row_size, stride, offset;
} GPUImagePlane;

typedef struct GPUImageCopy {
    AVFrame *frame; ///< a hardware frame
    int exports;    ///< whether that is written
    GPUImagePlane planes[4];
    int nb_planes;
} GPUImageCopy;

/** The part of an allocation that a command uses, in bytes. */
typedef struct GPURange {
    const GPUAllocation *allocation;
    size_t offset, size;
} GPURange;

/**
 * Rows that a transfer copies, in bytes. On the host they begin where their range does. There are
 * none if both sides are the same memory: the transfer then only makes it visible to the other.
 */
typedef struct GPURegion {
    size_t device_offset;
    size_t device_stride, host_stride;
    size_t row_size, nb_rows;
} GPURegion;

/** Each comment names the command's ranges. */
enum GPUAction {
    GPU_RUN,      ///< the kernel's bindings, then the buffer for its parameters if it has one
    GPU_FILL,     ///< the destination
    GPU_COPY,     ///< the destination, then the source
    GPU_TRANSFER, ///< the device buffer, then pinned memory for each region
    GPU_IMPORT,   ///< the buffer that receives an image
    GPU_EXPORT,   ///< the buffer that an image is copied from
};

typedef struct GPUCommand {
    enum GPUAction action;
    const char *name;
    void *program;              ///< the kernel to run; for other actions, their copy kernel or NULL
    int first_range, nb_ranges; ///< in the batch's ranges
    int barrier; ///< whether all earlier commands of the queue must be complete first

    union {
        struct {
            uint32_t params[AV_GPU_MAX_PARAMS / 4]; ///< unless they are spilled
            size_t params_size;
            size_t spill_offset; ///< of spilled parameters, in the batch's spill
            unsigned groups[2];
        } run;
        uint32_t fill_value;
        GPURegion regions[GPU_MAX_REGIONS];
        int image; ///< of an import or export, in its batch
    };

    int64_t start, end; ///< nanoseconds on the device's clock; set by retire() if timed
} GPUCommand;

/** Commands that are submitted together to one queue. The first always has a barrier. */
typedef struct GPUBatch {
    enum GPUQueue queue;
    uint64_t serial;                             ///< 1, 2, ... on each queue
    const struct GPUBatch *after[GPU_NB_QUEUES]; ///< to wait for; valid during submit()
    GPUCommand *commands;
    int nb_commands;
    GPURange *ranges;
    uint8_t *spill; ///< parameters that go into buffers; valid until the batch is retired
    /** Of different frames. Only the first can be an import, whose frame others may have locked. */
    GPUImageCopy images[GPU_MAX_IMAGES];
    int nb_images;
    void *priv; ///< the back end's; survives when the batch is used again on the same queue
} GPUBatch;

static inline const GPURange *ff_gpu_ranges(const GPUBatch *batch, const GPUCommand *command)
{
    return batch->ranges + command->first_range;
}

/** Tell whether parameters of a size reach their kernel in a buffer. */
static inline int ff_gpu_spills(size_t params_size)
{
    return params_size > AV_GPU_MAX_PARAMS;
}

/** Count the buffers that a run of a kernel binds, with that of its parameters. */
static inline int ff_gpu_count_buffers(const AVGPUKernel *kernel)
{
    if (!kernel->nb_bindings)
        return GPU_FIXED_BINDINGS;
    return kernel->nb_bindings + ff_gpu_spills(kernel->params_size);
}

/**
 * Calls to submit() for one queue never overlap, and a batch is submitted after those it waits for.
 * All else may be called from several threads at once. Functions that fail log why.
 */
typedef struct GPUBackend {
    const char *name;
    const char *advice; ///< what to install when there is no device
    size_t priv_size;
    enum GPUQueue import_queue, export_queue; ///< on which images are copied
    /** Whether submissions to different queues would only wait for each other in the driver. */
    int submits_in_series;

    int (*probe)(GPUDevice *dev);
    /** In place of probe(): make dev->host the one device found. NULL if FFmpeg lacks that API. */
    int (*adopt)(GPUDevice *dev);
    int (*open)(GPUDevice *dev);
    /** Wait for all queues, as far as the device still works. */
    void (*idle)(GPUDevice *dev);
    /** Undo whatever probe() and open() did, even if they failed. */
    void (*close)(GPUDevice *dev);

    /** On failure, free() is called too. AVERROR(ENOMEM) is not logged: the core may recover. */
    int (*alloc)(GPUDevice *dev, GPUAllocation *allocation);
    /**
     * Like alloc(), with device memory that another API of the same driver has exported. Only
     * GPU_COPY may use it.
     *
     * @param fd set to -1 once the driver has taken it over
     */
    int (*import_memory)(GPUDevice *dev, GPUAllocation *allocation, int *fd);
    void (*free)(GPUDevice *dev, GPUAllocation *allocation);

    /**
     * Build a program from *binary if that is set. Otherwise compile it, and set *binary to what
     * is worth caching, if anything. Failures go into message, not the log. program_free() is
     * called on *program whenever that is set.
     */
    int (*program_build)(GPUDevice *dev, const AVGPUKernel *kernel, int variant,
                         AVBufferRef **binary, void **program, AVBPrint *message);
    void (*program_free)(GPUDevice *dev, void *program);

    /** May be NULL. @return NULL, or why the frame cannot be copied */
    const char *(*check_image)(const GPUDevice *dev, const GPUImageCopy *copy);

    int (*submit)(GPUDevice *dev, GPUBatch *batch);
    /** @return 1 if the batch is complete, 0 if not, or an error */
    int (*poll)(GPUDevice *dev, const GPUBatch *batch);
    int (*wait)(GPUDevice *dev, const GPUBatch *batch);
    /** Make a complete batch's results visible, or find that a part of it has failed. Calls never
     * overlap. */
    int (*retire)(GPUDevice *dev, GPUBatch *batch);
    void (*batch_free)(GPUDevice *dev, GPUBatch *batch);
} GPUBackend;

extern const GPUBackend ff_gpu_vulkan, ff_gpu_opencl;

#endif /* AVUTIL_GPU_BACKEND_H */

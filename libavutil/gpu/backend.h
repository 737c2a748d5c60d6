/* What a back end provides. The core checks arguments, orders work and owns the objects, so a back
 * end only translates.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVUTIL_GPU_BACKEND_H
#define AVUTIL_GPU_BACKEND_H

#include "libavutil/bprint.h"
#include "libavutil/gpu.h"

#define GPU_MAX_DEVICES  32
#define GPU_MAX_COMMANDS 64
#define GPU_MAX_IMAGES   3
#define GPU_MOVER_UNIT   16 ///< the mover for uploads takes only multiples of so many bytes
#define GPU_NB_BINDINGS  (AV_GPU_MAX_INPUTS + AV_GPU_MAX_OUTPUTS)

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

/** Kernels with which a back end moves data, where that beats the driver's copies. */
enum GPUMover {
    GPU_MOVER_UPLOAD,
    GPU_MOVER_IMPORT,
    GPU_MOVER_EXPORT,
    GPU_NB_MOVERS,
};

/** The values of the option upload. */
enum GPUUpload {
    GPU_UPLOAD_AUTO,
    GPU_UPLOAD_SHADER,   ///< by the mover, on the graphics queue
    GPU_UPLOAD_COPY,     ///< by the driver, on the graphics queue
    GPU_UPLOAD_TRANSFER, ///< by the driver, on a transfer queue
    GPU_NB_UPLOADS,
};

typedef struct GPUDeviceInfo {
    char name[256];
    enum GPUDeviceKind kind;
    const char *lack; ///< why it is unusable
} GPUDeviceInfo;

typedef struct GPUDevice {
    const struct GPUBackend *backend;
    void *priv; ///< backend->priv_size bytes, zeroed
    void *log;
    AVBufferRef *host; ///< the AVHWDeviceContext of an adopted device

    /* Set by probe(). */
    GPUDeviceInfo found[GPU_MAX_DEVICES];
    int nb_found;
    char failure[256]; ///< why probe() failed or found nothing

    /* Set by the core before open(). */
    int index;             ///< in found
    int timed;             ///< whether commands get times
    enum GPUUpload upload; ///< the wish, which open() replaces by what it does

    /* Set by open(). */
    char identity[768]; ///< all that a compiled program depends on: device, driver, options
    char queues[128];   ///< for the log
    size_t max_buffer_size;
    unsigned max_groups[2];
    const AVGPUKernel *movers[GPU_NB_MOVERS]; ///< those that the device can run, else NULL
} GPUDevice;

/** Vector code on the host relies on this. */
#define GPU_PINNED_ALIGNMENT 64

typedef struct GPUAllocation {
    enum AVGPUMemory memory;
    size_t size;
    uint8_t *data; ///< of pinned memory; set by the back end
    void *priv;
    uint8_t *mapped; ///< the back end's, if data had to move up from here to be aligned
} GPUAllocation;

/** Where a plane lies in its image, in pixels, and in its buffer, in bytes. */
typedef struct GPUImagePlane {
    size_t x, y, width, height;
    size_t step, stride, offset;
} GPUImagePlane;

typedef struct GPUImageCopy {
    AVFrame *frame; ///< a hardware frame
    int exports;    ///< whether that is written
    GPUImagePlane planes[4];
    int nb_planes;
} GPUImageCopy;

enum GPUAction {
    GPU_RUN,      ///< bindings are all set: inputs, then outputs
    GPU_TRANSFER, ///< from bindings[0] to bindings[1]
    GPU_IMPORT,   ///< from an image to bindings[0]
    GPU_EXPORT,   ///< the other way
};

typedef struct GPUCommand {
    enum GPUAction action;
    void *program; ///< the kernel to run; for other actions, their mover or NULL
    const GPUAllocation *bindings[GPU_NB_BINDINGS];
    size_t size; ///< of the transfer or the parameters
    uint32_t params[AV_GPU_MAX_PARAMS / 4];
    unsigned groups[2];
    int image; ///< of an import or export, in its batch
    const char *name;
    int64_t start, end; ///< nanoseconds on the device's clock; set by retire() if timed
} GPUCommand;

/** Commands that are submitted together to one queue, where they run one after the other. */
typedef struct GPUBatch {
    enum GPUQueue queue;
    uint64_t serial;                             ///< 1, 2, ... on each queue
    const struct GPUBatch *after[GPU_NB_QUEUES]; ///< to wait for; valid during submit()
    GPUCommand *commands;
    int nb_commands;
    /** Of different frames. Only the first can be an import, whose frame others may have locked. */
    GPUImageCopy images[GPU_MAX_IMAGES];
    int nb_images;
    void *priv; ///< the back end's; survives when the batch is used again on the same queue
} GPUBatch;

/**
 * Calls to submit() for one queue never overlap, and a batch is submitted after those it waits for.
 * All else may be called from several threads at once. Functions that fail log why.
 */
typedef struct GPUBackend {
    const char *name;
    const char *advice; ///< what to install when there is no device
    size_t priv_size;

    int (*probe)(GPUDevice *dev);
    /** In place of probe(): make dev->host the one device found. NULL if FFmpeg lacks that API. */
    int (*adopt)(GPUDevice *dev);
    int (*open)(GPUDevice *dev);
    /** Wait for all queues, as far as the device still works. */
    void (*idle)(GPUDevice *dev);
    /** Undo whatever probe() and open() did, even if they failed. */
    void (*close)(GPUDevice *dev);

    /** On failure, free() is called too. AVERROR(ENOMEM) is not logged, as the core may get over
     * it. */
    int (*alloc)(GPUDevice *dev, GPUAllocation *allocation);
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

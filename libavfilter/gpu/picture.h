/* Pixels that may lie on the host, on a device, or on both.
 *
 * Twins, and the filters between them, get *handles*: frames with all their properties but no data
 * pointers, whose buf[0] refers to a *picture*. A picture never changes. It is uploaded when a
 * kernel first reads it and downloaded when another filter first needs it, once for all the
 * handles that share it. Handles never leave their graph, so nothing here takes a lock.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_PICTURE_H
#define AVFILTER_GPU_PICTURE_H

#include "memory.h"

typedef struct GPUPicture GPUPicture;

/** The pictures of a graph that take device memory, by the time of their last use. */
typedef struct GPUPictures {
    GPUMemory *memory;
    GPUPicture *oldest, *newest;
    int count;
    int working_set; ///< so many stay on the device whatever the budget
    uint64_t run;    ///< counts up before each run of kernels, whose pictures cannot be evicted
} GPUPictures;

int ff_gpu_is_handle(const AVFrame *frame);

/** Tell whether two handles refer to one picture. */
int ff_gpu_same_picture(const AVFrame *a, const AVFrame *b);

/** Tell whether a handle's picture was made on a device. */
int ff_gpu_was_rendered(const AVFrame *handle);

/**
 * Turn a frame with pixels into a handle. A handle stays as it is.
 *
 * @param is_reused whether the frame's maker will draw on it again. Then each kernel gets the
 *                  pixels of that moment, as the original would.
 */
int ff_gpu_wrap(GPUPictures *pictures, AVFrame *frame, int is_reused);

/**
 * Turn a frame without pixels into the handle of a new picture, for the device to write.
 *
 * @param is_for_host whether it will be downloaded, which unified memory can then spare
 */
int ff_gpu_new_picture(GPUPictures *pictures, AVGPUContext *gpu, AVFrame *frame, int is_for_host);

/**
 * Get a handle's picture on a device, and start uploading it if it is not there.
 *
 * @param device receives a device frame that lasts until GPUPictures.run changes
 */
int ff_gpu_on_device(const AVFrame *handle, AVGPUContext *gpu, AVFrame **device);

/** A point in the work of a context. */
typedef struct GPUFence {
    AVGPUContext *gpu; ///< NULL if there is nothing to wait for
    uint64_t value;
} GPUFence;

/** Start downloading a handle's picture, unless the host has it or will. */
int ff_gpu_start_download(const AVFrame *handle, GPUFence *fence);

/** Wait until the host has a handle's picture: in ordinary memory, if pinned memory is scarce. */
int ff_gpu_finish_download(const AVFrame *handle);

/** Turn a handle into a frame with pixels. */
int ff_gpu_unwrap(AVFrame *handle);

/** Give a handle a picture of another size: the old one at its top left, and zeros beyond. */
int ff_gpu_resize(AVFrame *handle, int w, int h);

/** Give a handle a copy of its picture, if the maker of that will draw on it again. */
int ff_gpu_freeze(AVFrame *handle);

/** Move the pictures that the present run does not use to ordinary memory. @return how many */
int ff_gpu_evict_all(GPUPictures *pictures);

#endif /* AVFILTER_GPU_PICTURE_H */

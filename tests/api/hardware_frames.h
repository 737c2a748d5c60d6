/* Hardware frames on a new device of the API that AVGPU_DEVICE names.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_HARDWARE_FRAMES_H
#define TESTS_API_HARDWARE_FRAMES_H

#include "libavutil/hwcontext.h"
#include "harness.h"

static inline AVBufferRef *make_pool(enum AVPixelFormat format, int w, int h)
{
    const char *api = getenv("AVGPU_DEVICE");
    AVBufferRef *device, *pool;
    AVHWFramesContext *frames;

    CHECK(api);
    CHECK(av_hwdevice_ctx_create(&device, av_hwdevice_find_type_by_name(api),
                                 strcmp(api, "opencl") ? NULL : "0.0", NULL, 0) >= 0);
    pool = av_hwframe_ctx_alloc(device);
    CHECK(pool);
    frames            = (AVHWFramesContext *)pool->data;
    frames->format    = av_get_pix_fmt(api);
    frames->sw_format = format;
    frames->width     = w;
    frames->height    = h;
    CHECK(av_hwframe_ctx_init(pool) >= 0);
    av_buffer_unref(&device);
    return pool;
}

static inline AVFrame *upload(AVBufferRef *pool, const AVFrame *frame)
{
    AVFrame *surface = av_frame_alloc();

    CHECK(surface && av_hwframe_get_buffer(pool, surface, 0) >= 0);
    CHECK(av_hwframe_transfer_data(surface, frame, 0) >= 0 &&
          av_frame_copy_props(surface, frame) >= 0);
    return surface;
}

#endif /* TESTS_API_HARDWARE_FRAMES_H */

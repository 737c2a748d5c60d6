/* The frame logic of the deinterlacers: the window of three frames, parity, timestamps, captions.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_FIELDS_H
#define AVFILTER_GPU_FIELDS_H

#include "libavfilter/ccfifo.h"
#include "twin.h"

/** The bits of the option mode. */
#define GPU_FIELD_RATE 1
#define GPU_NO_SPATIAL 2

/** What a deinterlacer needs, and how it behaves. */
typedef struct GPUFieldsKind {
    const char *kernel;
    int min_width, min_height;
    int min_in_chroma; ///< whether the least size holds for every plane, or only for the picture
    /** yadif and bwdif rescale durations, spread captions over fields and spare the frames next to
     * soft telecine; w3fdif does none of that. */
    int like_yadif;
} GPUFieldsKind;

/** The private context of every deinterlacer. */
typedef struct GPUFields {
    GPUTwin twin;
    int mode;
    int parity; ///< 0 for top field first, 1 for bottom field first, -1 to ask each frame
    int deint;  ///< 1 leaves progressive frames alone
    int filter; ///< w3fdif's: 1 for complex

    const GPUFieldsKind *kind;
    AVFrame *prev, *cur, *next; ///< uploaded when first needed; NULL beyond the stream's ends
    int ticks;                  ///< of the output's time base in one of the input's
    int started;                ///< whether a field has been interpolated
    CCFifo captions;
} GPUFields;

/* clang-format off */
/** The options that follow mode. */
#define GPU_FIELDS_OPTIONS(flags)                                                                  \
    { "parity", "which field comes first", offsetof(GPUFields, parity), AV_OPT_TYPE_INT,           \
      { .i64 = -1 }, -1, 1, flags, .unit = "parity" },                                             \
    GPU_CHOICE("tff",  "the top field",       0, flags, "parity"),                                 \
    GPU_CHOICE("bff",  "the bottom field",    1, flags, "parity"),                                 \
    GPU_CHOICE("auto", "as each frame says", -1, flags, "parity"),                                 \
    { "deint", "which frames to deinterlace", offsetof(GPUFields, deint), AV_OPT_TYPE_INT,         \
      { .i64 = 0 }, 0, 1, flags, .unit = "deint" },                                                \
    GPU_CHOICE("all",        "every frame",                 0, flags, "deint"),                    \
    GPU_CHOICE("interlaced", "those flagged as interlaced", 1, flags, "deint")
/* clang-format on */

extern const AVFilterPad ff_gpu_fields_input[1];

int ff_gpu_fields_configure(AVFilterLink *outlink, const GPUFieldsKind *kind);
void ff_gpu_fields_uninit(AVFilterContext *ctx);

#endif /* AVFILTER_GPU_FIELDS_H */

/* What all twins share: the device, moving frames to and from it, and activation.
 *
 * A twin's private context begins with a GPUTwin. Its output's config_props calls
 * ff_gpu_configure(). Its input's filter_frame gets each frame, and passes results, on the device
 * or not, to ff_gpu_send(). A twin that makes one frame from one uses ff_gpu_default_input for
 * that, and only sets GPUTwin.render.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_TWIN_H
#define AVFILTER_GPU_TWIN_H

#include "kernels/params/plane.h"
#include "libavfilter/avfilter.h"
#include "libavfilter/filters.h"
#include "libavutil/fifo.h"
#include "libavutil/gpu.h"
#include "libavutil/opt.h"
#include "compat.h"

/** A filter has up to four programs; that for the layouts of hardware frames comes after them. */
#define GPU_LAYOUT_PROGRAM 4
/** Hardware frames that may be waiting to be copied. A decoder has few to spare. */
#define GPU_MAX_IMPORTS     3
#define GPU_MAX_INPUTS      2
#define GPU_MAX_OFFERS      8
#define GPU_MAX_ASYNC_DEPTH 32
/** How many frames a twin may be ahead of the device when no download holds it back. */
#define GPU_MAX_LEAD 16
/** Lower than that of a filter with a frame to process, so that each frame goes all the way
 * downstream before the next follows, as it does from the originals. */
#define GPU_LOW_PRIORITY 100

typedef struct GPULinkShape {
    int w, h;
    AVRational sample_aspect_ratio;
} GPULinkShape;

typedef struct GPUTwins {
    struct GPUTwin **list;
    int count;
} GPUTwins;

typedef struct GPUOffer {
    AVFrame *host;
    AVBufferRef *device;
} GPUOffer;

typedef struct GPUTwin {
    const AVClass *class;
    char *device;
    int async_depth; ///< 0 for auto

    /** The software formats of the frames that the filter works on, whatever its links carry. They
     * are set when the inputs are configured, and by ff_gpu_configure(). */
    enum AVPixelFormat formats[GPU_MAX_INPUTS], output_format;

    /* Set by the filter, where it needs them. */

    int converts;   ///< whether the output's format may differ from the input's
    int nb_scratch; ///< how many of the buffers scratch it needs

    /** Queue the kernels that make out from in. Both are on the device. */
    int (*render)(AVFilterContext *ctx, AVFrame *out, const AVFrame *in);
    /** Take up the options, once the device is open and after each command. Changes nothing if it
     * fails. */
    int (*apply_options)(AVFilterContext *ctx);
    /** Send what remains at the end of the stream. */
    int (*flush)(AVFilterContext *ctx);
    /** For a filter with two inputs: activate its framesync, whose event sends a frame. */
    int (*join)(AVFilterContext *ctx);

    /** Set by ff_gpu_reshape(). */
    GPULinkShape shape;
    /** Device buffers that the filter may keep here, to be freed with it. */
    AVBufferRef *table, *scratch[2];

    /* Set by ff_gpu_configure(). */
    AVGPUContext *gpu;
    AVGPUProgram *programs[GPU_LAYOUT_PROGRAM + 1];

    /* Private to the shared layer. */
    AVFilterContext *filter;
    int configured;
    int frugal; ///< whether memory has run short
    int holding_allowed, prefers_software;
    int adopted; ///< whether the device came from FFmpeg or the application
    uint8_t takes[GPU_MAX_INPUTS][AV_PIX_FMT_NB];
    uint64_t imports[GPU_MAX_IMPORTS];
    unsigned nb_imported;
    int resident;                      ///< whether output stays on the device
    GPUTwins siblings[GPU_MAX_INPUTS]; ///< those that get the same frames as an input
    GPUTwins followers;                ///< those that get the output
    GPUOffer offers[GPU_MAX_OFFERS];
    unsigned nb_offered;
    int depth; ///< the async_depth that this twin or one before it in its run asks for
    int hold;  ///< frames that may stay in outputs
    AVFifo *outputs;
    uint64_t fences[GPU_MAX_LEAD];
    uint64_t nb_sent, nb_times_full;
    int status;
    int64_t status_pts;
} GPUTwin;

#define GPU_FLAGS         (AV_OPT_FLAG_VIDEO_PARAM | AV_OPT_FLAG_FILTERING_PARAM)
#define GPU_RUNTIME_FLAGS (GPU_FLAGS | AV_OPT_FLAG_RUNTIME_PARAM)

/* clang-format off */
/** An option of a field of the filter's private context, whose type is GPU_CONTEXT. */
#define GPU_OPTION(name, help, field, type, ...)                                                   \
    { name, help, offsetof(GPU_CONTEXT, field), AV_OPT_TYPE_##type, __VA_ARGS__ }

/** A named value of the options whose unit is group. */
#define GPU_CHOICE(name, help, value, flags, group)                                                \
    { name, help, 0, AV_OPT_TYPE_CONST, { .i64 = (value) }, 0, 0, flags, .unit = (group) }

/** Ends a twin's option table, after the options of its original. */
#define GPU_OPTIONS_END                                                                            \
    { "device", "auto, vulkan or opencl, perhaps followed by /INDEX or /NAME",                     \
      offsetof(GPUTwin, device), AV_OPT_TYPE_STRING, .flags = GPU_FLAGS },                         \
    { "async_depth", "frames in flight", offsetof(GPUTwin, async_depth), AV_OPT_TYPE_INT,          \
      { .i64 = 0 }, 0, GPU_MAX_ASYNC_DEPTH, GPU_FLAGS, .unit = "async_depth" },                    \
    GPU_CHOICE("auto", "several, where the application allows it", 0, GPU_FLAGS, "async_depth"),   \
    { NULL }
/* clang-format on */

/** An input pad. Upstream filters that ask it for buffers draw straight into pinned memory. */
#define GPU_NAMED_INPUT_PAD(label, function)                                                       \
    {                                                                                              \
        .name = (label), .type = AVMEDIA_TYPE_VIDEO, .filter_frame = (function),                   \
        .config_props = ff_gpu_config_input, .get_buffer.video = ff_gpu_get_pinned_buffer,         \
    }
#define GPU_INPUT_PAD(function) GPU_NAMED_INPUT_PAD("default", function)

#define GPU_OUTPUT_PAD(function)                                                                   \
    {                                                                                              \
        .name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = (function),                 \
    }

#define GPU_TIMELINE AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL

/** The fields of an FFFilter that every twin sets alike. @param timeline GPU_TIMELINE or 0 */
#define GPU_FILTER(stem, help, timeline)                                                           \
    GPU_PUBLIC(name) = #stem "_gpu", GPU_PUBLIC(description) = NULL_IF_CONFIG_SMALL(help),         \
    GPU_PUBLIC(flags) = AVFILTER_FLAG_HWDEVICE | (timeline),                                       \
    .flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE, .activate = ff_gpu_activate

/** The class that holds its options. */
#define GPU_CLASS(class) GPU_PUBLIC(priv_class) = (class)

/** Get the software format of the frames of a twin's first input. */
static inline enum AVPixelFormat ff_gpu_format(const AVFilterContext *ctx)
{
    return ((const GPUTwin *)ctx->priv)->formats[0];
}

/** Get that of its output, once that is negotiated. */
enum AVPixelFormat ff_gpu_output_format(const AVFilterContext *ctx);

extern const AVFilterPad ff_gpu_default_input[1];

/* twin.c */

/** Every twin's activate. It is also how twins are recognised. */
int ff_gpu_activate(AVFilterContext *ctx);

/** Queue a frame for output. Takes it over, whatever the result. */
int ff_gpu_send(AVFilterContext *ctx, AVFrame *frame);

/** Send a frame, which may be NULL after an error; but if there is an error, free it and return
 * that. */
int ff_gpu_send_unless(int error, AVFilterContext *ctx, AVFrame *frame);

/** Set the output's size. The link follows when the frames that were sent before have left. */
void ff_gpu_reshape(AVFilterContext *ctx, GPULinkShape shape);

/** Count the frames that have been sent and not delivered. */
int ff_gpu_queued(const GPUTwin *twin);

/** Wait for the oldest queued frame and put it on the output link. */
int ff_gpu_deliver(AVFilterContext *ctx);

/** A process_command that sets the option and calls GPUTwin.apply_options, if there is one. A
 * command that is refused changes nothing. */
int ff_gpu_process_command(AVFilterContext *ctx, const char *command, const char *value,
                           char *reply, int reply_size, int flags);

/** Every twin's uninit is this, or calls it last. */
void ff_gpu_uninit(AVFilterContext *ctx);

/* graph.c */

/**
 * Set GPUTwin.gpu, for a filter that needs it before ff_gpu_configure().
 *
 * @param neighbour NULL, or a twin that shares frames with this one, and passes on an adopted
 * device
 */
int ff_gpu_open_device(AVFilterContext *ctx, const GPUTwin *neighbour);

/** Set it to an adopted device, or one that the application chose. */
int ff_gpu_use_context(GPUTwin *twin, AVGPUContext *gpu);

/**
 * Open the device, start building programs, and decide where output goes and how much is held.
 * The last twin of a graph to be configured waits for the programs of all. Set the output's size
 * first, if it is not the input's.
 *
 * @param kernels names, separated by commas, for GPUTwin.programs
 */
int ff_gpu_configure(AVFilterContext *ctx, const char *kernels, int variant);

/* formats.c */

/** A query function that offers the formats of the twin's original. */
int ff_gpu_query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out);

/** The same, for the formats of the filter with a name. */
int ff_gpu_query_formats_of(const AVFilterContext *ctx, const char *name,
                            AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out);

/* negotiation.c */

/** End a query function, which has offered software formats, by allowing for hardware frames. */
int ff_gpu_allow_hardware(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                          AVFilterFormatsConfig **cfg_out);

/* hardware.c */

int ff_gpu_config_input(AVFilterLink *inlink);

/* frames.c */

/** Log that frames have an unexpected format. @return an error */
int ff_gpu_format_changed(AVFilterContext *ctx, enum AVPixelFormat from, enum AVPixelFormat to);

/** Get 0, 1 or 2 for samples of 8, 16 or 32 bits: the variant of most kernels. */
int ff_gpu_log2_bytes(enum AVPixelFormat format);

/** Get the highest value of a format's samples. */
int ff_gpu_peak(enum AVPixelFormat format);

/** Describe a frame's planes for kernels. */
Planes ff_gpu_planes(const AVFrame *frame);

/** The same, with widths that count units of another size than the samples'. */
Planes ff_gpu_planes_of(const AVFrame *frame, int log2_bytes);

/** Make a device buffer with a copy of data, or with anything if that is NULL. */
int ff_gpu_new_buffer(const GPUTwin *twin, const void *data, size_t size, AVBufferRef **buffer);

/** Replace GPUTwin.table by a copy of data. Changes nothing if it fails. */
int ff_gpu_set_table(GPUTwin *twin, const void *data, size_t size);

/** Make GPUTwin.scratch fit a word for each sample of an input frame. */
int ff_gpu_fit_scratch(GPUTwin *twin, int w, int h);

/**
 * Run a kernel that finds its place with locate(), as av_gpu_run() does.
 *
 * @param params the first member of the kernel's parameters: the planes to cover
 * @param rows   of a workgroup's tile
 */
int ff_gpu_run_planes(AVGPUProgram *program, AVBufferRef *const *inputs, int nb_inputs,
                      AVBufferRef *const *outputs, int nb_outputs, const Planes *params,
                      size_t params_size, int rows);

/** Make a device frame in the output's format, with the properties of model. */
int ff_gpu_new_frame(AVFilterContext *ctx, const AVFrame *model, int w, int h, AVFrame **frame);

/** Call this first for a frame that a filter has taken from a link by itself. */
int ff_gpu_admit(AVFilterLink *inlink, AVFrame *frame);

/** Move a frame that came from a link to the device, unless it is there. */
int ff_gpu_upload(AVFilterLink *inlink, AVFrame *frame);

/** Start moving a device frame to pinned memory. */
int ff_gpu_download(AVFilterContext *ctx, AVFrame *frame);

/* memory.c */

AVFrame *ff_gpu_get_pinned_buffer(AVFilterLink *inlink, int w, int h);

#endif /* AVFILTER_GPU_TWIN_H */

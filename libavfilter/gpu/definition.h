/* How a GPU filter is defined. doc/add-a-filter.md goes through an example.
 *
 * A twin is its original with other code for the pixels. Its AVFilterContext holds the
 * private context of the original, which parses the options, negotiates the formats and configures
 * the links. The definition then takes the frames over.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef AVFILTER_GPU_DEFINITION_H
#define AVFILTER_GPU_DEFINITION_H

#include <stdatomic.h>

#include "libavfilter/filters.h"
#include "libavutil/opt.h"
#include "compat.h"
#include "passes.h"
#include "tasks.h"

#define GPU_MAX_WINDOW 8

enum GPUDefinitionFlags {
    /** submit gets frames of any size. Otherwise they are fitted as ff_gpu_working_size() says, and
     * configure is called again if that size changes. */
    GPU_ANY_SIZE = 1 << 0,
    /** Likewise, frames of another format than the configured one are no error. */
    GPU_ANY_FORMAT = 1 << 1,
    /** The original's own code handles the frames, in its pads' callbacks or its activate. Its work
     * on pixels is diverted by configure or by hooks, and its output link gives it blank frames. */
    GPU_KEEPS_ACTIVATION = 1 << 2,
    /** The input, or the output, is a link of hardware frames, not of handles. */
    GPU_HARDWARE_INPUT  = 1 << 3,
    GPU_HARDWARE_OUTPUT = 1 << 4,
    /** A filter without an original has the option enable. */
    GPU_TIMELINE = 1 << 5,
    /** The graph's options for scalers apply to it, as to scale. */
    GPU_SCALER = 1 << 6,
    /** It is one of those in hardware/bridges.h. */
    GPU_BRIDGE = 1 << 7,
    /** Like a scaler's, its option format also names the format inside hardware frames. */
    GPU_NAMES_FORMAT = 1 << 8,
};

/** All members may be zero. The callbacks stand in the order of their first call. */
typedef struct GPUDefinition {
    const char *original; ///< without one, the filter has one input and one output
    int flags;

    size_t priv_size; ///< of the context that ff_gpu_priv() gives
    /** Options in that context. Each follows the original's, or replaces the one of its name. */
    const AVOption *options;
    /** Edits the merged table, where an older series of FFmpeg leaves it unlike that of 9.0. */
    void (*adjust_options)(AVOption *table);

    /** The window: how many frames before and after the current one submit gets. */
    int past, future;

    /** Nanoseconds that the original takes on one core for each sample of its output, as
     * tests/bench/costs measures them. The switch weighs that against the transfers. */
    float cost;
    /** The same for each sample of its first input, if the two sizes are independent. */
    float input_cost;

    /** Called after the original's. */
    int (*init)(AVFilterContext *ctx);

    /** Replaces the original's. */
    int (*query_formats)(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in,
                         AVFilterFormatsConfig **cfg_out);

    /** Replaces the config_props of all the original's pads. No device is open yet. */
    int (*config_output)(AVFilterLink *outlink);

    /** Refuse, with a message, options or an input that no device can do exactly. It is asked
     * before a device is opened, and again before each configure. */
    int (*supports)(AVFilterContext *ctx);

    /** For a twin that can leave its work to the host: why it would with frames like those that its
     * links describe, or NULL. No device is open yet. */
    const char *(*host_reason)(AVFilterContext *ctx);

    /** Read the options and declare the passes. It is called again after each command. */
    int (*configure)(AVFilterContext *ctx, GPUPasses *passes);

    /**
     * Queue the work for a frame, and send or defer what it gives. Without this, the passes make
     * one output from one input of the same size.
     *
     * @param in handles: the window, oldest first, or else one for each input. Those that do not
     *           exist are NULL. They stay the caller's.
     */
    int (*submit)(AVFilterContext *ctx, AVFrame *const *in);

    /** Complete a task of ff_gpu_defer() whose fence is reached, and send any number of frames. */
    int (*finish)(AVFilterContext *ctx, GPUTask *task);

    /** Answer a request after the input's end and the last task: with frames, or AVERROR_EOF. */
    int (*flush)(AVFilterContext *ctx);

    /** Replaces the default, which sets a run-time option and calls configure. */
    int (*command)(AVFilterContext *ctx, const char *name, const char *value);

    /** Called before the original's. It gives back what configure has diverted, since the switch
     * may withdraw a twin before the first frame and let the original go on. */
    void (*uninit)(AVFilterContext *ctx);
} GPUDefinition;

/** A definition, with the FFFilter that is made from it and its original at first use. */
typedef struct GPUFilter {
    AVClass class;
    const GPUDefinition *definition;

    atomic_int is_complete;
    const FFFilter *original; ///< NULL if there is none
    FFFilter named;           ///< what applications see
    FFFilter as_original;     ///< the same under the original's name, which FFmpeg's code compares
    FFFilter substitute;      ///< that again, for a context that was made as the original's
    size_t settings_offset;   ///< of a GPUSettings in AVFilterContext.priv
} GPUFilter;

/** The priv_size by which a stub is recognised. */
#define GPU_STUB_SIZE (-1)

/** Define the stub that FFmpeg lists for the filter STEM_gpu. The rest initialises its definition.
 */
#define GPU_FILTER(stem, help, ...)                                                                \
    static const GPUDefinition stem##_definition = { __VA_ARGS__ };                                \
    static GPUFilter stem##_filter               = { .definition = &stem##_definition };           \
    const FFFilter ff_vf_##stem##_gpu            = {                                               \
                   GPU_PUBLIC(name)        = #stem "_gpu",                                         \
                   GPU_PUBLIC(description) = NULL_IF_CONFIG_SMALL(help),                           \
                   GPU_PUBLIC(priv_class)  = &stem##_filter.class,                                 \
                   .priv_size              = GPU_STUB_SIZE,                                        \
    }

/** The same for the twin of the filter STEM. */
#define GPU_TWIN(stem, action, ...)                                                                \
    GPU_FILTER(stem, action " as " #stem " does, on a GPU.", .original = #stem, __VA_ARGS__)

#define GPU_FLAGS (AV_OPT_FLAG_VIDEO_PARAM | AV_OPT_FLAG_FILTERING_PARAM)

/** A named value of the options whose unit is group. */
#define GPU_CHOICE(name, value, group)                                                             \
    {                                                                                              \
        name, NULL, 0, AV_OPT_TYPE_CONST, { .i64 = (value) }, .flags = GPU_FLAGS, .unit = (group)  \
    }

#endif /* AVFILTER_GPU_DEFINITION_H */

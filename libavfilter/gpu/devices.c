/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "devices.h"
#include "hardware/links.h"
#include "traits.h"
#include "walk.h"

int ff_gpu_adopt(GPUTwin *twin, AVGPUContext *gpu)
{
    av_gpu_ref(gpu);
    av_gpu_unref(&twin->gpu);
    twin->gpu        = gpu;
    twin->is_adopted = 1;
    return av_gpu_register(gpu, ff_gpu_kernels);
}

/** Leaves the twin as it is if the frames of that AVHWDeviceContext need the host. */
static int adopt_device(GPUTwin *twin, const AVBufferRef *device)
{
    AVGPUContext *gpu;
    int ret = av_gpu_open_adopted(&gpu, device, NULL, twin->ctx);

    if (ret >= 0)
        ret = ff_gpu_adopt(twin, gpu);
    av_gpu_unref(&gpu);
    return ret == AVERROR(ENOSYS) ? 0 : ret;
}

/** The same, but a failure is no error: this device would only save transfers. */
static int try_device(GPUTwin *twin, const AVBufferRef *device)
{
    const int ret = adopt_device(twin, device);

    return ret == AVERROR(ENOMEM) || twin->gpu ? ret : 0;
}

int ff_gpu_follow_own_frames(GPUTwin *twin)
{
    const AVHWFramesContext *frames = NULL;

    if (twin->definition->flags & GPU_HARDWARE_INPUT)
        frames = ff_gpu_frames_on(twin->ctx->inputs[0]);
    if (twin->definition->flags & GPU_HARDWARE_OUTPUT)
        frames = ff_gpu_frames_on(twin->ctx->outputs[0]);
    if (!frames)
        return 0;
    if (twin->definition->flags & GPU_BRIDGE)
        return adopt_device(twin, frames->device_ref);
    return try_device(twin, frames->device_ref);
}

/** A device of another API is most likely a codec's, and says nothing about the filters. */
static int adopt_filter_device(GPUTwin *twin, const AVBufferRef *device)
{
    enum AVHWDeviceType type = AV_HWDEVICE_TYPE_NONE;

    if (device)
        type = ((const AVHWDeviceContext *)device->data)->type;
    if (type != AV_HWDEVICE_TYPE_VULKAN && type != AV_HWDEVICE_TYPE_OPENCL)
        return 0;
    return adopt_device(twin, device);
}

/** Hardware frames decide for the twin that takes them. */
static int follow_hardware_frames(GPUTwin *twin)
{
    const AVFilterContext *ctx = twin->ctx;

    for (unsigned i = 0; i < ctx->nb_inputs; i++) {
        const GPUTwin *import = ff_gpu_twin(ctx->inputs[i]->src);
        int ret;

        if (!import || !(import->definition->flags & GPU_HARDWARE_INPUT))
            continue;
        if (import->origin != GPU_NAMED || !import->gpu)
            continue;
        if (twin->settings->device || (twin->gpu && twin->gpu != import->gpu)) {
            av_log(twin->ctx, AV_LOG_ERROR,
                   "The hardware frames are on %s, so no other device can be chosen.\n",
                   av_gpu_device_name(import->gpu));
            return AVERROR(EINVAL);
        }
        ret = ff_gpu_adopt(twin, import->gpu);
        if (ret < 0)
            return ret;
    }
    return 0;
}

static enum GPUStep stop_at_adopter(AVFilterContext *ctx, void *opaque)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    if (twin && twin->is_adopted)
        return GPU_STOP;
    if (twin ? !twin->settings->device : ff_gpu_has_trait(ctx, GPU_PASSES_FRAMES))
        return GPU_GO_ON;
    return GPU_TURN_BACK;
}

/** Twins that share frames share an adopted device too, so that the frames can stay on it. */
static int follow_neighbours(GPUTwin *twin)
{
    const AVFilterContext *neighbour;

    if (twin->gpu || twin->settings->device)
        return 0;
    neighbour = ff_gpu_walk(twin->ctx, GPU_UPSTREAM | GPU_DOWNSTREAM, stop_at_adopter, NULL);
    if (!neighbour)
        return 0;
    return ff_gpu_adopt(twin, ff_gpu_twin(neighbour)->gpu);
}

static int follow_filter_device(GPUTwin *twin)
{
    if (twin->gpu || twin->settings->device)
        return 0;
    return adopt_filter_device(twin, twin->ctx->hw_device_ctx);
}

/** @return the device of a hardware decoder's frames or of any CUDA frames in a graph, or NULL */
static const AVBufferRef *find_codec_device(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        const AVFilterContext *ctx = graph->filters[i];

        if (ff_gpu_decoder_device(ctx))
            return ff_gpu_decoder_device(ctx);
        for (unsigned n = 0; n < ctx->nb_outputs; n++) {
            const AVHWFramesContext *frames = ff_gpu_frames_on(ctx->outputs[n]);

            if (frames && frames->format == AV_PIX_FMT_CUDA)
                return frames->device_ref;
        }
    }
    return NULL;
}

static int variable_names_one_device(void)
{
    const char *spelling = getenv("AVGPU_DEVICE");

    if (!spelling)
        return 0;
    av_stristart(spelling, "gpu/", &spelling);
    return strchr(spelling, '/') != NULL;
}

/** Frames can stay on the GPU that has decoded them, and one context serves all of the graph. */
static int follow_codec(GPUTwin *twin)
{
    const AVBufferRef *device = find_codec_device(twin->ctx->graph);

    if (!device || twin->gpu || twin->settings->device || variable_names_one_device())
        return 0;
    return try_device(twin, device);
}

static int open_spelled(GPUTwin *twin, const char *spelling, void *log_ctx)
{
    AVDictionary *options = NULL;
    int ret               = av_dict_set(&options, "device", spelling, 0);

    if (ret >= 0)
        ret = av_gpu_open_shared(&twin->gpu, options, log_ctx);
    av_dict_free(&options);
    if (ret < 0)
        return ret;
    return av_gpu_register(twin->gpu, ff_gpu_kernels);
}

static int open_shared(GPUTwin *twin)
{
    if (twin->gpu)
        return 0;
    return open_spelled(twin, twin->settings->device, twin->ctx);
}

int ff_gpu_open_devices(AVFilterGraph *graph)
{
    /* In the order of their precedence. Neighbours inherit the devices of the rules before. */
    static int (*const rules[])(GPUTwin * twin) = {
        follow_hardware_frames, follow_neighbours, follow_filter_device,
        follow_codec,           follow_neighbours, open_shared,
    };

    for (size_t rule = 0; rule < FF_ARRAY_ELEMS(rules); rule++) {
        for (unsigned i = 0; i < graph->nb_filters; i++) {
            GPUTwin *twin = ff_gpu_twin(graph->filters[i]);
            const int ret = twin && twin->origin == GPU_NAMED ? rules[rule](twin) : 0;

            if (ret < 0)
                return ret;
        }
    }
    return 0;
}

static enum GPUStep stop_at_device(AVFilterContext *ctx, void *opaque)
{
    const GPUTwin *twin = ff_gpu_twin(ctx);

    if (twin)
        return twin->gpu ? GPU_STOP : GPU_GO_ON;
    return ff_gpu_has_trait(ctx, GPU_PASSES_FRAMES) ? GPU_GO_ON : GPU_TURN_BACK;
}

/** An original is given no device, so a substitute looks at all filters. */
static int follow_any_filter_device(GPUTwin *twin)
{
    const AVFilterGraph *graph = twin->ctx->graph;

    for (unsigned i = 0; i < graph->nb_filters && !twin->gpu; i++) {
        const int ret = adopt_filter_device(twin, graph->filters[i]->hw_device_ctx);

        if (ret < 0)
            return ret;
    }
    return 0;
}

static int follow_graph(GPUTwin *twin)
{
    AVGPUContext *of_graph = fffiltergraph(twin->ctx->graph)->gpu_context;
    const AVFilterContext *neighbour =
        ff_gpu_walk(twin->ctx, GPU_UPSTREAM | GPU_DOWNSTREAM, stop_at_device, NULL);
    int ret;

    if (neighbour)
        return ff_gpu_adopt(twin, ff_gpu_twin(neighbour)->gpu);
    if (of_graph)
        return ff_gpu_adopt(twin, of_graph);
    ret = follow_any_filter_device(twin);
    if (ret < 0)
        return ret;
    return follow_codec(twin);
}

/** A context for logging that makes errors verbose messages. */
typedef struct QuietLog {
    const AVClass *class;
    int level_offset;
} QuietLog;

/** Open the device that AVGPU_DEVICE asks for, but only if it is a real GPU. */
static int open_real_gpu(GPUTwin *twin)
{
    static const AVClass quiet_class = {
        .class_name              = "gpu_filters",
        .item_name               = av_default_item_name,
        .version                 = LIBAVUTIL_VERSION_INT,
        .log_level_offset_offset = offsetof(QuietLog, level_offset),
    };
    static QuietLog quiet = { &quiet_class, AV_LOG_VERBOSE - AV_LOG_ERROR };
    const char *wanted    = getenv("AVGPU_DEVICE");
    char spelling[256];

    if (!wanted || !*wanted || !av_strcasecmp(wanted, "auto"))
        wanted = "gpu";
    if (av_stristart(wanted, "gpu", NULL))
        return open_spelled(twin, wanted, &quiet);
    snprintf(spelling, sizeof(spelling), "gpu/%s", wanted);
    return open_spelled(twin, spelling, &quiet);
}

int ff_gpu_open_substitute_device(GPUTwin *twin)
{
    const int needs_real_gpu = twin->origin == GPU_OPTIONAL;
    int ret                  = twin->gpu ? 0 : follow_graph(twin);

    if (ret >= 0 && !twin->gpu)
        ret = needs_real_gpu ? open_real_gpu(twin) : open_shared(twin);
    if (ret >= 0 && needs_real_gpu && av_gpu_is_software(twin->gpu))
        return AVERROR(ENODEV);
    return ret;
}

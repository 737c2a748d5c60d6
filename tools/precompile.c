/* avgpu precompile
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <stdio.h>

#include "libavfilter/gpu.h"
#include "libavutil/avstring.h"
#include "avgpu.h"
#include "json.h"

typedef struct Totals {
    char device[512];
    int64_t compiled, cached;
} Totals;

/** Start building every variant of the kernels. @param total receives their number */
static int request_programs(AVGPUContext *gpu, const AVGPUKernel *const *kernels, int *total)
{
    *total = 0;
    for (int i = 0; kernels[i]; i++) {
        for (int variant = 0; variant < kernels[i]->nb_variants; variant++) {
            AVGPUProgram *program;
            const int ret = av_gpu_program_get(gpu, kernels[i]->name, variant, &program);

            if (ret < 0)
                return ret;
        }
        *total += kernels[i]->nb_variants;
    }
    return 0;
}

static int wait_for_programs(AVGPUContext *gpu, const AVGPUKernel *const *kernels, int total,
                             int show_progress)
{
    int done = 0;

    for (int i = 0; kernels[i]; i++) {
        for (int variant = 0; variant < kernels[i]->nb_variants; variant++) {
            AVGPUProgram *program;
            int ret = av_gpu_program_get(gpu, kernels[i]->name, variant, &program);

            if (ret < 0)
                return ret;
            ret = av_gpu_program_wait(program);
            if (ret < 0)
                return ret;
            done++;
            if (show_progress)
                fprintf(stderr, "[%2d/%d] %s, variant %d\n", done, total, kernels[i]->name,
                        variant);
        }
    }
    return 0;
}

/** Ask for all programs first, so that they are built in parallel, and then wait for each. */
static int build_all(AVGPUContext *gpu, int show_progress)
{
    const AVGPUKernel *const *kernels = avfilter_gpu_kernels();
    int total, ret;

    ret = av_gpu_register(gpu, kernels);
    if (ret < 0)
        return ret;
    ret = request_programs(gpu, kernels, &total);
    if (ret < 0)
        return ret;
    ret = wait_for_programs(gpu, kernels, total, show_progress);
    if (ret < 0)
        return ret;
    /* This adds the few programs with which the context itself moves data. */
    return av_gpu_compile_all(gpu);
}

static enum Status build_in_new_context(Totals *totals, const char *spelling,
                                        const Options *options, int show_progress)
{
    AVGPUContext *gpu;
    const enum Status status = open_device(&gpu, spelling, options);
    int ret;

    if (status != STATUS_OK)
        return status;
    ret = build_all(gpu, show_progress);
    av_strlcpy(totals->device, av_gpu_device_name(gpu), sizeof(totals->device));
    totals->compiled = av_gpu_total(gpu, AV_GPU_TOTAL_COMPILED);
    totals->cached   = av_gpu_total(gpu, AV_GPU_TOTAL_CACHED);
    av_gpu_unref(&gpu);
    if (ret < 0)
        return complain(STATUS_FAILED, "Cannot compile for %s: %s.", totals->device,
                        av_err2str(ret));
    return STATUS_OK;
}

static enum Status precompile(Totals *totals, const char *spelling, const Options *options)
{
    Totals again = { 0 };
    enum Status status;

    status = build_in_new_context(totals, spelling, options, !options->json);
    if (status != STATUS_OK || !totals->compiled)
        return status;

    /* Check with a second context that all was stored, because a failed store is not an error. */
    status = build_in_new_context(&again, spelling, options, 0);
    if (status != STATUS_OK || !again.compiled)
        return status;
    return complain(STATUS_FAILED,
                    "%" PRId64 " programs could not be stored in %s; is it a writable folder? "
                    "--verbose shows the reason.",
                    again.compiled, options->cache_dir);
}

enum Status command_precompile(const Options *options)
{
    const int count            = FFMAX(options->nb_devices, 1);
    Totals totals[MAX_DEVICES] = { 0 };

    if (!options->cache_dir)
        return complain(STATUS_USAGE, "There is no cache to fill: name a folder with --cache-dir "
                                      "or AVGPU_CACHE_DIR.");
    for (int i = 0; i < count; i++) {
        const enum Status status = precompile(&totals[i], options->devices[i], options);

        if (status != STATUS_OK)
            return status;
        if (!options->json)
            printf("%s: compiled=%" PRId64 " cached=%" PRId64 " in %s\n", totals[i].device,
                   totals[i].compiled, totals[i].cached, options->cache_dir);
    }
    if (options->json) {
        json_open(NULL, '{');
        json_string("location", options->cache_dir);
        json_open("devices", '[');
        for (int i = 0; i < count; i++) {
            json_open(NULL, '{');
            json_string("device", totals[i].device);
            json_integer("compiled", totals[i].compiled);
            json_integer("cached", totals[i].cached);
            json_close('}');
        }
        json_close(']');
        json_close('}');
    }
    return STATUS_OK;
}

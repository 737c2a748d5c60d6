/* From a device's spelling to the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>
#include <string.h>

#include "avgpu_config.h"
#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "internal.h"

/* Among equally good devices, the earlier back end wins. */
static const GPUBackend *const backends[] = {
#if AVGPU_VULKAN
    &ff_gpu_vulkan,
#endif
#if AVGPU_OPENCL
    &ff_gpu_opencl,
#endif
    NULL
};

void ff_gpu_device_free(GPUDevice **pdev)
{
    if (!*pdev)
        return;
    (*pdev)->backend->close(*pdev);
    av_free((*pdev)->priv);
    av_freep(pdev);
}

static GPUDevice *probe(const GPUBackend *backend, void *log)
{
    GPUDevice *dev = av_mallocz(sizeof(*dev));

    if (!dev || !(dev->priv = av_mallocz(backend->priv_size))) {
        av_free(dev);
        return NULL;
    }
    dev->backend = backend;
    dev->log     = log;
    av_strlcpy(dev->failure, "no driver offers a device", sizeof(dev->failure));
    if (backend->probe(dev) < 0)
        dev->nb_found = 0;
    return dev;
}

/** @return the best usable device that selector, an index or part of a name, matches, or -1 */
static int select_index(const GPUDevice *dev, const char *selector)
{
    int best = -1;

    if (*selector && !selector[strspn(selector, "0123456789")]) {
        const long index = strtol(selector, NULL, 10);
        if (index < dev->nb_found)
            return dev->found[index].kind != GPU_UNUSABLE ? (int)index : -1;
    }
    for (int i = 0; i < dev->nb_found; i++)
        if (av_stristr(dev->found[i].name, selector) &&
            dev->found[i].kind > (best < 0 ? GPU_UNUSABLE : dev->found[best].kind))
            best = i;
    return best;
}

static void describe(AVBPrint *text, const GPUDevice *dev)
{
    if (!dev->nb_found)
        av_bprintf(text, "  %s: %s. Install %s.\n", dev->backend->name, dev->failure,
                   dev->backend->advice);
    for (int i = 0; i < dev->nb_found; i++) {
        av_bprintf(text, "  %s/%d: %s", dev->backend->name, i, dev->found[i].name);
        if (dev->found[i].kind == GPU_UNUSABLE)
            av_bprintf(text, ", which lacks %s", dev->found[i].lack);
        av_bprintf(text, "\n");
    }
}

static enum GPUDeviceKind kind_of(const GPUDevice *dev)
{
    return dev && dev->index >= 0 ? dev->found[dev->index].kind : GPU_UNUSABLE;
}

static int names_api(const char *spelling, const char *api)
{
    const char *rest;
    return av_stristart(spelling, api, &rest) && (!*rest || (*rest == '/' && rest[1]));
}

int ff_gpu_device_choose(GPUDevice **pdev, const char *spelling, void *log)
{
    const int any     = !av_strcasecmp(spelling, "auto");
    const char *slash = strchr(spelling, '/');
    int ret           = AVERROR(ENODEV);
    AVBPrint tried;

    *pdev = NULL;
    if (!any && !names_api(spelling, "vulkan") && !names_api(spelling, "opencl")) {
        av_log(log, AV_LOG_ERROR,
               "'%s' is not a device. Use auto, vulkan or opencl; the last two may be followed by "
               "/INDEX or /NAME.\n",
               spelling);
        return AVERROR(EINVAL);
    }

    av_bprint_init(&tried, 0, AV_BPRINT_SIZE_UNLIMITED);
    /* Loading a driver is slow, so stop at a device that nothing can beat. */
    for (const GPUBackend *const *b = backends; *b && kind_of(*pdev) != GPU_DISCRETE; b++) {
        GPUDevice *dev;

        if (!any && !names_api(spelling, (*b)->name))
            continue;
        if (!(dev = probe(*b, log))) {
            ret = AVERROR(ENOMEM);
            break;
        }
        describe(&tried, dev);
        dev->index = select_index(dev, slash ? slash + 1 : "");
        if (kind_of(dev) > kind_of(*pdev))
            FFSWAP(GPUDevice *, dev, *pdev);
        ff_gpu_device_free(&dev);
    }

    if (!*pdev && ret == AVERROR(ENODEV))
        av_log(log, AV_LOG_ERROR, "No usable GPU device matches '%s'. Tried:\n%s", spelling,
               tried.len ? tried.str : "  nothing: this build leaves that back end out.\n");
    av_bprint_finalize(&tried, NULL);
    return *pdev ? 0 : ret;
}

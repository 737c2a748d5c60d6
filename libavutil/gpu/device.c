/* Finding devices: all of them, or the one that a spelling means.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "avgpu_config.h"
#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/hwcontext.h"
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
    av_buffer_unref(&(*pdev)->host);
    av_free((*pdev)->priv);
    av_freep(pdev);
}

static GPUDevice *allocate(const GPUBackend *backend, void *log)
{
    GPUDevice *dev = av_mallocz(sizeof(*dev));

    if (!dev || !(dev->priv = av_mallocz(backend->priv_size))) {
        av_free(dev);
        return NULL;
    }
    dev->backend = backend;
    dev->log     = log;
    return dev;
}

static GPUDevice *probe(const GPUBackend *backend, void *log)
{
    /* Loaders and drivers cannot be trusted to start up on two threads at once. */
    static AVMutex lock = AV_MUTEX_INITIALIZER;
    GPUDevice *dev      = allocate(backend, log);

    if (!dev)
        return NULL;
    av_strlcpy(dev->failure, "no driver offers a device", sizeof(dev->failure));
    ff_mutex_lock(&lock);
    if (backend->probe(dev) < 0)
        dev->nb_found = 0;
    ff_mutex_unlock(&lock);
    return dev;
}

int ff_gpu_device_adopt(GPUDevice **pdev, const AVBufferRef *host, void *log)
{
    const char *api = av_hwdevice_get_type_name(((const AVHWDeviceContext *)host->data)->type);
    const GPUBackend *const *b = backends;
    int ret                    = 0;
    GPUDevice *dev;

    while (*b && !(api && !strcmp((*b)->name, api) && (*b)->adopt))
        b++;
    if (!*b)
        return AVERROR(ENOSYS);
    if (!(dev = allocate(*b, log)) || !(dev->host = av_buffer_ref(host))) {
        ret = AVERROR(ENOMEM);
    } else if ((*b)->adopt(dev) < 0 || dev->found->kind == GPU_UNUSABLE) {
        av_log(log, AV_LOG_ERROR, "Cannot use the %s device: %s%s.\n", api,
               dev->found->lack ? "it lacks " : "",
               dev->found->lack ? dev->found->lack : dev->failure);
        ret = AVERROR(ENODEV);
    }
    if (ret < 0)
        ff_gpu_device_free(&dev);
    *pdev = dev;
    return ret;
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

static void rule_out(GPUDevice *dev, const GPUBroken *broken)
{
    for (; broken; broken = broken->next) {
        if (broken->backend == dev->backend) {
            dev->found[broken->index].kind = GPU_UNUSABLE;
            dev->found[broken->index].lack = "a driver that starts";
        }
    }
}

int ff_gpu_device_choose(GPUDevice **pdev, const char *spelling, const GPUBroken *broken, void *log)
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
            ff_gpu_device_free(pdev); /* it may not be the best */
            break;
        }
        rule_out(dev, broken);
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

void av_gpu_free_device_list(AVDictionary ***list)
{
    for (AVDictionary **entry = *list; entry && *entry; entry++)
        av_dict_free(entry);
    av_freep(list);
}

/** Queues and limits are known only of an open device, and a probe serves for one opening. */
static int list_limits(AVDictionary **entry, const GPUBackend *backend, int index, void *log)
{
    GPUDevice *dev = probe(backend, log);
    char problem[128];
    int ret;

    if (!dev)
        return AVERROR(ENOMEM);
    dev->index = index;
    if ((ret = index < dev->nb_found ? backend->open(dev) : AVERROR(ENODEV)) < 0) {
        snprintf(problem, sizeof(problem), "cannot be opened: %s", av_err2str(ret));
        ret = av_dict_set(entry, "problem", problem, 0);
    } else if ((ret = av_dict_set(entry, "queues", dev->queues, 0)) >= 0) {
        ret = av_dict_set_int(entry, "max_buffer_size", dev->max_buffer_size, 0);
    }
    ff_gpu_device_free(&dev);
    return ret;
}

static int list_device(AVDictionary **entry, const GPUDevice *dev, int index)
{
    static const char *const kinds[] = {
        [GPU_UNUSABLE]   = "unusable",
        [GPU_SOFTWARE]   = "software",
        [GPU_INTEGRATED] = "integrated",
        [GPU_DISCRETE]   = "discrete",
    };
    const GPUDeviceInfo *info = &dev->found[index];
    char text[256];
    int ret;

    snprintf(text, sizeof(text), "%s/%d", dev->backend->name, index);
    if ((ret = av_dict_set(entry, "api", dev->backend->name, 0)) < 0 ||
        (ret = av_dict_set(entry, "spelling", text, 0)) < 0 ||
        (ret = av_dict_set(entry, "name", info->name, 0)) < 0 ||
        (ret = av_dict_set(entry, "kind", kinds[info->kind], 0)) < 0 ||
        (ret = av_dict_set(entry, "auto", "0", 0)) < 0)
        return ret;
    if (info->kind != GPU_UNUSABLE)
        return list_limits(entry, dev->backend, index, dev->log);
    snprintf(text, sizeof(text), "lacks %s", info->lack);
    return av_dict_set(entry, "problem", text, 0);
}

static int list_absence(AVDictionary **entry, const GPUDevice *dev)
{
    int ret;

    if ((ret = av_dict_set(entry, "api", dev->backend->name, 0)) < 0 ||
        (ret = av_dict_set(entry, "problem", dev->failure, 0)) < 0)
        return ret;
    return av_dict_set(entry, "advice", dev->backend->advice, 0);
}

int av_gpu_list_devices(AVDictionary ***plist, void *log_ctx)
{
    AVDictionary **list = av_calloc(FF_ARRAY_ELEMS(backends) * GPU_MAX_DEVICES, sizeof(*list));
    enum GPUDeviceKind best_kind = GPU_UNUSABLE;
    int count = 0, best = -1, ret = list ? 0 : AVERROR(ENOMEM);

    for (const GPUBackend *const *b = backends; *b && ret >= 0; b++) {
        GPUDevice *dev = probe(*b, log_ctx);

        if (!dev) {
            ret = AVERROR(ENOMEM);
            break;
        }
        if (!dev->nb_found)
            ret = list_absence(&list[count++], dev);
        for (int i = 0; i < dev->nb_found && ret >= 0; i++, count++) {
            ret = list_device(&list[count], dev, i);
            if (dev->found[i].kind > best_kind && !av_dict_get(list[count], "problem", NULL, 0)) {
                best_kind = dev->found[i].kind;
                best      = count;
            }
        }
        ff_gpu_device_free(&dev);
    }
    if (ret >= 0 && best >= 0)
        ret = av_dict_set(&list[best], "auto", "1", 0);
    if (ret < 0)
        av_gpu_free_device_list(&list);
    *plist = list;
    return ret < 0 ? ret : count;
}

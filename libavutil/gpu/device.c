/* Finding the device that a spelling means.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdlib.h>
#include <string.h>

#include "avgpu_config.h"
#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/thread.h"
#include "device.h"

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

const GPUBackend *ff_gpu_backend(int index)
{
    return backends[index];
}

void ff_gpu_device_free(GPUDevice **pdev)
{
    if (!*pdev)
        return;
    av_buffer_unref(&(*pdev)->interop);
    (*pdev)->backend->close(*pdev);
    av_buffer_unref(&(*pdev)->hardware);
    av_buffer_unref(&(*pdev)->host);
    av_free((*pdev)->priv);
    av_freep(pdev);
}

static GPUDevice *allocate(const GPUBackend *backend, void *log)
{
    GPUDevice *dev = av_mallocz(sizeof(*dev));

    if (!dev)
        return NULL;
    dev->priv = av_mallocz(backend->priv_size);
    if (!dev->priv) {
        av_free(dev);
        return NULL;
    }
    dev->backend = backend;
    dev->log     = log;
    return dev;
}

GPUDevice *ff_gpu_device_probe(const GPUBackend *backend, void *log)
{
    /* Loaders cannot be trusted to start up on two threads at once. */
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

static const GPUBackend *find_adopter(const AVBufferRef *host)
{
    const char *api = av_hwdevice_get_type_name(((const AVHWDeviceContext *)host->data)->type);

    for (int i = 0; api && backends[i]; i++)
        if (backends[i]->adopt && !strcmp(backends[i]->name, api))
            return backends[i];
    return NULL;
}

static int adopt(GPUDevice *dev, const AVBufferRef *host)
{
    const char *api = dev->backend->name;
    int ret;

    dev->host = av_buffer_ref(host);
    if (!dev->host)
        return AVERROR(ENOMEM);
    ret = dev->backend->adopt(dev);
    if (ret >= 0 && dev->found[0].kind != GPU_UNUSABLE)
        return 0;
    if (dev->found[0].lack)
        av_log(dev->log, AV_LOG_ERROR, "Cannot use the %s device: it lacks %s.\n", api,
               dev->found[0].lack);
    else
        av_log(dev->log, AV_LOG_ERROR, "Cannot use the %s device: %s.\n", api, dev->failure);
    return AVERROR(ENODEV);
}

int ff_gpu_device_adopt(GPUDevice **pdev, const AVBufferRef *host, void *log)
{
    const GPUBackend *backend = find_adopter(host);
    int ret;

    if (!backend)
        return AVERROR(ENOSYS);
    *pdev = allocate(backend, log);
    if (!*pdev)
        return AVERROR(ENOMEM);
    ret = adopt(*pdev, host);
    if (ret < 0)
        ff_gpu_device_free(pdev);
    return ret;
}

void ff_gpu_device_rank_after(GPUDevice *dev, const GPUDeviceInfo *earlier)
{
    if (earlier->kind < GPU_INTEGRATED || !earlier->vendor)
        return;
    for (int i = 0; i < dev->nb_found; i++)
        if (dev->found[i].vendor == earlier->vendor)
            dev->found[i].kind = FFMIN(dev->found[i].kind, earlier->kind);
}

/** What a spelling asks for. */
typedef struct Request {
    const char *api;      ///< begins with the name of a back end; NULL for any
    const char *selector; ///< an index or part of a name; empty for any
    enum GPUDeviceKind least_kind;
} Request;

/** @return the best device that the request matches, or -1 */
static int select_index(const GPUDevice *dev, const Request *request)
{
    const char *selector         = request->selector;
    const int is_number          = *selector && strspn(selector, "0123456789") == strlen(selector);
    const long index             = strtol(selector, NULL, 10);
    enum GPUDeviceKind best_kind = request->least_kind - 1;
    int best                     = -1;

    if (is_number && index < dev->nb_found)
        return dev->found[index].kind < request->least_kind ? -1 : (int)index;
    for (int i = 0; i < dev->nb_found; i++) {
        if (dev->found[i].kind > best_kind && av_stristr(dev->found[i].name, selector)) {
            best_kind = dev->found[i].kind;
            best      = i;
        }
    }
    return best;
}

static void describe(AVBPrint *text, const GPUDevice *dev, const Request *request)
{
    if (!dev->nb_found)
        av_bprintf(text, "  %s: %s. Install %s.\n", dev->backend->name, dev->failure,
                   dev->backend->advice);
    for (int i = 0; i < dev->nb_found; i++) {
        av_bprintf(text, "  %s/%d: %s", dev->backend->name, i, dev->found[i].name);
        if (dev->found[i].kind == GPU_UNUSABLE)
            av_bprintf(text, ", which lacks %s", dev->found[i].lack);
        else if (dev->found[i].kind < request->least_kind)
            av_bprintf(text, ", which is no GPU but software");
        av_bprintf(text, "\n");
    }
}

static enum GPUDeviceKind kind_of(const GPUDevice *dev)
{
    if (!dev || dev->index < 0)
        return GPU_UNUSABLE;
    return dev->found[dev->index].kind;
}

static int names_api(const char *spelling, const char *api)
{
    const char *rest;

    if (!av_stristart(spelling, api, &rest))
        return 0;
    return !rest[0] || (rest[0] == '/' && rest[1]);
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

/** @return whether the spelling is valid */
static int parse_spelling(const char *spelling, Request *request)
{
    const char *slash;

    *request = (Request){ NULL, "", GPU_SOFTWARE };
    if (names_api(spelling, "gpu"))
        request->least_kind = GPU_INTEGRATED;
    if (!av_strcasecmp(spelling, "auto") || !av_strcasecmp(spelling, "gpu"))
        return 1;

    av_stristart(spelling, "gpu/", &spelling);
    slash        = strchr(spelling, '/');
    request->api = spelling;
    if (slash)
        request->selector = slash + 1;
    return names_api(spelling, "vulkan") || names_api(spelling, "opencl");
}

int ff_gpu_spells_one_device(const char *spelling)
{
    Request request;

    return parse_spelling(spelling, &request) && *request.selector;
}

static int refuse_spelling(const char *spelling, void *log)
{
    av_log(log, AV_LOG_ERROR,
           "'%s' is not a device. Use auto, gpu, vulkan or opencl; the last two may be "
           "followed by /INDEX or /NAME.\n",
           spelling);
    return AVERROR(EINVAL);
}

static int index_of_uuid(const GPUDevice *dev, const AVUUID uuid)
{
    for (int i = 0; i < dev->nb_found; i++)
        if (dev->found[i].kind != GPU_UNUSABLE && av_uuid_equal(dev->found[i].uuid, uuid))
            return i;
    return -1;
}

int ff_gpu_device_find(GPUDevice **pdev, const AVUUID uuid, const char *spelling, void *log)
{
    Request request;

    if (!parse_spelling(spelling, &request))
        return refuse_spelling(spelling, log);
    for (const GPUBackend *const *b = backends; *b; b++) {
        if (request.api && !names_api(request.api, (*b)->name))
            continue;
        *pdev = ff_gpu_device_probe(*b, log);
        if (!*pdev)
            return AVERROR(ENOMEM);
        (*pdev)->index = index_of_uuid(*pdev, uuid);
        if ((*pdev)->index >= 0)
            return 0;
        ff_gpu_device_free(pdev);
    }
    return AVERROR(ENOSYS);
}

int ff_gpu_device_choose(GPUDevice **pdev, const char *spelling, const GPUBroken *broken, void *log)
{
    int ret = AVERROR(ENODEV);
    Request request;
    AVBPrint tried;

    *pdev = NULL;
    if (!parse_spelling(spelling, &request))
        return refuse_spelling(spelling, log);

    av_bprint_init(&tried, 0, AV_BPRINT_SIZE_UNLIMITED);
    /* Loading a driver is slow, so stop at a device that nothing can beat. */
    for (const GPUBackend *const *b = backends; *b && kind_of(*pdev) != GPU_DISCRETE; b++) {
        GPUDevice *dev;

        if (request.api && !names_api(request.api, (*b)->name))
            continue;
        dev = ff_gpu_device_probe(*b, log);
        if (!dev) {
            ret = AVERROR(ENOMEM);
            ff_gpu_device_free(pdev); /* it may not be the best */
            break;
        }
        rule_out(dev, broken);
        if (*pdev)
            ff_gpu_device_rank_after(dev, &(*pdev)->found[(*pdev)->index]);
        describe(&tried, dev, &request);
        dev->index = select_index(dev, &request);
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

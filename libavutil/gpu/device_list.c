/* Describing all devices.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>

#include "libavutil/error.h"
#include "libavutil/macros.h"
#include "libavutil/mem.h"
#include "device.h"

#define MAX_BACKENDS 2

typedef struct DeviceList {
    AVDictionary **entries;
    int nb_entries;
    int best; ///< the entry that "auto" picks, or -1
    GPUDeviceInfo best_info;
} DeviceList;

void av_gpu_free_device_list(AVDictionary ***list)
{
    for (AVDictionary **entry = *list; entry && *entry; entry++)
        av_dict_free(entry);
    av_freep(list);
}

/** @param pairs keys and values in turn, then NULL */
static int set_all(AVDictionary **entry, const char *const *pairs)
{
    for (int i = 0; pairs[i]; i += 2) {
        const int ret = av_dict_set(entry, pairs[i], pairs[i + 1], 0);

        if (ret < 0)
            return ret;
    }
    return 0;
}

/** Queues and limits are known only of an open device, and a probe serves for one opening. */
static int add_limits(AVDictionary **entry, const GPUBackend *backend, int index, void *log)
{
    GPUDevice *dev = ff_gpu_device_probe(backend, log);
    int opened     = AVERROR(ENODEV);
    char text[128];
    int ret;

    if (!dev)
        return AVERROR(ENOMEM);
    dev->index = index;
    if (index < dev->nb_found)
        opened = backend->open(dev);
    if (opened < 0) {
        snprintf(text, sizeof(text), "cannot be opened: %s", av_err2str(opened));
        ret = av_dict_set(entry, "problem", text, 0);
    } else {
        const char *const pairs[] = { "queues", dev->queues, "max_buffer_size", text, NULL };

        snprintf(text, sizeof(text), "%zu", dev->max_buffer_size);
        ret = set_all(entry, pairs);
    }
    ff_gpu_device_free(&dev);
    return ret;
}

static int describe_device(AVDictionary **entry, const GPUDevice *dev, int index)
{
    static const char *const kinds[] = {
        [GPU_UNUSABLE]   = "unusable",
        [GPU_SOFTWARE]   = "software",
        [GPU_INTEGRATED] = "integrated",
        [GPU_DISCRETE]   = "discrete",
    };
    const GPUDeviceInfo *info = &dev->found[index];
    const char *api           = dev->backend->name;
    char spelling[32], problem[256];
    const char *const pairs[] = {
        "api",  api, "spelling", spelling, "name", info->name, "kind", kinds[info->kind],
        "auto", "0", NULL,
    };
    int ret;

    snprintf(spelling, sizeof(spelling), "%s/%d", api, index);
    ret = set_all(entry, pairs);
    if (ret < 0)
        return ret;
    if (info->kind != GPU_UNUSABLE)
        return add_limits(entry, dev->backend, index, dev->log);
    snprintf(problem, sizeof(problem), "lacks %s", info->lack);
    return av_dict_set(entry, "problem", problem, 0);
}

static int add_devices(DeviceList *list, GPUDevice *dev)
{
    const char *const absence[] = {
        "api", dev->backend->name, "problem", dev->failure, "advice", dev->backend->advice, NULL,
    };

    if (!dev->nb_found)
        return set_all(&list->entries[list->nb_entries++], absence);

    ff_gpu_device_rank_after(dev, &list->best_info);
    for (int i = 0; i < dev->nb_found; i++) {
        AVDictionary **entry = &list->entries[list->nb_entries];
        const int ret        = describe_device(entry, dev, i);

        if (ret < 0)
            return ret;
        if (dev->found[i].kind > list->best_info.kind && !av_dict_get(*entry, "problem", NULL, 0)) {
            list->best      = list->nb_entries;
            list->best_info = dev->found[i];
        }
        list->nb_entries++;
    }
    return 0;
}

static int fill_list(DeviceList *list, void *log)
{
    for (int i = 0; i < MAX_BACKENDS && ff_gpu_backend(i); i++) {
        GPUDevice *dev = ff_gpu_device_probe(ff_gpu_backend(i), log);
        int ret;

        if (!dev)
            return AVERROR(ENOMEM);
        ret = add_devices(list, dev);
        ff_gpu_device_free(&dev);
        if (ret < 0)
            return ret;
    }
    if (list->best < 0)
        return 0;
    return av_dict_set(&list->entries[list->best], "auto", "1", 0);
}

int av_gpu_list_devices(AVDictionary ***plist, void *log_ctx)
{
    DeviceList list = { .best = -1 };
    int ret;

    *plist       = NULL;
    list.entries = av_calloc(MAX_BACKENDS * GPU_MAX_DEVICES + 1, sizeof(*list.entries));
    if (!list.entries)
        return AVERROR(ENOMEM);
    ret = fill_list(&list, log_ctx);
    if (ret < 0) {
        av_gpu_free_device_list(&list.entries);
        return ret;
    }
    *plist = list.entries;
    return list.nb_entries;
}

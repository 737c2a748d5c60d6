/* Device spellings, against the manual's rules. An input is a byte for the devices of each mock
 * back end, and then the spelling.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <strings.h>

#include "avgpu_config.h"
#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/gpu/device.h"
#include "fuzz.h"

#define COUNT 4

static const char *const apis[2]      = { "vulkan", "opencl" };
static const char *const names[COUNT] = { "GPU 3", "gpu 4090", "A/1 \xC3\xA9", "7" };
static const uint8_t *kinds;
static int alive;

/** A back end whose byte is 0 has no driver. */
static enum GPUDeviceKind kind_of(int api, int index)
{
    return kinds[api] >> 2 * index & 3;
}

static int probe(GPUDevice *dev)
{
    const int api = !strcmp(dev->backend->name, apis[1]);

    alive++;
    for (dev->nb_found = 0; dev->nb_found < COUNT; dev->nb_found++) {
        GPUDeviceInfo *info = &dev->found[dev->nb_found];

        *info = (GPUDeviceInfo){ .kind = kind_of(api, dev->nb_found), .lack = "something" };
        av_strlcpy(info->name, names[dev->nb_found], sizeof(info->name));
    }
    return kinds[api] ? 0 : AVERROR(ENODEV);
}

static int open_device(GPUDevice *dev)
{
    return 0;
}

static void close_device(GPUDevice *dev)
{
    alive--;
}

#define MOCK_BACKEND(api)                                                                          \
    {                                                                                              \
        .name = (api), .advice = "a driver", .priv_size = 1, .probe = probe, .open = open_device,  \
        .close = close_device                                                                      \
    }

const GPUBackend ff_gpu_vulkan = MOCK_BACKEND("vulkan");
const GPUBackend ff_gpu_opencl = MOCK_BACKEND("opencl");

static int matches(const char *selector, int index)
{
    const char *number = selector + strspn(selector, "0");

    if (*selector && (!*number || (!number[1] && *number >= '1' && *number < '0' + COUNT)))
        return index == (*number ? *number - '0' : 0);
    for (const char *part = names[index]; *part; part++)
        if (!strncasecmp(part, selector, strlen(selector)))
            return 1;
    return 0;
}

/** @return COUNT * api + index, or an error */
static int expected(const char *spelling)
{
    const int built[2]   = { AVGPU_VULKAN, AVGPU_OPENCL };
    const int any_gpu    = !strcasecmp(spelling, "gpu");
    const int any        = any_gpu || !strcasecmp(spelling, "auto");
    const int has_prefix = !strncasecmp(spelling, "gpu/", 4);
    int result           = AVERROR(EINVAL);
    int best             = any_gpu || has_prefix ? GPU_SOFTWARE : GPU_UNUSABLE;

    if (has_prefix)
        spelling += 4;
    for (int api = 0; api < 2; api++) {
        const char *selector = "";

        if (!any && strcasecmp(spelling, apis[api]) != 0) {
            if (strlen(spelling) < 8 || spelling[6] != '/' ||
                strncasecmp(spelling, apis[api], 6) != 0)
                continue;
            selector = spelling + 7;
        }
        if (result < 0)
            result = AVERROR(ENODEV);
        for (int i = 0; built[api] && i < COUNT; i++) {
            if (matches(selector, i) && kind_of(api, i) > best) {
                best   = kind_of(api, i);
                result = COUNT * api + i;
            }
        }
    }
    return result;
}

static void format_only(void *object, int level, const char *format, va_list arguments)
{
    char text[64];
    vsnprintf(text, sizeof(text), format, arguments);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    GPUDevice *dev;
    char *spelling;
    int ret;

    if (size < 2)
        return 0;
    kinds = data;
    av_log_set_callback(format_only);
    spelling = av_strndup((const char *)data + 2, size - 2);
    REQUIRE(spelling);
    ret = ff_gpu_device_choose(&dev, spelling, NULL, NULL);
    if (ret >= 0)
        ret = COUNT * (dev->backend == &ff_gpu_opencl) + dev->index;
    REQUIRE(ret == expected(spelling) && !dev == (ret < 0));
    ff_gpu_device_free(&dev);
    REQUIRE(!alive);
    av_free(spelling);
    return 0;
}

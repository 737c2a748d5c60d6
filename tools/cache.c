/* avgpu cache
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <stdio.h>

#include "libavutil/error.h"
#include "avgpu.h"
#include "json.h"

enum Status command_cache(const Options *options)
{
    const char *dir = options->cache_dir;
    int64_t entries = 0, bytes = 0;

    if (dir) {
        const int ret = av_gpu_cache_usage(dir, &entries, &bytes);

        if (ret < 0)
            return complain(STATUS_FAILED, "Cannot read the cache %s: %s.", dir, av_err2str(ret));
    }
    if (dir && options->clear) {
        const int ret = av_gpu_cache_clear(dir);

        if (ret < 0)
            return complain(STATUS_FAILED, "Cannot clear the cache %s: %s.", dir, av_err2str(ret));
    }

    if (options->json) {
        json_open(NULL, '{');
        json_string("location", dir);
        json_integer("entries", entries);
        json_integer("bytes", bytes);
        json_boolean("cleared", options->clear);
        json_close('}');
    } else {
        printf("Location: %s\n", dir ? dir : "none; programs are kept in memory only");
        printf("%-9s %" PRId64 " entries, %" PRId64 " bytes\n",
               options->clear ? "Deleted:" : "Size:", entries, bytes);
    }
    return STATUS_OK;
}

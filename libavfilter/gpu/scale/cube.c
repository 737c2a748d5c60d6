/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <assert.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "libavutil/bprint.h"
#include "libavutil/gpu/cache_tables.h"
#include "cube.h"

static_assert(CUBE_SIDE == SWS_GPU_TABLE_SIDE, "the kernel must know the table's size");

/** The table is computed in floating point, so it depends on the build and on the C library. */
static void make_key(AVBPrint *key, const SwsGPUColourMap *map)
{
    char libc[64] = "";

#ifdef _CS_GNU_LIBC_VERSION
    confstr(_CS_GNU_LIBC_VERSION, libc, sizeof(libc));
#endif
    av_bprintf(key, "colours\n%s\n%u\n%s\n%s\n%s\n", av_version_info(), swscale_version(),
               swscale_configuration(), __VERSION__, libc);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(map->words); i++)
        av_bprintf(key, "%08" PRIx32, map->words[i]);
}

static int read_or_build(AVFilterContext *ctx, const char *key, const SwsGPUColourMap *map,
                         AVBufferRef **table)
{
    int ret;

    *table = avpriv_gpu_read_table(ff_gpu_device(ctx), key);
    if (*table && (*table)->size == SWS_GPU_TABLE_BYTES) {
        av_log(ctx, AV_LOG_VERBOSE, "The table of colours comes from the cache.\n");
        return 0;
    }
    av_buffer_unref(table);

    av_log(ctx, AV_LOG_VERBOSE, "Building the table of colours.\n");
    *table = av_buffer_alloc(SWS_GPU_TABLE_BYTES);
    if (!*table)
        return AVERROR(ENOMEM);
    ret = sws_gpu_colour_table(map, (*table)->data);
    if (ret < 0) {
        av_buffer_unref(table);
        return ret;
    }
    avpriv_gpu_write_table(ff_gpu_device(ctx), key, *table);
    return 0;
}

static int update(AVFilterContext *ctx, ScaleCube *cube, const SwsGPUColourMap *map)
{
    int ret = AVERROR(ENOMEM);
    AVBPrint key;

    if (cube->table && !memcmp(&cube->map, map, sizeof(*map)))
        return 0;
    av_buffer_unref(&cube->table);
    cube->map = *map;

    av_bprint_init(&key, 0, AV_BPRINT_SIZE_UNLIMITED);
    make_key(&key, map);
    if (av_bprint_is_complete(&key))
        ret = read_or_build(ctx, key.str, map, &cube->table);
    av_bprint_finalize(&key, NULL);
    return ret;
}

int ff_gpu_scale_add_cube(AVFilterContext *ctx, ScaleSteps *steps, ScaleCube *cube,
                          const SwsGPUColourMap *map)
{
    const int ret = update(ctx, cube, map);
    int32_t *words;
    int place;

    if (ret < 0)
        return ret;
    words = ff_gpu_steps_add_words(steps, (SWS_GPU_TABLE_BYTES + 3) / 4, &place);
    if (!words)
        return AVERROR(ENOMEM);
    memcpy(words, cube->table->data, SWS_GPU_TABLE_BYTES);
    return place;
}

void ff_gpu_scale_cube_uninit(ScaleCube *cube)
{
    av_buffer_unref(&cube->table);
}

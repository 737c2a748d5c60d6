/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avassert.h"
#include "options.h"

/** Of all twins together. */
#define MAX_OPTIONS 2048

/* clang-format off */
static const AVOption common_options[] = {
    { "device", "auto, gpu, or else vulkan or opencl, perhaps followed by /INDEX or /NAME",
      offsetof(GPUSettings, device), AV_OPT_TYPE_STRING, .flags = GPU_FLAGS },
    { "async_depth", "frames in flight", offsetof(GPUSettings, async_depth), AV_OPT_TYPE_INT,
      { .i64 = 0 }, 0, GPU_MAX_ASYNC_DEPTH, GPU_FLAGS, .unit = "async_depth" },
    { "auto", "several, where the application allows it", 0, AV_OPT_TYPE_CONST,
      { .i64 = 0 }, 0, 0, GPU_FLAGS, .unit = "async_depth" },
    { NULL }
};
/* clang-format on */

/** Static, since looking a filter up must not fail. */
static AVOption all_options[MAX_OPTIONS];
static int nb_options;

static AVOption *next_free(void)
{
    av_assert0(nb_options < MAX_OPTIONS);
    return &all_options[nb_options++];
}

/** Find the place of an option in the table that is being built: that of its name, or the next. */
static AVOption *place_of(AVOption *table, const AVOption *option)
{
    if (option->type == AV_OPT_TYPE_CONST)
        return next_free();
    for (AVOption *other = table; other < all_options + nb_options; other++)
        if (other->type != AV_OPT_TYPE_CONST && !strcmp(other->name, option->name))
            return other;
    return next_free();
}

/** @param offset in AVFilterContext.priv, of the structure that holds the options' values */
static void add_options(AVOption *table, const AVOption *options, size_t offset)
{
    for (const AVOption *option = options; option && option->name; option++) {
        AVOption *place = place_of(table, option);

        *place = *option;
        if (option->type != AV_OPT_TYPE_CONST)
            place->offset += (int)offset;
    }
}

AVOption *ff_gpu_find_option(AVOption *table, const char *name)
{
    AVOption *option = table;

    while (option->name && (option->type == AV_OPT_TYPE_CONST || strcmp(option->name, name) != 0))
        option++;
    av_assert0(option->name);
    return option;
}

void ff_gpu_move_option(AVOption *table, const char *name, const char *before)
{
    const AVOption *place = ff_gpu_find_option(table, before);

    for (AVOption *option = ff_gpu_find_option(table, name); option > place; option--)
        FFSWAP(AVOption, option[0], option[-1]);
}

const AVOption *ff_gpu_merge_options(const GPUFilter *filter)
{
    const AVFilter *original = ff_gpu_public_filter(filter->original);
    AVOption *table          = &all_options[nb_options];

    if (original && original->priv_class)
        add_options(table, original->priv_class->option, 0);
    add_options(table, filter->definition->options,
                filter->settings_offset + offsetof(GPUSettings, priv));
    add_options(table, common_options, filter->settings_offset);
    next_free(); /* its zeros end the table */
    if (filter->definition->adjust_options)
        filter->definition->adjust_options(table);
    return table;
}

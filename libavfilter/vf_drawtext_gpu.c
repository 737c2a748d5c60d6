/* The twin of drawtext.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/mem.h"
#include "gpu/text/render.h"

/** The options that the original changes even if it refuses their value. A colour becomes opaque,
 * and after a bad expression the next frame crashes. */
static const char *const fragile[] = {
    "x", "y", "alpha", "fontcolor", "boxcolor", "bordercolor", "shadowcolor",
};

static int save_options(AVFilterContext *ctx, uint8_t **saved)
{
    int ret = 0;

    for (size_t i = 0; i < FF_ARRAY_ELEMS(fragile) && ret >= 0; i++)
        ret = av_opt_get(ctx->priv, fragile[i], 0, &saved[i]);
    return ret;
}

/** @return whether the option had changed, or an error */
static int restore_option(AVFilterContext *ctx, const char *name, const char *saved)
{
    uint8_t *present;
    int ret = av_opt_get(ctx->priv, name, 0, &present);
    int has_changed;

    if (ret < 0)
        return ret;
    has_changed = strcmp((const char *)present, saved) != 0;
    av_free(present);
    if (has_changed)
        ret = av_opt_set(ctx->priv, name, saved, 0);
    if (ret < 0)
        return ret;
    return has_changed;
}

static int restore_options(AVFilterContext *ctx, uint8_t *const *saved)
{
    int nb_changed = 0;

    for (size_t i = 0; i < FF_ARRAY_ELEMS(fragile); i++) {
        const int ret = restore_option(ctx, fragile[i], (const char *)saved[i]);

        if (ret < 0)
            return ret;
        nb_changed += ret;
    }
    if (!nb_changed)
        return 0;
    return ff_gpu_original_config(ctx);
}

static int try_command(AVFilterContext *ctx, const char *name, const char *value,
                       uint8_t *const *saved)
{
    const int ret = ff_gpu_original_command(ctx, name, value);

    if (ret < 0 && ff_gpu_device(ctx))
        ff_gpu_fail(ctx, restore_options(ctx, saved));
    return ret;
}

static int command(AVFilterContext *ctx, const char *name, const char *value)
{
    uint8_t *saved[FF_ARRAY_ELEMS(fragile)] = { NULL };
    int ret                                 = save_options(ctx, saved);

    /* This command frees the original's context, and makes another. */
    if (ret >= 0 && !strcmp(name, "reinit"))
        ret = ff_gpu_detach_settings(ctx);
    if (ret >= 0)
        ret = try_command(ctx, name, value, saved);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(fragile); i++)
        av_free(saved[i]);
    return ret;
}

GPU_TWIN(drawtext, "Draw text", GPU_TEXT_DEFINITION, .command = command, .cost = 0.43f);

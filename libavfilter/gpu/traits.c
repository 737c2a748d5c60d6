/* The table of traits. tests/api/traits.c shows by behaviour that each row is true.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavfilter/avfilter_internal.h"
#include "libavutil/avstring.h"
#include "libavutil/macros.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"
#include "compat.h"
#include "trait_names.h"
#include "traits.h"

typedef struct Row {
    const char *name;
    int traits;
    /** Further traits, which the filter has only if condition returns 1. */
    int conditional_traits;
    int (*condition)(const AVFilterContext *ctx);
} Row;

/** @return 1 also if the expression cannot be read, which is the safe answer for all callers */
static int expression_contains(const AVFilterContext *ctx, const char *word)
{
    uint8_t *expression;
    int found;

    if (av_opt_get(ctx->priv, "expr", 0, &expression) < 0)
        return 1;
    found = strstr((const char *)expression, word) != NULL;
    av_free(expression);
    return found;
}

/** select takes no commands, so the answer lasts. */
static int detects_no_scenes(const AVFilterContext *ctx)
{
    return !expression_contains(ctx, "scene");
}

/** showinfo takes no commands, so the answer lasts. */
static int computes_no_checksums(const AVFilterContext *ctx)
{
    int64_t checksum;

    if (av_opt_get_int(ctx->priv, "checksum", 0, &checksum) < 0)
        return 0;
    return !checksum;
}

static int reads_the_clock(const AVFilterContext *ctx)
{
    return expression_contains(ctx, "RTCTIME") || expression_contains(ctx, "time");
}

#if GPU_HOST >= 9
static int has_clean_source(const AVFilterContext *ctx)
{
    return ctx->nb_inputs > 1;
}
#endif

/* In alphabetical order. perms does not pass frames, because a command can make it copy them.
 * In 7.1, a few filters stall on a burst of frames, as no sink repeats its request. */
/* clang-format off */
static const Row table[] = {
    { "acue",               TIMED },
    { "addroi",             PASSES },
    { "adrawgraph",         REUSES },
    { "agraphmonitor",      TIMED },
    { "alatency",           TIMED },
    { "alphamerge",         IGNORES_END },
    { "arealtime",          TIMED },
    { "asendcmd",           TIMED },
    { "ass",                KEEPS },
    { "azmq",               TIMED },
    { "bbox",               REPORTS },
    { "bench",              PASSES | TIMED | REPORTS },
    { "blackdetect",        REPORTS },
    { "blackdetect_vulkan", REPORTS },
    { "blackframe",         REPORTS },
    { "blend",              IGNORES_END },
    { "blockdetect",        REPORTS },
    { "blurdetect",         REPORTS },
    { "buffer",             SOURCE | KEEPS },
    { "ccrepack",           PASSES },
    { "colordetect",        IGNORES_END | REPORTS },
    { "concat",             PASSES | IGNORES_END | FORWARDS },
    { "convolve",           REUSES },
    { "copy",               COPIES },
    { "corr",               IGNORES_END | REPORTS },
    { "crop",               RESIZES | KEEPS },
    { "cropdetect",         REPORTS },
    { "cue",                PASSES | TIMED },
#if GPU_HOST >= 9
    { "decimate",           0,                    TIMED,  has_clean_source },
#endif
    { "deconvolve",         REUSES },
#if GPU_HOST < 8
    { "dedot",              TIMED },
#endif
    { "dejudder",           PASSES },
    { "deshake",            REPORTS },
    { "detelecine",         REUSES },
    { "drawgraph",          REUSES },
    { "drawtext",           KEEPS },
    { "extractplanes",      IGNORES_END },
    { "feedback",           TIMED },
#if GPU_HOST < 8
    { "fieldmatch",         TIMED },
#elif GPU_HOST >= 9
    { "fieldmatch",         0,                    TIMED,  has_clean_source },
#endif
    { "find_rect",          REPORTS },
    { "format",             PASSES | FORWARDS },
    { "fps",                PASSES },
    { "framepack",          TIMED },
    { "framestep",          PASSES },
    { "freezedetect",       IGNORES_END | REPORTS },
    { "freezeframes",       PASSES | TIMED },
#if GPU_HOST < 8
    { "fsync",              PASSES | TIMED },
#else
    { "fsync",              PASSES },
#endif
    { "graphmonitor",       TIMED },
    { "haldclut",           IGNORES_END },
#if GPU_HOST >= 9
    { "hqdn3d",             RESIZES },
#endif
    { "hstack",             IGNORES_END },
    { "iccdetect",          PASSES },
    { "iccgen",             PASSES },
    { "identity",           IGNORES_END | REPORTS },
    { "idet",               REPORTS },
    { "interleave",         PASSES | IGNORES_END | FORWARDS },
    { "latency",            PASSES | TIMED | REPORTS },
    { "lcevc",              RESIZES },
    { "libvmaf",            IGNORES_END | REPORTS },
    { "loop",               PASSES | IGNORES_END | ENDS_EARLY },
    { "lut2",               IGNORES_END },
    { "maskedmerge",        IGNORES_END },
    { "mergeplanes",        IGNORES_END },
    { "metadata",           PASSES | REPORTS },
    { "mix",                IGNORES_END },
    { "msad",               IGNORES_END | REPORTS },
    { "noformat",           PASSES | FORWARDS },
    { "null",               PASSES },
    { "oscilloscope",       TIMED },
    { "overlay",            IGNORES_END },
    { "pad",                RESIZES | MARGINS },
    { "paletteuse",         IGNORES_END },
    { "premultiply",        IGNORES_END },
    { "psnr",               IGNORES_END | REPORTS },
    { "qp",                 PASSES },
    { "random",             PASSES },
    { "realtime",           PASSES | TIMED },
    { "reverse",            PASSES },
    { "scale",              RESIZES | IGNORES_END },
    { "scale2ref",          RESIZES },
    { "scale_npp",          RESIZES },
    { "scdet",              IGNORES_END | REPORTS },
    { "scdet_vulkan",       REPORTS },
#if GPU_HOST < 8
    { "segment",            PASSES | TIMED },
#else
    { "segment",            PASSES | IGNORES_END },
#endif
    { "select",             IGNORES_END,          PASSES, detects_no_scenes },
    { "sendcmd",            PASSES | TIMED },
    { "setdar",             PASSES },
    { "setfield",           PASSES },
    { "setparams",          PASSES },
    { "setpts",             PASSES | IGNORES_END, TIMED,  reads_the_clock },
    { "setrange",           PASSES },
    { "setsar",             PASSES },
    { "settb",              PASSES | IGNORES_END },
    { "showinfo",           REPORTS,              PASSES, computes_no_checksums },
    { "shuffleframes",      PASSES },
    { "sidedata",           PASSES },
    { "signature",          REPORTS },
    { "siti",               REPORTS },
    { "split",              PASSES | IGNORES_END },
    { "ssim",               IGNORES_END | REPORTS },
    { "ssim360",            IGNORES_END | REPORTS },
    { "streamselect",       PASSES | IGNORES_END },
    { "subtitles",          KEEPS },
    { "thistogram",         REUSES },
    { "thumbnail",          REPORTS },
    { "tpad",               PASSES },
    { "trim",               PASSES | IGNORES_END | ENDS_EARLY },
    { "vfrdet",             PASSES | REPORTS },
    { "vidstabdetect",      REPORTS },
    { "vif",                IGNORES_END | REPORTS },
    { "vmafmotion",         REPORTS },
    { "vstack",             IGNORES_END },
    { "xcorrelate",         REUSES },
    { "xpsnr",              IGNORES_END | REPORTS },
    { "xstack",             IGNORES_END },
    { "zmq",                PASSES | TIMED },
    { "zscale",             RESIZES },
};
/* clang-format on */

/** @return the row of a filter, which for a twin is its original's, or NULL */
static const Row *find_row(const char *name)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(table); i++) {
        const char *suffix;

        if (!av_strstart(name, table[i].name, &suffix))
            continue;
        if (!*suffix || !strcmp(suffix, "_gpu"))
            return &table[i];
    }
    return NULL;
}

static int listed_traits(const AVFilterContext *ctx)
{
    const Row *row = find_row(ctx->filter->name);

    if (!row)
        return 0;
    if (row->condition && row->condition(ctx))
        return row->traits | row->conditional_traits;
    return row->traits;
}

int ff_gpu_has_trait(const AVFilterContext *ctx, int traits)
{
    const int metadata_only = ctx->filter->flags & AVFILTER_FLAG_METADATA_ONLY;
    int known               = listed_traits(ctx);

    if (known & PASSES || (metadata_only && !(known & COPIES)))
        known |= KEEPS;
    /* The end of one input can end a join, which then closes the others. */
    if (ctx->nb_inputs > 1)
        known |= ENDS_EARLY;
    return (known & traits) != 0;
}

int ff_gpu_uses_given_buffers(const AVFilterLink *link)
{
    while (ff_gpu_has_trait(link->src, FORWARDS))
        link = link->src->inputs[0];
    return !ff_gpu_has_trait(link->src, KEEPS);
}

/* The parser's instance names begin otherwise, also where the user chooses one. */
int ff_gpu_is_inserted_conversion(const AVFilterContext *ctx)
{
    if (!ctx->name || strcmp(ctx->filter->name, "scale") != 0)
        return 0;
    return av_strstart(ctx->name, "auto_scale_", NULL) ||
           av_strstart(ctx->name, "scaler_out_", NULL);
}

int ff_gpu_crops_by_fields(const AVFilterContext *ctx)
{
    return !((const FFFilterContext *)ctx)->gpu_twin && !strcmp(ctx->filter->name, "crop");
}

int ff_gpu_is_tone_mapping_chain(const AVFilterContext *ctx)
{
    if (strcmp(ctx->filter->name, "tonemap") != 0)
        return 0;
    for (unsigned steps = ctx->graph->nb_filters; steps && ctx->nb_inputs; steps--) {
        ctx = ctx->inputs[0]->src;
        if (!strcmp(ctx->filter->name, "zscale"))
            return 1;
    }
    return 0;
}

const char *ff_gpu_traits_row(size_t index, int *traits, int *conditional_traits)
{
    if (index >= FF_ARRAY_ELEMS(table))
        return NULL;
    *traits             = table[index].traits;
    *conditional_traits = table[index].conditional_traits;
    return table[index].name;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <float.h>
#include <math.h>

#include "libavfilter/gpu/definition.h"
#include "curves.h"
#include "formats.h"
#include "options.h"

#define OFFSET(member) offsetof(ToneOptions, member)
#define LABEL(name, help, member)                                                                  \
    {                                                                                              \
        name, help, OFFSET(member), AV_OPT_TYPE_INT, { .i64 = -1 }, -1, INT_MAX, GPU_FLAGS,        \
            .unit = #member                                                                        \
    }

/* The first four are tonemap's, in its order. The next ones are tonemap_opencl's. */
/* clang-format off */
const AVOption ff_gpu_tonemap_options[] = {
    { "tonemap", "the tone curve", OFFSET(curve), AV_OPT_TYPE_INT, { .i64 = TONE_AUTO },
      TONE_AUTO, TONE_BT2390, GPU_FLAGS, .unit = "tonemap" },
    { "auto", "bt2390 for PQ and HLG, none for linear light", 0, AV_OPT_TYPE_CONST,
      { .i64 = TONE_AUTO }, .flags = GPU_FLAGS, .unit = "tonemap" },
    GPU_CHOICE("none",     TONE_NONE,     "tonemap"),
    GPU_CHOICE("linear",   TONE_LINEAR,   "tonemap"),
    GPU_CHOICE("gamma",    TONE_GAMMA,    "tonemap"),
    GPU_CHOICE("clip",     TONE_CLIP,     "tonemap"),
    GPU_CHOICE("reinhard", TONE_REINHARD, "tonemap"),
    GPU_CHOICE("hable",    TONE_HABLE,    "tonemap"),
    GPU_CHOICE("mobius",   TONE_MOBIUS,   "tonemap"),
    GPU_CHOICE("bt2390",   TONE_BT2390,   "tonemap"),
    { "param", "the curve's parameter", OFFSET(param), AV_OPT_TYPE_DOUBLE, { .dbl = NAN },
      DBL_MIN, DBL_MAX, GPU_FLAGS },
    { "desat", "desaturation of highlights; by default 0.1 for PQ and HLG, 2 for linear light",
      OFFSET(desat), AV_OPT_TYPE_DOUBLE, { .dbl = NAN }, 0, DBL_MAX, GPU_FLAGS },
    { "peak", "the brightest light, in units of 100 nits; 0 follows the input", OFFSET(peak),
      AV_OPT_TYPE_DOUBLE, { .dbl = 0 }, 0, DBL_MAX, GPU_FLAGS },

    LABEL("transfer", "the output's transfer", transfer),
    LABEL("t",        "the output's transfer", transfer),
    GPU_CHOICE("bt709",  AVCOL_TRC_BT709,     "transfer"),
    GPU_CHOICE("bt2020", AVCOL_TRC_BT2020_10, "transfer"),
    LABEL("matrix", "the output's matrix", matrix),
    LABEL("m",      "the output's matrix", matrix),
    GPU_CHOICE("bt709",  AVCOL_SPC_BT709,      "matrix"),
    GPU_CHOICE("bt2020", AVCOL_SPC_BT2020_NCL, "matrix"),
    LABEL("primaries", "the output's primaries", primaries),
    LABEL("p",         "the output's primaries", primaries),
    GPU_CHOICE("bt709",  AVCOL_PRI_BT709,  "primaries"),
    GPU_CHOICE("bt2020", AVCOL_PRI_BT2020, "primaries"),
    LABEL("range", "the output's range", range),
    LABEL("r",     "the output's range", range),
    GPU_CHOICE("tv",      AVCOL_RANGE_MPEG, "range"),
    GPU_CHOICE("pc",      AVCOL_RANGE_JPEG, "range"),
    GPU_CHOICE("limited", AVCOL_RANGE_MPEG, "range"),
    GPU_CHOICE("full",    AVCOL_RANGE_JPEG, "range"),
    { "format", "the output's pixel format, also inside hardware frames", OFFSET(format),
      AV_OPT_TYPE_PIXEL_FMT, { .i64 = AV_PIX_FMT_NONE }, AV_PIX_FMT_NONE, INT_MAX, GPU_FLAGS },
    { "threshold", "has no effect, since no scenes are detected", OFFSET(threshold),
      AV_OPT_TYPE_DOUBLE, { .dbl = 0.2 }, 0, DBL_MAX, GPU_FLAGS },

    { "dither", "dither the output of PQ and HLG", OFFSET(dither), AV_OPT_TYPE_BOOL, { .i64 = 1 },
      0, 1, GPU_FLAGS },
    { NULL }
};
/* clang-format on */

static int is_unset_or(int value, int first, int second)
{
    return value < 0 || value == first || value == second;
}

/** @return the rule that the options break, or NULL */
static const char *broken_rule(const ToneOptions *o)
{
    if (!is_unset_or(o->transfer, AVCOL_TRC_BT709, AVCOL_TRC_BT2020_10))
        return "transfer must be bt709 or bt2020";
    if (!is_unset_or(o->matrix, AVCOL_SPC_BT709, AVCOL_SPC_BT2020_NCL))
        return "matrix must be bt709 or bt2020";
    if (!is_unset_or(o->primaries, AVCOL_PRI_BT709, AVCOL_PRI_BT2020))
        return "primaries must be bt709 or bt2020";
    if (o->range > AVCOL_RANGE_JPEG)
        return "range must be tv or pc";
    if (o->format != AV_PIX_FMT_NONE && !ff_gpu_tonemap_supports(o->format))
        return "format must be a software format of 8 to 16 bits, gbrpf32 or gbrapf32";
    if (isnan(o->peak))
        return "peak must be a number";
    return NULL;
}

int ff_gpu_tonemap_check_options(void *log, const ToneOptions *options)
{
    const char *rule = broken_rule(options);

    if (!rule)
        return 0;
    av_log(log, AV_LOG_ERROR, "The option %s.\n", rule);
    return AVERROR(EINVAL);
}

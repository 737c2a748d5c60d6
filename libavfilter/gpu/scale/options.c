/* scale_gpu's options: those of scale, in the same order.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <float.h>

#include "libavfilter/scale_eval.h"
#include "options.h"

#define OFFSET(field) offsetof(ScaleGPU, field)
/* clang-format off */
#define TEXT(name, help, field, flags) { name, help, OFFSET(field), AV_OPT_TYPE_STRING, { 0 }, 0, 0, flags }
#define INTEGER(name, help, field, value, least, most, group)                                      \
    { name, help, OFFSET(field), AV_OPT_TYPE_INT, { .i64 = (value) }, least, most, GPU_FLAGS,      \
      .unit = (group) }
#define NAME(name, value, group) GPU_CHOICE(name, NULL, value, GPU_FLAGS, group)
#define PARAM(n)                                                                                   \
    { "param" #n, "parameter " #n " of the algorithm", OFFSET(param[n]), AV_OPT_TYPE_DOUBLE,       \
      { .dbl = DBL_MAX }, -DBL_MAX, DBL_MAX, GPU_FLAGS }

static const AVOption options[] = {
    TEXT("w",      "output width",  size.text[SCALE_WIDTH],  GPU_RUNTIME_FLAGS),
    TEXT("width",  "output width",  size.text[SCALE_WIDTH],  GPU_RUNTIME_FLAGS),
    TEXT("h",      "output height", size.text[SCALE_HEIGHT], GPU_RUNTIME_FLAGS),
    TEXT("height", "output height", size.text[SCALE_HEIGHT], GPU_RUNTIME_FLAGS),
    { "flags", "libswscale's flags, which choose the algorithm", OFFSET(flags), AV_OPT_TYPE_STRING,
      { .str = "" }, 0, 0, GPU_FLAGS },
    { "interl", "scale each field by itself", OFFSET(by_fields), AV_OPT_TYPE_BOOL,
      { .i64 = 0 }, -1, 1, GPU_FLAGS },
    TEXT("size", "output size", size.both, GPU_FLAGS),
    TEXT("s",    "output size", size.both, GPU_FLAGS),

    INTEGER("in_color_matrix", "the input's matrix", in.matrix, -1, -1, AVCOL_SPC_NB - 1, "color"),
    INTEGER("out_color_matrix", "the output's matrix", out.matrix,
            AVCOL_SPC_UNSPECIFIED, 0, AVCOL_SPC_NB - 1, "color"),
    NAME("auto",      -1, "color"),
    NAME("bt601",     AVCOL_SPC_BT470BG, "color"),
    NAME("bt470",     AVCOL_SPC_BT470BG, "color"),
    NAME("smpte170m", AVCOL_SPC_BT470BG, "color"),
    NAME("bt470bg",   AVCOL_SPC_BT470BG, "color"),
    NAME("bt709",     AVCOL_SPC_BT709, "color"),
    NAME("fcc",       AVCOL_SPC_FCC, "color"),
    NAME("smpte240m", AVCOL_SPC_SMPTE240M, "color"),
    NAME("bt2020",    AVCOL_SPC_BT2020_NCL, "color"),
    NAME("bt2020nc",  AVCOL_SPC_BT2020_NCL, "color"),

    INTEGER("in_range",  "the input's range",  in.range,  0, 0, AVCOL_RANGE_JPEG, "range"),
    INTEGER("out_range", "the output's range", out.range, 0, 0, AVCOL_RANGE_JPEG, "range"),
    NAME("auto",    AVCOL_RANGE_UNSPECIFIED, "range"),
    NAME("unknown", AVCOL_RANGE_UNSPECIFIED, "range"),
    NAME("full",    AVCOL_RANGE_JPEG, "range"),
    NAME("limited", AVCOL_RANGE_MPEG, "range"),
    NAME("jpeg",    AVCOL_RANGE_JPEG, "range"),
    NAME("mpeg",    AVCOL_RANGE_MPEG, "range"),
    NAME("tv",      AVCOL_RANGE_MPEG, "range"),
    NAME("pc",      AVCOL_RANGE_JPEG, "range"),

    INTEGER("in_chroma_loc", "where the input's chroma lies", in.chroma_location,
            0, 0, AVCHROMA_LOC_NB - 1, "chroma_loc"),
    INTEGER("out_chroma_loc", "where the output's chroma lies", out.chroma_location,
            0, 0, AVCHROMA_LOC_NB - 1, "chroma_loc"),
    NAME("auto",       AVCHROMA_LOC_UNSPECIFIED, "chroma_loc"),
    NAME("unknown",    AVCHROMA_LOC_UNSPECIFIED, "chroma_loc"),
    NAME("left",       AVCHROMA_LOC_LEFT, "chroma_loc"),
    NAME("center",     AVCHROMA_LOC_CENTER, "chroma_loc"),
    NAME("topleft",    AVCHROMA_LOC_TOPLEFT, "chroma_loc"),
    NAME("top",        AVCHROMA_LOC_TOP, "chroma_loc"),
    NAME("bottomleft", AVCHROMA_LOC_BOTTOMLEFT, "chroma_loc"),
    NAME("bottom",     AVCHROMA_LOC_BOTTOM, "chroma_loc"),

    INTEGER("in_primaries", "the input's primaries", in.primaries,
            -1, -1, AVCOL_PRI_NB - 1, "primaries"),
    INTEGER("out_primaries", "the output's primaries; a conversion is refused", out.primaries,
            -1, -1, AVCOL_PRI_NB - 1, "primaries"),
    NAME("auto",      -1, "primaries"),
    NAME("bt709",     AVCOL_PRI_BT709, "primaries"),
    NAME("bt470m",    AVCOL_PRI_BT470M, "primaries"),
    NAME("bt470bg",   AVCOL_PRI_BT470BG, "primaries"),
    NAME("smpte170m", AVCOL_PRI_SMPTE170M, "primaries"),
    NAME("smpte240m", AVCOL_PRI_SMPTE240M, "primaries"),
    NAME("film",      AVCOL_PRI_FILM, "primaries"),
    NAME("bt2020",    AVCOL_PRI_BT2020, "primaries"),
    NAME("smpte428",  AVCOL_PRI_SMPTE428, "primaries"),
    NAME("smpte431",  AVCOL_PRI_SMPTE431, "primaries"),
    NAME("smpte432",  AVCOL_PRI_SMPTE432, "primaries"),
    NAME("jedec-p22", AVCOL_PRI_JEDEC_P22, "primaries"),
    NAME("ebu3213",   AVCOL_PRI_EBU3213, "primaries"),

    INTEGER("in_transfer", "the input's transfer function", in.transfer,
            -1, -1, AVCOL_TRC_NB - 1, "transfer"),
    INTEGER("out_transfer", "the output's transfer function; a conversion is refused", out.transfer,
            -1, -1, AVCOL_TRC_NB - 1, "transfer"),
    NAME("auto",         -1, "transfer"),
    NAME("bt709",        AVCOL_TRC_BT709, "transfer"),
    NAME("bt470m",       AVCOL_TRC_GAMMA22, "transfer"),
    NAME("gamma22",      AVCOL_TRC_GAMMA22, "transfer"),
    NAME("bt470bg",      AVCOL_TRC_GAMMA28, "transfer"),
    NAME("gamma28",      AVCOL_TRC_GAMMA28, "transfer"),
    NAME("smpte170m",    AVCOL_TRC_SMPTE170M, "transfer"),
    NAME("smpte240m",    AVCOL_TRC_SMPTE240M, "transfer"),
    NAME("linear",       AVCOL_TRC_LINEAR, "transfer"),
    NAME("iec61966-2-1", AVCOL_TRC_IEC61966_2_1, "transfer"),
    NAME("srgb",         AVCOL_TRC_IEC61966_2_1, "transfer"),
    NAME("iec61966-2-4", AVCOL_TRC_IEC61966_2_4, "transfer"),
    NAME("xvycc",        AVCOL_TRC_IEC61966_2_4, "transfer"),
    NAME("bt1361e",      AVCOL_TRC_BT1361_ECG, "transfer"),
    NAME("bt2020-10",    AVCOL_TRC_BT2020_10, "transfer"),
    NAME("bt2020-12",    AVCOL_TRC_BT2020_12, "transfer"),
    NAME("smpte2084",    AVCOL_TRC_SMPTE2084, "transfer"),
    NAME("smpte428",     AVCOL_TRC_SMPTE428, "transfer"),
    NAME("arib-std-b67", AVCOL_TRC_ARIB_STD_B67, "transfer"),

    INTEGER("in_v_chr_pos",  "input chroma's row, in 256ths",     in.chroma_y,  -513, -513, 512, NULL),
    INTEGER("in_h_chr_pos",  "input chroma's column, in 256ths",  in.chroma_x,  -513, -513, 512, NULL),
    INTEGER("out_v_chr_pos", "output chroma's row, in 256ths",    out.chroma_y, -513, -513, 512, NULL),
    INTEGER("out_h_chr_pos", "output chroma's column, in 256ths", out.chroma_x, -513, -513, 512, NULL),

    INTEGER("force_original_aspect_ratio", "change the size so that the picture keeps its shape",
            size.keep_aspect, 0, 0, SCALE_FORCE_OAR_NB - 1, "force_oar"),
    NAME("disable",  SCALE_FORCE_OAR_DISABLE, "force_oar"),
    NAME("decrease", SCALE_FORCE_OAR_DECREASE, "force_oar"),
    NAME("increase", SCALE_FORCE_OAR_INCREASE, "force_oar"),
    INTEGER("force_divisible_by", "make that size a multiple of this", size.divisor, 1, 1, 256, NULL),
    { "reset_sar", "make the pixels square", OFFSET(size.reset_sar), AV_OPT_TYPE_BOOL,
      { .i64 = 0 }, 0, 1, GPU_FLAGS },
    PARAM(0),
    PARAM(1),
    INTEGER("eval", "when to evaluate the size", size.every_frame, 0, 0, 1, "eval"),
    GPU_CHOICE("init",  "once",            0, GPU_FLAGS, "eval"),
    GPU_CHOICE("frame", "for every frame", 1, GPU_FLAGS, "eval"),
    GPU_OPTIONS_END
};
/* clang-format on */

static void *next_child(void *object, void *previous)
{
    ScaleGPU *s = object;
    return !previous ? (void *)s->sws : previous == s->sws ? &s->sync : NULL;
}

static const AVClass *next_child_class(void **state)
{
    const AVClass *class = !*state                     ? sws_get_class()
                           : *state == sws_get_class() ? &ff_framesync_class
                                                       : NULL;

    if (class)
        *state = (void *)class;
    return class;
}

const AVClass ff_gpu_scale_class = {
    .class_name          = "scale_gpu",
    .item_name           = av_default_item_name,
    .option              = options,
    .version             = LIBAVUTIL_VERSION_INT,
    .category            = AV_CLASS_CATEGORY_FILTER,
    .child_next          = next_child,
    .child_class_iterate = next_child_class,
};

/* Random cases for scale_gpu.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu/scale/route.h"
#include "libavutil/avstring.h"
#include "cases.h"

#define ALGORITHMS "bilinear bicubic experimental neighbor area bicublin gauss sinc lanczos spline"
#define LOCATIONS  "left center topleft top bottomleft bottom"
#define EXACT      "+accurate_rnd+bitexact"

static const AVPixFmtDescriptor *describe(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format);
}

static int is_rgb_format(enum AVPixelFormat format)
{
    return (describe(format)->flags & AV_PIX_FMT_FLAG_RGB) != 0;
}

/** Whether a format can have a range and a matrix of its own. */
static int is_labelled(enum AVPixelFormat format)
{
    if (describe(format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_XYZ))
        return 0;
    return describe(format)->nb_components > 2 &&
           !av_strstart(describe(format)->name, "yuvj", NULL);
}

/** Choose among the formats that the device converts in every series of FFmpeg. */
static enum AVPixelFormat portable_format(Case *c)
{
    enum AVPixelFormat list[AV_PIX_FMT_NB + 1];
    int count = 0;

    for (const AVPixFmtDescriptor *desc = NULL; (desc = av_pix_fmt_desc_next(desc));)
        if (ff_gpu_scale_supports(av_pix_fmt_desc_get_id(desc)))
            list[count++] = av_pix_fmt_desc_get_id(desc);
    list[count] = AV_PIX_FMT_NONE;
    return case_format_among(c, list);
}

static enum AVPixelFormat yuv_format(Case *c)
{
    enum AVPixelFormat format;

    while (is_rgb_format(format = portable_format(c)))
        continue;
    return format;
}

static void add_flags(Case *c, const char *option, const char *algorithm)
{
    av_strlcatf(c->twin, sizeof(c->twin), "%s=%s", option, algorithm);
    av_strlcatf(c->original, sizeof(c->original), "%s=%s" EXACT, option,
                strcmp(algorithm, "fast_bilinear") ? algorithm : "bilinear");
}

static void add_ranges(Case *c, enum AVPixelFormat to, int may_relabel)
{
    if (is_labelled(c->format))
        c->range = case_below(c, AVCOL_RANGE_NB);
    if (is_labelled(to) && case_one_in(c, 3))
        case_add(c, ":out_range=%s", case_word(c, "tv pc"));
    if (may_relabel && case_one_in(c, 8))
        case_add(c, ":in_range=%s", case_word(c, "tv pc"));
}

/** Field by field, the original reads past the chroma planes unless both fields have as many rows.
 */
static int whole_fields(enum AVPixelFormat format, int height)
{
    const int shift = describe(format)->log2_chroma_h;
    return shift ? FFALIGN(height, 2 << shift) : FFMAX(height, 2);
}

static void add_tuning(Case *c)
{
    if (case_one_in(c, 5))
        case_add(c, ":in_chroma_loc=%s", case_word(c, LOCATIONS));
    if (case_one_in(c, 5))
        case_add(c, ":out_chroma_loc=%s", case_word(c, LOCATIONS));
    if (case_one_in(c, 12)) {
        case_add(c, ":%s_chr_pos=", case_word(c, "in_h in_v out_h out_v"));
        case_add(c, "%d", case_between(c, 0, 256));
    }
    if (case_one_in(c, 8))
        case_add(c, ":sws_dither=%s", case_word(c, "none bayer ed"));
    if (case_one_in(c, 12))
        case_add(c, ":%s",
                 case_word(c, "scaler=lanczos scaler=point scaler_sub=area scaler=gaussian"));
    if (case_one_in(c, 12))
        case_add(c, ":%s", case_word(c, "param0=1:param1=0 param0=2 param0=0.6:param1=0.3"));
}

void case_scale(Case *c)
{
    enum AVPixelFormat to;
    const char *algorithm = case_word(c, ALGORITHMS " fast_bilinear");
    const int by_fields = case_one_in(c, 6), by_graph = case_one_in(c, 8);
    int w = case_size(c, 1), h = case_size(c, 1);

    c->nb_inputs = FFMIN(c->nb_inputs, by_fields ? 3 : 2);
    c->format    = yuv_format(c);
    to           = case_one_in(c, 4) ? c->format : yuv_format(c);
    if (case_one_in(c, 12)) { /* steep enough to be done in two passes */
        c->width  = case_between(c, 200, 700);
        c->height = case_between(c, 190, 260);
        w         = case_between(c, 2, 24);
        h         = case_between(c, 2, 12);
    } else if (case_one_in(c, 3)) {
        h = c->height;
        w = case_one_in(c, 4) ? w : c->width;
    }
    if (by_fields) {
        const int same = h == c->height;

        c->height = whole_fields(to, whole_fields(c->format, c->height));
        h         = same ? c->height : whole_fields(to, h);
    }
    /* At other sizes, some of libswscale's short cuts leave the last samples unwritten or wrong.
     * The test ragged-edges covers those. */
    if (w == c->width && h == c->height &&
        (av_pix_fmt_count_planes(c->format) < 3 || av_pix_fmt_count_planes(to) < 3 ||
         describe(c->format)->comp[0].shift)) {
        w = c->width = FFALIGN(w, 16);
        h = c->height = FFALIGN(h, 8);
    }
    /* There, too, it fills the chroma for gray with green in formats such as p010. */
    if (describe(c->format)->nb_components == 1 && describe(to)->comp[0].shift && w == c->width)
        w++;
    /* And it writes past the frame when it copies a packed one by fields. */
    if (by_fields && to == c->format && av_pix_fmt_count_planes(to) == 1 && w == c->width)
        w += 16;
    if (is_labelled(c->format) && is_labelled(to) && case_one_in(c, 2))
        c->matrix = av_color_space_from_name(case_word(c, "bt709 bt2020nc smpte170m"));

    if (by_graph) {
        add_flags(c, "sws_flags", algorithm);
        case_add(c, ";");
    }
    case_add(c, "scale_gpu=%d:%d", w, h);
    if (!by_graph)
        add_flags(c, ":flags", algorithm);
    if (by_fields)
        case_add(c, ":interl=%s", case_word(c, "1 -1"));
    add_ranges(c, to, 1);
    add_tuning(c);
    case_add(c, ",format=%s", describe(to)->name);
}

void case_scale_size(Case *c)
{
    static const char widths[] =
        "-1 -2 -8 0 50 iw/2 iw*1.5 oh*a trunc(oh*dar/hsub)*hsub 7*ohsub in_h";
    static const char heights[] = "-1 -2 -4 0 37 ih/3 ih*sar 9*vsub+ovsub in_w";
    const int every_frame       = case_one_in(c, 3);

    c->format       = av_get_pix_fmt(case_word(c, "yuv420p yuv422p10 gray"));
    c->width        = case_size(c, 12);
    c->height       = case_size(c, 12);
    c->varying_size = case_one_in(c, 2);

    if (case_one_in(c, 6)) {
        case_add(c, "scale_gpu=%s",
                 case_word(c, "sqcif 40x30 size=33x21 s=64x48 h=20 w=iw:h=ow/2"));
    } else {
        case_add(c, "scale_gpu=%s:",
                 case_word(c, every_frame && case_one_in(c, 2) ? "20+3*n 30+gt(t\\,0.5)" : widths));
        case_add(c, "%s", case_word(c, heights));
    }
    add_flags(c, ":flags", "bicubic");
    if (every_frame)
        case_add(c, ":eval=frame");
    if (case_one_in(c, 3))
        case_add(c, ":force_original_aspect_ratio=%s", case_word(c, "decrease increase"));
    if (case_one_in(c, 3))
        case_add(c, ":force_divisible_by=%d", case_between(c, 1, 8));
    if (case_one_in(c, 4))
        case_add(c, ":reset_sar=1");
    if (case_one_in(c, 6))
        case_add(c, ":in_primaries=bt709:in_transfer=bt709");
    if (case_one_in(c, 2)) {
        av_strlcpy(c->command, case_word(c, "w h width height"), sizeof(c->command));
        av_strlcpy(c->argument, case_word(c, "24 iw/2 -2 bogus("), sizeof(c->argument));
    }
}

static int changes_matrix(enum AVColorSpace from, const char *to)
{
    return strcmp(from == AVCOL_SPC_UNSPECIFIED ? "bt470bg" : av_color_space_name(from), to) != 0;
}

static int has_alpha(enum AVPixelFormat format)
{
    return (describe(format)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
}

static int is_planar_rgb(enum AVPixelFormat format)
{
    return is_rgb_format(format) && av_pix_fmt_count_planes(format) > 1;
}

static int is_padded(enum AVPixelFormat format)
{
    return is_rgb_format(format) && describe(format)->comp[0].step == 4 && !has_alpha(format);
}

/** The output of a conversion of colour. */
typedef struct Target {
    enum AVPixelFormat format;
    const char *matrix;
    int width, height;
    int by_fields, full_chroma;
} Target;

/** Choose any format, but often one from a list. */
static enum AVPixelFormat colour_format(Case *c, const char *favourites)
{
    if (case_one_in(c, 2))
        return av_get_pix_fmt(case_word(c, favourites));
    return portable_format(c);
}

static void choose_matrices(Case *c, Target *to)
{
    c->matrix  = AVCOL_SPC_UNSPECIFIED;
    to->matrix = "bt470bg";
    if (is_labelled(c->format))
        c->matrix = av_color_space_from_name(case_word(c, "bt709 bt470bg bt2020nc smpte240m fcc"));
    if (is_labelled(to->format))
        to->matrix = case_word(c, "bt709 bt470bg bt2020nc");
}

static void choose_colours(Case *c, Target *to)
{
    static const char favourites[] = "rgb24 bgr24 rgba bgra argb abgr 0rgb bgr0 gbrp gbrap gbrp10 "
                                     "gbrap12 gbrp16 gbrap16 rgb48be rgba64be bgr48le rgba64le "
                                     "gray yuv420p yuva420p yuva420p16";

    do {
        c->format  = colour_format(c, favourites);
        to->format = colour_format(c, favourites);
        choose_matrices(c, to);
    } while (!is_rgb_format(c->format) && !is_rgb_format(to->format) &&
             !changes_matrix(c->matrix, to->matrix));
}

static void choose_sizes(Case *c, Target *to)
{
    to->width     = case_size(c, 1);
    to->height    = case_size(c, 1);
    to->by_fields = case_one_in(c, 6);
    if (case_one_in(c, 16)) { /* steep enough to be done in two passes */
        c->width   = case_between(c, 200, 500);
        c->height  = case_between(c, 190, 260);
        to->width  = case_between(c, 2, 24);
        to->height = case_between(c, 2, 12);
    } else if (case_one_in(c, 2)) {
        to->height = c->height;
        if (!case_one_in(c, 4))
            to->width = c->width;
    }
}

static void fit_fields(Case *c, Target *to)
{
    const int same_height = to->height == c->height;
    const int same_step   = describe(c->format)->comp[0].step == describe(to->format)->comp[0].step;

    c->height  = whole_fields(to->format, whole_fields(c->format, c->height));
    to->height = same_height ? c->height : whole_fields(to->format, to->height);
    /* When the original copies packed pixels by fields, it writes into the other field. */
    if (av_pix_fmt_count_planes(to->format) == 1 && same_step && to->width == c->width)
        to->width += 2;
}

static int is_steep(const Case *c, const Target *to)
{
    return c->width > 4 * to->width || c->height > 4 * to->height;
}

/** Keep away from libswscale's faults. scale_intended.c covers those. */
static void avoid_faults(Case *c, Target *to)
{
    const int src_depth = describe(c->format)->comp[0].depth;
    const int dst_depth = describe(to->format)->comp[0].depth;
    /* A steep reduction passes through 4:2:0. */
    const int blends_chroma = describe(c->format)->log2_chroma_h || is_steep(c, to);

    /* On the way to packed RGB of 16 bits, which also lies between deep matrices, it breaks rows
     * that blend two of unshared chroma. */
    if (blends_chroma && dst_depth > 8 && !is_planar_rgb(to->format)) {
        c->width        = FFALIGN(c->width, 2);
        to->width       = FFALIGN(to->width, 2);
        to->full_chroma = 0;
    }
    /* When it only adds or drops the alpha plane of deep RGB, it copies half of a row. */
    if (is_planar_rgb(c->format) && is_planar_rgb(to->format) && src_depth > 8 &&
        src_depth == dst_depth && to->width == c->width)
        to->width++;
    /* Between matrices, it crashes if one side shrinks steeply and the area does not. */
    if (!is_rgb_format(c->format) && !is_rgb_format(to->format) &&
        c->width * c->height <= 5 * to->width * to->height) {
        c->width  = FFMIN(c->width, 3 * to->width);
        c->height = FFMIN(c->height, 3 * to->height);
    }
    /* In a steep reduction, it takes the unused byte for alpha. */
    if (is_padded(c->format) && has_alpha(to->format)) {
        c->width  = FFMIN(c->width, 4 * to->width);
        c->height = FFMIN(c->height, 4 * to->height);
    }
}

/** Add the filter, with random options besides the target's. */
static void add_conversion(Case *c, const Target *to, const char *algorithm)
{
    case_add(c, "scale_gpu=%d:%d", to->width, to->height);
    add_flags(c, ":flags", algorithm);
    if (to->full_chroma)
        case_add(c, "+full_chroma_int");
    if (case_one_in(c, 4))
        case_add(c, "+full_chroma_inp");
    if (to->by_fields)
        case_add(c, ":interl=1");
    if (!is_rgb_format(to->format))
        case_add(c, ":out_color_matrix=%s", to->matrix);
    add_ranges(c, to->format, 1);
    add_tuning(c);
}

void case_scale_colour(Case *c)
{
    const char *algorithm = case_word(c, ALGORITHMS);
    Target to             = { .full_chroma = case_one_in(c, 4) };

    c->nb_inputs      = 1;
    c->content        = case_below(c, NB_CONTENTS);
    c->padding_counts = 1;
    choose_colours(c, &to);
    choose_sizes(c, &to);
    avoid_faults(c, &to);
    if (to.by_fields)
        fit_fields(c, &to);

    add_conversion(c, &to, algorithm);
    case_add(c, ",format=%s", describe(to.format)->name);
}

/** Choose among all formats that scale takes or gives, with a bias against the portable ones. */
static enum AVPixelFormat any_format(Case *c, int is_output)
{
    enum AVPixelFormat format;

    if (case_one_in(c, 4))
        return av_get_pix_fmt(case_word(c,
                                        "yuv420p yuv444p yuva420p yuv422p10 rgb24 rgba gbrp10 gray "
                                        "pal8 gbrpf32 grayf32 ya8 ya16be monob rgb565 x2rgb10"));
    do
        format = case_below(c, AV_PIX_FMT_NB);
    while (!sws_test_format(format, is_output) ||
           (ff_gpu_scale_supports(format) && case_one_in(c, 2)));
    return format;
}

static void choose_any_formats(Case *c, Target *to)
{
    enum AVPixelFormat relative;

    c->format  = any_format(c, 0);
    to->format = any_format(c, 1);
    /* Most of libswscale's short cuts lie within one family. */
    while (is_rgb_format(c->format) != is_rgb_format(to->format) && case_one_in(c, 2))
        to->format = any_format(c, 1);
    relative = case_one_in(c, 2) ? c->format : av_pix_fmt_swap_endianness(c->format);
    if (case_one_in(c, 8) && sws_test_format(relative, 1))
        to->format = relative;
    choose_matrices(c, to);
    if (is_labelled(c->format) && !case_one_in(c, 3)) {
        c->matrix  = AVCOL_SPC_BT470BG;
        to->matrix = "bt470bg";
    }
}

/** Keep away from the faults that case_scale() avoids, and from those of further formats. */
static void avoid_more_faults(Case *c, Target *to)
{
    const AVPixFmtDescriptor *from = describe(c->format);
    const int is_yuv               = !is_rgb_format(c->format) && !is_rgb_format(to->format);

    if (is_yuv && to->width == c->width && to->height == c->height) {
        to->width = c->width = FFALIGN(c->width, 16);
        to->height = c->height = FFALIGN(c->height, 8);
    }
    if (from->nb_components == 1 && describe(to->format)->comp[0].shift && to->width == c->width)
        to->width += 2;
    /* It reads and writes past a mosaic of an odd size. */
    if (from->flags & AV_PIX_FMT_FLAG_BAYER) {
        c->width  = FFALIGN(c->width, 2);
        c->height = FFALIGN(c->height, 8);
    }
    if (c->format == AV_PIX_FMT_UYYVYY411)
        c->width = FFALIGN(c->width, 4);
    /* In pixels below a byte, it reads beyond a row of an odd width. */
    if (describe(to->format)->flags & AV_PIX_FMT_FLAG_BITSTREAM)
        to->width = FFALIGN(to->width, 2);
    /* In ya16, ringing below transparent wraps around if only the width changes. */
    if (av_strstart(describe(to->format)->name, "ya16", NULL) && to->height == c->height &&
        (to->width != c->width || to->by_fields))
        to->height += 8;
}

static int has_option(const Case *c, const char *text)
{
    return strstr(c->twin, text) != NULL;
}

/** Tell whether the manual promises that the device dithers to a format of at most 8 bits. */
static int dithers_on_device(const Case *c, const Target *to)
{
    const AVPixFmtDescriptor *from = describe(c->format);

    if (av_get_bits_per_pixel(describe(to->format)) == 1)
        return to->width % 8 == 0 && !has_option(c, "dither=ed");
    if (describe(to->format)->flags & AV_PIX_FMT_FLAG_BITSTREAM || has_option(c, "intent"))
        return 0;
    /* A steep reduction forgets the option. */
    if (is_steep(c, to))
        return 0;
    if (has_option(c, "dither=none"))
        return 1;
    if (to->width % 2 || to->full_chroma || has_option(c, "dither=ed"))
        return 0;
    return from->log2_chroma_w || from->log2_chroma_h || has_option(c, "dither=bayer");
}

static int may_use_host(const Case *c, const Target *to)
{
    const AVPixFmtDescriptor *desc = describe(to->format);

    if (describe(c->format)->flags & AV_PIX_FMT_FLAG_BAYER || c->format == AV_PIX_FMT_UYYVYY411)
        return 1;
    if (has_option(c, "gamma") || has_option(c, "alphablend") || has_option(c, "a_dither"))
        return 1;
    if (av_get_bits_per_pixel(desc) > 8 || to->format == AV_PIX_FMT_GRAY8)
        return 0;
    return !dithers_on_device(c, to);
}

/** Tell whether libswscale disregards a frame's primaries, and so may convert them unasked. */
static int has_own_primaries(enum AVPixelFormat format)
{
    return describe(format)->flags & AV_PIX_FMT_FLAG_XYZ || describe(format)->comp[0].depth == 1;
}

void case_scale_any(Case *c)
{
    const char *algorithm  = case_word(c, ALGORITHMS);
    Target to              = { .full_chroma = case_one_in(c, 4) };
    const int maps_colours = case_one_in(c, 100);

    c->nb_inputs      = 2;
    c->content        = case_below(c, NB_CONTENTS);
    c->padding_counts = 1;
    choose_any_formats(c, &to);
    choose_sizes(c, &to);
    if (av_get_bits_per_pixel(describe(to.format)) == 1 && !case_one_in(c, 4))
        to.width = FFALIGN(to.width, 8);
    if (maps_colours) { /* which passes through packed RGB of 16 bits; see avoid_faults() */
        c->width       = FFALIGN(c->width, 2);
        to.full_chroma = 0;
    }
    avoid_faults(c, &to);
    avoid_more_faults(c, &to);
    if (to.by_fields)
        fit_fields(c, &to);

    add_conversion(c, &to, algorithm);
    if (case_one_in(c, 40) && !is_steep(c, &to))
        case_add(c, ":%s", case_word(c, "gamma=1 alphablend=checkerboard sws_dither=a_dither"));
    /* The table of any other intent takes seconds to build. */
    if (maps_colours)
        case_add(c, ":intent=saturation:%s",
                 case_word(c, "out_primaries=bt709:out_transfer=bt709 out_primaries=bt2020 "
                              "in_transfer=arib-std-b67:out_transfer=srgb"));
    else if (has_own_primaries(c->format) || has_own_primaries(to.format))
        case_add(c, ":in_primaries=bt709:in_transfer=smpte428");
    case_add(c, ",format=%s", describe(to.format)->name);
    c->may_use_host = may_use_host(c, &to);
}

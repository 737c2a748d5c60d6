/* Random cases for the twins that change colours.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <unistd.h>

#include "libavutil/avstring.h"
#include "cases.h"

#define INTERPOLATIONS         "nearest trilinear tetrahedral tetrahedral pyramid prism"
#define INTERPOLATION_COMMANDS "interp=nearest interp=prism interp=bogus"

static const AVPixFmtDescriptor *descriptor(const Case *c)
{
    return av_pix_fmt_desc_get(c->format);
}

static int is_rgb_case(const Case *c)
{
    return (descriptor(c)->flags & AV_PIX_FMT_FLAG_RGB) != 0;
}

static void add_lut(Case *c, const char *twin)
{
    /* These two narrow their formats down only when they are initialised. */
    while (!strcmp(twin, "lutrgb_gpu") && !is_rgb_case(c))
        c->format = case_format(c, twin);
    while (!strcmp(twin, "lutyuv_gpu") && (is_rgb_case(c) || descriptor(c)->nb_components == 1))
        c->format = case_format(c, twin);
    case_add(c, "%s=c0=%s", twin, case_word(c, "negval val*1.3-9 gammaval(0.6) w+h+val/2 maxval"));
    for (int i = 1; i < 4; i++)
        if (case_one_in(c, 3))
            case_add(c, ":c%d=%s", i, case_word(c, "val negval minval+5 val*val"));
    case_maybe_command(c, "c0=val/2 y=negval b=0 a=val-3 c1=bogus( c0=0/0");
}

static void add_negate(Case *c)
{
    case_add(c, "negate_gpu=negate_alpha=%u", case_below(c, 2));
    if (case_one_in(c, 2))
        case_add(c, ":components=%s", case_word(c, is_rgb_case(c) ? "r g+b b r+a" : "y y y+v u+a"));
    case_maybe_command(c, "components=y components=g negate_alpha=1");
}

static void add_curves(Case *c)
{
    case_add(c, "curves_gpu=%s",
             case_word(c, "vintage cross_process darker negative strong_contrast color_negative"));
    if (case_one_in(c, 2))
        case_add(c, ":%s='0/0.1 0.4/0.7 1/0.9'", case_word(c, "r g b m all"));
    case_add(c, ":interp=%s", case_word(c, "natural pchip"));
    /* The original leaks the points of the channels before one that it refuses. */
    case_maybe_command(c, "preset=lighter r=0.5/0.6 all=0/1 r=2/2 interp=pchip");
}

static void add_eq(Case *c)
{
    case_add(c, "eq_gpu=%s", case_word(c, "1 1.3 -2 7.8 9 0.5+n/3 1+t"));
    case_add(c, ":%s", case_word(c, "0.01 0.2 -1 0.1+n/9"));
    case_add(c, ":%s", case_word(c, "1 0 2.5 1+n/4"));
    case_add(c, ":%s", case_word(c, "1 1 0.4 3"));
    if (case_one_in(c, 3))
        case_add(c, ":gamma_%s=0.7", case_word(c, "r g b weight"));
    case_add(c, ":eval=%s", case_word(c, "init frame"));
    case_maybe_command(c, "contrast=2 saturation=n gamma_b=2 brightness=bogus(");
}

static void add_hue(Case *c)
{
    case_add(c, "hue_gpu=%s", case_word(c, "h=0 h=90 h=-33.3 h=40*n H=t H=2*PI/3"));
    case_add(c, ":s=%s", case_word(c, "1 0 -10 2.5 n/2"));
    case_add(c, ":b=%s", case_word(c, "0 0 1.5 -10 2-n"));
    case_maybe_command(c, "h=10 H=1 s=3 b=-1 s=bogus(");
}

static void add_fade(Case *c)
{
    const int kind = (int)case_below(c, 4);

    c->timed     = 1;
    c->nb_inputs = FFMAX(c->nb_inputs, 4);
    case_add(c, "fade_gpu=%s", case_word(c, "in out"));
    if (case_one_in(c, 3))
        case_add(c, ":%s", case_word(c, "d=5 st=0.01:d=3 s=1:d=0.3"));
    else
        case_add(c, ":%s", case_word(c, "0:4 1:3 1:9 2:1"));
    if (kind == 0) {
        c->format = av_get_pix_fmt(case_word(c, "rgb24 bgr24 argb bgra gbrp"));
        case_add(c, ":color=%s", case_word(c, "white 0x20C08040"));
    } else if (kind == 1) {
        c->format = av_get_pix_fmt(case_word(c, "yuva420p yuva422p10 yuva444p16 abgr rgba gbrap"));
        case_add(c, ":alpha=1");
    } else {
        c->format =
            av_get_pix_fmt(case_word(c, "yuv420p yuv410p yuvj440p yuva420p yuv422p9 yuv420p10 "
                                        "yuva444p12 yuv444p16 rgb24 bgra gbrp gbrap"));
    }
}

static void add_mixer(Case *c)
{
    while (descriptor(c)->flags & AV_PIX_FMT_FLAG_FLOAT)
        c->format = case_format(c, "colorchannelmixer_gpu");
    case_add(c, "colorchannelmixer_gpu=");
    for (int i = 0; i < 16; i++)
        case_add(c, "%s:", case_word(c, "0 0 1 0.5 0.393 -0.25 2 -2 0.001"));
    case_add(c, "%s:", case_word(c, "none none lum max avg sum nrm"));
    case_add(c, "%s", case_word(c, "1 1 0 0.3"));
    case_maybe_command(c, "rr=0.7 ab=1 pc=lum pa=0.9 gg=3");
}

static char cube_path[64], cinespace_path[64];

static void remove_tables(void)
{
    remove(cube_path);
    remove(cinespace_path);
}

static FILE *create_table(char path[64], const char *extension)
{
    FILE *file;

    if (!*cube_path && !*cinespace_path)
        CHECK(!atexit(remove_tables));
    snprintf(path, 64, "case-%ld.%s", (long)getpid(), extension);
    CHECK(file = fopen(path, "w"));
    return file;
}

/** Some points lie outside the range of a picture, and now and then far outside. */
static void write_points(Case *c, FILE *file, int size)
{
    const double reach = case_one_in(c, 10) ? 1e9 : 1.2;

    for (int i = 0; i < 3 * size * size * size; i++)
        fprintf(file, "%.7f%c", case_below(c, 100000) * reach / 100000 - 0.1,
                i % 3 < 2 ? ' ' : '\n');
    CHECK(!fclose(file));
}

static const char *write_cube(Case *c, int size)
{
    FILE *file = create_table(cube_path, "cube");

    fprintf(file, "LUT_3D_SIZE %d\n", size);
    if (case_one_in(c, 3))
        fprintf(file, "DOMAIN_MIN 0 0 0\nDOMAIN_MAX 1.5 1 2\n");
    write_points(c, file, size);
    return cube_path;
}

/** This format has a shaper for each channel. */
static const char *write_cinespace(Case *c, int size)
{
    FILE *file = create_table(cinespace_path, "csp");

    fprintf(file, "CSPLUTV100\n3D\n\n");
    for (int i = 0; i < 3; i++)
        fprintf(file, "3\n0.0%d 0.4 0.9\n0 0.%d 1\n", i, case_between(c, 2, 8));
    fprintf(file, "\n%d %d %d\n", size, size, size);
    write_points(c, file, size);
    return cinespace_path;
}

static void add_lut3d(Case *c)
{
    const int size = case_between(c, 2, case_one_in(c, 4) ? 18 : 5);

    case_add(c, "lut3d_gpu=interp=%s", case_word(c, INTERPOLATIONS));
    if (case_one_in(c, 4))
        case_add(c, ":file=%s", write_cinespace(c, size));
    else if (!case_one_in(c, 10))
        case_add(c, ":file=%s", write_cube(c, size));
    case_maybe_command(c, INTERPOLATION_COMMANDS);
}

static void add_haldclut(Case *c)
{
    const int level = case_between(c, 2, 4), side = level * level * level;

    c->timed  = 1;
    c->width  = case_size(c, side + 3);
    c->height = case_size(c, side + 3);
    c->target = "haldclut_gpu";
    case_add(c, "split[a][b];[b]crop=%s", case_word(c, "x=1:y=2 x=0:y=0"));
    case_add(c, ":w=%d:", side + 3 * case_one_in(c, 4) + case_one_in(c, 30));
    case_add(c, "h=%d,", side + case_one_in(c, 30));
    case_add(c, "%s[b];",
             case_word(c, "null null trim=end_frame=1 trim=start_frame=1 setpts=PTS+3"));
    case_add(c, "[a][b]haldclut_gpu=clut=%s", case_word(c, "all first"));
    case_add(c, ":interp=%s", case_word(c, INTERPOLATIONS));
    if (case_one_in(c, 3))
        case_add(c, ":%s", case_word(c, "eof_action=pass shortest=1 repeatlast=0"));
    case_maybe_command(c, INTERPOLATION_COMMANDS " clut=all clut=first");
}

static void add_colorspace(Case *c)
{
    static const char standards[] = "bt709 bt470bg bt470m smpte170m smpte240m bt2020";

    c->width  = FFALIGN(c->width, 2) + case_one_in(c, 50);
    c->height = FFALIGN(c->height, 2);
    c->range  = case_below(c, AVCOL_RANGE_NB);
    if (av_strstart(descriptor(c)->name, "yuvj", NULL))
        c->range = AVCOL_RANGE_JPEG;
    case_add(c, "colorspace_gpu=all=%s", case_word(c, standards));
    case_add(c, ":iall=%s", case_word(c, standards));
    if (case_one_in(c, 2))
        case_add(c, ":format=%s",
                 case_word(c, "yuv420p yuv422p yuv444p yuv420p10 yuv422p10 yuv444p12 yuv420p12"));
    for (int i = 0; i < 2; i++)
        case_add(c, ":%s",
                 case_word(c, "fast=1 fast=1 range=pc range=tv irange=pc trc=srgb itrc=linear "
                              "space=ycgco ispace=ycgco primaries=smpte431 wpadapt=vonkries "
                              "clipgamut=rgb"));
}

void case_colour(Case *c, const char *twin)
{
    static const struct {
        const char *twin;
        void (*add)(Case *c);
    } makers[] = {
        { "colorchannelmixer_gpu", add_mixer },
        { "colorspace_gpu", add_colorspace },
        { "curves_gpu", add_curves },
        { "eq_gpu", add_eq },
        { "fade_gpu", add_fade },
        { "haldclut_gpu", add_haldclut },
        { "hue_gpu", add_hue },
        { "lut3d_gpu", add_lut3d },
        { "negate_gpu", add_negate },
    };

    /* fade's formats follow from its options. */
    if (strcmp(twin, "fade_gpu") != 0)
        c->format = case_format(c, twin);
    c->nb_inputs = FFMAX(c->nb_inputs, 1);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(makers); i++)
        if (!strcmp(twin, makers[i].twin))
            makers[i].add(c);
    if (!*c->twin)
        add_lut(c, twin);
    case_add_timeline(c);
}

/* Random chains of twins. They keep clear of the table of differences in doc/filters.md.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/macros.h"
#include "libavutil/pixdesc.h"
#include "libswscale/swscale.h"
#include "chains.h"
#include "filters.h"
#include "result.h"

#define FLAGS    "flags={bicubic|bilinear|lanczos|neighbor|area}" IMPLIED_FLAGS
#define TIMELINE "enable={mod(n\\,2)|gte(t\\,0.3)|between(n\\,3\\,17)|lt(n\\,5)|0}"
#define SHARPEN  "'0 -1 0 -1 5 -1 0 -1 0'"

enum {
    HAS_TIMELINE     = 1 << 0,
    NEEDS_EVEN_SIZE  = 1 << 1,
    CONVERTS         = 1 << 2, ///< to any format
    MAY_BE_IN_PLACE  = 1 << 3,
    NEEDS_ONE_STRIDE = 1 << 4,
    KEEPS_BUFFER     = 1 << 5, ///< the original sends its input's buffer on
    OVERWRITES_INPUT = 1 << 6, ///< the original does
};

/* Sizes stay multiples of 8, and at least 24, so that another filter may halve them. */
/* clang-format off */
static const struct {
    const char *name, *options;
    unsigned traits;
} twins[] = {
    { "hflip_gpu", "enable=1", HAS_TIMELINE },
    { "hflip_gpu", "enable=1", HAS_TIMELINE },
    { "vflip_gpu", "enable=1", HAS_TIMELINE | KEEPS_BUFFER },
    { "transpose_gpu", "{0|1|2|3}{||:landscape|:portrait}" },
    { "crop_gpu", "max(iw-8\\,min(iw\\,24)):max(ih-8\\,min(ih\\,24)){|:0:0|:2*n:4|:t*9:n}", KEEPS_BUFFER },
    { "pad_gpu", "iw+{0|8|16}:ih+{8|16}:{0|4|-1}:{0|6|-1}:{black|red}", NEEDS_EVEN_SIZE | MAY_BE_IN_PLACE },
    { "yadif_gpu", "{0|1|2|3}:{-1|-1|0|1}:{0|0|1}", HAS_TIMELINE },
    { "bwdif_gpu", "{0|1}:{-1|-1|0|1}:{0|0|1}", HAS_TIMELINE },
    { "w3fdif_gpu", "{0|1}:{0|1}:{-1|-1|0|1}:{0|0|1}", HAS_TIMELINE },
    { "idet_gpu", "{1.04|1.01}{|:half_life=4|:analyze_interlaced_flag=3}", NEEDS_ONE_STRIDE },
    { "convolution_gpu", SHARPEN "{|:" SHARPEN "|:0bias=9}", HAS_TIMELINE },
    { "unsharp_gpu", "{3:3|5:5|5:3}:{1|-0.7}{|:3:3:0.5}", HAS_TIMELINE },
    { "avgblur_gpu", "{1|2|5}{|:1}", HAS_TIMELINE },
    { "gblur_gpu", "{2|3.5}{|:2}", HAS_TIMELINE | OVERWRITES_INPUT },
    { "sobel_gpu", "{15|1}:0.3", HAS_TIMELINE },
    { "prewitt_gpu", "1:0.4", HAS_TIMELINE },
    { "roberts_gpu", "{15|1}", HAS_TIMELINE },
    { "scharr_gpu", "1:{1|2}:3", HAS_TIMELINE },
    { "kirsch_gpu", "1:0.1", HAS_TIMELINE },
    { "lut_gpu", "{negval|val/2}{|:val+9}", HAS_TIMELINE | OVERWRITES_INPUT | NEEDS_EVEN_SIZE },
    { "negate_gpu", "negate_alpha={0|1}", HAS_TIMELINE | OVERWRITES_INPUT | NEEDS_EVEN_SIZE },
    { "curves_gpu", "{vintage|darker}", HAS_TIMELINE | OVERWRITES_INPUT | NEEDS_EVEN_SIZE },
    { "eq_gpu", "{1.2|1+n/30}:0.1:1.4:{1|2}:eval=frame", HAS_TIMELINE | NEEDS_EVEN_SIZE },
    { "hue_gpu", "{30|100*t}:{1|2}:b={0|1}", HAS_TIMELINE | OVERWRITES_INPUT | NEEDS_EVEN_SIZE },
    { "fade_gpu", "{in|out}:{0:9|3:20|st=0.1:d=0.3}", HAS_TIMELINE | OVERWRITES_INPUT | NEEDS_EVEN_SIZE },
    { "lut3d_gpu", "interp={nearest|tetrahedral}", HAS_TIMELINE | OVERWRITES_INPUT | NEEDS_EVEN_SIZE },
    { "cas_gpu", "{0.3|1}{|:1}", HAS_TIMELINE | NEEDS_EVEN_SIZE },
    { "deband_gpu", "0.1:0.1:r={4|16}", HAS_TIMELINE | NEEDS_EVEN_SIZE },
    { "hqdn3d_gpu", "{4|20}", HAS_TIMELINE | OVERWRITES_INPUT | NEEDS_EVEN_SIZE },
    { "nlmeans_gpu", "10:3:3:3:3", HAS_TIMELINE | NEEDS_EVEN_SIZE },
    { "drawtext_gpu", "text=Ag:x=2*n:fontcolor=red@0.8:box=1", HAS_TIMELINE | OVERWRITES_INPUT | NEEDS_EVEN_SIZE },
    { "scale_gpu", "{24|40|56|iw}:{24|32|40|ih}:" FLAGS, NEEDS_EVEN_SIZE },
    { "scale_gpu", "{32|64}:{24|48}:" FLAGS "{||:out_range=pc|:interl=-1|:out_color_matrix=bt709}",
      CONVERTS | NEEDS_EVEN_SIZE },
};

/* Filters that real commands often have among twins. */
static const char *const companions[] = {
    "null", "copy", "negate", "fps={10|25|30}", "setpts={PTS-STARTPTS|2*PTS|PTS/2|PTS+5|N/25/TB}",
    "settb={1/1000|AVTB}", "setsar={1|4/3}", "setdar=16/9", "setfield={tff|bff|prog}",
    "setrange={tv|pc}", "setparams=color_primaries=bt709:color_trc=bt709",
    "trim={start_frame=2|end_frame=18|end_frame=1|duration=0.5}", "framestep={2|3}",
    "select={mod(n\\,3)|gte(n\\,0)|lt(n\\,19)|gte(scene\\,0.001)}",
    "tpad={start|stop}=2{|:start_mode=clone:stop_mode=clone}", "addroi=0:0:8:8",
    "metadata=add:key=mark:value=1", "sidedata=delete:type=PANSCAN", "drawbox=2:2:9:9:red",
    "fade=in:0:9", "tblend=all_mode=average", "hflip", "vflip",
};

/* Each is a twin, and a command for it. */
static const char *const commanded[][2] = {
    { "hflip_gpu@target", "enable 0" },
    { "yadif_gpu@target=1", "enable 0" },
    { "bwdif_gpu@target=enable=0", "enable 1" },
    { "w3fdif_gpu@target", "{filter simple|parity bff}" },
    { "avgblur_gpu@target=2", "{sizeX 4|planes 1}" },
    { "gblur_gpu@target=2", "{sigma 4|steps 2}" },
    { "sobel_gpu@target", "{scale 0.2|delta 30}" },
    { "convolution_gpu@target=" SHARPEN, "0bias 20" },
    { "hue_gpu@target", "{h 40|b 2}" },
    { "lutyuv_gpu@target=negval", "{y val/2|u 100}" },
    { "crop_gpu@target=24:24:0:0", "{x 8|y 2}" },
};

/* What may follow frames of varying size with a defined result. */
static const char *const after_any_size[] = {
    "null",
    "scale_gpu=40:24:" FLAGS ",format=yuv420p,hflip_gpu",
    "scale=40:24:flags=bicubic" EXACT_FLAGS ",format=yuv420p,vflip_gpu",
    "sidedata=delete:type=PANSCAN,pad_gpu=72:56:-1:-1:eval=frame",
    "crop_gpu=24:24:0:0,hflip_gpu",
};
/* clang-format on */

static int is_usable(const Command *c, unsigned index)
{
    if (c->odd_size && (twins[index].traits & NEEDS_EVEN_SIZE))
        return 0;
    if (c->redraws && (twins[index].traits & KEEPS_BUFFER))
        return 0;
    if (c->has_gaps && (twins[index].traits & OVERWRITES_INPUT))
        return 0;
    return filters_have(twins[index].name);
}

/** Draw one of the formats that libswscale both reads and writes. */
static const AVPixFmtDescriptor *any_format(Command *c)
{
    enum AVPixelFormat format;

    do
        format = command_below(c, AV_PIX_FMT_NB);
    while (!sws_isSupportedInput(format) || !sws_isSupportedOutput(format));
    return av_pix_fmt_desc_get(format);
}

static int is_deep_planar_rgba(const AVPixFmtDescriptor *format)
{
    const uint64_t flags = AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_ALPHA;

    return (format->flags & flags) == flags && format->comp[0].depth > 8;
}

static void add_format(Command *c, const AVPixFmtDescriptor *format)
{
    command_add(c, "format=%s", format->name);
    /* A later filter might make libswscale drop the alpha plane, in which it loses half a row. */
    if (is_deep_planar_rgba(format))
        command_add(c, ",hflip_gpu,format=yuva444p16");
}

/** FFmpeg inserts a conversion to this format, and another if the next filter lacks it. */
static void add_conversion(Command *c)
{
    const AVPixFmtDescriptor *format = any_format(c);

    /* testsrc2 would draw in the format itself, and set the bits that it leaves unused. */
    if (strstr(format->name, "msb"))
        command_add(c, "format=yuv444p16,");
    add_format(c, format);
    command_add(c, ",");
}

void chain_unify_strides(Command *c)
{
    if (c->mixes_strides)
        command_add(c, "copy,");
}

void chain_add_twin(Command *c)
{
    unsigned index;

    do
        index = command_below(c, FF_ARRAY_ELEMS(twins));
    while (!is_usable(c, index));

    if (!c->odd_size && command_one_in(c, 8))
        add_conversion(c);
    /* Whether pad keeps a pan-scan rectangle depends on whether it can work in place. */
    if (c->has_pan_scan && (twins[index].traits & MAY_BE_IN_PLACE))
        command_add(c, "sidedata=delete:type=PANSCAN,");
    if (twins[index].traits & NEEDS_ONE_STRIDE)
        chain_unify_strides(c);
    command_add(c, "%s=%s", twins[index].name, twins[index].options);
    if ((twins[index].traits & HAS_TIMELINE) && command_one_in(c, 6)) {
        command_add(c, ":" TIMELINE);
        c->mixes_strides = 1;
    }
    if (twins[index].traits & CONVERTS) {
        command_add(c, ",");
        add_format(c, any_format(c));
    }
}

static void add_companion(Command *c)
{
    const char *added = c->text + strlen(c->text);

    if (command_one_in(c, 30))
        command_add(c, "format=yuv420p,setparams=colorspace=bt709");
    else if (!c->is_rebuilt && command_one_in(c, 12)) /* A rebuild discards their backlog. */
        command_add(c, "{fps=60|loop=2:1:0|loop=2:4:0|loop=2:4:3}");
    else
        command_add(c, "%s", companions[command_below(c, FF_ARRAY_ELEMS(companions))]);
    if (strstr(added, "fade") || strstr(added, "tpad") || strstr(added, "drawbox"))
        c->mixes_strides = 1;
}

void chain_add_twins(Command *c)
{
    chain_add_twin(c);
    for (int more = 0; more < 2 && command_one_in(c, 3); more++) {
        command_add(c, ",");
        if (command_one_in(c, 2)) {
            add_companion(c);
            command_add(c, ",");
        }
        chain_add_twin(c);
    }
}

void chain_add(Command *c)
{
    if (command_one_in(c, 4)) {
        add_companion(c);
        command_add(c, ",");
    }
    chain_add_twins(c);
    if (command_one_in(c, 3)) {
        command_add(c, ",");
        add_companion(c);
    }
}

static void add_sendcmd(Command *c, const char *const target[2])
{
    const int name_length = strcspn(target[0], "=");

    command_add(c, "sendcmd=c='{0|0.1|0.3|0.7} %.*s %s'", name_length, target[0], target[1]);
}

/** An older FFmpeg lacks some of these twins. */
static const char *const *draw_commanded(Command *c)
{
    const char *const *target;
    char name[32];

    do {
        target = commanded[command_below(c, FF_ARRAY_ELEMS(commanded))];
        av_strlcpy(name, target[0], strcspn(target[0], "@") + 1);
    } while (!filters_have(name));
    return target;
}

void chain_add_commanded(Command *c)
{
    const char *const *target = draw_commanded(c);
    const int sender_is_first = !command_one_in(c, 3);

    c->mixes_strides = 1;
    if (sender_is_first)
        add_sendcmd(c, target);
    else
        command_add(c, "%s", target[0]);
    command_add(c, ",");
    if (command_one_in(c, 2)) {
        chain_add_twin(c);
        command_add(c, ",");
    }
    if (sender_is_first)
        command_add(c, "%s", target[0]);
    else
        add_sendcmd(c, target);
}

void chain_add_varying_size(Command *c)
{
    const int grows = command_one_in(c, 2);

    command_add(c, "format=yuv420p,");
    if (command_one_in(c, 4))
        command_add(c, "sendcmd=c='0.3 scale_gpu@size w %d',scale_gpu@size=48:32", grows ? 56 : 40);
    else if (grows)
        command_add(c, "scale_gpu=48+4*mod(n\\,{2|5}):{32|32+4*gt(n\\,6)}:eval=frame");
    else
        command_add(c, "scale_gpu=48-4*mod(n\\,{2|5}):{32|32-4*gt(n\\,6)}:eval=frame");
    command_add(c, ":" FLAGS ",format=yuv420p,");

    /* These originals read as much of each frame as the first one had, so it must not shrink. */
    if (grows && command_one_in(c, 2))
        command_add(c, "{hflip_gpu|transpose_gpu|sobel_gpu|convolution_gpu=" SHARPEN "}");
    else
        command_add(c, "%s", after_any_size[command_below(c, FF_ARRAY_ELEMS(after_any_size))]);
}

void chain_add_probe(Command *c)
{
    if (c->has_probe || command_one_in(c, 4))
        return;
    command_add(c, "," PROBE);
    c->has_probe = 1;
}

/* Random cases for the convolution family, geometry and overlay.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavfilter/gpu/scale/plan.h"
#include "libavutil/avstring.h"
#include "cases.h"

static void add_unsharp(Case *c)
{
    case_add(c, "unsharp_gpu=");
    /* The original crashes if it is to filter alpha. */
    for (int kind = 0; kind < 2; kind++) {
        const int x = case_between(c, 1, 11), y = case_between(c, 1, 12 - x + case_one_in(c, 20));

        /* The original writes nothing into a picture of fewer rows. */
        if (!kind)
            c->height = FFMAX(c->height, 4 * y);
        case_add(c, "%s%d:%d:", kind ? ":" : "", 2 * x + !case_one_in(c, 40), 2 * y + 1);
        case_add(c, "%s", case_word(c, "0 1 -2 5 0.3 -1.5 4.99"));
    }
}

static void add_avgblur(Case *c)
{
    /* At 16 bits, the original's table overflows for the very largest boxes. */
    const int most = case_one_in(c, 3) ? 120 : 6;

    case_add(c, "avgblur_gpu=%d:", case_between(c, 1, most));
    case_add(c, "%s:", case_word(c, "15 15 1 6 9"));
    case_add(c, "%d", case_between(c, 0, most));
    case_maybe_command(c, "sizeX=3 sizeY=2 sizeY=0 planes=2");
}

void case_neighbourhood(Case *c)
{
    const char *twin = case_word(c, "unsharp_gpu avgblur_gpu gblur_gpu edges edges");

    if (!strcmp(twin, "edges"))
        twin = case_word(c, "sobel_gpu prewitt_gpu roberts_gpu scharr_gpu kirsch_gpu");
    c->format    = case_format(c, twin);
    c->nb_inputs = FFMIN(c->nb_inputs, 4);
    if (!strcmp(twin, "unsharp_gpu")) {
        add_unsharp(c);
    } else if (!strcmp(twin, "avgblur_gpu")) {
        add_avgblur(c);
    } else if (!strcmp(twin, "gblur_gpu")) {
        case_add(c, "gblur_gpu=%s:", case_word(c, "0 0.5 1.3 4 30 1024"));
        case_add(c, "%s:", case_word(c, "1 1 2 3 6"));
        case_add(c, "%s:", case_word(c, "15 15 1 6 9"));
        case_add(c, "%s", case_word(c, "-1 -1 0 0.01 2.5"));
        case_maybe_command(c, "sigma=2 sigmaV=-1 sigmaV=3 steps=2 planes=2");
    } else {
        case_add(c, "%s=", twin);
        case_add(c, "%s:", case_word(c, "15 15 1 6 9"));
        case_add(c, "%s:", case_word(c, "1 1 0.1 0.37 2 65535"));
        case_add(c, "%s", case_word(c, "0 0 0.5 -20 100.25"));
        case_maybe_command(c, "scale=0.2 delta=9 planes=2");
    }
    case_add_timeline(c);
}

static void add_crop(Case *c)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(c->format);

    case_add(c, "crop_gpu=%s:", case_word(c, "iw iw/2 iw-3 oh*a 7.5 in_w*2/3 5*hsub"));
    case_add(c, "%s", case_word(c, "ih ih/2 ih-1 in_h*0.9 2*vsub ih/sar/2"));
    if (!case_one_in(c, 4)) {
        case_add(c, ":%s",
                 case_word(c, "0 3 -5 1e12 3*n t*40 y+1 iw-ow 2.5 0/0 if(n-2\\,n\\,0/0)"));
        case_add(c, ":%s", case_word(c, "0 1 ih 5*n x/2 (ih-oh)/3 dar"));
    }
    if (case_one_in(c, 3))
        case_add(c, ":keep_aspect=1");
    /* At an odd x, the original would cut a wide sample or a pair of them in two. */
    if (case_one_in(c, 2) && (!desc->log2_chroma_w || desc->comp[1].step == 1))
        case_add(c, ":exact=1");
    if (c->width > 8 && c->height > 8)
        case_maybe_command(c, "w=8 h=4 x=n y=2 out_w=iw");
}

static void add_pad(Case *c)
{
    /* scale announces each new size on its link. What the original does with an odd last row
     * depends on the filter before it. */
    if ((c->varying_size = case_one_in(c, 6) && ff_gpu_scale_supports(c->format)))
        c->height = FFALIGN(c->height, 4);
    case_add(
        c, "%s,",
        c->varying_size
            ? "scale_gpu=eval=frame"
            : case_word(c, "null null hflip_gpu hflip_gpu,null setsar=4/3 hflip_gpu,setpts=PTS"));
    case_add(c, "pad_gpu=%s:", case_word(c, "0 iw+3 iw+40 iw*1.5+4 oh*a+8 in_w+5*hsub 380"));
    case_add(c, "%s", case_word(c, "0 ih+3 ih+20 ih*1.7+4 ih+4*vsub 380"));
    /* The height times the aspect of a very flat picture could be past the limits of a device. */
    if (strstr(c->twin, "oh*a"))
        c->height = FFMAX(c->height, FFALIGN(c->width / 4, 4));
    /* The odd last row also depends on whether the borders happen to fit into the slack of the
     * buffer that comes in. */
    if (strstr(c->twin, "setpts") && !strstr(c->twin, "380"))
        c->height = FFALIGN(c->height, 4);
    if (!case_one_in(c, 4)) {
        case_add(c, ":%s", case_word(c, "0 3 -1 1e9 (ow-iw)/2 y ow-iw 0/0"));
        case_add(c, ":%s", case_word(c, "0 1 -1 oh-ih (oh-ih)/3 dar"));
    }
    case_add(c, ":color=%s", case_word(c, "black red 0x12345678 white@0.5"));
    if (strstr(c->twin, "setsar")) /* the original would divide by an unknown one */
        case_add(c, ":aspect=%s", case_word(c, "16/9 1 3/4"));
    if (c->varying_size)
        case_add(c, ":eval=frame");
    if (!(av_pix_fmt_desc_get(c->format)->flags & AV_PIX_FMT_FLAG_RGB) &&
        av_pix_fmt_desc_get(c->format)->nb_components > 2) {
        c->range  = av_strstart(av_get_pix_fmt_name(c->format), "yuvj", NULL)
                        ? AVCOL_RANGE_JPEG
                        : case_below(c, AVCOL_RANGE_NB);
        c->matrix = case_one_in(c, 2) ? AVCOL_SPC_BT709 : AVCOL_SPC_UNSPECIFIED;
    }
}

/** hflip and transpose have no code for pixels of more than 8 bytes. */
static int original_can_move(const char *twin, enum AVPixelFormat format)
{
    if (strcmp(twin, "hflip_gpu") != 0 && strcmp(twin, "transpose_gpu") != 0)
        return 1;
    return av_pix_fmt_desc_get(format)->comp[0].step <= 8;
}

/** Palettes, Bayer patterns and packed bits are few among the formats, and have code of their own.
 */
static enum AVPixelFormat geometry_format(Case *c, const char *twin)
{
    enum AVPixelFormat format =
        av_get_pix_fmt(case_word(c, "pal8 pal8 bayer_rggb8 bayer_gbrg16be monob rgb4"));

    if (case_one_in(c, 5) && ff_pixfmt_is_in(format, formats_of(twin)))
        return format;
    do
        format = case_format(c, twin);
    while (!original_can_move(twin, format));
    return format;
}

void case_geometry(Case *c)
{
    const char *twin =
        case_word(c, "crop_gpu crop_gpu pad_gpu pad_gpu hflip_gpu vflip_gpu transpose_gpu");

    c->format    = geometry_format(c, twin);
    c->nb_inputs = FFMIN(c->nb_inputs, 4);
    /* vflip leaks the frame when it refuses an odd height. */
    if (!strcmp(twin, "vflip_gpu") && av_pix_fmt_desc_get(c->format)->flags & AV_PIX_FMT_FLAG_BAYER)
        c->height = FFALIGN(c->height, 2);
    if (!strcmp(twin, "crop_gpu")) {
        add_crop(c);
    } else if (!strcmp(twin, "pad_gpu")) {
        add_pad(c);
    } else if (!strcmp(twin, "transpose_gpu")) {
        case_add(c, "transpose_gpu=%u", case_below(c, case_one_in(c, 4) ? 8 : 4));
        case_add(c, ":%s", case_word(c, "none none none portrait landscape"));
    } else {
        case_add(c, "%s=enable=1", twin);
        case_add_timeline(c);
    }
}

/** Both inputs are made from one with alpha, by filters that are exact in any case. */
void case_overlay(Case *c)
{
    /* The option format, the overlay's format, and the main input's. */
    static const char *const formats[][3] = {
        { "yuv420", "yuva420p", "yuv420p yuv420p yuva420p nv12 nv21" },
        { "yuv422", "yuva422p", "yuv422p yuva422p" },
        { "yuv444", "yuva444p", "yuv444p yuva444p" },
        { "yuv420p10", "yuva420p10", "yuv420p10 yuva420p10" },
        { "yuv422p10", "yuva422p10", "yuv422p10 yuva422p10" },
        { "yuv444p10", "yuva444p10", "yuv444p10 yuva444p10" },
        { "gbrp", "gbrap", "gbrp gbrap" },
        { "rgb", "rgba argb bgra abgr", "rgb24 bgr24 rgba argb bgra abgr" },
        { "auto", "yuva420p", "yuva420p" },
    };
    const char *const *kind = formats[case_below(c, FF_ARRAY_ELEMS(formats))];
    const char *under       = case_word(c, kind[2]);

    c->format = av_get_pix_fmt(case_word(c, kind[1]));
    c->timed  = 1;
    c->width  = case_size(c, 4);
    c->height = case_size(c, 4);
    /* The original would read the main input's alpha past an odd size, and convert one wrongly. */
    if (av_strstart(under, "yuva", NULL) || av_strstart(under, "nv", NULL)) {
        c->width  = FFALIGN(c->width, 2);
        c->height = FFALIGN(c->height, 2);
    }
    case_add(c, "split[a][b];[a]scale=flags=neighbor+accurate_rnd+bitexact,format=%s", under);
    if (av_pix_fmt_desc_get(av_get_pix_fmt(under))->nb_components == 4 && case_one_in(c, 4))
        case_add(c, ",setparams=alpha_mode=premultiplied");
    case_add(c, "[a];[b]hflip,crop=%d:", case_between(c, 1, c->width));
    case_add(c, "%d:0:0:exact=1", case_between(c, 1, c->height));
    case_add(c, ",%s",
             case_word(c, "null null trim=end_frame=1 trim=end_frame=3 trim=start_frame=2 "
                          "setpts=PTS+3 trim=end=-9"));
    if (case_one_in(c, 3))
        case_add(c, ",setparams=alpha_mode=premultiplied");

    case_add(c, "[b];[a][b]overlay_gpu=%s:",
             case_word(c, "0 5 -3 (W-w)/2 main_w-overlay_w+3 7*n-9 t*9 y hsub 0/0 1e12"));
    case_add(c, "%s", case_word(c, "0 0 3 -5 (H-h)/2 main_h-overlay_h+1 4*n-3 vsub"));
    case_add(c, ":format=%s", kind[0]);
    if (case_one_in(c, 2))
        case_add(c, ":%s",
                 case_word(c, "eof_action=endall eof_action=pass shortest=1 repeatlast=0 eval=init "
                              "ts_sync_mode=nearest"));
    case_add_timeline(c);
    c->target = "overlay_gpu";
    case_maybe_command(c, "x=4 y=n x=bogus(");
}

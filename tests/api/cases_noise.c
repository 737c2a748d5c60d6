/* Random cases for the twins for noise and sharpness.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cases.h"

/** The original blurs only half of a plane of pairs, so the test noise-boxblur-pairs has those. */
static void add_boxblur(Case *c)
{
    const AVPixFmtDescriptor *desc;

    while (av_pix_fmt_count_planes(c->format) == 2)
        c->format = case_format(c, "boxblur_gpu");
    desc      = av_pix_fmt_desc_get(c->format);
    c->width  = case_size(c, 1 << desc->log2_chroma_w);
    c->height = case_size(c, 1 << desc->log2_chroma_h);

    case_add(c, "boxblur_gpu=");
    for (int kind = 0; kind < 3; kind++) {
        const int w       = kind == 1 ? c->width >> desc->log2_chroma_w : c->width;
        const int h       = kind == 1 ? c->height >> desc->log2_chroma_h : c->height;
        const int largest = (FFMIN(w, h) - 1) / 2;

        if (case_one_in(c, 40)) /* refused */
            case_add(c, "%d:", largest + 1);
        else if (case_one_in(c, 5))
            case_add(c, "'(%s-1)/2':", kind == 1 ? "min(cw,ch)" : "min(w,h)");
        else
            case_add(c, "%d:", case_between(c, 0, largest));
        case_add(c, "%s", case_word(c, kind ? "-1 -1 0 1 2 3" : "0 1 1 2 2 5"));
        if (kind < 2)
            case_add(c, ":");
    }
}

static void add_cas(Case *c)
{
    case_add(c, "cas_gpu=%s:", case_word(c, "0 0.1 0.37 0.5 0.83 0.999 1"));
    case_add(c, "%s", case_word(c, "7 7 15 1 6 9"));
    case_maybe_command(c, "strength=0.6 strength=1 strength=2 planes=2");
}

static void add_deband(Case *c)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(c->format);
    const int can_couple = desc->nb_components > 2 && !desc->log2_chroma_w && !desc->log2_chroma_h;

    if (case_one_in(c, 8)) /* for offsets that take 16 bits */
        c->width += 300;
    case_add(c, "deband_gpu=");
    for (int plane = 0; plane < 4; plane++)
        case_add(c, "%s:", case_word(c, "0.00003 0.02 0.1 0.3 0.5 0.5"));
    case_add(c, "r=%s:", case_word(c, "16 16 0 1 3 -5 64 255 -256 700 1000000000"));
    case_add(c, "d=%s:", case_word(c, "2*PI 2*PI 0 1 -0.7 -PI -4"));
    case_add(c, "b=%u:", case_below(c, 2));
    case_add(c, "c=%d", can_couple && case_one_in(c, 2));
    if (can_couple && case_one_in(c, 3))
        case_maybe_command(c, "coupling=0 c=1");
    else
        case_maybe_command(c, "1thr=0.2 2thr=0.4 3thr=7 range=5 r=-400 d=-1 blur=0 b=1");
}

static void add_hqdn3d(Case *c)
{
    const int depth = av_pix_fmt_desc_get(c->format)->comp[0].depth;

    /* At these depths, white can pass 16 bits, and then the original reads outside its table. */
    if (c->content == EXTREMES && (depth == 12 || depth == 14))
        c->content = RAMPS;
    c->varying_size = case_one_in(c, 5);
    case_add(c, "hqdn3d_gpu=");
    for (int i = 0; i < 4; i++)
        case_add(c, "%s%s", i ? ":" : "", case_word(c, "0 0 0.5 4 9.3 40 120 252 1e9"));
    case_maybe_command(c, "luma_spatial=0 luma_spatial=30 chroma_spatial=0 luma_tmp=0 "
                          "chroma_tmp=77 luma_tmp=-1");
}

/** Large patches and large windows take long, so those get small pictures. */
static void add_nlmeans(Case *c)
{
    const char *patches = "0 1 2 3 5 7 7 9 11 13";
    const char *windows = "0 1 3 3 4 5 7 9";

    c->nb_inputs = FFMIN(c->nb_inputs, 3);
    if (case_one_in(c, 6)) {
        patches = "15 21 33 63 97 99";
        windows = "3 5";
    } else if (case_one_in(c, 6)) {
        windows   = "11 15 15 21";
        c->width  = FFMIN(c->width, 40);
        c->height = FFMIN(c->height, 20);
    }
    case_add(c, "nlmeans_gpu=%s:", case_word(c, "1 2.5 6 10 19.9 30 30"));
    case_add(c, "%s:", case_word(c, patches));
    case_add(c, "%s:", case_word(c, patches));
    case_add(c, "%s:", case_word(c, windows));
    case_add(c, "%s", case_word(c, windows));
}

void case_noise(Case *c, const char *twin)
{
    c->format = case_format(c, twin);
    if (!strcmp(twin, "boxblur_gpu"))
        add_boxblur(c);
    else if (!strcmp(twin, "cas_gpu"))
        add_cas(c);
    else if (!strcmp(twin, "deband_gpu"))
        add_deband(c);
    else if (!strcmp(twin, "hqdn3d_gpu"))
        add_hqdn3d(c);
    else
        add_nlmeans(c);
    case_add_timeline(c);
}

/* Random graphs of twins, filters that leave pixels alone, and CPU filters that read them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cases.h"

#define EXACT ":flags=bicubic+accurate_rnd+bitexact"

/* Sizes stay even and not too small. */
#define TWINS                                                                                      \
    "yadif_gpu bwdif_gpu=send_frame w3fdif_gpu=mode=frame unsharp_gpu=ca=1 avgblur_gpu=2 "         \
    "gblur_gpu=1.5 sobel_gpu=6:0.3 convolution_gpu=1|2|1|2|4|2|1|2|1 hflip_gpu vflip_gpu "         \
    "transpose_gpu=1 crop_gpu=iw-4:ih-2:2*n:2 pad_gpu=iw+6:ih+4:2:2:blue "                         \
    "hflip_gpu=enable=mod(n\\,2) unsharp_gpu=enable=0 crop_gpu transpose_gpu=4 "                   \
    "yadif_gpu=enable=gt(n\\,1)"
#define HARMLESS                                                                                   \
    "null trim=start_frame=1 trim=end_frame=4 setpts=2*PTS settb=1/100 setsar=2 "                  \
    "setdar=1 setfield=bff setparams=field_mode=prog"
#define READERS "negate showinfo hflip avgblur=1"

typedef struct Growth {
    int filters_left, sinks_left, labels;
    /** framesync ends with the timestamp of whichever input it happens to see end last, even among
     * CPU filters. fps would show that. */
    int joined;
} Growth;

static void add_filter(Case *c, const Growth *g)
{
    const unsigned kind = case_below(c, 12);
    const char *format  = av_get_pix_fmt_name(c->format);

    if (kind < 5) {
        case_add(c, "%s", case_word(c, TWINS));
    } else if (kind < 8) {
        case_add(c, "%s", case_word(c, g->joined ? HARMLESS : HARMLESS " fps=30 fps=8"));
    } else if (kind < 10) {
        case_add(c, "%s", case_word(c, READERS));
    } else if (kind < 11) {
        case_add(c, "scale_gpu=iw:ih" EXACT ",format=%s", format);
    } else {
        case_add(c, "scale_gpu=%d:", 2 * case_between(c, 32, 48));
        case_add(c, "%d" EXACT ",format=%s", 2 * case_between(c, 32, 48), format);
    }
}

static void add_run(Case *c, Growth *g, int most)
{
    case_add(c, "null");
    for (int n = case_between(c, 0, most); n > 0 && g->filters_left > 0; n--, g->filters_left--) {
        case_add(c, ",");
        add_filter(c, g);
    }
}

/** Two branches that meet again, in a twin or in its original. */
static void add_diamond(Case *c, Growth *g)
{
    const int id = g->labels++, wide = av_pix_fmt_desc_get(c->format)->comp[0].depth > 8;

    case_add(c, ",split[a%d][b%d];[a%d]", id, id, id);
    add_run(c, g, 2);
    case_add(c, "[c%d];[b%d]", id, id);
    add_run(c, g, 2);
    case_add(c, ",scale_gpu=20:16" EXACT ",format=%s[d%d];", wide ? "yuva444p10" : "yuva420p", id);
    case_add(c, "[c%d][d%d]%s=4:2:format=%s,", id, id,
             case_one_in(c, 4) ? "overlay" : "overlay_gpu", wide ? "yuv444p10" : "yuv420");
    g->joined = 1;
    add_run(c, g, 2);
}

static void add_tree(Case *c, Growth *g)
{
    add_run(c, g, 4);
    if (case_one_in(c, 4))
        add_diamond(c, g);
    if (g->sinks_left > 0 && !case_one_in(c, 3)) {
        const int id = g->labels++;

        g->sinks_left--;
        case_add(c, ",split[a%d][b%d];[a%d]", id, id, id);
        add_tree(c, g);
        case_add(c, ";[b%d]", id);
        add_tree(c, g);
    }
}

void case_graph(Case *c)
{
    Growth growth = { 12, MAX_SINKS - 1 };

    c->format     = case_one_in(c, 3) ? AV_PIX_FMT_YUV444P10 : AV_PIX_FMT_YUV420P;
    c->width      = 2 * case_between(c, 32, 48);
    c->height     = 2 * case_between(c, 32, 48);
    c->time_base  = av_make_q(1, 25);
    c->frame_rate = av_make_q(25, 1);
    c->nb_inputs  = CASE_MAX_INPUTS;
    c->timed      = 1;
    add_tree(c, &growth);
}

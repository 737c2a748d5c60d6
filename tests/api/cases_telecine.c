/* Random cases for decimate and fieldmatch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cases.h"

static int block_size(Case *c, int least)
{
    const int log2_most = case_one_in(c, 4) ? 9 : 5;
    const int size      = 1 << case_between(c, 2, log2_most);

    return FFMAX(size, least);
}

/** Fainter noise lies around the thresholds, and motion in thin stripes has sums of its own. */
static void add_source(Case *c)
{
    if (!case_one_in(c, 8))
        c->nb_inputs = case_between(c, 4, CASE_MAX_INPUTS);
    if (case_one_in(c, 2)) {
        const char *divisor = case_word(c, "3 6 8 12 30");

        case_add(c, "lut=c0=val/%s:c1=val/%s:c2=val/%s,", divisor, divisor, divisor);
    }
    if (case_one_in(c, 4))
        case_add(c, "geq='if(lt(mod(Y+%u,11),4),p(X,Y),9)',", case_below(c, 11));
}

/** The clean source is another picture, so that it shows from which input the frames come. */
static void add_clean_source(Case *c, const char *conversion)
{
    case_add(c, "split[main][clean];[clean]%s", conversion);
    case_add(c, ",%s[clean];[main][clean]", case_word(c, "hflip vflip pad=iw+8:ih+4"));
}

void case_decimate(Case *c, const char *twin)
{
    const int has_clean_source = case_one_in(c, 3);
    const AVPixFmtDescriptor *desc;
    int least;

    c->format = case_format(c, twin);
    desc      = av_pix_fmt_desc_get(c->format);
    /* Now and then the original gets an unknown rate, or blocks that it refuses. */
    least = case_one_in(c, 10) ? 0 : 2 << desc->log2_chroma_w;
    if (!c->frame_rate.num && !case_one_in(c, 8))
        c->frame_rate = av_make_q(30000, 1001);
    if (has_clean_source) { /* pad would round them */
        c->width  = FFALIGN(c->width, 4);
        c->height = FFALIGN(c->height, 4);
    }
    c->nb_inputs = case_between(c, case_one_in(c, 8) ? 0 : 3, CASE_MAX_INPUTS);
    case_add(c, "%s,", case_word(c, "null null loop=1:1:1 loop=2:1:2 loop=1:2:1 loop=5:3"));
    if (has_clean_source)
        add_clean_source(c, "null");
    case_add(c, "%s=%d", twin, case_between(c, 2, case_one_in(c, 8) ? 25 : 5));
    case_add(c, ":%s", case_word(c, "1.1 1.1 0 10 33 100"));
    case_add(c, ":%s", case_word(c, "15 15 0 1 33 50 100 100"));
    case_add(c, ":%d", block_size(c, least));
    case_add(c, ":%d", block_size(c, least));
    case_add(c, ":ppsrc=%d:chroma=%d", has_clean_source, !case_one_in(c, 3));
    case_add(c, ":mixed=%d", case_one_in(c, 3));
}

/** The original reads outside planes of fewer than four rows, outside pictures of no more than half
 * a block, and, when it matches from the bottom field, below planes of an odd height. */
static void choose_height(Case *c, int block_height, int is_top_field, int combs_chroma)
{
    const int shift = av_pix_fmt_desc_get(c->format)->log2_chroma_h;
    int least       = FFMAX(4 << shift, block_height / 2 + 1);

    /* In a low picture, the marks that miss luma's mask spoil the rows of chroma's that count. */
    if (combs_chroma)
        least = FFMAX(least, 16);
    c->height = case_size(c, least);
    if (!is_top_field)
        c->height = FFALIGN(c->height, 2 << shift);
}

void case_fieldmatch(Case *c, const char *twin)
{
    const int block_width      = block_size(c, 0);
    const int block_height     = block_size(c, 0);
    const int has_clean_source = case_one_in(c, 4);
    const int is_top_field     = case_one_in(c, 2);
    const int looks_for_combs  = !case_one_in(c, 4);
    int combs_chroma           = case_one_in(c, 3);

    c->format = case_format(c, twin);
    c->width  = case_size(c, case_one_in(c, 8) ? 1 : 17);
    /* With 4:1:1, the original writes far beyond its masks. */
    if (c->format == AV_PIX_FMT_YUV411P)
        combs_chroma = 0;
    choose_height(c, block_height, is_top_field, combs_chroma);
    if (has_clean_source) {
        c->width  = FFALIGN(c->width, 4);
        c->height = FFALIGN(c->height, 4);
    }

    add_source(c);
    if (has_clean_source) {
        /* The original weaves the candidates to look at with the clean source's size of sample, and
         * so writes beyond them if that is larger. */
        const char *formats = looks_for_combs ? "yuv420p yuv410p yuv440p" : "yuv422p10 yuv444p16";
        char conversion[128];

        snprintf(conversion, sizeof(conversion),
                 "scale=flags=neighbor+accurate_rnd+bitexact,format=%s", case_word(c, formats));
        add_clean_source(c, conversion);
    }
    case_add(c, "%s=%s", twin, case_word(c, "auto auto tff bff"));
    case_add(c, ":%u:%d", case_below(c, 6), has_clean_source);
    case_add(c, ":%s", is_top_field ? "top" : case_word(c, "auto bottom"));
    case_add(c, ":%d", !case_one_in(c, 3));
    if (case_one_in(c, 3)) {
        case_add(c, ":%d", case_between(c, 0, c->height));
        case_add(c, ":%d", case_between(c, 0, c->height + 4));
    }
    case_add(c, ":scthresh=%s", case_word(c, "12 12 0 1 4 33 100"));
    case_add(c, ":combmatch=%s", looks_for_combs ? case_word(c, "sc full") : "none");
    if (looks_for_combs && case_one_in(c, 3))
        case_add(c, ":combdbg=%s", case_word(c, "pcn pcnub"));
    case_add(c, ":cthresh=%s", case_word(c, "9 9 9 -1 0 3 40 255"));
    case_add(c, ":chroma=%d:blockx=%d:blocky=%d", combs_chroma, block_width, block_height);
    case_add(c, ":combpel=%d", case_between(c, 0, FFMIN(block_width * block_height / 2, 200)));
}

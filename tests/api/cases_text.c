/* Random cases for the twins that draw text. Their font is whichever fontconfig finds.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "cases.h"

#define COLOURS "red white black@0.5 0x20C0F0 yellow@0.01 0x804020E0 blue@0.8 white@0"

/** Holds the subtitles of the present case. */
static char script_name[] = "case-XXXXXX";

static void remove_script(void)
{
    unlink(script_name);
}

static void write_script(const AVBPrint *script)
{
    static int exists;
    FILE *file;

    if (!exists) {
        const int descriptor = mkstemp(script_name);

        CHECK(descriptor >= 0 && !close(descriptor) && !atexit(remove_script));
        exists = 1;
    }
    file = fopen(script_name, "w");
    CHECK(file && av_bprint_is_complete(script));
    CHECK(fputs(script->str, file) >= 0 && !fclose(file));
    av_log(NULL, AV_LOG_VERBOSE, "%s:\n%s", script_name, script->str);
}

static void add_event(Case *c, AVBPrint *script)
{
    av_bprintf(script, "Dialogue: %u,", case_below(c, 3));
    av_bprintf(script, "0:00:%s,", case_word(c, "00.00 00.00 00.00 00.00 00.00 00.30 01.00"));
    av_bprintf(script, "0:00:%s,Default,", case_word(c, "09.00 09.00 09.00 09.00 01.20"));
    av_bprintf(script, "{\\an%d", case_between(c, 1, 9));
    if (case_one_in(c, 3)) {
        av_bprintf(script, "\\move(%d,", case_between(c, -10, 110));
        av_bprintf(script, "%d,50,50,0,2000)", case_between(c, -10, 110));
    }
    av_bprintf(script, "%s}",
               case_word(c, "\\b1 \\frz30 \\blur2 \\fad(900,0) \\k40 \\alpha&HC0& "
                            "\\clip(11,21,73,87) \\fscx400 \\be1 \\3c&H10E080&"));
    if (case_one_in(c, 4))
        av_bprintf(script, "{\\p1}m 0 0 l 140 9 90 130 3 70\n");
    else
        av_bprintf(script, "%s\n", case_word(c, "Ag Two\\Nlines Wide_enough_to_be_clipped i"));
}

static void make_ass(Case *c, AVBPrint *script)
{
    av_bprintf(script, "[Script Info]\nScriptType: v4.00+\nPlayResX: 100\nPlayResY: 100\n");
    av_bprintf(script, "YCbCr Matrix: %s\n", case_word(c, "None TV.601 TV.709 PC.709 PC.240M"));
    av_bprintf(script,
               "\n[V4+ Styles]\nFormat: Name, Fontname, Fontsize, PrimaryColour, "
               "SecondaryColour, OutlineColour, BackColour, BorderStyle, Outline, Shadow\n");
    av_bprintf(script, "Style: Default,Sans,%d", case_between(c, 15, 80));
    for (int i = 0; i < 4; i++)
        av_bprintf(script, ",&H%08X", av_lfg_get(&c->rng) >> 8 * (i & 1));
    av_bprintf(script, ",%s,", case_word(c, "1 1 3"));
    av_bprintf(script, "%u,", case_below(c, 4));
    av_bprintf(script, "%u\n", case_below(c, 4));

    av_bprintf(script, "\n[Events]\nFormat: Layer, Start, End, Style, Text\n");
    for (int n = case_between(c, 2, 5); n > 0; n--)
        add_event(c, script);
}

static void make_subrip(Case *c, AVBPrint *script)
{
    av_bprintf(script, "1\n00:00:00,000 --> 00:00:09,000\n<i>Some</i> words\n\n");
    av_bprintf(script, "2\n00:00:00,%03u --> 00:00:01,500\n", case_below(c, 1000));
    av_bprintf(script, "<font color=\"#20F080\">and more</font>\n");
}

static void add_subtitles(Case *c, const char *twin)
{
    const int is_subrip = !strcmp(twin, "subtitles_gpu") && case_one_in(c, 2);
    AVBPrint script;

    av_bprint_init(&script, 0, AV_BPRINT_SIZE_UNLIMITED);
    if (is_subrip)
        make_subrip(c, &script);
    else
        make_ass(c, &script);
    write_script(&script);
    av_bprint_finalize(&script, NULL);

    case_add(c, "%s=%s", twin, script_name);
    case_add(c, ":alpha=%u", case_below(c, 2));
    case_add(c, ":shaping=%s", case_word(c, "auto simple complex"));
    if (case_one_in(c, 4))
        case_add(c, ":original_size=%s", case_word(c, "64x48 100x30"));
    if (is_subrip)
        case_add(c, ":force_style='Fontsize=%d,MarginV=0'", case_between(c, 60, 200));
}

/** Put so many glyphs on one spot that they take several runs of the kernel. */
static void add_pile(Case *c)
{
    case_add(c, "fontsize=9:line_spacing=-11:borderw=1:shadowx=1:boxh=30:y_align=font:text='");
    for (int n = case_between(c, 30, 120); n > 0; n--)
        case_add(c, "%s\n", case_word(c, "Ag.W Wi#A"));
    case_add(c, "'");
}

static void add_line(Case *c)
{
    case_add(c, "fontsize=%s:", case_word(c, "7 12 12 25 60 10+3*n"));
    case_add(c, "text='%s'",
             case_word(c, "Ag Ag #%{n} %{pts} W%{pict_type} #%{metadata\\:key} "
                          "Two\nlines A_line_that_is_wider_than_most_pictures"));
    if (case_one_in(c, 8))
        case_add(c, ":timecode='01\\:02\\:03\\:04':r=25");
    if (case_one_in(c, 3))
        case_add(c, ":borderw=%d", case_between(c, 1, 3));
    if (case_one_in(c, 3))
        case_add(c, ":shadowx=%d:shadowy=1", case_between(c, -3, 3));
    if (case_one_in(c, 6))
        case_add(c, ":boxw=%d:boxh=9:text_align=C+M", case_between(c, 1, 200));
}

static void add_drawtext(Case *c)
{
    case_add(c, "drawtext_gpu=");
    if (case_one_in(c, 10))
        add_pile(c);
    else
        add_line(c);
    case_add(c, ":x=%s", case_word(c, "0 1 -3 w/3 (w-tw)/2 w-tw+2 1.3*n w-3"));
    case_add(c, ":y=%s", case_word(c, "0 1 -2 h/3 (h-th)/2 h-th+1 0.7*n h-2"));
    case_add(c, ":fontcolor=%s", case_word(c, COLOURS));
    case_add(c, ":bordercolor=%s", case_word(c, COLOURS));
    case_add(c, ":shadowcolor=%s", case_word(c, COLOURS));
    if (!case_one_in(c, 3)) {
        case_add(c, ":box=1:boxcolor=%s", case_word(c, COLOURS));
        case_add(c, ":boxborderw=%s", case_word(c, "0 1 2 3|6 1|2|3|4 500"));
    }
    if (case_one_in(c, 4))
        case_add(c, ":alpha=%s", case_word(c, "0.5 n/4 0.99"));
    if (case_one_in(c, 6))
        case_add(c, ":fix_bounds=1");
    case_add_timeline(c);

    case_maybe_command(c, "text=Other fontsize=20 x=w/2-n borderw=2 boxcolor=green@0.3 box=0 "
                          "fontcolor=bogus font=Serif");
    if (!*c->command)
        case_maybe_command(c, "reinit=text=New reinit=fontsize=30:y=n");
}

void case_text(Case *c, const char *twin)
{
    const AVPixFmtDescriptor *desc;

    c->format         = case_format(c, twin);
    c->width          = case_size(c, 1);
    c->height         = case_size(c, 1);
    c->padding_counts = 1;
    desc              = av_pix_fmt_desc_get(c->format);
    if (desc->log2_chroma_w && !strstr(desc->name, "yuvj") && case_one_in(c, 2)) {
        c->range  = case_between(c, AVCOL_RANGE_MPEG, AVCOL_RANGE_JPEG);
        c->matrix = AVCOL_SPC_BT709;
    }

    if (!strcmp(twin, "drawtext_gpu")) {
        add_drawtext(c);
    } else {
        c->timed = !case_one_in(c, 4);
        add_subtitles(c, twin);
    }
    /* What pad does with an odd last row depends on whether the filter before it works in place. */
    if (case_one_in(c, 8) && desc->log2_chroma_h == 1 && c->width > 1 && c->height > 1)
        case_add(c, ",%s=iw+8:ih+8:2:2", case_word(c, "pad pad_gpu"));
}

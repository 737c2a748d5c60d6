/* Gives every option of every twin values that are no numbers, infinite or overflowing, both in its
 * graph and as a command. The twin must do just what its original does, and explain each refusal.
 * Before FFmpeg 9.0 the originals are no reference, and do not run.
 * usage: extremes [PATTERN]     runs the cases whose description holds PATTERN
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <signal.h>
#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/opt.h"
#include "harness.h"

#define NB_FRAMES 3
#define EXACT     "+accurate_rnd+bitexact"
#define BLUR      "1 2 1 2 4 2 1 2 1"
#define MATRICES  "=0m=" BLUR ":1m=" BLUR ":2m=" BLUR ":3m=" BLUR

/* clang-format off */
static const char *const values[] = {
    "nan",  "inf", "-inf", "-0", "", "1e-45", "1e-320", "1000", "-1000", "-5", "100", "1e30", "-1e30", "3.4e38",
    "1e300", "-1e300", "1e999", "2147483646", "2147483647", "2147483648", "-2147483647",
    "-2147483648", "-2147483649", "4294967295", "4294967312", "9223372036854775807",
    "-9223372036854775808", "18446744073709551632",
};

/** Where else a value can stand in options of a type and, unless that is NULL, of some names. */
static const struct {
    enum AVOptionType type;
    const char *names, *before, *after;
} forms[] = {
    { AV_OPT_TYPE_STRING,   "x,y,w,h",     "if(eq(n,1),", ",8)" },
    { AV_OPT_TYPE_STRING,   "size",        "", "x16" },
    { AV_OPT_TYPE_STRING,   "size",        "16x", "" },
    { AV_OPT_TYPE_STRING,   "0m,3m",       "1 1 1 1 ", " 1 1 1 1" },
    { AV_OPT_TYPE_STRING,   "0m",          "2147483647 0 0 0 0 0 0 -2147483647 ", "" },
    { AV_OPT_TYPE_RATIONAL, NULL,          "1/", "" },
    { AV_OPT_TYPE_COLOR,    NULL,          "red@", "" },
};

/** The graphs in which twins are tried, if not by themselves. An option is added at the end. */
static const struct Setting {
    const char *twin, *before, *after, *formats;
    const char *only; ///< the options to try, if not all
} settings[] = {
    { "convolution_gpu", "", MATRICES, "yuva444p,yuva444p16" },
    { "convolution_gpu", "", MATRICES ":0mode=row", "gray,gray16", "0m,0rdiv,0bias" },
    { "crop_gpu",    "", "=20:12", "yuv420p" },
    { "pad_gpu",     "", "=60:40", "yuva420p" },
    { "gblur_gpu",   "", "=1.5", "yuv420p,yuv444p16,gbrpf32" },
    { "overlay_gpu", "split[a][b];[b]crop=12:8[c];[a][c]", "=4:2", "yuva420p" },
    { "overlay_gpu", "split[a][b];[b]crop=12:8[c];[a][c]", "=4:2:eval=init", "yuva420p", "x,y" },
    { "scale_gpu",   "", "=24:20:flags=bicubic" EXACT, "yuv420p" },
    { "scale_gpu",   "", "=flags=bicubic" EXACT, "yuv420p", "size" },
    { "scale_gpu",   "", "=24:20:eval=frame:flags=bicubic" EXACT, "yuv420p", "w,h" },
    { "scale_gpu",   "", "=24:-2:force_original_aspect_ratio=increase:force_divisible_by=256:"
                         "flags=bicubic" EXACT, "gray", "w,h" },
    { "scale_gpu",   "", "=50:14:flags=bicubic" EXACT, "yuv444p16", "param0,param1" },
    { "scale_gpu",   "", "=50:14:flags=lanczos" EXACT, "yuv420p,yuv444p16", "param0" },
    { "scale_gpu",   "", "=50:14:scaler=lanczos:flags=" EXACT, "gray", "param0" },
    { "scale_gpu",   "", "=50:14:scaler_sub=lanczos:flags=" EXACT, "yuv420p", "param0" },
    { "scale_gpu",   "", "=50:14:flags=gauss" EXACT, "yuv420p,yuv444p16", "param0" },
    { "scale_gpu",   "", "=20:45:flags=gauss" EXACT, "yuv420p,nv12,yuyv422,p010", "param0" },
    { "scale_gpu",   "", "=50:14:flags=experimental" EXACT, "yuv420p,yuv444p16", "param0" },

    /* Options that are alike are tried once, and those that name a file are not. */
    { "colorchannelmixer_gpu", "", "=0.5:1:pc=lum:pa=1", "rgba", "rr,ab,pc,pa" },
    { "colorspace_gpu", "", "=bt709:iall=bt470bg:fast=1", "yuv420p", "range,irange,trc,dither,wpadapt" },
    { "curves_gpu",   "", "=vintage", "gbrp", "preset,r,interp" },
    { "eq_gpu",       "", "=1.2", "yuv420p", "contrast,brightness,saturation,gamma,gamma_weight" },
    { "fade_gpu",     "", "=in:0:4", "yuv420p10", "type,start_frame,nb_frames,start_time,duration" },
    { "haldclut_gpu", "split[a][b];[b]crop=8:8[c];[a][c]", "", "rgb24" },
    { "hue_gpu",      "", "=s=2", "yuv420p", "h,s,b" },
    { "lut_gpu",      "", "=negval", "gray", "c0" },
    { "lut3d_gpu",    "", "", "gbrp", "interp" },
    { "lutrgb_gpu",   "", "=0:0:0", "rgba", "c3" },
    { "lutyuv_gpu",   "", "=0:0:0", "yuva420p", "c3" },
    { "ass_gpu",       "", "=tests/gpu/fate/words.ass", "yuva420p", "alpha" },
    { "subtitles_gpu", "", "=tests/gpu/fate/words.ass", "yuva420p", "stream_index" },
    { "drawtext_gpu",  "", "=text=Ag:box=1", "yuva420p", "boxcolor,start_number" },
    { "hstack_gpu",    "split,", "", "yuv420p", "shortest" },
    { "vstack_gpu",    "split,", "", "yuv420p", "shortest" },
    { "xstack_gpu",    "split,", "=layout=0_0|w0_0", "yuv420p", "shortest" },
    { "decimate_gpu",  "", "=2", "yuv420p", "cycle,dupthresh,scthresh,blockx,blocky" },
    { "fieldmatch_gpu", "", "=field=top", "yuv420p", "mode,y0,y1,scthresh,cthresh,combpel" },
    { "boxblur_gpu",   "", "=2:1", "yuv420p", "luma_radius,chroma_radius" },
    { "hqdn3d_gpu",    "", "", "yuv420p", "luma_spatial,luma_tmp" },
    { "nlmeans_gpu",   "", "=p=3:r=3", "gray", "s,p" },
};

/** The manual lists these as differences, or the original lacks the option, so the twin only has to
 * survive them. */
static const char *const different[] = {
    "mode='2'", "threads='2", "bitexact:format='", "range='21474836", "range='-21474836",
};

/** What the manual says that only a twin refuses: a part of the case, and a part of the message. */
static const struct {
    const char *description, *message;
} documented_refusals[] = {
    { "lanczos",         "param0 must be above 0 and at most 25" },
    { "gauss",           "param0 must be at least 0" },
    { "gauss",           "The scaling weights vanish" },
    { "boxblur_gpu",     "A radius of" },
    { "then coupling=",  "coupling needs planes of one size" },
    { "pc='6'",          "pc=pwr needs" },
    { "dither='1'",      "dither=fsb passes" },
    /* The original's conversion to int is undefined, and only here does it go on with the result. */
    { "force_divisible_by=256", "' gives " },
    /* FFmpeg crashes when it logs this for a filter without a class. */
    { "flip_gpu and then enable=", "Error when evaluating the expression" },
};
/* clang-format on */

/** One value for one option. */
typedef struct Case {
    char graph[512];
    AVFrame *const *frames;
    const char *target;  ///< the filter that gets the command
    const char *command; ///< NULL if the option is in the graph
    const char *value;
} Case;

enum Outcome {
    TAKEN,
    COMMAND_REFUSED,
    GRAPH_FAILED,
};

static Graph untouched; ///< the twin's result in the current setting, without a command
static const char *pattern = "";
static char current[1024]; ///< describes the case
static char errors[4096];  ///< logged during the case
static int nb_cases, nb_taken, nb_failed;

static void keep_errors(void *object, int level, const char *format, va_list arguments)
{
    const size_t used = strlen(errors);
    va_list copy;

    va_copy(copy, arguments);
    if ((level & 0xFF) <= AV_LOG_ERROR)
        vsnprintf(errors + used, sizeof(errors) - used, format, copy);
    va_end(copy);
    if (*pattern || level <= AV_LOG_PANIC)
        av_log_default_callback(object, level, format, arguments);
}

/** A handler of fatal signals. */
static void print_current_case(int number)
{
    if (write(2, current, sizeof(current)) >= 0)
        raise(number);
}

/** @param is_twin whether to go on after a refused command, which leaves some originals broken */
static enum Outcome run(Graph *g, const Case *c, int is_twin)
{
    enum Outcome outcome = TAKEN;

    if (graph_open(g, c->graph, c->frames[0]) < 0)
        return GRAPH_FAILED;
    for (int i = 0; i <= NB_FRAMES; i++) {
        if (c->command && i == 1 &&
            avfilter_graph_send_command(g->graph, c->target, c->command, c->value, NULL, 0, 0) < 0)
            outcome = COMMAND_REFUSED;
        if (outcome == COMMAND_REFUSED && !is_twin)
            break;
        if (graph_push(g, c->frames[i]) < 0)
            return GRAPH_FAILED;
    }
    return outcome;
}

static enum Outcome run_original(Graph *g, const Case *twin_case)
{
    Case c = *twin_case;
    enum Outcome outcome;

    av_strlcpy(c.graph, with_originals(twin_case->graph), sizeof(c.graph));
    c.target = with_originals(twin_case->target);
    av_strlcat(current, " (original)", sizeof(current));
    use_plain_c(1);
    outcome = run(g, &c, 0);
    use_plain_c(0);
    current[strlen(current) - strlen(" (original)")] = '\0';
    return outcome;
}

/** Tell whether the original is the reference for the case whose twin has just run. */
static int is_comparable(enum Outcome outcome)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(different); i++)
        if (outcome == TAKEN && strstr(current, different[i]))
            return 0;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(documented_refusals); i++)
        if (outcome != TAKEN && strstr(current, documented_refusals[i].description) &&
            strstr(errors, documented_refusals[i].message))
            return 0;
    return GPU_HOST >= 9;
}

/** @return NULL, or what is wrong with the twin's result */
static const char *judge(const Case *c, const Graph *twin, enum Outcome outcome)
{
    static Graph original;
    const char *difference = NULL;
    enum Outcome wanted;

    if (outcome != TAKEN && !*errors)
        return "it is refused without a message";
    if (outcome == COMMAND_REFUSED)
        difference = compare_sinks(twin->sinks, untouched.sinks, 0);
    if (difference || !is_comparable(outcome))
        return difference;

    wanted = run_original(&original, c);
    if (outcome == TAKEN && wanted == TAKEN)
        difference = compare_sinks(twin->sinks, original.sinks, 0);
    else if (outcome == TAKEN)
        difference = "only the original refuses it";
    else if (wanted == TAKEN)
        difference = "only the twin refuses it";
    graph_close(&original);
    return difference;
}

static void try_value(const struct Setting *s, AVFrame *const *frames, const char *option,
                      const char *value, int as_command)
{
    static Graph twin;
    Case c = { .frames = frames, .target = s->twin, .value = value };
    const char *difference;
    enum Outcome outcome;

    snprintf(c.graph, sizeof(c.graph), "%s%s%s", s->before, s->twin, s->after);
    if (as_command)
        c.command = option;
    else
        av_strlcatf(c.graph, sizeof(c.graph), "%c%s='%s'", *s->after ? ':' : '=', option, value);
    memset(current, 0, sizeof(current));
    snprintf(current, sizeof(current), "format=%s,%s", av_get_pix_fmt_name(frames[0]->format),
             c.graph);
    if (as_command)
        av_strlcatf(current, sizeof(current), " and then %s='%s'", option, value);
    if (!strstr(current, pattern))
        return;

    *errors    = '\0';
    outcome    = run(&twin, &c, 1);
    difference = judge(&c, &twin, outcome);
    if (difference)
        fprintf(stderr, "%s: %s\n", current, difference);
    nb_cases++;
    nb_taken += outcome == TAKEN;
    nb_failed += difference != NULL;
    graph_close(&twin);
}

static void try_text(const struct Setting *s, AVFrame *const *frames, const AVOption *o,
                     const char *before, const char *value, const char *after)
{
    const int is_flags = av_match_name(o->name, "flags,sws_flags");
    char text[128];

    snprintf(text, sizeof(text), "%s%s%s%s", before, value, after, is_flags ? EXACT : "");
    try_value(s, frames, o->name, text, 0);
    if (o->flags & AV_OPT_FLAG_RUNTIME_PARAM)
        try_value(s, frames, o->name, text, 1);
}

static void try_option(const struct Setting *s, AVFrame *const *frames, const AVOption *o)
{
    char bound[32];

    for (size_t v = 0; v < FF_ARRAY_ELEMS(values); v++) {
        try_text(s, frames, o, "", values[v], "");
        for (size_t f = 0; f < FF_ARRAY_ELEMS(forms); f++)
            if (forms[f].type == o->type &&
                (!forms[f].names || av_match_name(o->name, forms[f].names)))
                try_text(s, frames, o, forms[f].before, values[v], forms[f].after);
    }
    if (o->min < o->max) {
        snprintf(bound, sizeof(bound), "%.17g", o->min);
        try_text(s, frames, o, "", bound, "");
        snprintf(bound, sizeof(bound), "%.17g", o->max);
        try_text(s, frames, o, "", bound, "");
    }
}

static void try_class(const struct Setting *s, AVFrame *const *frames, const AVClass *class)
{
    const AVOption *previous = NULL;
    const AVClass *child;
    void *state = NULL;

    for (const AVOption *o = NULL; (o = av_opt_next(&class, o)); previous = o) {
        const int is_alias = previous && previous->offset == o->offset;

        if (o->type == AV_OPT_TYPE_CONST || av_match_name(o->name, "device,async_depth"))
            continue;
        if (s->only ? av_match_name(o->name, s->only) : !is_alias)
            try_option(s, frames, o);
    }
    while (!s->only && (child = av_opt_child_class_iterate(class, &state)))
        try_class(s, frames, child);
}

static void try_setting(const struct Setting *s, const AVFilter *twin)
{
    static const AVOption enable = { "enable", .flags = AV_OPT_FLAG_RUNTIME_PARAM };
    char formats[64], *rest = formats;
    const int before = nb_taken;

    if (GPU_HOST < 9 && strstr(s->after, ":scaler"))
        return;
    av_strlcpy(formats, s->formats, sizeof(formats));
    for (const char *name; (name = av_strtok(rest, ",", &rest));) {
        AVFrame *frames[NB_FRAMES + 1] = { NULL };
        Case plain                     = { .frames = frames };

        for (int i = 0; i < NB_FRAMES; i++) {
            frames[i]      = make_frame(av_get_pix_fmt(name), 36, 28, i ? NOISE : EXTREMES, i);
            frames[i]->pts = i;
            frames[i]->sample_aspect_ratio = av_make_q(1, 1);
        }
        snprintf(plain.graph, sizeof(plain.graph), "%s%s%s", s->before, s->twin, s->after);
        CHECK(run(&untouched, &plain, 1) == TAKEN);
        try_class(s, frames, twin->priv_class);
        if (!s->only && name == formats && twin->flags & AVFILTER_FLAG_SUPPORT_TIMELINE)
            try_option(s, frames, &enable);
        graph_close(&untouched);
        for (int i = 0; i < NB_FRAMES; i++)
            av_frame_free(&frames[i]);
    }
    if (!*pattern && nb_taken == before) {
        fprintf(stderr, "%s%s takes no value at all\n", s->twin, s->after);
        nb_failed++;
    }
}

int main(int argc, char **argv)
{
    static const int fatal_signals[]       = { SIGSEGV, SIGABRT, SIGFPE, SIGTERM };
    const struct sigaction on_fatal_signal = { .sa_handler = print_current_case,
                                               .sa_flags   = SA_RESETHAND };
    AVGPUContext *gpu                      = open_device();
    const AVFilter *twin;
    void *state = NULL;

    pattern = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < FF_ARRAY_ELEMS(fatal_signals); i++)
        sigaction(fatal_signals[i], &on_fatal_signal, NULL);
    av_log_set_callback(keep_errors);
    scale_first();

    while ((twin = av_filter_iterate(&state))) {
        const AVFilter *original = original_of(twin);
        int listed               = 0;

        if (!original)
            continue;
        for (size_t i = 0; i < FF_ARRAY_ELEMS(settings); i++) {
            if (!strcmp(settings[i].twin, twin->name)) {
                try_setting(&settings[i], twin);
                listed = 1;
            }
        }
        if (!listed)
            try_setting(&(struct Setting){ twin->name, "", "", "yuv420p,yuv444p16" }, twin);
    }
    fprintf(stderr, "%d cases, %d taken, %d failed\n", nb_cases, nb_taken, nb_failed);
    av_gpu_unref(&gpu);
    return nb_failed || !nb_cases;
}

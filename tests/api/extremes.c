/* Gives every option of every twin values that are no numbers, infinite or overflowing, both in its
 * graph and as a command. The twin must refuse with a message, or do just what its original does.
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
};

/** The manual lists these as differences, so the twin only has to survive them. */
static const char *const different[] = { "mode='2'", "threads='2" };
/* clang-format on */

static Graph untouched; ///< the twin's result in the current setting, without a command
static const char *pattern = "";
static char current[1024];
static int errors_logged, nb_cases, nb_taken, nb_failed;

static void count_errors(void *object, int level, const char *format, va_list arguments)
{
    errors_logged += (level & 0xFF) <= AV_LOG_ERROR;
    if (*pattern || level <= AV_LOG_PANIC)
        av_log_default_callback(object, level, format, arguments);
}

static void name_culprit(int number)
{
    if (write(2, current, sizeof(current)) >= 0)
        raise(number);
}

/** @param refused receives whether the command was. @param option NULL for no command */
static int run(Graph *g, const char *graph, AVFrame *const *frames, const char *target,
               const char *option, const char *value, int *refused)
{
    int ret = graph_open(g, graph, frames[0]);

    for (int i = 0; i <= NB_FRAMES && ret >= 0; i++) {
        if (option && i == 1)
            *refused = avfilter_graph_send_command(g->graph, target, option, value, NULL, 0, 0) < 0;
        ret = graph_push(g, frames[i]);
    }
    return ret;
}

static void try_value(const struct Setting *s, AVFrame *const *frames, const char *option,
                      const char *value, int as_command)
{
    static Graph twin, original;
    int refused = 0, original_refused = 0, comparable = GPU_HOST >= 9, ret;
    const char *found = NULL, *command = as_command ? option : NULL;
    char graph[512], target[32];

    snprintf(graph, sizeof(graph), "%s%s%s", s->before, s->twin, s->after);
    if (!as_command)
        av_strlcatf(graph, sizeof(graph), "%c%s='%s'", *s->after ? ':' : '=', option, value);
    memset(current, 0, sizeof(current));
    snprintf(current, sizeof(current), "format=%s,%s", av_get_pix_fmt_name(frames[0]->format),
             graph);
    if (as_command)
        av_strlcatf(current, sizeof(current), " and then %s='%s'", option, value);
    if (!strstr(current, pattern))
        return;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(different); i++)
        comparable &= !strstr(current, different[i]);

    nb_cases++;
    errors_logged = 0;
    ret           = run(&twin, graph, frames, s->twin, command, value, &refused);
    if ((ret < 0 || refused) && !errors_logged) {
        found = "it is refused without a message";
    } else if (ret >= 0 && refused) {
        found = compare_sinks(twin.sinks, untouched.sinks, 0);
    } else if (ret >= 0 && comparable) {
        av_strlcat(current, " (original)", sizeof(current));
        av_strlcpy(target, with_originals(s->twin), sizeof(target));
        use_plain_c(1);
        ret = run(&original, with_originals(graph), frames, target, command, value,
                  &original_refused);
        use_plain_c(0);
        found = ret < 0 || original_refused ? "only the original refuses it"
                                            : compare_sinks(twin.sinks, original.sinks, 0);
    }
    nb_taken += ret >= 0 && !refused;
    if (found)
        fprintf(stderr, "%s: %s\n", current, found);
    nb_failed += found != NULL;
    graph_close(&twin);
    graph_close(&original);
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
    for (int i = 0; i < 2 && o->min < o->max; i++) {
        snprintf(bound, sizeof(bound), "%.17g", i ? o->max : o->min);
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

        if (s->only ? av_match_name(o->name, s->only) : !is_alias && o->type != AV_OPT_TYPE_CONST)
            if (!av_match_name(o->name, "device,async_depth"))
                try_option(s, frames, o);
    }
    while (!s->only && (child = av_opt_child_class_iterate(class, &state)))
        try_class(s, frames, child);
}

static void try_setting(const struct Setting *s, const AVFilter *twin)
{
    static const AVOption enable = { "enable", .flags = AV_OPT_FLAG_RUNTIME_PARAM };
    char graph[512], formats[64], *rest = formats;
    const int before = nb_taken;

    if (GPU_HOST < 9 && strstr(s->after, ":scaler"))
        return;
    av_strlcpy(formats, s->formats, sizeof(formats));
    for (const char *name; (name = av_strtok(rest, ",", &rest));) {
        AVFrame *frames[NB_FRAMES + 1] = { NULL };

        for (int i = 0; i < NB_FRAMES; i++) {
            frames[i]      = make_frame(av_get_pix_fmt(name), 36, 28, i ? NOISE : EXTREMES, i);
            frames[i]->pts = i;
            frames[i]->sample_aspect_ratio = av_make_q(1, 1);
        }
        snprintf(graph, sizeof(graph), "%s%s%s", s->before, s->twin, s->after);
        CHECK(run(&untouched, graph, frames, NULL, NULL, NULL, NULL) >= 0);
        try_class(s, frames, twin->priv_class);
        if (!s->only && name == formats && twin->flags & AVFILTER_FLAG_SUPPORT_TIMELINE)
            try_option(s, frames, &enable);
        graph_close(&untouched);
        for (int i = 0; i < NB_FRAMES; i++)
            av_frame_free(&frames[i]);
    }
    if (!*pattern && nb_taken == before) {
        fprintf(stderr, "%s takes no value at all\n", graph);
        nb_failed++;
    }
}

int main(int argc, char **argv)
{
    const struct sigaction last_words = { .sa_handler = name_culprit, .sa_flags = SA_RESETHAND };
    AVGPUContext *gpu                 = open_device();
    const AVFilter *twin;
    void *state = NULL;

    pattern = argc > 1 ? argv[1] : "";
    for (const int *number = (const int[]){ SIGSEGV, SIGABRT, SIGFPE, SIGTERM, 0 }; *number;)
        sigaction(*number++, &last_words, NULL);
    av_log_set_callback(count_errors);
    scale_first();

    while ((twin = av_filter_iterate(&state))) {
        const AVFilter *original = avfilter_get_by_name(with_originals(twin->name));
        int listed               = 0;

        if (!original || original == twin)
            continue;
        for (size_t i = 0; i < FF_ARRAY_ELEMS(settings); i++)
            if (!strcmp(settings[i].twin, twin->name) && ++listed)
                try_setting(&settings[i], twin);
        if (!listed)
            try_setting(&(struct Setting){ twin->name, "", "", "yuv420p,yuv444p16" }, twin);
    }
    fprintf(stderr, "%d cases, %d taken, %d failed\n", nb_cases, nb_taken, nb_failed);
    av_gpu_unref(&gpu);
    return nb_failed || !nb_cases;
}

/* Runs one form of a command, and compares what two runs gave.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/frame.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "../api/check.h"
#include "child.h"
#include "result.h"

/* In seconds. Twins may have to compile their programs first. */
#define CPU_TIMEOUT   30
#define TWINS_TIMEOUT 180

/** @return the length of the report on a frame that begins at text, from "n:" to its type, or 0 */
static size_t frame_length(const char *text)
{
    const char *rest, *type;

    if (!av_strstart(text, "n:", &rest))
        return 0;
    rest += strspn(rest, " 0123456789");
    if (!av_strstart(rest, "pts:", NULL))
        return 0;
    type = strstr(rest, " type:");
    if (!type || type > rest + strcspn(rest, "\n"))
        return 0;
    return type + strlen(" type:I") - text;
}

/** @return the length of the longest value of a colour label that text begins with */
static size_t colour_name_length(const char *text)
{
    size_t longest = 0;

    for (int value = 0; value < 32; value++) {
        const char *const names[] = { av_color_range_name(value), av_color_space_name(value),
                                      av_color_primaries_name(value),
                                      av_color_transfer_name(value) };

        for (size_t i = 0; i < FF_ARRAY_ELEMS(names); i++) {
            if (names[i] && av_strstart(text, names[i], NULL))
                longest = FFMAX(longest, strlen(names[i]));
        }
    }
    return longest;
}

/** @return the length of the colour label that begins at text, or 0 */
static size_t label_length(const char *text)
{
    static const char *const keys[] = { "color_range:", "color_space:", "color_primaries:",
                                        "color_trc:" };
    const char *value;

    for (size_t i = 0; i < FF_ARRAY_ELEMS(keys); i++) {
        if (av_strstart(text, keys[i], &value))
            return value - text + colour_name_length(value);
    }
    return 0;
}

/** @return the length of the name of side data that begins at text, or 0 */
static size_t side_data_length(const char *text)
{
    for (int type = 0; type < 100; type++) {
        const char *name = av_frame_side_data_name(type);

        if (name && av_strstart(text, name, NULL))
            return strlen(name);
    }
    return 0;
}

/**
 * Pick showinfo's words out of a log. Other threads write into the middle of its lines, so each
 * item is found by itself.
 */
static char *frame_properties(const char *log)
{
    int in_side_data = 0;
    AVBPrint items;
    char *text;

    av_bprint_init(&items, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (const char *p = log; *p; p++) {
        size_t length = frame_length(p) + label_length(p);

        if (av_strstart(p, "side data - ", NULL))
            in_side_data = 1;
        if (av_strstart(p, "region: (", NULL) || av_strstart(p, "alpha_mode:", NULL))
            length = strcspn(p, "\n");
        if (in_side_data && !length)
            length = side_data_length(p);
        if (length) {
            av_bprintf(&items, "%.*s\n", (int)length, p);
            in_side_data = 0;
            p += length - 1;
        }
    }
    CHECK(av_bprint_finalize(&items, &text) >= 0);
    return text;
}

/** Whether the log has the totals of a device of the right API that has run a kernel. */
static int device_worked(const char *log, const char *device)
{
    const char *totals = strstr(log, "): uploads=");
    const char *runs;
    char api[32];

    if (!totals)
        return 0;
    snprintf(api, sizeof(api), "%.*s/", (int)strcspn(device, "/"), device);
    if (strcmp(device, "auto") != 0 && !av_stristr(log, api))
        return 0;
    for (runs = strstr(totals, " runs="); runs; runs = strstr(runs + 1, " runs=")) {
        if (runs[strlen(" runs=")] != '0')
            return 1;
    }
    return 0;
}

static char *take_file(const char *path)
{
    char *text = child_read(path);

    remove(path);
    return text;
}

void result_get(Result *result, const char *ffmpeg, const Command *c, const char *device)
{
    char arguments[COMMAND_SIZE], path[32], *log;

    if (device) {
        CHECK(setenv("AVGPU_DEVICE", device, 1) == 0);
        CHECK(setenv("AVGPU_ASYNC_DEPTH", c->async_depth, 1) == 0);
        command_spell(c, FORM_TWINS, arguments);
        result->status = child_run(ffmpeg, arguments, TWINS_TIMEOUT);
    } else {
        command_spell(c, FORM_CPU, arguments);
        result->status = child_run(ffmpeg, arguments, CPU_TIMEOUT);
    }

    for (int i = 0; i < MAX_OUTPUTS; i++) {
        snprintf(path, sizeof(path), OUTPUT_FILE, i);
        result->parts[i] = take_file(path);
        /* After a failure, an output that no frame has reached gets a makeshift header. */
        if (result->status != 0 && !strstr(result->parts[i], "\n0, "))
            result->parts[i][0] = 0;
    }
    log                            = child_read(CHILD_LOG);
    result->parts[PART_PROPERTIES] = frame_properties(log);
    result->parts[PART_METADATA]   = take_file(METADATA_FILE);
    result->device_worked          = device && device_worked(log, device);
    av_free(log);
}

void result_free(Result *result)
{
    for (int i = 0; i < NB_PARTS; i++)
        av_freep(&result->parts[i]);
}

static int count_lines(const char *text)
{
    int lines = 0;

    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static void describe(int part, const char *want, const char *got, char *how, size_t size)
{
    size_t line = 0;

    if (part == PART_PROPERTIES)
        av_strlcpy(how, "showinfo", size);
    else if (part == PART_METADATA)
        av_strlcpy(how, METADATA_FILE, size);
    else
        snprintf(how, size, OUTPUT_FILE, part);
    av_strlcatf(how, size, " has %d lines for the CPU's %d", count_lines(got), count_lines(want));

    for (size_t i = 0; want[i] && want[i] == got[i]; i++) {
        if (want[i] == '\n')
            line = i + 1;
    }
    av_strlcatf(how, size, "\n#   CPU:   %.*s", (int)strcspn(want + line, "\n"), want + line);
    av_strlcatf(how, size, "\n#   other: %.*s", (int)strcspn(got + line, "\n"), got + line);
}

/** @return the length of a part of PROBE's without its report on the last frame */
static size_t length_before_last_frame(const Result *result, int part)
{
    const char *start = part == PART_PROPERTIES ? "\nn:" : "\nframe:";
    const char *text  = result->parts[part];
    const char *last  = text;

    for (const char *p = strstr(text, start); p; p = strstr(p + 1, start))
        last = p;
    return last - text;
}

/** @return how many bytes of a part do not depend on a race between ffmpeg's threads */
static size_t defined_length(const Command *c, const Result *result, int part)
{
    /* A graph runs on for a while after its output has ended. Then the decoder is flushed at
     * whichever packet it has reached, and gives its last reference frame out of turn. */
    if (c->stops_early && part >= PART_PROPERTIES)
        return length_before_last_frame(result, part);
    /* A failure stops the threads wherever they are. */
    if (result->status != 0)
        return strlen(result->parts[part]);
    return strlen(result->parts[part]) + 1;
}

int result_differs(const Command *c, const Result *want, const Result *got, char *how, size_t size)
{
    if (got->status != want->status) {
        snprintf(how, size, "status %d for the CPU's %d (%d is a timeout, %d+N signal N)",
                 got->status, want->status, CHILD_TIMEOUT, CHILD_SIGNAL);
        return 1;
    }
    for (int part = 0; part < NB_PARTS; part++) {
        const size_t length = FFMIN(defined_length(c, want, part), defined_length(c, got, part));

        if (memcmp(want->parts[part], got->parts[part], length) != 0) {
            describe(part, want->parts[part], got->parts[part], how, size);
            return 1;
        }
    }
    return 0;
}

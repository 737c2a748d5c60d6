/* avgpu filters
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>
#include <string.h>

#include "libavfilter/avfilter.h"
#include "avgpu.h"
#include "json.h"

#define SUFFIX "_gpu"

static int is_ours(const AVFilter *filter)
{
    const char *last_word = strrchr(filter->name, '_');

    return last_word && !strcmp(last_word, SUFFIX);
}

/** @return the name of the filter of which one of ours is the twin, or NULL */
static const char *original_of(const AVFilter *filter)
{
    const int length = (int)(strlen(filter->name) - strlen(SUFFIX));
    const AVFilter *original;
    char name[64];

    /* It only shares its name with a CPU filter. */
    if (!strcmp(filter->name, "tonemap" SUFFIX))
        return NULL;
    snprintf(name, sizeof(name), "%.*s", length, filter->name);
    original = avfilter_get_by_name(name);
    return original ? original->name : NULL;
}

/** @return the first of our filters after a name in the alphabet, or NULL */
static const AVFilter *filter_after(const char *name)
{
    const AVFilter *filter, *first = NULL;
    void *state = NULL;

    while ((filter = av_filter_iterate(&state))) {
        if (!is_ours(filter) || strcmp(filter->name, name) <= 0)
            continue;
        if (!first || strcmp(filter->name, first->name) < 0)
            first = filter;
    }
    return first;
}

static void print_json(void)
{
    json_open(NULL, '{');
    json_open("filters", '[');
    for (const AVFilter *filter = filter_after(""); filter; filter = filter_after(filter->name)) {
        json_open(NULL, '{');
        json_string("name", filter->name);
        json_string("original", original_of(filter));
        json_string("description", filter->description);
        json_close('}');
    }
    json_close(']');
    json_close('}');
}

/** FFmpeg's --enable-small leaves the descriptions out. */
static void print_text(void)
{
    for (const AVFilter *filter = filter_after(""); filter; filter = filter_after(filter->name))
        printf("%-16s %s\n", filter->name, filter->description ? filter->description : "");
}

enum Status command_filters(const Options *options)
{
    if (options->json)
        print_json();
    else
        print_text();
    return STATUS_OK;
}

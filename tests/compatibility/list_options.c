/* Prints what a command line can rely on in each _gpu filter, one fact a line. Help texts and the
 * names of units are left out, and so are the options of child classes, which are FFmpeg's own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "libavfilter/avfilter.h"
#include "libavutil/opt.h"

/** Name a type, whose number may differ between series of FFmpeg. */
static const char *type_name(enum AVOptionType type)
{
    /* clang-format off */
    switch (type) {
    case AV_OPT_TYPE_BOOL:     return "bool";
    case AV_OPT_TYPE_COLOR:    return "color";
    case AV_OPT_TYPE_DICT:     return "dictionary";
    case AV_OPT_TYPE_DOUBLE:   return "double";
    case AV_OPT_TYPE_FLAGS:    return "flags";
    case AV_OPT_TYPE_FLOAT:    return "float";
    case AV_OPT_TYPE_INT:      return "int";
    case AV_OPT_TYPE_RATIONAL: return "rational";
    case AV_OPT_TYPE_STRING:   return "string";
    default:                   return "other";
    }
    /* clang-format on */
}

static void print_value(const AVOption *option)
{
    switch (option->type) {
    case AV_OPT_TYPE_COLOR:
    case AV_OPT_TYPE_DICT:
    case AV_OPT_TYPE_STRING:
        if (option->default_val.str)
            printf("default '%s'\n", option->default_val.str);
        else
            printf("default none\n");
        return;
    case AV_OPT_TYPE_DOUBLE:
    case AV_OPT_TYPE_FLOAT:
    case AV_OPT_TYPE_RATIONAL:
        printf("default %.17g", option->default_val.dbl);
        break;
    default:
        printf("default %" PRId64, option->default_val.i64);
    }
    printf(" range %.17g %.17g\n", option->min, option->max);
}

static void print_constants(const AVFilter *filter, const AVOption *option)
{
    const AVOption *constant = NULL;

    while ((constant = av_opt_next(&filter->priv_class, constant)))
        if (constant->type == AV_OPT_TYPE_CONST && !strcmp(constant->unit, option->unit))
            printf("%s %s constant %s %" PRId64 "\n", filter->name, option->name, constant->name,
                   constant->default_val.i64);
}

static void print_options(const AVFilter *filter)
{
    const AVOption *option = NULL;
    int position = 0, previous_offset = -1;

    while ((option = av_opt_next(&filter->priv_class, option))) {
        if (option->type == AV_OPT_TYPE_CONST)
            continue;
        /* Neighbours with one offset are aliases, and take one positional argument. */
        position += option->offset != previous_offset;
        previous_offset = option->offset;

        printf("%s %s position %d\n", filter->name, option->name, position);
        printf("%s %s %s ", filter->name, option->name, type_name(option->type));
        print_value(option);
        if (option->flags & AV_OPT_FLAG_RUNTIME_PARAM)
            printf("%s %s command\n", filter->name, option->name);
        if (option->unit)
            print_constants(filter, option);
    }
}

static void print_filter(const AVFilter *filter)
{
    const AVClass *child;
    void *state = NULL;

    printf("%s inputs %u outputs %u\n", filter->name, avfilter_filter_pad_count(filter, 0),
           avfilter_filter_pad_count(filter, 1));
    if (filter->flags & AVFILTER_FLAG_SUPPORT_TIMELINE)
        printf("%s timeline\n", filter->name);
    while ((child = av_opt_child_class_iterate(filter->priv_class, &state)))
        printf("%s child %s\n", filter->name, child->class_name);
    print_options(filter);
}

int main(void)
{
    const AVFilter *filter;
    void *state = NULL;

    while ((filter = av_filter_iterate(&state)))
        if (strstr(filter->name, "_gpu"))
            print_filter(filter);
    return 0;
}

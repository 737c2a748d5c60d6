/* The text of a random command, and its two forms.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "command.h"

void command_init(Command *c, unsigned seed)
{
    *c = (Command){ .async_depth = "auto" };
    av_lfg_init(&c->random, seed);
}

unsigned command_below(Command *c, unsigned limit)
{
    return (av_lfg_get(&c->random) >> 8) % limit;
}

int command_one_in(Command *c, unsigned n)
{
    return command_below(c, n) == 0;
}

static void append(char text[COMMAND_SIZE], const char *more, size_t length)
{
    const size_t total = av_strlcatf(text, COMMAND_SIZE, "%.*s", (int)length, more);

    av_assert0(total < COMMAND_SIZE);
}

/** @return what follows the group whose first choice is at choices */
static const char *add_choice(Command *c, const char *choices)
{
    const char *end = strchr(choices, '}');
    unsigned count  = 1;

    av_assert0(end);
    for (const char *p = choices; p < end; p++)
        count += *p == '|';
    for (unsigned skip = command_below(c, count); skip > 0; skip--)
        choices += strcspn(choices, "|") + 1;
    append(c->text, choices, strcspn(choices, "|}"));
    return end + 1;
}

void command_add(Command *c, const char *format, ...)
{
    char pattern[COMMAND_SIZE];
    const char *rest = pattern;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(pattern, sizeof(pattern), format, arguments);
    va_end(arguments);

    while (*rest) {
        const size_t length = strcspn(rest, "{");

        append(c->text, rest, length);
        rest += length;
        if (*rest)
            rest = add_choice(c, rest + 1);
    }
}

void command_spell(const Command *c, Form form, char text[COMMAND_SIZE])
{
    const int names_originals = form == FORM_CPU || c->is_switched;
    const char *rest          = c->text;

    text[0] = 0;
    if (form == FORM_TWINS && c->is_switched)
        av_strlcpy(text, "-gpu_filters all ", COMMAND_SIZE);
    while (*rest) {
        if (names_originals && av_strstart(rest, "_gpu", &rest))
            continue;
        if (*rest != IMPLIED_FLAGS[0])
            append(text, rest, 1);
        else if (names_originals)
            append(text, EXACT_FLAGS, strlen(EXACT_FLAGS));
        rest++;
    }
}

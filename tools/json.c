/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "json.h"

static int depth;       ///< of the open objects and arrays
static int has_members; ///< whether the innermost of them has any so far

static void quote(const char *text)
{
    const uint8_t *next = (const uint8_t *)text;
    const uint8_t *end  = next + strlen(text);

    putchar('"');
    while (next < end) {
        const uint8_t *start = next;
        int32_t code;

        if (av_utf8_decode(&code, &next, end, 0) < 0) {
            fputs("\\ufffd", stdout);
            next = start + 1;
        } else if (code < ' ') {
            printf("\\u%04x", (unsigned)code);
        } else {
            if (code == '"' || code == '\\')
                putchar('\\');
            fwrite(start, 1, next - start, stdout);
        }
    }
    putchar('"');
}

static void begin(const char *key)
{
    if (depth)
        printf("%s\n%*s", has_members ? "," : "", 2 * depth, "");
    has_members = 1;
    if (key) {
        quote(key);
        fputs(": ", stdout);
    }
}

void json_open(const char *key, char bracket)
{
    begin(key);
    putchar(bracket);
    depth++;
    has_members = 0;
}

void json_close(char bracket)
{
    av_assert0(depth > 0);
    depth--;
    if (has_members)
        printf("\n%*s", 2 * depth, "");
    putchar(bracket);
    if (!depth)
        putchar('\n');
    has_members = 1;
}

void json_string(const char *key, const char *value)
{
    begin(key);
    if (value)
        quote(value);
    else
        fputs("null", stdout);
}

void json_integer(const char *key, int64_t value)
{
    begin(key);
    printf("%" PRId64, value);
}

void json_boolean(const char *key, int value)
{
    begin(key);
    fputs(value ? "true" : "false", stdout);
}

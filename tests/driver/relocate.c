/* A library to preload. Rusticl opens its library of built-in functions by an absolute path, so
 * this puts $RELOCATE_ROOT before that path.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#undef _FILE_OFFSET_BITS /* with which the header would rename open() */
#undef _FORTIFY_SOURCE   /* with which it would define it */
#define _GNU_SOURCE      /* NOLINT(bugprone-reserved-identifier) */

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int open64(const char *path, int flags, ...)
{
    const char *root = getenv("RELOCATE_ROOT");
    char relocated[PATH_MAX];
    mode_t mode = 0;

    if ((flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE) {
        va_list arguments;

        va_start(arguments, flags);
        mode = va_arg(arguments, mode_t);
        va_end(arguments);
    }
    if (root && !strncmp(path, "/usr/lib/clc/", strlen("/usr/lib/clc/"))) {
        snprintf(relocated, sizeof(relocated), "%s%s", root, path);
        path = relocated;
    }
    return openat64(AT_FDCWD, path, flags, mode);
}

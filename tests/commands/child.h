/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_COMMANDS_CHILD_H
#define TESTS_COMMANDS_CHILD_H

#include <stdio.h>

#define CHILD_LOG "log"

/** Results of child_run() other than an exit status. Death by signal N gives CHILD_SIGNAL + N. */
enum {
    CHILD_TIMEOUT = 256,
    CHILD_SIGNAL
};

/**
 * Run a program in the current folder, with all that it prints going to CHILD_LOG.
 *
 * @param arguments separated by spaces outside single quotes; the quotes stay
 */
int child_run(const char *program, const char *arguments, int timeout_seconds);

/** Print the same for a shell. */
void child_print(FILE *file, const char *program, const char *arguments);

/** @return a file's text, empty if there is no such file, to be freed with av_free() */
char *child_read(const char *path);

#endif /* TESTS_COMMANDS_CHILD_H */

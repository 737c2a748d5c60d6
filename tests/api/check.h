/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_API_CHECK_H
#define TESTS_API_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                \
            fflush(NULL);                                                                          \
            _Exit(1); /* exit() would unload drivers that are at work */                           \
        }                                                                                          \
    } while (0)

#endif /* TESTS_API_CHECK_H */

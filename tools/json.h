/* Writing JSON to standard output. A key is NULL at the top and inside arrays.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TOOLS_GPU_JSON_H
#define TOOLS_GPU_JSON_H

#include <stdint.h>

void json_open(const char *key, char bracket);
void json_close(char bracket);

/** @param value NULL gives null. Bytes that are not UTF-8 become U+FFFD. */
void json_string(const char *key, const char *value);
void json_integer(const char *key, int64_t value);
void json_boolean(const char *key, int value);

#endif /* TOOLS_GPU_JSON_H */

/* SPDX-License-Identifier: LGPL-2.1-or-later */

#ifndef TESTS_COMMANDS_RESULT_H
#define TESTS_COMMANDS_RESULT_H

#include "command.h"

#define OUTPUT_FILE   "out%d.crc"
#define METADATA_FILE "metadata.txt"

/** Filters that report the properties of frames. Their log tells no two apart, so a command has
 * one. */
#define PROBE "showinfo=checksum=0,metadata=print:file=" METADATA_FILE

enum {
    PART_PROPERTIES = MAX_OUTPUTS,
    PART_METADATA,
    NB_PARTS
};

/** All that one run of ffmpeg is judged by. */
typedef struct Result {
    int status;            ///< of child_run()
    char *parts[NB_PARTS]; ///< each output's checksums and timestamps, and what PROBE saw
    int device_worked;
} Result;

/** @param device for the twins, or NULL to run the CPU form */
void result_get(Result *result, const char *ffmpeg, const Command *c, const char *device);
void result_free(Result *result);

/** @return whether they differ, and then in how the first difference */
int result_differs(const Command *c, const Result *want, const Result *got, char *how, size_t size);

#endif /* TESTS_COMMANDS_RESULT_H */
